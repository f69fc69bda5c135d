//! The parts of a game that coverage counts. Troops' pages are not played, and so are not counted.

use crate::play::coverage::{CommandTally, Listed, Part, Touched};
use crate::world::rpgmaker::{Command, Data, Op, Owner, Page, Site};

fn played_lists(data: &Data) -> impl Iterator<Item = (Owner, &[Command])> {
    data.lists().filter(|&(owner, commands)| is_played(owner, commands))
}

pub fn is_played(owner: Owner, commands: &[Command]) -> bool {
    !matches!(owner, Owner::Troop { .. }) && commands.iter().any(Command::is_content)
}

/// Lines that another command takes along are no commands of their own: text, a question after text, more goods.
pub fn is_counted(commands: &[Command], index: usize) -> bool {
    let is_question = matches!(commands[index].op, Op::Choices(_) | Op::InputNumber { .. } | Op::SelectItem { .. });
    let follows_text = index > 0 && matches!(commands[index - 1].code, 101 | 401);
    !(commands[index].is_continuation() || is_question && follows_text)
}

fn played_commands(data: &Data) -> impl Iterator<Item = (Site, &Command)> {
    played_lists(data).flat_map(|(owner, commands)| (0..).map(move |index| owner.at(index)).zip(commands))
}

fn name_of(data: &Data, owner: Owner) -> String {
    match owner {
        Owner::Page { map, event, page } => format!("{} page {}", data.event_address(map, event), page + 1),
        _ => data.describe_owner(owner),
    }
}

/// Those that do anything.
pub fn events(data: &Data) -> impl Iterator<Item = Listed> {
    data.maps.iter().flat_map(move |(&map, fields)| {
        let events = fields.events.iter().filter(|event| event.pages.iter().any(Page::has_content));
        events.map(move |event| {
            let (address, own_name) = (data.event_address(map, event.id), event.name.trim());
            let name = if own_name.is_empty() || address.ends_with(own_name) {
                address
            } else {
                format!("{address} {own_name}")
            };
            (Part::Event(map, event.id), event.span, name)
        })
    })
}

pub fn lists(data: &Data) -> impl Iterator<Item = Listed> {
    played_lists(data).map(|(owner, _)| (Part::List(owner), data.span_of(owner), name_of(data, owner)))
}

pub fn choices(data: &Data) -> impl Iterator<Item = Listed> {
    played_commands(data).flat_map(|(site, command)| {
        let texts = if let Op::Choices(choices) = &command.op { &choices.texts[..] } else { &[] };
        texts.iter().enumerate().map(move |(index, text)| (Part::Answer(site, index), command.span, text.clone()))
    })
}

pub fn commands(data: &Data, touched: &Touched) -> CommandTally {
    let mut tally = CommandTally { run: 0, total: 0 };
    for (owner, commands) in played_lists(data) {
        for index in (0..commands.len()).filter(|&index| is_counted(commands, index)) {
            tally.total += 1;
            tally.run += usize::from(touched.has(Part::Command(owner.at(index))));
        }
    }
    tally
}

pub fn opaque_commands_run(data: &Data, touched: &Touched) -> usize {
    let is_opaque = |command: &Command| command.opaque_code().next().is_some();
    played_commands(data).filter(|(site, command)| is_opaque(command) && touched.has(Part::Command(*site))).count()
}
