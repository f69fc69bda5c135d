//! `map::one-way-trap`.

use fixedbitset::FixedBitSet;

use super::Reachability;
use super::ground::Ground;
use super::passability::{Along, Passability};
use super::ways::{Node, TravelGraph};
use crate::diagnostic::{Code, Findings};
use crate::script::{Callee, EffectKind, Expr, ExprKind, Place, Query, Ref};
use crate::world::{Entity, Npc, Site, World};

rule! {
    /// The player can get into an area that has no way back.
    ///
    /// A ledge or a warp leads there. From there, nothing leads back to the start, even with every door
    /// open. Add a way out.
    ///
    /// An area is not reported if the game ends there: the manifest's `goal` names a place in it, or something in it
    /// completes the goal's quest or sets its variable.
    /// The rule runs only if the manifest has `player.start`.
    ///
    /// RPG Maker games often lead one way on purpose. There, the rule reports a landing from which no event
    /// leads to another map or to an ending. The map where the game begins is never reported.
    ///
    /// ### Example
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (player: (start: "hill:0,0"))
    /// ```
    ///
    /// `hill.map.ron` has a ledge that can only be crossed to the right:
    ///
    /// ```ron
    /// (collision: [
    ///     "..>..",
    ///     "..#..",
    /// ])
    /// ```
    ///
    /// ### Mended
    ///
    /// `hill.map.ron`:
    ///
    /// ```ron
    /// (collision: [
    ///     "..>..",
    ///     ".....",
    /// ])
    /// ```
    MapOneWayTrap
}

pub fn check(reach: &Reachability<Ground>, findings: &mut Findings) {
    let ways = &reach.ways;
    let safe = safe_nodes(reach);
    if reach.has_unknown_scripts() || ways.warps_from_anywhere && safe.contains(ways.scripts()) {
        return;
    }
    for (from, entry) in traps(reach, &safe) {
        report(ways, from, entry, findings);
    }
}

/// The areas from which nothing `safe` can be reached.
///
/// Each is given once, by one of its entrances: the tile or warp before the area, and the area's first tile.
pub fn traps<G: Passability>(reach: &Reachability<G>, safe: &FixedBitSet) -> Vec<(Node, Node)> {
    let ways = &reach.ways;
    let mut traps = Vec::new();
    let mut reported = safe.clone();
    for (from, entry) in entries(reach, safe) {
        if reported.contains(entry) {
            continue;
        }
        let mut area = safe.clone();
        ways.flood(&mut area, [entry], Along::Forward);
        let is_new = area.intersection(&reported).all(|node| safe.contains(node) || ways.place(node).is_none());
        reported.union_with(&area);
        if is_new {
            traps.push((from, entry));
        }
    }
    traps
}

/// The nodes from which the player may get back to the start, or to the goal, or to somewhere not known.
fn safe_nodes(reach: &Reachability<Ground>) -> FixedBitSet {
    let ways = &reach.ways;
    let world = ways.ground.world;
    let mut seeds: Vec<Node> = world.maps.ids().iter().map(|map| ways.whole(map)).chain([ways.unknown()]).collect();
    seeds.extend(&reach.start);
    if let Some(goal) = &world.settings.goal {
        goal.walk(&mut |part| seeds.extend(named_tiles(ways, part)));
        seeds.extend(finishers(world, goal).into_iter().flat_map(|entity| ways.approaches(entity)));
    }
    let mut safe = FixedBitSet::with_capacity(ways.len());
    ways.flood(&mut safe, seeds, Along::Backward);
    safe
}

/// The tiles at which a part of the goal comes true.
fn named_tiles(ways: &TravelGraph<Ground>, part: &Expr) -> Vec<Node> {
    let world = ways.ground.world;
    let ExprKind::Call(call) = &part.kind else { return Vec::new() };
    let Some(Callee::Query(Query::At(address) | Query::Gone(address))) = call.callee() else { return Vec::new() };
    match address.place() {
        Some(Place::Map(map)) => ways.open_tiles(map, world.maps[map].terrain.bounds()),
        Some(Place::Tile(map, tile)) => ways.node(map, tile).into_iter().collect(),
        Some(Place::Entity(entity)) => ways.approaches(&world.entities[entity]),
        None => Vec::new(),
    }
}

/// The entities that complete a quest of the goal or set a variable of it, themselves or in their conversations.
fn finishers<'w>(world: &'w World, goal: &Expr) -> Vec<&'w Entity> {
    let mut quests = Vec::new();
    let mut variables = Vec::new();
    goal.walk(&mut |part| match (&part.kind, part.as_query()) {
        (ExprKind::Variable(variable), _) => variables.extend(variable.id()),
        (_, Some(Query::Done(quest))) => quests.push(*quest),
        _ => {}
    });
    let mut entities = Vec::new();
    let mut conversations = Vec::new();
    world.effects(&mut |site, effect| {
        let finishes = match &effect.kind {
            EffectKind::Complete(quest) => quest.id().is_some_and(|id| quests.contains(&id)),
            EffectKind::Set { variable, operator: None, .. } => variable.id().is_some_and(|id| variables.contains(&id)),
            _ => false,
        };
        match site {
            Site::Entity(id) if finishes => entities.push(&world.entities[id]),
            Site::Node(id, _) if finishes => conversations.push(world.nodes[id].conversation),
            _ => {}
        }
    });
    let opens_one = |npc: &Npc| npc.talk.iter().filter_map(Ref::id).any(|talk| conversations.contains(&talk));
    entities.extend(world.entities.values().filter(|entity| entity.npc().is_some_and(opens_one)));
    entities
}

/// Each step of no return: the tile or warp that it starts from, and the unsafe tile that it leads to.
fn entries<G: Passability>(reach: &Reachability<G>, safe: &FixedBitSet) -> Vec<(Node, Node)> {
    let ways = &reach.ways;
    let mut entries = Vec::new();
    for entry in reach.certain.difference(safe).filter(|&node| ways.place(node).is_some()) {
        ways.neighbours(entry, Along::Backward, |from| {
            let mut is_way_in = safe.contains(from);
            if ways.warp(from).is_some() {
                ways.neighbours(from, Along::Backward, |before| {
                    is_way_in |= safe.contains(before) || before == ways.scripts()
                });
            }
            if is_way_in && reach.certain.contains(from) {
                entries.push((from, entry));
            }
        });
    }
    entries
}

fn report(ways: &TravelGraph<Ground>, from: Node, entry: Node, findings: &mut Findings) {
    let Some((map, tile)) = ways.place(entry) else { return };
    let map = &ways.ground.world.maps[map];
    let by = if ways.warp(from).is_some() { "a warp to" } else { "the ledge at" };
    let finding = findings.add(
        Code::MapOneWayTrap,
        map.span,
        format!("after {by} {tile} of `{}`, the player has no way back", map.id),
    );
    finding.help("add a path or a warp that leads out again").item(format!("{}:{tile}", map.id));
    if let Some(span) = ways.warp(from) {
        finding.related(span, "this leads there");
    }
}
