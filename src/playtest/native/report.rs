//! Runs the search on a game in questwright's own formats, and words what it found.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::stuck::{Stuck, is_stuck};
use super::{Find, Knowledge, Line, NativeTester};
use crate::diagnostic::{Code, Finding, Span, counted};
use crate::engine::{Engine, Game, Halt};
use crate::play::coverage::{CommandTally, Coverage, Part, Touched};
use crate::play::write::Entry;
use crate::play::{Failure, Session, play_through};
use crate::playtest::outcome::{Border, Case, NOT_REPLAYED, Unconfirmed};
use crate::playtest::search::Search;
use crate::playtest::shrink::shrunk;
use crate::playtest::tester::{Found, Tester};
use crate::playtest::tries::Milestones;
use crate::playtest::{NoStart, Options, Playtest};
use crate::project::Project;
use crate::script::{MapId, Place};
use crate::world::{Entity, World};

pub fn playtest(project: &Project, options: &Options) -> Result<Playtest, NoStart> {
    let world = project.world();
    let engine = Engine::new(world);
    let mut playtest = Playtest::empty(options);
    let mut known = Knowledge::default();
    let new_game = match Game::start(&engine, &playtest.setup) {
        Ok(game) => game,
        Err(Halt::Runaway(span)) => {
            playtest.cases.push(Case { finding: Some(runaway(span)), entries: Vec::new() });
            return Ok(playtest);
        }
        Err(halt) => {
            return Err(Failure::Halted(halt)
                .into_start_finding(world.settings.manifest.unwrap_or_default())
                .map(Box::new));
        }
    };
    let first_map = new_game.state.scene.map;
    let start = after_script(new_game, options, &mut known.touched)?;
    known.maps.extend([first_map, start.state.scene.map]);

    let line = Line { game: start.clone(), milestones: Milestones::default(), stop: None, entrance: None };
    let tester = NativeTester { start, first_map };
    let search = Search::run(&tester, line.clone(), known, options.seed, options.limits, |search| {
        (options.progress)(&format!(
            "{}, {}",
            counted(search.known.maps.len(), "map"),
            counted(search.finds.len(), "find")
        ));
    });
    let finds: Vec<_> = search.finds.values().collect();
    let cases: Vec<Option<Case>> = finds.par_iter().map(|found| case_of(&tester, &line, found)).collect();
    for (found, case) in finds.iter().zip(cases) {
        match case {
            Some(case) => playtest.cases.push(case),
            None => playtest.add_unconfirmed(unconfirmed(world, found.find)),
        }
    }

    let Knowledge { touched, maps, ticks, met_broken } = search.known;
    for (id, map) in world.maps.iter() {
        if maps.contains(&id) {
            playtest.maps.push(map.id.clone());
        } else {
            playtest.maps_not_reached.push(map.id.clone());
        }
    }
    let coverage = Coverage::of(project, &touched);
    let tallies = || coverage.tallies().into_iter().map(|(_, _, tally)| tally);
    let commands = CommandTally {
        run: tallies().map(|tally| tally.touched).sum(),
        total: tallies().map(|tally| tally.total).sum(),
    };
    let borders = borders(project, &maps);
    Ok(Playtest { actions: search.actions, frames: ticks, touched, commands, borders, met_broken, ..playtest })
}

fn after_script<'w>(game: Game<'w>, options: &Options, touched: &mut Touched) -> Result<Game<'w>, NoStart> {
    let Some(script) = options.script else { return Ok(Session::new(game, touched).game) };
    let (outcome, session) = play_through(script, move || Ok(Session::new(game, touched)));
    session.filter(|_| outcome.passed).map(|session| session.game).ok_or(outcome.finding.map(Box::new))
}

fn shows(find: Find, line: &mut Line) -> bool {
    match find {
        Find::Runaway(_) | Find::Breach(_) => line.stop == Some(find),
        _ if line.stop.is_some() => false,
        Find::Stuck(how, map) => line.game.state.scene.map == map && is_stuck(&line.game, how),
        Find::Ending => line.game.is_won(),
    }
}

