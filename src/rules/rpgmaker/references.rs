//! `ref::unknown`: an error where the engine throws, and a warning where it passes over the command.

use std::collections::BTreeSet;

use super::survey::Survey;
use crate::diagnostic::{Code, Findings, Span, did_you_mean};
use crate::engine::rpgmaker::Engine;
use crate::world::rpgmaker::*;

const IGNORED: &str = "the game passes over this: choose another in the editor, or delete the command";
const THROWS: &str = "the game stops with an error here: choose another in the editor";

pub fn check(survey: &Survey, findings: &mut Findings) {
    let data = survey.data;
    for (owner, commands) in data.lists() {
        let (mut reported, mut has_left_map) = (BTreeSet::new(), false);
        for (index, command) in commands.iter().enumerate() {
            let site = owner.at(index);
            let event = missing_event(data, owner, &command.op).filter(|_| !has_left_map);
            has_left_map |=
                matches!(command.op, Op::Transfer { to, .. } if to.map.constant().map(|map| map as u32) != owner.map());
            let Some(missing) =
                event.or_else(|| missing_row(data, &command.op)).or_else(|| missing_label(commands, &command.op))
            else {
                continue;
            };
            if !reported.insert(missing.clone()) {
                continue;
            }
            let fault = format!("{} names {missing}, which does not exist", command.name().unwrap_or("this line"));
            let mut finding = data.finding_at(Code::RefUnknown, site, &missing, &fault);
            match &command.op {
                Op::Tileset(_) | Op::LocationInfo { .. } => finding.help(THROWS),
                op if Engine::fails_to_preload(data, op) => finding.help(THROWS),
                Op::Jump(name) => {
                    let advice =
                        "the game goes on with the next command: add the label to this page, or delete the jump";
                    finding.lower().help(did_you_mean(name, labels(commands), advice))
                }
                _ => finding.lower().help(IGNORED),
            };
            findings.push(survey.weigh(finding, owner));
        }
    }
    check_page_conditions(data, findings);
    check_database(survey, findings);
}

fn missing<T>(table: &Rows<T>, noun: &str, id: u32) -> Option<String> {
    table.lacks(id).then(|| format!("{noun} {id}"))
}

fn missing_cell(data: &Data, cell: Cell) -> Option<String> {
    let is_past = |id: u32, names: &[String]| !data.system.broken && id as usize >= names.len();
    let is_missing = match cell {
        Cell::Switch(id) => is_past(id, &data.system.switches),
        Cell::Variable(id) => is_past(id, &data.system.variables),
        Cell::Goods(goods) => data.lacks_goods(goods),
        Cell::Member(actor) => data.actors.lacks(actor),
        Cell::SelfSwitch { .. } | Cell::Gold => false,
    };
    is_missing.then(|| data.describe_cell(cell))
}

fn missing_row(data: &Data, op: &Op) -> Option<String> {
    match *op {
        Op::Call(id) => missing(&data.common_events, "common event", id),
        Op::Switches { ref ids, .. } => missing_cell(data, Cell::Switch(*ids.start())),
        Op::Variables { operand: Operand::Count(goods), .. } => missing_cell(data, Cell::Goods(goods)),
        Op::Variables { operand: Operand::Actor { actor, .. }, .. } => missing_cell(data, Cell::Member(actor)),
        Op::Variables { ref ids, .. } => missing_cell(data, Cell::Variable(*ids.start())),
        // The editor writes this for a shop that only buys.
        Op::Shop(Ware { goods: Goods { id: 0, .. }, .. }) => None,
        Op::Goods { goods, .. } | Op::Shop(Ware { goods, .. }) | Op::MoreWares(Ware { goods, .. }) => {
            missing_cell(data, Cell::Goods(goods))
        }
        Op::Party { actor, .. } | Op::NameInput(actor) | Op::If(Condition::Actor { actor, .. }) => {
            missing_cell(data, Cell::Member(actor))
        }
        Op::If(ref condition) => condition.cells(None)?.into_iter().find_map(|cell| missing_cell(data, cell)),
        Op::Battle { troop: Some(Source::Constant(troop)), .. } => missing(&data.troops, "troop", troop as u32),
        Op::Animation { id: id @ 1.., .. } => missing(&data.animations, "animation", id),
        Op::Tileset(id) => missing(&data.tilesets, "tileset", id),
        Op::Actor { who: Source::Constant(actor @ 1.0..), .. } if data.actors.lacks(actor as u32) => {
            missing_cell(data, Cell::Member(actor as u32))
        }
        Op::Actor { change: ActorChange::State { state, .. }, .. } => missing(&data.states, "state", state),
        Op::Actor { change: ActorChange::Skill { skill, learns: true }, .. } => missing(&data.skills, "skill", skill),
        Op::Actor { change: ActorChange::Class { class, .. }, .. } => missing(&data.classes, "class", class),
        _ => None,
    }
}

