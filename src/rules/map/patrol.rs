//! `map::patrol-orbit` and `map::patrol-blocked`, found by running each patrol as the engine does.

use std::f32::consts::TAU;

use rayon::prelude::*;

use super::ground::{Ground, is_stray};
use crate::diagnostic::{Code, Finding, Findings, Spanned};
use crate::engine::Mover;
use crate::script::Tile;
use crate::world::{Entity, Motion, Seeks, Terrain};

rule! {
    /// A patrol circles one of its points for ever.
    ///
    /// An NPC cannot turn on the spot. It walks in a circle, whose radius is `speed / turn`. If a point
    /// lies inside that circle, the NPC never comes near enough, and the patrol gets no further.
    ///
    /// Raise `turn` or `radius`, lower `speed`, or move the point.
    ///
    /// ### Example
    ///
    /// `yard.map.ron`:
    ///
    /// ```ron
    /// (collision: ["....", "....", "....", "...."], entities: [
    ///     Npc(at: (0, 1), patrol: (points: [(0, 62)], speed: 2, radius: 5, turn: 0.05)),
    /// ])
    /// ```
    ///
    /// ### Mended
    ///
    /// `yard.map.ron`:
    ///
    /// ```ron
    /// (collision: ["....", "....", "....", "...."], entities: [
    ///     Npc(at: (0, 1), patrol: (points: [(0, 62)], speed: 2, radius: 5, turn: 0.5)),
    /// ])
    /// ```
    ORBIT = MapPatrolOrbit
}

rule! {
    /// A patrol walks through a wall.
    ///
    /// A patrol heads straight for its next point, and passes through everything on the way. The rule
    /// follows the NPC's centre, also through its turns.
    ///
    /// Add a point that leads round the wall, or raise `turn` so that the NPC swings less wide.
    ///
    /// ### Example
    ///
    /// `yard.map.ron`, whose tiles are 32 pixels wide:
    ///
    /// ```ron
    /// (collision: ["..#..", ".....", "....."], entities: [
    ///     Npc(at: (0, 0), patrol: (points: [(128, 0)], turn: 0.5)),
    /// ])
    /// ```
    ///
    /// ### Mended
    ///
    /// `yard.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..#..", ".....", "....."], entities: [
    ///     Npc(at: (0, 0), patrol: (points: [(64, 64), (128, 0)], turn: 0.5)),
    /// ])
    /// ```
    BLOCKED = MapPatrolBlocked
}

/// How many laps are run. At first, a looping patrol comes to each point at a new angle on each lap.
const LAPS: usize = 4;
/// How many circles round a point count as an orbit. A circle drifts, so a few of them may still reach the point.
const CIRCLES: f32 = 100.0;
/// Nearly an hour of play. A slower patrol is not judged.
const MOST_TICKS: u32 = 200_000;

pub fn check(ground: &Ground, findings: &mut Findings) {
    let entities = ground.world.entities.values().filter(|entity| !is_stray(ground.world, entity));
    let patrols: Vec<_> = entities.filter_map(|entity| Some((entity, entity.motion()?))).collect();
    let found: Vec<_> = patrols.into_par_iter().flat_map_iter(|(entity, motion)| run(ground, entity, motion)).collect();
    findings.extend(found);
}

fn run(ground: &Ground, entity: &Entity, motion: &Motion) -> Vec<Finding> {
    let Seeks::Points { points, radius, .. } = &motion.seeks else { return Vec::new() };
    let map = &ground.world.maps[entity.map];
    let terrain = ground.terrain(entity.map);
    let mut mover = Mover::new(entity, map);
    // A leg is the way to one point. It is known by the number of points reached before it.
    let mut leg = None;
    // The tick by which the leg must end.
    let mut deadline = 0.0;
    let mut wall = None;
    let mut orbit = None;
    for tick in 0..MOST_TICKS {
        let before = mover.tile(map);
        mover.patrol(motion);
        let point = mover.current_point(motion).filter(|_| mover.reached as usize <= LAPS * points.len());
        let Some(point) = point.map(|index| &points[index]).filter(|_| motion.speed > 0.0) else { break };
        if leg != Some(mover.reached) {
            leg = Some(mover.reached);
            let distance = libm::hypotf(point.value.0 - mover.position.0, point.value.1 - mover.position.1);
            let circling = if motion.turn > 0.0 { CIRCLES * (TAU / motion.turn).max(2.0) } else { 2.0 };
            deadline = tick as f32 + distance / motion.speed + circling;
        }
        let tile = mover.tile(map);
        if tile != before && terrain.get(tile) == Some(Terrain::Wall) && !map.terrain_unsure {
            wall.get_or_insert((mover.reached, point, tile));
        }
        if tick as f32 > deadline {
            orbit = Some(point);
            break;
        }
    }
    // A wall that is only hit while orbiting is not reported: mending the orbit mends that too.
    let wall = wall.filter(|&(reached, ..)| orbit.is_none() || reached != mover.reached);
    let at = |mut finding: Finding, tile: Tile| {
        finding.item(format!("{}:{tile}", map.id));
        finding
    };
    let wall = wall.map(|(_, point, tile)| at(blocked(entity, point, tile), tile));
    let orbit = orbit.map(|point| {
        at(orbiting(entity, motion, point, *radius), map.tile_at_pixel(point.value.0.into(), point.value.1.into()))
    });
    wall.into_iter().chain(orbit).collect()
}

fn blocked(entity: &Entity, point: &Spanned<(f32, f32)>, wall: Tile) -> Finding {
    let message = format!("{} walks through the wall at {wall}", entity.describe());
    let mut finding = Finding::new(Code::MapPatrolBlocked, point.span, message);
    finding.label("on the way to this point").help("add a point that leads round the wall, or raise `turn`");
    finding
}

fn orbiting(entity: &Entity, motion: &Motion, point: &Spanned<(f32, f32)>, radius: f32) -> Finding {
    let (x, y) = point.value;
    let message = format!("{} never comes within {radius} pixels of its point ({x}, {y})", entity.describe());
    let mut finding = Finding::new(Code::MapPatrolOrbit, point.span, message);
    if motion.turn > 0.0 {
        finding.label(format!("it turns in a circle {:.0} pixels in radius", motion.speed / motion.turn));
    }
    finding.help("raise `turn` or `radius`, lower `speed`, or move the point");
    finding
}
