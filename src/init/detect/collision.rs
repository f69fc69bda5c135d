//! Chooses the collision sources that a game's names suggest, and that its landings and ways bear out.

use std::slice::from_ref;

use super::measure::{Measure, Probes};
use super::survey::Survey;
use super::words::mentions;
use super::{MOST_TRIED, manifest, refine, sources};
use crate::diagnostic::counted;
use crate::world::{CollisionSource, Conventions, Terrain, TerrainRule};

const COLLISION: &[&str] = &["colli", "colis", "kollis"];

pub fn guess(survey: &Survey, conventions: &mut Conventions, notes: &mut Vec<String>) {
    let plain: Vec<_> =
        sources::plain(survey, conventions).into_iter().take(MOST_TRIED).map(TerrainRule::wall).collect();
    conventions.collision = plain.clone();
    refine::guess_origin(survey, conventions, notes);
    conventions.collision.clear();
    let mut chooser = Chooser { probes: Probes::new(survey, conventions), conventions, notes };
    chooser.add_plain(plain);
    // Only the widest "walkable" layer is taken. Others are mostly variants that the story swaps in.
    if let Some(widest) = chooser.widest(sources::walkable(survey, chooser.conventions)) {
        chooser.add_floor_or_wall(widest);
    }
    // A guess that makes walls on few of the maps has not found the game's own way.
    let is_enough = |chooser: &Chooser| 2 * chooser.covered() >= survey.levels.len();
    if !is_enough(&chooser) {
        let covered = chooser.covered();
        for source in sources::drawn(survey).into_iter().take(MOST_TRIED) {
            chooser.add_doubtful(source, covered + 1);
        }
    }
    if !is_enough(&chooser)
        && let Some(widest) = chooser.widest(sources::nameless(survey, chooser.conventions))
    {
        chooser.add_doubtful(widest, (chooser.covered() + 1).max(survey.levels.len().div_ceil(2)));
    }
    for source in sources::companions(survey, chooser.conventions).into_iter().take(MOST_TRIED) {
        chooser.add_doubtful(source, 1);
    }
    conventions.collision.sort_by_key(|rule| rule.marks != Terrain::Floor);
}

struct Chooser<'a> {
    probes: Probes<'a>,
    conventions: &'a mut Conventions,
    notes: &'a mut Vec<String>,
}