/// `None` unless its steps, played again, show it.
fn case_of<'w>(tester: &NativeTester<'w>, start: &Line<'w>, found: &Found<NativeTester<'w>>) -> Option<Case> {
    let mut line = start.clone();
    let mut entries = Vec::new();
    for chosen in shrunk(tester, start, &found.moves, &mut |line| shows(found.find, line)) {
        entries.extend(chosen.steps(&line.game).into_iter().map(Entry::Step));
        tester.replay(&mut line, &chosen)?;
    }
    let finding = match found.find {
        Find::Runaway(span) => Some(runaway(span)),
        Find::Breach(span) => Some(breach(span)),
        Find::Stuck(Stuck::Frozen, _) => Some(frozen(&line.game)?),
        Find::Stuck(Stuck::Trapped, _) => Some(trapped(&line)),
        Find::Ending => None,
    };
    shows(found.find, &mut line).then_some(Case { finding, entries })
}

fn unconfirmed(world: &World, find: Find) -> Unconfirmed {
    let (code, what) = match find {
        Find::Runaway(_) => (Some(Code::PlayRunaway), "a loop without end".to_owned()),
        Find::Breach(_) => (Some(Code::ProveInvariant), "an `always` condition that is false".to_owned()),
        Find::Stuck(Stuck::Frozen, map) => (Some(Code::PlayFrozen), format!("a freeze on `{}`", world.maps[map].id)),
        Find::Stuck(Stuck::Trapped, map) => (Some(Code::PlayTrapped), format!("a trap on `{}`", world.maps[map].id)),
        Find::Ending => (None, "an ending".to_owned()),
    };
    Unconfirmed::new(code, &what, NOT_REPLAYED)
}

fn runaway(span: Span) -> Finding {
    let help = "give the loop a condition that ends it, or a choice";
    Finding::with_help(Code::PlayRunaway, span, "play can loop through here without end", help)
}

fn breach(span: Span) -> Finding {
    let message = "this condition must always hold, but play can make it false";
    Finding::with_help(Code::ProveInvariant, span, message, "close that way, or change the condition")
}

fn frozen(game: &Game) -> Option<Finding> {
    let &(node, _) = game.state.scene.talk.as_ref()?.frames.last()?;
    let message = "once the player is here, no choice ever ends the conversation";
    Some(Finding::with_help(Code::PlayFrozen, game.world().nodes[node].span, message, "add a choice that ends it"))
}

fn trapped(line: &Line) -> Finding {
    let world = line.game.world();
    let scene = &line.game.state.scene;
    let span = match line.entrance {
        Some(Part::Entity(entity)) => world.entities[entity].span,
        Some(Part::Choice(node, ..)) => world.nodes[node].span,
        _ => world.maps[scene.map].span,
    };
    let place = world.address_of(Place::Tile(scene.map, scene.tile));
    let message = format!("this can leave the player at `{place}`, where no action leads off the map or ends the game");
    let mut finding =
        Finding::with_help(Code::PlayTrapped, span, message, "add a way out, or land the player elsewhere");
    finding.item(&world.maps[scene.map].id);
    finding
}

/// The warps that lead from a map that was reached to one that was not.
fn borders(project: &Project, reached: &BTreeSet<MapId>) -> Vec<Border> {
    let world = project.world();
    let sources = project.files.sources();
    let mut borders = Vec::new();
    for (id, entity) in world.entities.iter().filter(|(_, entity)| reached.contains(&entity.map)) {
        let Some(beyond) = destination(world, entity).filter(|map| !reached.contains(map)) else { continue };
        let Some(source) = sources.get(entity.span.file) else { continue };
        let condition =
            entity.when.as_ref().and_then(|when| Some(sources.get(when.span.file)?.slice(when.span).to_owned()));
        borders.push(Border {
            place: format!("`{}`", world.address_of(Place::Entity(id))),
            obstacle: match condition {
                Some(condition) => format!("it is there only when `{condition}`"),
                None => "the player never got through it".to_owned(),
            },
            maps: vec![world.maps[beyond].id.clone()],
            commands: world.entities.values().filter(|entity| entity.map == beyond).count(),
            file: source.path.clone(),
            line: source.position(entity.span.start as usize).0,
        });
    }
    borders.sort_by_key(|border| std::cmp::Reverse(border.commands));
    borders
}

fn destination(world: &World, entity: &Entity) -> Option<MapId> {
    Some(world.map_of(entity.destination()?.place()?))
}
