//! `expr::never-set`.

use rustc_hash::FxHashSet;

use super::analysis::{Analysis, Subject, Use, UseKind};
use super::unobtainable_item::needed_by;
use super::variable_hints::VariableHints;
use crate::diagnostic::{Code, Findings, Span};
use crate::script::{ExprKind, VariableId};
use crate::world::VariableRole;

rule! {
    /// A condition tests a variable that no script sets.
    ///
    /// The test always comes out the same way, so players never see one of its branches. Often the name is
    /// spelled differently where it is set. If your game's own code sets it, list it under
    /// `host: (variables: […])` in the manifest.
    ///
    /// A variable that serves as a fixed number is not reported, such as `$price` in
    /// `count('gold') >= $price`.
    ///
    /// This rule also reports an item that nothing gives, if the condition can be true without it:
    /// `has('key') or $picked`.
    ///
    /// In an RPG Maker game, it reports a switch, self switch or variable that a page or a branch waits
    /// for.
    ///
    /// ### Example
    ///
    /// `gate.yarn`:
    ///
    /// ```yarn
    /// title: Gate
    /// ---
    /// Guard: In you go. <<if $paid>>
    /// -> Pay the toll.
    /// ===
    /// ```
    ///
    /// ### Mended
    ///
    /// `gate.yarn`:
    ///
    /// ```yarn
    /// title: Gate
    /// ---
    /// Guard: In you go. <<if $paid>>
    /// -> Pay the toll.
    ///     <<set $paid = true>>
    /// ===
    /// ```
    ExprNeverSet
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    let Analysis { world, ledger, .. } = story;
    let is_set = |id| ledger.anything(UseKind::Sets, Subject::Variable(id));
    let is_forgotten = |id: VariableId| {
        world.variables[id].role == VariableRole::Story && !is_set(id) && ledger.is_complete(Subject::Variable(id))
    };
    let limits = fixed_limits(story, is_forgotten);
    let is_tested = |&variable: &Subject| ledger.anything(UseKind::Tests, variable);
    let (sound, untested): (Vec<_>, Vec<_>) =
        world.variables.ids().iter().filter(|&id| is_set(id)).map(Subject::Variable).partition(is_tested);
    let hints = VariableHints::new(world, &untested, &sound);
    for (id, variable) in world.variables.iter().filter(|(id, _)| is_forgotten(*id)) {
        let name = Subject::Variable(id).name(world);
        let tests = ledger.doing(UseKind::Tests, Subject::Variable(id)).filter(|test| !limits.contains(&test.span));
        let advice =
            "set it where the event happens; if the game's code does, list it in the manifest's `host.variables`";
        let label = format!("stays {}, unless the game's own code sets it", variable.initial.literal());
        let help = || hints.help(name, advice);
        report(format!("`{name}` is tested, but no script sets it"), label, help, tests, findings);
    }
    let needed: FxHashSet<_> =
        ledger.conditions.iter().flat_map(|(_, condition)| needed_by(story, condition)).collect();
    for (id, item) in world.items.iter().filter(|(id, _)| ledger.is_unobtainable(*id)) {
        if !needed.contains(&id) && !ledger.anything(UseKind::Needs, Subject::Item(id)) {
            let message = format!("`{}` is tested for, but nothing gives it", item.id);
            let help = || "give it somewhere, or remove the test".to_owned();
            report(message, "never held".to_owned(), help, ledger.doing(UseKind::Tests, Subject::Item(id)), findings);
        }
    }
}

fn report<'a, 'w: 'a>(
    message: String,
    label: String,
    help: impl FnOnce() -> String,
    tests: impl Iterator<Item = &'a Use<'w>>,
    findings: &mut Findings,
) {
    let mut spans: Vec<Span> = tests.map(|test| test.span).collect();
    let Some(file) = spans.first().map(|first| first.file) else { return };
    spans.sort_by_key(|span| if span.file == file { span.start } else { u32::MAX });
    // A smart variable's formula is copied into each use, so one span may come up several times.
    spans.dedup();
    let finding = findings.add(Code::ExprNeverSet, spans[0], message).label(label).help(help());
    for &span in spans[1..].iter().take(3) {
        finding.related(span, "also tested here");
    }
}

/// The places where a variable serves as a fixed limit, as `$price` does in `count('gold') >= $price`.
fn fixed_limits(story: &Analysis, is_fixed: impl Fn(VariableId) -> bool) -> FxHashSet<Span> {
    let mut limits = FxHashSet::default();
    for (_, condition) in &story.ledger.conditions {
        condition.walk(&mut |comparison| {
            if !matches!(comparison.kind, ExprKind::Binary(operator, ..) if operator.is_comparison()) {
                return;
            }
            let mut fixed = Vec::new();
            let mut varies = false;
            comparison.walk(&mut |part| match &part.kind {
                ExprKind::Variable(name) => match name.id().filter(|&id| is_fixed(id)) {
                    Some(id) => {
                        // A value of 0 or empty text is probably just the default of a misspelt name.
                        let variable = &story.world.variables[id];
                        if variable.initial != variable.kind.default_value() {
                            fixed.push(part.span);
                        }
                    }
                    None => varies = true,
                },
                ExprKind::Call(_) => varies = true,
                _ => {}
            });
            if varies {
                limits.extend(fixed);
            }
        });
    }
    limits
}
