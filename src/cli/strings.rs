//! `questwright strings`.

use clap::ArgGroup;

use super::Outcome;
use super::options::{ProjectArgs, ReportArgs};
use crate::diagnostic::format::Results;
use crate::diagnostic::{Code, Error, Findings};
use crate::project::Project;
use crate::rules::Checks;
use crate::strings::edit::Edit;
use crate::strings::progress::Progress;
use crate::strings::tag::tag;
use crate::strings::update::update;
use crate::strings::{Catalog, Table};

/// Show how far each translation has come and how much each speaker says; write the tables
#[derive(clap::Args)]
#[command(group = ArgGroup::new("edits").multiple(true))]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    /// Add a `#line:` id to each Yarn line that has none
    #[arg(long, group = "edits")]
    tag: bool,
    /// Write each language's table, or add its missing rows; no translation is lost
    #[arg(long, group = "edits")]
    update: bool,
    /// Say what would change, and change nothing
    #[arg(long, requires = "edits")]
    dry_run: bool,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Outcome {
    let mut project = args.project.load()?;
    project.refuse_rpgmaker("`strings` does not apply to it, as it has no tables of strings")?;
    let mut lines = Vec::new();
    let mut changes = Vec::new();
    let mut findings = Findings::default();
    if args.tag || args.update {
        for edit in edits(&project, &args, &mut findings)? {
            if !args.dry_run {
                edit.write(&project.files)?;
            }
            let verb = match (args.dry_run, edit.is_new) {
                (true, true) => "Would write",
                (true, false) => "Would change",
                (false, true) => "Wrote",
                (false, false) => "Changed",
            };
            lines.push(format!("{verb} `{}`: {}.", edit.change.file, edit.change.summary()));
            changes.push(edit.change);
        }
        if changes.is_empty() {
            lines.push("No file was changed.".to_owned());
        }
    }
    if !args.dry_run && !changes.is_empty() {
        // The findings and the figures are those of the files as they are now.
        project = args.project.load()?;
        findings = Findings::default();
        edits(&project, &args, &mut findings)?;
    }
    let catalog = Catalog::of(&project);
    // An update has reported the tables' faults, and one that is missing is none to it.
    let mut unread = Findings::default();
    let progress = Progress { changes, ..Progress::of(&project, &catalog, &tables(&project, &catalog), &mut unread) };
    if !args.update {
        findings.extend(unread);
    }
    findings.extend(
        project
            .findings_of(Checks::Playable)
            .into_iter()
            .filter(|fault| fault.code.family() == "file" || fault.code == Code::ExprSyntax),
    );
    let mut results = Results { lines: [progress.lines(), lines].concat(), ..Results::default() };
    results.add("strings", &progress);
    args.report.finish(&project, findings, &results)
}

fn tables<'c>(project: &'c Project, catalog: &'c Catalog<'c>) -> Vec<Table<'c>> {
    Table::all(project, catalog).into_iter().filter(|table| project.is_in_focus(&table.name)).collect()
}

/// The scripts come first, so that a table never names an id which no script has.
fn edits(project: &Project, args: &Args, findings: &mut Findings) -> Result<Vec<Edit>, Error> {
    let mut catalog = Catalog::of(project);
    let mut edits = if args.tag { tag(project, &mut catalog) } else { Vec::new() };
    if args.update {
        let tables = tables(project, &catalog);
        if tables.is_empty() {
            return Err(Error::Usage(
                "no table is listed here: add `translations: {\"de\": \"de.csv\"}` to `questwright.ron`, or \
                 `\"localisation\": {\"de\": {\"strings\": \"de.csv\"}}` to the `.yarnproject`"
                    .into(),
            ));
        }
        edits.extend(tables.iter().filter_map(|table| update(project, table, findings)));
    }
    Ok(edits)
}
