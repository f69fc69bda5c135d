//! `talk::no-choice`.

use super::analysis::{Answer, Flow, Point, Stance, Story};
use crate::diagnostic::{Code, Findings};
use crate::world::Instruction;

rule! {
    /// Every choice of a menu can be hidden at once.
    ///
    /// The conversation then goes on, or ends, with no word from the player. Look for a gap between
    /// the conditions, such as `> 5` and `< 5`, or add a choice that has none.
    ///
    /// A menu is accepted if the tests on the way to it rule that state out, or if it has a
    /// fallback: a `next` in RON, or in Yarn lines after the options that no option goes on to.
    TalkNoChoice
}

pub fn check(story: &Story, findings: &mut Findings) {
    for point in story.flow.points() {
        if let Some(Instruction::Choose(choices)) = story.flow.instruction(point)
            && let Some(hidden) = Flow::all_hidden(choices)
            && !story.world.conversations[story.world.nodes[story.flow.node(point)].conversation].broken
            && !has_fallback(story.flow, point)
            && story.can_hold_at(point, hidden, Stance::Strict) == Answer::Yes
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
            conditions.take(4).for_each(|when| _ = finding.related(when.span, "while this is false too"));
        }
    }
}

/// Whether something runs that only an empty menu leads to.
fn has_fallback(flow: &Flow, menu: Point) -> bool {
    let mut point = menu + 1;
    while let Some(Instruction::Goto(label)) = flow.instruction(point) {
        point = flow.point(flow.node(menu), *label);
        if flow.leading_to(point).iter().filter(|edge| flow.live[edge.from]).count() > 1 {
            return false;
        }
    }
    !matches!(flow.instruction(point), None | Some(Instruction::Stop))
}
