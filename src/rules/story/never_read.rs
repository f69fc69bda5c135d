//! `expr::never-read`.

use super::analysis::{Analysis, Subject, UseKind};
use super::variable_hints::VariableHints;
use crate::diagnostic::{Code, Findings};
use crate::world::VariableRole;

rule! {
    /// A variable is set, but no script reads it.
    ///
    /// Setting it changes nothing in the story. Often the name is spelled differently where it is tested.
    /// If your game's own code reads it, list it under `host: (variables: […])` in the manifest.
    ///
    /// ### Example
    ///
    /// `inn.yarn`:
    ///
    /// ```yarn
    /// title: Inn
    /// ---
    /// Innkeeper: Back again?
    /// <<set $met = true>>
    /// ===
    /// ```
    ///
    /// ### Mended
    ///
    /// `inn.yarn`:
    ///
    /// ```yarn
    /// title: Inn
    /// ---
    /// Innkeeper: Back again? <<if $met>>
    /// <<set $met = true>>
    /// ===
    /// ```
    ExprNeverRead
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    let Analysis { world, ledger, .. } = story;
    if ledger.has_unread_expressions {
        return;
    }
    let authored = world.variables.iter().filter(|(_, variable)| variable.role == VariableRole::Story);
    let (set, unset): (Vec<_>, Vec<_>) =
        authored.map(|(id, _)| Subject::Variable(id)).partition(|&variable| ledger.anything(UseKind::Sets, variable));
    let is_read = |variable| ledger.uses(variable).iter().any(|found| found.kind != UseKind::Sets);
    let awaited: Vec<_> = unset.into_iter().filter(|&variable| is_read(variable)).collect();
    let (sound, unread): (Vec<_>, Vec<_>) = set.into_iter().partition(|&variable| is_read(variable));
    let hints = VariableHints::new(world, &awaited, &sound);
    for variable in unread.into_iter().filter(|&variable| ledger.is_complete(variable)) {
        let name = variable.name(world);
        let advice = "test it or remove it; if the game's code reads it, list it in the manifest's `host.variables`";
        findings
            .add(Code::ExprNeverRead, ledger.uses(variable)[0].span, format!("`{name}` is set, but no script reads it"))
            .help(hints.help(name, advice));
    }
}
