//! The state after each input, as one line of JSON. Other programs build on these keys.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::session::{Session, new_game};
use crate::diagnostic::Findings;
use crate::diagnostic::format::write_json_line;
use crate::engine::rpgmaker::{Engine, Game, Input, Notice, Question, Status};
use crate::play::runner::play_through;
use crate::world::rpgmaker::{Cell, GoodsKind, key_of_direction};
use crate::world::{Playthrough, Settings, Setup};

pub struct Trace<'e> {
    game: Game<'e>,
    /// Those of the last input. They stay once the game has ended.
    messages: Vec<String>,
}

impl<'e> Trace<'e> {
    /// Writes to `lines` the states of the inputs that `script` comes to. `None` if that fails, or the game cannot start.
    pub fn start(
        engine: &'e Engine<'e>,
        settings: &Settings,
        script: Option<&Playthrough>,
        seed: u64,
        lines: &mut Vec<u8>,
        findings: &mut Findings,
    ) -> Option<Trace<'e>> {
        let setup = script.map_or(Setup { seed, ..Setup::default() }, |script| script.setup.clone());
        let mut trace = Trace { game: new_game(engine, settings, &setup).ok()?, messages: Vec::new() };
        let Some(script) = script else { return Some(trace) };
        // A `Load` takes inputs back, so they are known only at the end.
        let (outcome, session) = play_through(script, || Session::start(engine, settings, &setup));
        for input in session.map(|session| session.inputs).unwrap_or_default() {
            trace.take(input, &input.to_string(), lines);
        }
        findings.extend(outcome.finding);
        outcome.passed.then_some(trace)
    }

    /// A blank line is no input.
    pub fn enter(&mut self, line: &str, lines: &mut Vec<u8>) {
        let line = line.trim_start_matches('\u{feff}').trim();
        if !line.is_empty() {
            self.take(Input::parse(line), line, lines);
        }
    }

    fn take(&mut self, input: Input, written: &str, lines: &mut Vec<u8>) {
        if !self.game.status().is_final() {
            self.messages.clear();
        }
        self.game.input(input, |notice| {
            if let Notice::Message(text) = notice {
                self.messages.push(text);
            }
        });
        write_json_line(&self.line(written), lines);
    }

    fn line<'a>(&'a self, input: &'a str) -> Line<'a> {
        let (scene, data) = (&self.game.state.scene, self.game.engine.data);
        let mut line = Line {
            input,
            status: scene.status.name(),
            frame: self.game.state.tally.frame,
            map: scene.map,
            x: scene.place().tile.x,
            y: scene.place().tile.y,
            direction: key_of_direction(scene.facing()),
            party: &scene.party,
            messages: &self.messages,
            ..Line::default()
        };
        match (&scene.status, scene.question()) {
            (Status::Choice, Some(Question::Choice { choices, .. })) => line.choices = Some(&choices.texts),
            (Status::Crash(crash), _) => line.detail = Some(&crash.reason),
            (Status::Busy, _) => line.running = scene.running().map(|site| data.describe_owner(site.owner)),
            _ => {}
        }
        for (cell, value) in self.game.facts.iter() {
            match cell {
                Cell::Switch(id) => line.switches.push(id),
                Cell::Variable(id) => line.variables.push((id, Number(value))),
                Cell::SelfSwitch { map, event, letter } => {
                    line.self_switches.push(format!("{map},{event},{}", char::from(letter)))
                }
                Cell::Goods(goods) => {
                    let stock = match goods.kind {
                        GoodsKind::Item => &mut line.items,
                        GoodsKind::Weapon => &mut line.weapons,
                        GoodsKind::Armor => &mut line.armors,
                    };
                    stock.insert(goods.id, Number(value));
                }
                Cell::Gold => line.gold = Number(value),
                Cell::Member(_) => {}
            }
        }
        line.self_switches.sort_unstable();
        line
    }
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    input: &'a str,
    status: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<&'a str>,
    frame: u64,
    map: u32,
    x: i32,
    y: i32,
    direction: i32,
    switches: Vec<u32>,
    #[serde(serialize_with = "as_object")]
    variables: Vec<(u32, Number)>,
    self_switches: Vec<String>,
    items: BTreeMap<u32, Number>,
    weapons: BTreeMap<u32, Number>,
    armors: BTreeMap<u32, Number>,
    gold: Number,
    party: &'a [u32],
    messages: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    choices: Option<&'a [String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    running: Option<String>,
}

fn as_object<S: Serializer>(entries: &[(u32, Number)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().copied())
}

/// Written as JavaScript would: a whole number has no point, and an infinity is `null`.
#[derive(Clone, Copy, Default)]
struct Number(f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const EXACT_BELOW: f64 = 9e15;
        const DIGITS_BELOW: f64 = 1e21;
        match self.0.abs() {
            size if size.fract() != 0.0 || size >= DIGITS_BELOW => serializer.serialize_f64(self.0),
            ..EXACT_BELOW => serializer.serialize_i64(self.0 as i64),
            // The shortest digits that stand for it, and then zeros.
            _ => serializer.serialize_i128(self.0.to_string().parse().unwrap_or_default()),
        }
    }
}
