//! `talk::no-choice`.

use super::analysis::{
    Analysis, Answer, Edge, Fact, Flow, FlowPoint, Guards, Opener, Stance, Subject, UseKind, subjects_of,
};
use crate::diagnostic::{Code, Findings};
use crate::world::{Choice, Instruction, Site, VariableRole};

rule! {
    /// All the choices of a menu can be hidden at the same time.
    ///
    /// The conversation then goes on, or ends, without asking the player. Look for a gap between the
    /// conditions, such as `> 5` and `< 5`. Or add a choice that has no condition.
    ///
    /// A menu is not reported if the tests on the way to it make sure that some choice shows, or if only
    /// the failure of a quest that cannot fail would hide them all.
    ///
    /// Nor is it reported if it has a fallback. In RON, that is a `next`. In Yarn, it is lines after the
    /// options that only run when no option was taken.
    ///
    /// A menu of `once` options is not reported if a flag or a counter may keep the player from coming back
    /// to it.
    ///
    /// ### Example
    ///
    /// `dice.yarn`:
    ///
    /// ```yarn
    /// title: Dice
    /// ---
    /// <<set $roll = dice(6)>>
    /// -> I win! <<if $roll > 3>>
    /// -> I lose. <<if $roll < 3>>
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
    /// -> I win! <<if $roll > 3>>
    /// -> I lose. <<if $roll <= 3>>
    /// ===
    /// ```
    TalkNoChoice
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    for point in story.flow.points() {
        if let Some(Instruction::Choose(choices)) = story.flow.instruction(point)
            && let Some(hidden) = Flow::all_hidden(choices)
            && !story.world.conversations[story.world.nodes[story.flow.node(point)].conversation].broken
            && !has_fallback(story.flow, point)
            && story.can_hold_at(point, hidden, Stance::Strict) == Answer::Yes
            && (!choices.iter().any(|choice| lasts_until_used(story, point, choice))
                || comes_round(story, point, choices))
        {
            let mut conditions = choices.iter().filter_map(|choice| choice.when.as_ref());
            let message = if choices.len() == 1 {
                "the only choice here can be hidden"
            } else {
                "every choice here can be hidden at once"
            };
            let finding = findings
                .add(Code::TalkNoChoice, conditions.next().map_or(choices[0].line.text.span, |when| when.span), message)
                .label("this can be false")
                .help("close the gap between the conditions, or add a choice that has none");
            for when in conditions.take(4) {
                finding.related(when.span, "while this is false too");
            }
        }
    }
}

/// Whether the choice is on offer until the player has been through this menu, as a `once` option is.
fn lasts_until_used(story: &Analysis, menu: FlowPoint, choice: &Choice) -> bool {
    let Some(when) = &choice.when else { return true };
    let follows_menu = |site| match site {
        Site::Node(node, label) => {
            !story.is_reached(story.flow.point(node, label), false, |edge| edge.from != menu, |_, _| true)
        }
        _ => false,
    };
    let mut facts = vec![Fact::Holds(when, false)];
    for subject in subjects_of(when) {
        let Subject::Variable(id) = subject else { return false };
        let variable = &story.world.variables[id];
        if variable.role == VariableRole::Host
            || !story.ledger.doing(UseKind::Sets, subject).all(|set| follows_menu(set.site))
        {
            return false;
        }
        facts.push(Fact::Is(subject, variable.initial.clone()));
    }
    story.logic.refutes(&facts)
}

/// Whether play can come to the menu a second time.
///
/// Tests of the same things as the choices test are ignored here, because `can_hold_at` has weighed those.
fn comes_round<'w>(story: &Analysis<'w>, menu: FlowPoint, choices: &[Choice]) -> bool {
    let asked: Vec<_> = choices.iter().filter_map(|choice| choice.when.as_ref()).flat_map(subjects_of).collect();
    Guards::around(story, menu).all(|guards| {
        let is_open = |mut facts: Vec<Fact<'w>>| {
            facts.retain(|fact| !fact.subjects().iter().all(|subject| asked.contains(subject)));
            !guards.any_among(facts)
        };
        let opens = |id, opener| {
            (matches!(opener, Opener::Outside) || story.is_repeatable(opener))
                && is_open(story.flow.facts_on_opening(id, opener))
        };
        story.is_reached(menu, true, |edge: &Edge<'w>| is_open(edge.facts()), opens)
    })
}

/// Whether the author wrote something for the case that no choice is on offer.
fn has_fallback(flow: &Flow, menu: FlowPoint) -> bool {
    let mut point = menu + 1;
    while let Some(Instruction::Goto(label)) = flow.instruction(point) {
        point = flow.point(flow.node(menu), *label);
        if flow.leading_to(point).iter().filter(|edge| flow.live[edge.from]).count() > 1 {
            return false;
        }
    }
    !matches!(flow.instruction(point), None | Some(Instruction::Stop))
}