/// Only a page's own commands can be judged: a common event may run on any map.
fn missing_event(data: &Data, owner: Owner, op: &Op) -> Option<String> {
    let map = owner.map()?;
    let subjects = match *op {
        Op::PlaceEvent { who, to: Position::Of(other), .. } => [who, other],
        Op::Route { who, .. } | Op::PlaceEvent { who, .. } | Op::Animation { who, .. } | Op::Balloon { who, .. } => {
            [who; 2]
        }
        Op::If(Condition::Facing { who, .. }) | Op::Variables { operand: Operand::Character { who, .. }, .. } => {
            [who; 2]
        }
        Op::LocationInfo { at: Position::Of(who), .. } => [who; 2],
        _ => return None,
    };
    subjects.into_iter().find_map(|who| match who {
        Subject::Event(id) if data.event(map, id).is_none() => Some(format!("event {id}")),
        _ => None,
    })
}

fn labels(commands: &[Command]) -> impl Iterator<Item = &str> {
    commands.iter().filter_map(|command| if let Op::Label(name) = &command.op { Some(&**name) } else { None })
}

fn missing_label(commands: &[Command], op: &Op) -> Option<String> {
    let Op::Jump(name) = op else { return None };
    labels(commands).all(|label| label != &**name).then(|| format!("the label `{name}`"))
}

fn check_page_conditions(data: &Data, findings: &mut Findings) {
    for (owner, page) in data.pages() {
        for missing in
            page.conditions.iter().filter(|each| each.least > 0.0).filter_map(|each| missing_cell(data, each.cell))
        {
            let fault = format!("this page waits for {missing}, which does not exist");
            findings
                .push(data.finding_on(Code::RefUnknown, owner, &missing, &fault))
                .lower()
                .help("the page is never in force: choose another condition");
        }
    }
}

fn check_database(survey: &Survey, findings: &mut Findings) {
    let data = survey.data;
    let mut report = |span: Span, user: String, missing: Option<String>, throws: bool| {
        let Some(missing) = missing else { return };
        let message = format!("{user} names {missing}, which does not exist");
        let finding =
            findings.push(data.finding_in_database(Code::RefUnknown, span, &format!("{user}: {missing}"), message));
        if throws {
            finding.help(THROWS)
        } else {
            finding.lower().help("the game passes over this: choose another in the editor")
        };
    };
    let is_obtained =
        |cell: Cell| survey.causes.fulfillers(Requirement::on(cell)).any(|site| survey.routes.reaches(site.owner));
    for &actor in &data.system.party {
        report(data.system.span, "the starting party".to_owned(), missing(&data.actors, "actor", actor), false);
    }
    for (id, actor) in
        data.actors.iter().filter(|(id, _)| data.system.party.contains(id) || is_obtained(Cell::Member(*id)))
    {
        report(actor.span, data.actors.describe("actor", id), missing(&data.classes, "class", actor.class), true);
    }
    for (table, noun) in [(&data.items, "item"), (&data.skills, "skill")] {
        for (id, row) in table.iter() {
            let throws = !data.version.is_mz()
                && noun == "item"
                && row.works_from_menu
                && is_obtained(Cell::Goods(Goods::item(id)));
            for &called in row.common_events.iter().filter(|&&called| called > 0) {
                report(
                    row.span,
                    table.describe(noun, id),
                    missing(&data.common_events, "common event", called),
                    throws,
                );
            }
        }
    }
    let mut fought: BTreeSet<u32> = BTreeSet::new();
    for (&number, map) in data.maps.iter().filter(|(_, map)| !map.broken) {
        report(map.span, data.describe_map(number), missing(&data.tilesets, "tileset", map.tileset), false);
        for encounter in &map.encounters {
            report(map.span, data.describe_map(number), missing(&data.troops, "troop", encounter.troop), false);
            fought.insert(encounter.troop);
        }
    }
    for (_, command) in data.all_commands() {
        if let Op::Battle { troop: Some(Source::Constant(troop)), .. } = command.op {
            fought.insert(troop as u32);
        }
    }
    for (id, troop) in data.troops.iter().filter(|(id, _)| fought.contains(id)) {
        for member in &troop.members {
            report(troop.span, data.troops.describe("troop", id), missing(&data.enemies, "enemy", member.enemy), false);
        }
    }
}
