//! `expr::constant`.

use super::analysis::{Analysis, Fact, Subject, subjects_of};
use crate::diagnostic::{Code, Findings, listed};
use crate::script::{Expr, Value};
use crate::world::Site;

rule! {
    /// A condition is always true, or always false.
    ///
    /// You may have forced it while testing, as in `true or …`. It may contradict itself, as in
    /// `$a and not $a`. It may ask for more of an item than its `max`, or compare a variable with a value
    /// that the variable never gets.
    ///
    /// Mend the condition, or delete it together with the branch that never runs.
    ///
    /// A plain `true` or `false` is accepted in a stage's `until`, in a lock and in the `goal`.
    ///
    /// ### Example
    ///
    /// `dice.yarn`:
    ///
    /// ```yarn
    /// title: Dice
    /// ---
    /// <<set $roll = dice(6)>>
    /// Gambler: A one or a six! <<if $roll == 1 and $roll == 6>>
    /// ===
    /// ```
    ///
    /// ### Mended
    ///
    /// `dice.yarn`:
    ///
    /// ```yarn
    /// title: Dice
    /// ---
    /// <<set $roll = dice(6)>>
    /// Gambler: A one or a six! <<if $roll == 1 or $roll == 6>>
    /// ===
    /// ```
    ExprConstant
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    for &(site, condition) in &story.ledger.conditions {
        let never = |&truth: &bool| story.logic.refutes(&[Fact::Holds(condition, truth)]);
        let Some(impossible) = [true, false].into_iter().find(never) else { continue };
        if condition.as_literal().is_some() && is_a_setting(story, site, condition) {
            continue;
        }
        let advice = if impossible { "mend it, or remove what it guards" } else { "mend it, or remove it" };
        findings
            .add(Code::ExprConstant, condition.span, format!("this condition is always {}", !impossible))
            .help(reason(story, condition).map_or(advice.to_owned(), |reason| format!("{reason}; {advice}")));
    }
}

/// Whether a constant is the usual way to say "at once", "never" or "always" here.
fn is_a_setting(story: &Analysis, site: Site, condition: &Expr) -> bool {
    match site {
        Site::Goal | Site::Stage(..) => true,
        Site::Entity(id) => story.world.entities[id].when.as_ref().is_none_or(|when| !std::ptr::eq(when, condition)),
        _ => false,
    }
}

/// Why the condition has one outcome, if it reads only one variable or item.
fn reason(story: &Analysis, condition: &Expr) -> Option<String> {
    let world = story.world;
    match subjects_of(condition)[..] {
        [subject @ Subject::Variable(variable)] if subject.name(world).starts_with('$') => {
            let values = story.logic.values_of(variable)?;
            Some(format!("`{}` is only ever {}", subject.name(world), listed(values.iter().map(Value::literal), "or")))
        }
        [Subject::Item(item)] if world.items[item].max < crate::world::Item::DEFAULT_MAX => {
            Some(format!("the `max` of `{}` is {}", world.items[item].id, world.items[item].max))
        }
        _ => None,
    }
}
