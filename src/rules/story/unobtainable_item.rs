//! `quest::unobtainable-item`.

use super::analysis::{Analysis, Fact, Subject, UseKind, subjects_of};
use crate::diagnostic::{Code, Findings, Span, Speller, did_you_mean};
use crate::script::{Expr, ItemId, Value};
use crate::world::Site;

rule! {
    /// A lock, a price or a condition needs an item that nothing gives.
    ///
    /// No pickup, chest, `give` or `buy` provides the item, and the player does not start with it. So
    /// whatever needs it is out of reach. Place the item. If your game's own code gives it, list it under
    /// `host: (items: […])` in the manifest.
    ///
    /// A lock that has a `pick` is not reported, because it opens without its key.
    ///
    /// In an RPG Maker game, this is a warning. It means that no event, shop or enemy gives an item that a
    /// page or a branch asks for.
    ///
    /// ### Example
    ///
    /// `world.data.ron`:
    ///
    /// ```ron
    /// (items: {"key": ()})
    /// ```
    ///
    /// `hall.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Door(at: (2, 0), key: "key")])
    /// ```
    ///
    /// ### Mended
    ///
    /// `hall.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Door(at: (2, 0), key: "key"), Pickup(at: (1, 0), item: "key")])
    /// ```
    QuestUnobtainableItem
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    let Analysis { world, ledger, .. } = story;
    // An item that is given but never asked for may be the one that was meant.
    let is_spare =
        |&id: &ItemId| ledger.uses(Subject::Item(id)).iter().map(|found| found.kind).all(|kind| kind == UseKind::Gives);
    let spare: Vec<_> = world.items.ids().iter().filter(is_spare).map(|id| world.items[id].id.as_str()).collect();
    let speller = Speller::default();
    let mut report = |item: ItemId, span: Span, needer: &str| {
        let name = &world.items[item].id;
        let advice = "put it in a pickup or chest, or `give` it; if the game's code does, list it in the manifest's `host.items`";
        findings
            .add(Code::QuestUnobtainableItem, span, format!("{needer} needs `{name}`, but nothing gives it"))
            .help(did_you_mean(name, speller.names_like(name, spare.iter().copied()), advice));
    };
    for item in world.items.ids().iter().filter(|&item| ledger.is_unobtainable(item)) {
        for need in ledger.doing(UseKind::Needs, Subject::Item(item)) {
            match (need.site, need.effect) {
                // A lock that can be picked needs no key.
                (Site::Entity(id), None) if world.entities[id].lock().is_some_and(|lock| lock.pick.is_some()) => {}
                (Site::Entity(id), None) => report(item, need.span, &world.entities[id].describe()),
                _ => report(item, need.span, "this purchase"),
            }
        }
    }
    for (_, condition) in &ledger.conditions {
        for item in needed_by(story, condition) {
            let mut mention = None;
            condition.walk(&mut |part| {
                if mention.is_none() && Subject::read_by(part) == Some(Subject::Item(item)) {
                    mention = Some(part.span);
                }
            });
            report(item, mention.unwrap_or(condition.span), "this condition");
        }
    }
}

/// The items that the condition needs and that nothing gives. Empty if it can be true without them, or never can.
pub fn needed_by(story: &Analysis, condition: &Expr) -> Vec<ItemId> {
    let unobtainable = |subject| match subject {
        Subject::Item(item) if story.ledger.is_unobtainable(item) => Some(item),
        _ => None,
    };
    let items: Vec<ItemId> = subjects_of(condition).into_iter().filter_map(unobtainable).collect();
    let holds = Fact::Holds(condition, true);
    let lacking = items.iter().map(|&item| Fact::Is(Subject::Item(item), Value::Number(0.0)));
    let is_needed = !items.is_empty()
        && story.logic.refutes(&lacking.chain([holds.clone()]).collect::<Vec<_>>())
        && !story.logic.refutes(&[holds]);
    if is_needed { items } else { Vec::new() }
}
