//! Turns the names that were typed into steps, conditions and values.

use crate::diagnostic::{Findings, Span, listed};
use crate::engine::Game;
use crate::play::route::{Destination, plan};
use crate::play::{Failure, choices, compose};
use crate::project::link_step;
use crate::script::{Address, Dialect, EntityId, Place, Snippet, parse_expr};
use crate::world::{EntityKind, Step, Verb, World};

/// Binds a step's names, as loading does for a playthrough's.
fn linked(world: &World, step: Step, mut findings: Findings) -> Result<Step, Failure> {
    link_step(world, &step, &mut findings);
    match findings.into_iter().next() {
        Some(fault) => Err(Failure::Unmet { message: fault.message, help: fault.help, related: None }),
        None => Ok(step),
    }
}

pub fn expectation(world: &World, condition: &str) -> Result<Step, Failure> {
    let mut findings = Findings::default();
    let condition = parse_expr(&Snippet::opaque(condition, Span::NOWHERE), Dialect::Native, &mut findings);
    linked(world, Step::Expect(condition), findings)
}

/// An address, or else the name by which the player knows an entity of this map.
fn address(game: &mut Game, text: &str) -> Result<Address, Failure> {
    let (world, address) = (game.world(), Address::parse(text, Span::NOWHERE));
    if world.find_place(&address, Some(game.state.scene.map)).is_err() {
        let is_called = |&id: &EntityId| game.engine.name_of(id).to_lowercase() == text.to_lowercase();
        if let Some(entity) = game.map().entities.iter().find(is_called) {
            return Ok(compose::address(game, Place::Entity(entity)));
        }
    }
    let step = linked(world, Step::WalkTo(address.clone()), Findings::default()).map_err(|failure| match failure {
        Failure::Unmet { message, help, .. } if !help.as_ref().is_some_and(|help| help.starts_with("did you mean")) => {
            Failure::with_help(message, "`near` lists what is on this map")
        }
        _ => failure,
    })?;
    Ok(if let Step::WalkTo(bound) = step { bound } else { address })
}

pub fn walk(game: &mut Game, text: &str) -> Result<Vec<Step>, Failure> {
    Ok(vec![Step::WalkTo(address(game, text)?)])
}

pub fn warp(game: &mut Game, text: &str) -> Result<Vec<Step>, Failure> {
    Ok(vec![Step::Warp(address(game, text)?)])
}

/// What the action key does: it talks to whoever is within reach, or else grabs.
pub fn action(game: &mut Game) -> Result<Vec<Step>, Failure> {
    let can_talk = !in_reach(game, Verb::Talk).is_empty();
    use_of(game, if can_talk { Verb::Talk } else { Verb::Grab }, "")
}

/// With a walk before it, if the entity is out of reach.
pub fn use_of(game: &mut Game, verb: Verb, text: &str) -> Result<Vec<Step>, Failure> {
    let address = if text.is_empty() { only_one_in_reach(game, verb)? } else { address(game, text)? };
    let entity = match game.ask(|machine| machine.place(&address))? {
        Place::Entity(entity) => Some(entity),
        Place::Tile(map, tile) if map == game.state.scene.map => game.entity_for(verb, tile),
        Place::Tile(..) | Place::Map(_) => None,
    };
    let far = entity.filter(|&entity| game.is_present(entity) && !game.reaches(verb, entity));
    let Some(entity) = far else { return Ok(vec![Step::Use(verb, address)]) };
    let kind = &game.world().entities[entity].kind;
    Ok(match (kind, approach(game, entity, &address)) {
        // Walking onto a pickup takes it.
        (EntityKind::Pickup { .. }, walk) if verb == Verb::Grab => vec![walk],
        (_, walk) => vec![walk, Step::Use(verb, address)],
    })
}

/// A walk to the tile of a solid entity with no id would find no route, so it goes to a free tile beside it.
fn approach(game: &mut Game, entity: EntityId, address: &Address) -> Step {
    let names_entity = matches!(game.ask(|machine| machine.place(address)), Ok(Place::Entity(_)));
    let destination = Destination::of(game, Place::Entity(entity));
    let route = (!names_entity).then(|| plan(game, &destination).ok().flatten()).flatten();
    let end = route.map(|route| route.steps.iter().fold(game.state.scene.tile, |tile, step| step.from(tile)));
    match end.filter(|&tile| destination.holds_at(game.state.scene.map, tile)) {
        Some(tile) => Step::WalkTo(compose::address(game, Place::Tile(destination.map, tile))),
        None => Step::WalkTo(address.clone()),
    }
}

fn in_reach(game: &mut Game, verb: Verb) -> Vec<EntityId> {
    let mut found: Vec<_> = game.map().entities.iter().collect();
    found.retain(|&id| game.world().entities[id].answers_to(verb) && game.reaches(verb, id) && game.is_present(id));
    found
}

fn only_one_in_reach(game: &mut Game, verb: Verb) -> Result<Address, Failure> {
    let mut addresses: Vec<_> =
        in_reach(game, verb).into_iter().map(|id| compose::address(game, Place::Entity(id))).collect();
    match addresses.len() {
        0 => Err(Failure::with_help("nothing like that is within reach".into(), "name it, and the player walks there")),
        1 => Ok(addresses.remove(0)),
        _ => Err(Failure::with_help("several are within reach".into(), format!("name {}", listed(addresses, "or")))),
    }
}

pub fn choice(game: &Game, text: &str) -> Step {
    match text.parse::<usize>() {
        Ok(number) => choices::step(&game.state.choices, number.wrapping_sub(1)),
        Err(_) => Step::Choose(text.to_owned()),
    }
}