impl Chooser<'_> {
    /// How many maps have walls so far.
    fn covered(&self) -> usize {
        self.probes.measure(&self.conventions.collision).maps
    }

    /// The one that makes walls on the most maps.
    fn widest(&self, sources: Vec<CollisionSource>) -> Option<CollisionSource> {
        let maps = |source: &CollisionSource| self.probes.measure(&[TerrainRule::wall(source.clone())]).maps;
        sources.into_iter().take(MOST_TRIED).rev().max_by_key(maps)
    }

    fn add(&mut self, rule: TerrainRule, measure: Measure) {
        let field = if rule.marks == Terrain::Floor { "floor" } else { "collision" };
        let written = manifest::source(&rule.source);
        self.notes.push(format!("{field}: {written}, which makes walls on {}", counted(measure.maps, "map")));
        self.conventions.collision.push(rule);
    }

    fn leave_out(&mut self, rule: &TerrainRule, reason: String) {
        self.notes.push(format!("left out {}, as {reason}", manifest::source(&rule.source)));
    }

    fn blocked_landings(&self, measure: Measure) -> String {
        format!("{} of {} warps would land in its walls", measure.blocked, self.probes.landing_count())
    }

    fn add_plain(&mut self, rules: Vec<TerrainRule>) {
        let measured: Vec<_> = rules.into_iter().map(|rule| self.best_form(rule)).collect();
        let widest = measured.iter().map(|(_, measure)| measure.maps).max().unwrap_or(0);
        let total = self.probes.landing_count();
        let is_collision = |rule: &TerrainRule| mentions(&manifest::source(&rule.source), COLLISION);
        let has_collision = measured.iter().any(|(rule, measure)| is_collision(rule) && 2 * measure.maps > widest);
        for (rule, measure) in measured {
            let written = manifest::source(&rule.source);
            // Beside the game's own way, a name that a few maps use is more likely that of some scenery.
            let is_stray = 10 * measure.maps < widest && !is_collision(&rule);
            // "Block" is doubtful too: blocks are as often things to see, push or break.
            let is_sure = is_collision(&rule) || mentions(&written, &["solid", "blocking", "blocked", "blocker"]);
            let is_stray = is_stray || has_collision && !is_sure && mentions(&written, &["block"]);
            // A clear name is doubted only if it also makes most of the map a wall. Otherwise it is more likely the
            // landings that were misread.
            let is_doubted = match is_sure {
                true => 2 * measure.blocked > total && 2 * measure.walls > measure.tiles,
                false => 4 * measure.blocked > total,
            };
            if measure.blocked > 1 && is_doubted {
                self.leave_out(&rule, self.blocked_landings(measure));
            } else if measure.maps > 0 && !is_stray {
                self.add(rule, measure);
            }
        }
    }

    /// The form of a source that the fewest warps land in.
    fn best_form(&self, rule: TerrainRule) -> (TerrainRule, Measure) {
        let mut best = (rule.clone(), self.probes.measure(from_ref(&rule)));
        if best.1.blocked == 0 {
            return best;
        }
        // One landing among several may simply be a fault.
        let needed = self.probes.landing_count().clamp(1, 2);
        for source in self.narrower_forms(&rule.source) {
            let narrower = TerrainRule { source, ..rule.clone() };
            let measure = self.probes.measure(from_ref(&narrower));
            if 10 * measure.maps >= 9 * best.1.maps && measure.blocked + needed <= best.1.blocked {
                best = (narrower, measure);
            }
        }
        best
    }

    /// Some games paint open ground with the first tile of their collision tileset, or with one value of an IntGrid.
    fn narrower_forms(&self, source: &CollisionSource) -> Vec<CollisionSource> {
        match source.clone() {
            CollisionSource::Tiles { layer, visible_only, .. } => {
                vec![CollisionSource::Tiles { layer, first_of_tileset_walkable: true, visible_only }]
            }
            CollisionSource::IntGrid { layer, values } => {
                let values = values.unwrap_or_else(|| self.probes.int_grid_values(&layer));
                let without = |open: &i64| values.iter().copied().filter(|value| value != open).collect();
                let form = |open| CollisionSource::IntGrid { layer: layer.clone(), values: Some(without(open)) };
                values.iter().take(MOST_TRIED).map(form).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Adds a layer that may mark either the floor or the walls. If the landings do not tell which, its name decides.
    fn add_floor_or_wall(&mut self, source: CollisionSource) {
        let wall = self.best_form(TerrainRule::wall(source.clone()));
        let floor = TerrainRule { marks: Terrain::Floor, ..TerrainRule::wall(source) };
        let floor = (floor.clone(), self.probes.measure(&[floor]));
        let faults = |(rule, measure): &(TerrainRule, Measure)| {
            (measure.blocked, measure.buried_actors, self.probes.split_maps(from_ref(rule)).0)
        };
        let (rule, measure) = if faults(&wall) < faults(&floor) { wall } else { floor };
        if measure.blocked > 1 && 4 * measure.blocked > self.probes.landing_count() {
            self.leave_out(&rule, self.blocked_landings(measure));
        } else if measure.maps > 0 {
            self.add(rule, measure);
        }
    }

    /// A source with no clear name must leave the game playable, and make walls on some number of maps.
    fn add_doubtful(&mut self, source: CollisionSource, least_maps: usize) {
        let (rule, measure) = self.best_form(TerrainRule::wall(source));
        if measure.maps < least_maps {
            return;
        }
        let (split_before, _) = self.probes.split_maps(&self.conventions.collision);
        let (split, maps) = self.probes.split_maps(&[&self.conventions.collision[..], from_ref(&rule)].concat());
        if measure.blocked > 1 && 4 * measure.blocked > self.probes.landing_count() {
            self.leave_out(&rule, self.blocked_landings(measure));
        } else if measure.buried_actors > 1 && 2 * measure.buried_actors > self.probes.actor_count() {
            self.leave_out(&rule, "most of the characters would stand in its walls".to_owned());
        } else if split > split_before + 1 && 3 * (split - split_before) > 2 * maps {
            self.leave_out(&rule, format!("it would cut the ways between the warps of {}", counted(split, "map")));
        } else if 10 * measure.walls > 9 * measure.tiles {
            self.leave_out(&rule, "it would leave next to no floor".to_owned());
        } else {
            self.add(rule, measure);
        }
    }
}
