//! The part of `talk::unused` that finds a conversation which an earlier one of the same NPC always hides.

use super::analysis::{Analysis, Fact, Opener};
use crate::diagnostic::{Code, Findings, listed};

pub fn check(story: &Analysis, findings: &mut Findings) {
    let Analysis { world, flow, logic, .. } = story;
    for (entity_id, entity) in world.entities.iter() {
        let Some(npc) = entity.npc() else { continue };
        for (position, talk) in npc.talk.iter().enumerate().skip(1) {
            let earlier: Vec<_> = npc.talk[..position].iter().filter_map(|talk| talk.id()).collect();
            let Some(id) = talk.id().filter(|id| !earlier.contains(id)) else { continue };
            let mut earlier = earlier.iter().map(|&other| &world.conversations[other]);
            // If it could not open even as the first, `expr::constant` names the cause.
            let own: Vec<_> =
                entity.when.iter().chain(&world.conversations[id].when).map(|when| Fact::Holds(when, true)).collect();
            if logic.refutes(&own) {
                continue;
            }
            let names = listed(earlier.clone().map(|other| &other.id), "or");
            let reason = if let Some(first) = earlier.find(|other| other.when.is_none() && !other.broken) {
                format!("`{}` comes before it and has no `when`", first.id)
            } else if logic.refutes(&flow.facts_on_opening(id, Opener::Npc(entity_id))) {
                format!("whenever it could open, {names} opens first")
            } else {
                continue;
            };
            let message = format!("{} never opens the conversation `{}`: {reason}", entity.describe(), talk.name);
            findings.add(Code::TalkUnused, talk.span, message).help(
                "an NPC opens the first conversation that fits: put the more special one first; \
                 in Yarn, list one node that jumps to the others",
            );
        }
    }
}
