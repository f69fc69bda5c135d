//! The rules for translations. Each table is read once, and its rows pass by every rule.

mod formula;
mod markup;
mod missing_voice;
mod placeholder;
mod stale;
mod unknown_line;
mod untranslated;

use rayon::prelude::*;

use super::Rule;
use crate::diagnostic::Findings;
use crate::project::Project;
use crate::strings::{Catalog, Table};

pub const RULES: &[Rule] =
    &[placeholder::RULE, stale::RULE, unknown_line::RULE, untranslated::RULE, missing_voice::RULE, formula::RULE];

pub fn check(project: &Project, findings: &mut Findings) {
    if project.world().localisations().next().is_none() {
        return;
    }
    let catalog = Catalog::of(project);
    let tables = Table::all(project, &catalog);
    let found: Vec<Findings> = tables.par_iter().with_max_len(1).map(|table| check_table(project, table)).collect();
    findings.extend(found.into_iter().flatten());
    missing_voice::check(project, &catalog, findings);
}

fn check_table(project: &Project, table: &Table) -> Findings {
    let mut findings = Findings::default();
    let mut faults = Findings::default();
    let reading = table.read(&mut faults, |entry| match entry.original {
        None => unknown_line::check(table, &entry, &mut findings),
        // The text is lost, so there is no more to say of it.
        Some(_) if formula::check(&entry, &mut findings) => {}
        Some((_, original)) => {
            stale::check(&entry, original, &mut findings);
            placeholder::check(&entry, original, &mut findings);
            markup::check(&entry, original, &mut findings);
        }
    });
    if let Some(reading) = reading.filter(|reading| reading.is_whole) {
        untranslated::check(project, table, &reading.states, &mut findings);
    }
    findings.extend(faults);
    findings
}
