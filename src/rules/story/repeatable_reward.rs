//! `quest::repeatable-reward`.

use rustc_hash::FxHashSet;

use super::analysis::{
    Analysis, Edge, FlowPoint, Guards, MOST_STEPS, Subject, UseKind, Way, action, conditions_of, subjects_of,
};
use crate::diagnostic::{Code, Findings};
use crate::script::{Effect, EffectKind};
use crate::world::Site;

rule! {
    /// A conversation gives something for nothing, again and again.
    ///
    /// The player can collect it without end, just by talking again. The simplest cure is to make it the
    /// `reward` of a quest. You can also ask for a payment, or `remove` the giver. Or give it only under a
    /// test that the same talk then makes false: a flag, `once`, `visited`, or the stage of a quest.
    ///
    /// In an RPG Maker game, the rule reports a chest or a gift. Turn on a self switch, and add a page with
    /// that condition.
    ///
    /// If the gift is meant to be endless, put a `questwright: allow(quest::repeatable-reward)` comment
    /// above it.
    ///
    /// ### Example
    ///
    /// `world.data.ron`:
    ///
    /// ```ron
    /// (items: {"pie": ()}, variables: {"$fed": false})
    /// ```
    ///
    /// `shop.map.ron`:
    ///
    /// ```ron
    /// (collision: [".."], entities: [Npc(at: (1, 0), talk: ["baker"])])
    /// ```
    ///
    /// `baker.talk.ron`:
    ///
    /// ```ron
    /// (nodes: {"start": (text: "A pie?", choices: [
    ///     (text: "Yes, please.", run: ["give pie"]),
    ///     (text: "No, thanks."),
    /// ])})
    /// ```
    ///
    /// ### Mended
    ///
    /// `baker.talk.ron`:
    ///
    /// ```ron
    /// (nodes: {"start": (text: "A pie?", choices: [
    ///     (text: "Yes, please.", when: "not $fed", run: ["give pie", "set $fed = true"]),
    ///     (text: "No, thanks."),
    /// ])})
    /// ```
    QuestRepeatableReward
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    let Analysis { world, ledger, flow, .. } = story;
    for (id, item) in world.items.iter().filter(|(id, _)| ledger.is_complete(Subject::Item(*id))) {
        // Another of something that is held once and for ever is no gain.
        if item.max == 1 && !ledger.anything(UseKind::Takes, Subject::Item(id)) {
            continue;
        }
        for gift in ledger.doing(UseKind::Gives, Subject::Item(id)) {
            if let (Site::Node(node, label), Some(effect)) = (gift.site, gift.effect)
                && matches!(action(effect), EffectKind::Give { .. })
                && let point = flow.point(node, label)
                && flow.live[point]
                && Guards::around(story, point).all(|guards| is_endless(story, point, effect, &guards))
            {
                findings
                    .add(
                        Code::QuestRepeatableReward,
                        gift.span,
                        format!("the player can be given `{}` again and again", item.id),
                    )
                    .label("nothing keeps this from running twice")
                    .help("guard it with a flag or `once`, ask for a payment, or move it to the quest's `reward`");
            }
        }
    }
}

fn is_endless<'w>(story: &Analysis<'w>, point: FlowPoint, effect: &Effect, guards: &Guards<'_, 'w>) -> bool {
    let is_free = |edge: &Edge<'w>| !costs(story, edge) && !guards.any_among(edge.facts());
    let opens = |id, opener| story.is_repeatable(opener) && !guards.any_among(story.flow.facts_on_opening(id, opener));
    // As at a bank, the amount may itself be used up.
    let mut amounts = effect.expressions().flat_map(subjects_of);
    !amounts.any(|subject| guards.is_changed_nearby(subject))
        && !conditions_of(effect).into_iter().any(|condition| guards.is_guard(condition, true))
        && story.is_reached(point, true, is_free, opens)
        && can_leave_for_free(story, point)
}

/// Whether the player can end the talk, or come round to the gift again, with nothing paid.
fn can_leave_for_free(story: &Analysis, gift: FlowPoint) -> bool {
    let (mut pending, mut seen) = (vec![gift], FxHashSet::default());
    while let Some(point) = pending.pop().filter(|_| seen.len() < MOST_STEPS) {
        let edges = story.flow.out_of(point);
        if edges.is_empty() || point == gift && !seen.is_empty() {
            return true;
        }
        let free = edges.iter().filter(|edge| !matches!(edge.way, Way::Call) && !costs(story, edge));
        pending.extend(free.map(|edge| edge.to).filter(|&next| seen.insert(next)));
    }
    false
}

/// Whether this step may be a payment, or part the player from the giver.
fn costs(story: &Analysis, edge: &Edge) -> bool {
    use EffectKind::{Buy, Hurt, Remove, Take, Warp};
    let is_cost = |effect| matches!(action(effect), Take { .. } | Buy { .. } | Hurt(_) | Remove(_) | Warp(_));
    story.flow.effect(edge.from).is_some_and(is_cost)
        || matches!(edge.way, Way::Resume) && !story.is_idle_detour(edge.from)
}
