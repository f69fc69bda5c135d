//! `questwright render`.

use std::path::PathBuf;

use super::{Outcome, Status, note, print};
use crate::diagnostic::Error;
use crate::draw::map::render::{find, render};
use crate::draw::rpgmaker;
use crate::output::write_signed;
use crate::project::{Project, Request};
use crate::rules::Checks;

/// Draw a map, with its collision, entities, cut-off areas and numbered faults
#[derive(clap::Args)]
#[command(after_help = "Walls are red, holes blue, hazards orange and ledges yellow. What the player cannot \
    reach is hatched, and a green ring is a landing. Entities go by their first letters (Spot, Warp, Pickup, Chest, \
    Door, Npc, Building, Thing), and a Bridge by =. An RPG Maker game's events go by their numbers.")]
pub struct Args {
    /// A map's file, or its id in the current project
    map: PathBuf,
    /// The PNG file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Which level of an LDtk project [default: the first]
    #[arg(long, value_name = "ID")]
    level: Option<String>,
    /// Pixels of the picture for each of the map's
    #[arg(long, default_value_t = 1.0, value_parser = positive)]
    scale: f64,
    /// Draw the map's art alone
    #[arg(long)]
    bare: bool,
    /// A manifest kept elsewhere
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&scale: &f64| scale > 0.0 && scale.is_finite()).ok_or("it must be a number above 0")
}

pub fn run(args: Args) -> Outcome {
    if !args.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")) {
        return Err(Error::Usage(format!("`{}` must end in `.png`", args.output.display())));
    }
    let path = args.map.is_file().then(|| args.map.clone());
    // Warps in other files land on this map.
    let project =
        Project::open(&Request { path: path.clone(), config: args.config, whole: true, ..Request::default() })?;
    let file = path.map(|path| project.name_of(&path)).transpose()?;
    let id = if file.is_some() { args.level } else { Some(args.map.to_string_lossy().into_owned()) };
    let rendering = if let Some(data) = project.rpgmaker() {
        let map = rpgmaker::render::find(&project, data, file.as_deref(), id.as_deref())?;
        rpgmaker::render::render(&project, data, map, args.scale, args.bare)?
    } else if let Some(map) = find(&project, file.as_deref(), id.as_deref())? {
        render(&project, map, args.scale, args.bare)?
    } else {
        let report = project.report(project.findings_of(Checks::Validate));
        return print(|out| write!(out, "{report}")).map(|_| Status::Faults);
    };
    let mut faults = rendering.report.diagnostics().iter().zip(1..);
    print(|out| faults.try_for_each(|(fault, number)| writeln!(out, "{number}. {fault}")))?;
    let Some(png) = rendering.png else { return Ok(Status::Faults) };
    write_signed(&args.output, &png)?;
    let (id, (width, height)) = (&rendering.id, rendering.size);
    rendering.remark.iter().for_each(|remark| note(remark));
    note(&format!("drew `{id}` to {} ({width}x{height})", args.output.display()));
    Ok(Status::Clean)
}
