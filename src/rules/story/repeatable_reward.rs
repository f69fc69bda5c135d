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
    /// If the flag is set after a choice, every answer must set it.
    ///
    /// The rule also reports trades that gain in a circle, such as buying for 4 and selling for 6. It
    /// follows up to four trades, each of which takes one kind of item at a fixed price.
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
                && is_endless(story, point, effect)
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

/// How many sets of answers are tried for one gift. Each searches the conversation around it, which is slow.
const MOST_ATTEMPTS: usize = 10;

/// Whether the player can answer the menus after the gift so that they get it again.
fn is_endless<'w>(story: &Analysis<'w>, gift: FlowPoint, effect: &Effect) -> bool {
    let mut attempts: Vec<Vec<Edge<'w>>> = vec![Vec::new()];
    for _ in 0..MOST_ATTEMPTS {
        let Some(answers) = attempts.pop() else { return false };
        let Some(Aftermath { points, open_menu }) = aftermath(story, gift, &answers) else { break };
        if !Guards::before(story, gift, &points).all(|guards| is_open_again(story, gift, effect, &guards)) {
            continue;
        }
        match open_menu {
            Some(menu) => attempts.extend(plain_answers(story, menu).map(|&answer| [&answers[..], &[answer]].concat())),
            None if can_leave_for_free(story, gift, &answers) => return true,
            None => {}
        }
    }
    // There is too much to try, so take it that all which may follow the gift does.
    Guards::around(story, gift).all(|guards| is_open_again(story, gift, effect, &guards))
        && can_leave_for_free(story, gift, &[])
}

/// What may run after a gift, if the player gives certain answers.
struct Aftermath {
    points: Vec<FlowPoint>,
    /// A menu that those answers leave undecided. What follows it is not among the points.
    open_menu: Option<FlowPoint>,
}

/// `None` if it is too long to follow.
fn aftermath<'w>(story: &Analysis<'w>, gift: FlowPoint, answers: &[Edge<'w>]) -> Option<Aftermath> {
    const MOST_POINTS: usize = 256;
    let mut aftermath = Aftermath { points: vec![gift], open_menu: None };
    let mut seen = FxHashSet::from_iter([gift]);
    let mut next = 0;
    while let Some(&point) = aftermath.points.get(next) {
        next += 1;
        if next > MOST_POINTS {
            return None;
        }
        if answers.iter().all(|answer| answer.from != point) && plain_answers(story, point).next().is_some() {
            aftermath.open_menu.get_or_insert(point);
            continue;
        }
        for edge in ways_on(story, point, answers) {
            if seen.insert(edge.to) {
                aftermath.points.push(edge.to);
            }
        }
    }
    Some(aftermath)
}

/// The choices of a menu that are always on offer.
fn plain_answers<'a, 'w>(story: &'a Analysis<'w>, menu: FlowPoint) -> impl Iterator<Item = &'a Edge<'w>> {
    story.flow.out_of(menu).iter().filter(|edge| matches!(edge.way, Way::Chosen(None)))
}

/// The answer for this point, if there is one; otherwise every way on.
fn ways_on<'a, 'w>(story: &'a Analysis<'w>, point: FlowPoint, answers: &'a [Edge<'w>]) -> &'a [Edge<'w>] {
    match answers.iter().find(|answer| answer.from == point) {
        Some(answer) => std::slice::from_ref(answer),
        None => story.flow.out_of(point),
    }
}

/// Whether a way to the gift costs nothing, and passes no test that the same talk makes false.
fn is_open_again<'w>(story: &Analysis<'w>, gift: FlowPoint, effect: &Effect, guards: &Guards<'_, 'w>) -> bool {
    let is_free = |edge: &Edge<'w>| !costs(story, edge) && !guards.any_among(edge.facts());
    let opens = |id, opener| story.is_repeatable(opener) && !guards.any_among(story.flow.facts_on_opening(id, opener));
    // A bank pays out the balance and then lowers it, so the amount itself may be the guard.
    let mut amounts = effect.expressions().flat_map(subjects_of);
    !amounts.any(|subject| guards.is_changed_nearby(subject))
        && !conditions_of(effect).into_iter().any(|condition| guards.is_guard(condition, true))
        && story.is_reached(gift, true, is_free, opens)
}

/// Whether the player can end the talk, or come round to `start` again, with nothing paid.
pub(super) fn can_leave_for_free<'w>(story: &Analysis<'w>, start: FlowPoint, answers: &[Edge<'w>]) -> bool {
    let mut pending = vec![start];
    let mut seen = FxHashSet::default();
    while let Some(point) = pending.pop().filter(|_| seen.len() < MOST_STEPS) {
        let edges = ways_on(story, point, answers);
        if edges.is_empty() || point == start && !seen.is_empty() {
            return true;
        }
        for edge in edges.iter().filter(|edge| !matches!(edge.way, Way::Call) && !costs(story, edge)) {
            if seen.insert(edge.to) {
                pending.push(edge.to);
            }
        }
    }
    false
}

/// Whether this step may be a payment, or part the player from the giver.
pub(super) fn costs(story: &Analysis, edge: &Edge) -> bool {
    use EffectKind::{Buy, Hurt, Remove, Take, Warp};
    let is_cost = |effect| matches!(action(effect), Take { .. } | Buy { .. } | Hurt(_) | Remove(_) | Warp(_));
    story.flow.effect(edge.from).is_some_and(is_cost)
        || matches!(edge.way, Way::Resume) && !story.is_idle_detour(edge.from)
}
