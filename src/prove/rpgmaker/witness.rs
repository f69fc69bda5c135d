//! Plays a way through the graph as a real player would, step by step and with real chance, and writes it down.

use super::graph::Graph;
use crate::engine::rpgmaker::{Game, Input, Status};
use crate::play::rpgmaker::new_game;
use crate::play::write::Entry;
use crate::playtest::rpgmaker::{Course, Driver, Move, Transcript};
use crate::world::{Settings, Setup};

/// Chance decides some leaps, so the way is tried with so many seeds.
const MOST_SEEDS: u64 = 60;
/// A wait or a wanderer may take several moves.
const MOST_REPEATS: usize = 240;

/// `None` if with no seed play ends in a game that `shows` what the node does.
pub fn witness<'e>(
    course: &Course<'e>,
    settings: &Settings,
    graph: &mut Graph<'_, 'e>,
    node: u32,
    shows: impl Fn(&mut Graph<'_, 'e>, &mut Game<'e>) -> bool,
) -> Option<(Setup, Vec<Entry>)> {
    (1..=MOST_SEEDS).find_map(|seed| {
        let setup = Setup { seed, ..Setup::default() };
        let start = new_game(graph.start.engine, settings, &setup).ok()?;
        let moves = moves_to(course, graph, start.clone(), node)?;
        let (transcript, mut end) = Transcript::replayed(course, &start, &moves)?;
        shows(graph, &mut end).then_some((setup, transcript.entries))
    })
}

fn moves_to<'e>(course: &Course<'e>, graph: &mut Graph<'_, 'e>, mut game: Game<'e>, node: u32) -> Option<Vec<Move>> {
    let mut moves = Vec::new();
    for number in graph.way_to(node) {
        let (parent, leap, _) = graph.nodes[number as usize].parent?;
        for _ in 0..MOST_REPEATS {
            // Real play may have strayed, and a leap names an event of the map that it was taken on.
            if game.state.scene.map != graph.nodes[parent as usize].map {
                return None;
            }
            let chosen = leap.as_move(course, &mut game);
            Driver::new(course, &mut game, &mut ()).make(chosen, None).then_some(())?;
            moves.push(chosen);
            // The search waits out a long scene as part of the leap that began it.
            let now = graph.number_of(&mut game);
            moves.extend(wait_out(course, graph, &mut game));
            if now != Some(parent) {
                break;
            }
        }
    }
    Some(moves)
}

fn wait_out<'e>(course: &Course<'e>, graph: &mut Graph<'_, 'e>, game: &mut Game<'e>) -> Vec<Move> {
    let mut moves = Vec::new();
    while *game.status() == Status::Busy && graph.number_of(game).is_none() && moves.len() < MOST_REPEATS {
        Driver::new(course, game, &mut ()).send(Input::Wait);
        moves.push(Move::Send(Input::Wait));
    }
    moves
}
