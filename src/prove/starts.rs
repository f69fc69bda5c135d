//! The states that a proof begins in, and what rules a proof out from the outset.

use indexmap::IndexMap;

use super::slice::{Slice, Unknowable};
use super::turn::Position;
use crate::engine::{Cell, Game, Halt};
use crate::world::{EntityKind, Movement, Setup, ShowQuality};

/// The most ways in which the player's `stamina` and `mana` may be rolled.
const MOST_STARTS: u64 = 1024;

pub struct Start {
    /// Makes a playthrough begin in just this position.
    pub setup: Setup,
    pub position: Position,
}

/// One for each roll of the formulas that matter. `health` rolls its lowest.
pub fn starts(slice: &Slice) -> Result<Vec<Start>, Unknowable> {
    let engine = &slice.links.engine;
    let settings = &slice.links.engine.world.settings;
    let formulas = engine.world.player_formulas();
    let lowest = formulas
        .iter()
        .find(|(name, _)| name == "health")
        .map(|(_, formula)| formula.base.saturating_add(formula.die.min(1) as i32));
    let rolled: Vec<usize> = (0..formulas.len()).filter(|&index| slice.tracks(Cell::Formula(index))).collect();
    let ways: u64 = rolled.iter().map(|&index| u64::from(formulas[index].1.die)).product();
    let refusal = |what: String| Unknowable { span: settings.manifest.unwrap_or_default(), what };
    let health = settings.player.health.or(lowest.map(|lowest| lowest.max(0) as u32));
    let mut starts = IndexMap::new();
    // Formulas are rolled before the first step, so only a seed can fix them.
    for seed in (1..=100 * MOST_STARTS).take_while(|_| ways <= MOST_STARTS) {
        let mut setup = Setup { seed, health, movement: Some(Movement::Grid { delay: 0 }), ..Setup::default() };
        let state = Game::start(engine, &setup)
            .map_err(|halt: Halt| refusal(format!("a start that cannot be played ({halt})")))?
            .state;
        setup.health = Some(state.facts.health as u32);
        let key: Vec<i32> = rolled.iter().map(|&index| state.facts.formulas[index]).collect();
        starts.entry(key).or_insert(Start { setup, position: Position { scene: state.scene, facts: state.facts } });
        if starts.len() as u64 == ways {
            return Ok(starts.into_values().collect());
        }
    }
    Err(refusal(format!("the player's formulas, which can be rolled in more than {MOST_STARTS} ways")))
}

/// What the verdicts of a slice hang on, if that cannot be enumerated.
pub fn unknowable(slice: &Slice) -> Option<Unknowable> {
    slice.unknowable().cloned().or_else(|| slice.random_samples().err()).or_else(|| shared_shop_door(slice))
}

/// The search takes the two touches of a `Popup` shop as one, which holds only if the first does nothing else.
fn shared_shop_door(slice: &Slice) -> Option<Unknowable> {
    let engine = &slice.links.engine;
    let world = slice.links.engine.world;
    world.entities.values().filter(|_| world.settings.shop_quality.show == ShowQuality::Popup).find_map(|entity| {
        let EntityKind::Building(building) = &entity.kind else { return None };
        let door = building.door.filter(|_| building.quality.is_some())?;
        let solids = engine.occupants(entity.map, door.value).iter().filter(|&&other| world.entities[other].is_solid());
        (solids.count() > 1).then(|| Unknowable {
            span: door.span,
            what: "a `Popup` shop whose door another solid entity covers too".into(),
        })
    })
}
