//! `questwright inspect`.

use std::collections::{BTreeMap, BTreeSet};

use super::options::{ProjectArgs, context};
use super::{Outcome, Status, print};
use crate::diagnostic::format::{Format, Results};
use crate::diagnostic::{Findings, counted, listed, printable};
use crate::project::inspection::{InspectedMap, Inspection};

/// Show what was understood of each map, and the objects that no rule read
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    /// How to write it
    #[arg(long, value_enum, default_value_t)]
    format: Shape,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Shape {
    /// A few lines for each map
    #[default]
    Human,
    /// One JSON object
    Json,
}

pub fn run(args: Args) -> Outcome {
    let project = args.project.load()?;
    project.refuse_rpgmaker(
        "`inspect` is for maps that are read by conventions: `check` says what it read of this game",
    )?;
    let inspection = project.inspect();
    let mut report = project.report(Findings::default());
    report.covered = project.covered();
    if args.format == Shape::Json {
        let mut results = Results::default();
        results.add("maps", &inspection.maps);
        results.add("passed_over", &inspection.passed_over);
        print(|out| Format::Json.write(&report, &results, &context(&project, false), out))?;
        return Ok(Status::Clean);
    }
    let mut lines = describe(&inspection);
    match &report.covered {
        Some(covered) => lines.extend(covered.gaps.iter().cloned().chain([format!("Read {covered}.")])),
        None => lines.push("No map was found.".to_owned()),
    }
    print(|out| lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line))))?;
    Ok(Status::Clean)
}

fn describe(inspection: &Inspection) -> Vec<String> {
    let mut lines: Vec<String> = inspection.maps.iter().flat_map(describe_map).collect();
    lines.extend(inspection.passed_over.iter().map(|passed| format!("Passed over {}: {}", passed.file, passed.reason)));
    lines
}

fn describe_map(map: &InspectedMap) -> Vec<String> {
    let title = format!("{} ({})", map.id, map.file);
    if map.broken {
        return vec![format!("{title}: cannot be read; `questwright validate` says why"), String::new()];
    }
    let mut terrain = vec![format!("{}x{} tiles", map.width, map.height), counted(map.walls, "wall")];
    let others = [(map.holes, "hole"), (map.hazards, "hazard"), (map.ledges, "ledge")];
    terrain.extend(others.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)));
    let mut lines = vec![format!("{title}: {}", terrain.join(", "))];
    let mut add = |label: &str, text: String| {
        if !text.is_empty() {
            lines.push(format!("  {label:<9} {text}"));
        }
    };
    add("layers", map.layers.join(", "));
    let targets: BTreeSet<_> = map.warps.iter().map(|warp| &warp.to).collect();
    add(
        "warps",
        if targets.is_empty() { String::new() } else { format!("{}, to {}", map.warps.len(), listed(targets, "and")) },
    );
    let mut kinds = BTreeMap::<&str, usize>::new();
    for entity in map.entities.iter() {
        *kinds.entry(entity.kind).or_default() += 1;
    }
    add("entities", kinds.iter().map(|(kind, count)| format!("{count} {kind}")).collect::<Vec<_>>().join(", "));
    for unread in &map.unread {
        let class = if unread.class.is_empty() { "no class".to_owned() } else { format!("class `{}`", unread.class) };
        add("not read", format!("{} of {class} on the layer `{}`", counted(unread.count, "object"), unread.layer));
    }
    lines.push(String::new());
    lines
}
