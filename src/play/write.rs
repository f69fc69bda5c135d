//! Writes steps as the text of a `*.play.ron`.

use crate::diagnostic::printable;
use crate::import::ron::quoted;
use crate::script::Value;
use crate::world::{Movement, Setup, Step};

/// One line of a playthrough that is being written.
#[derive(Clone, Debug)]
pub enum Entry {
    /// Any step but `Expect`, whose text the model does not keep.
    Step(Step),
    Expect(String),
    Comment(String),
}

/// A step as it is written in a file. `None` for an `Expect`, whose text the model does not keep.
pub fn step(step: &Step) -> Option<String> {
    let address = |address: &crate::script::Address| quoted(&address.to_string());
    Some(match step {
        Step::Move(direction, steps) => format!("Move({direction:?}, {steps})"),
        Step::Hold(keys, ticks) => format!("Hold({keys:?}, {ticks})"),
        Step::Wait(ticks) => format!("Wait({ticks})"),
        Step::WalkTo(place) => format!("WalkTo({})", address(place)),
        Step::Use(verb, entity) => format!("{verb:?}({})", address(entity)),
        Step::Choose(text) => format!("Choose({})", quoted(text)),
        Step::ChooseNumber(number) => format!("ChooseNumber({number})"),
        Step::Roll(value) => format!("Roll({value})"),
        Step::Host(name, Value::Text(text)) => format!("Host({}, {})", quoted(&name.value), quoted(text)),
        Step::Host(name, value) => format!("Host({}, {})", quoted(&name.value), value.literal()),
        Step::Give(item, count) => format!("Give({}, {count})", quoted(&item.value)),
        Step::Set(setting) => format!("Set({})", quoted(&setting.value)),
        Step::Warp(place) => format!("Warp({})", address(place)),
        Step::Save(slot) => format!("Save({})", quoted(slot)),
        Step::Load(slot) => format!("Load({})", quoted(slot)),
        Step::Expect(_) => return None,
        Step::ExpectMessage(text) => format!("ExpectMessage({})", quoted(text)),
        Step::ExpectLine(text) => format!("ExpectLine({})", quoted(text)),
        Step::ExpectChoices(texts) => {
            format!("ExpectChoices([{}])", texts.iter().map(|text| quoted(text)).collect::<Vec<_>>().join(", "))
        }
        Step::ExpectPixel(who, x, y) => {
            format!("ExpectPixel({}, {x:?}, {y:?})", who.as_ref().map_or_else(|| quoted("player"), address))
        }
        Step::ExpectWaypoint(who, reached) => format!("ExpectWaypoint({}, {reached})", address(who)),
        Step::ExpectFrame(animation, place) => format!("ExpectFrame({}, {place})", quoted(animation)),
        Step::Confirm | Step::Idle | Step::Cancel | Step::Leave => format!("{step:?}"),
        Step::Press(button) => format!("Press({button:?})"),
        Step::Enter(number) => format!("Enter({number})"),
        Step::ChooseItem(item) => format!("ChooseItem({})", quoted(&item.value)),
        Step::UseItem(item) => format!("Use({})", quoted(&item.value)),
        Step::Battle(outcome) => format!("Battle({outcome:?})"),
        Step::Buy(item) => format!("Buy({})", quoted(&item.value)),
    })
}

/// The text of a whole file. Its first line is `heading`, as a comment.
pub fn playthrough(heading: &str, setup: &Setup, entries: &[Entry]) -> String {
    let movement = |movement| match movement {
        Movement::Grid { delay } => format!("Grid(delay: {delay})"),
        Movement::Pixel(pixel) => {
            format!("Pixel(speed: {:?}, hitbox: {:?}, talk_radius: {:?})", pixel.speed, pixel.hitbox, pixel.talk_radius)
        }
    };
    let items = |items: &Vec<crate::world::ItemCount>| {
        format!(
            "{{{}}}",
            items
                .iter()
                .map(|entry| format!("{}: {}", quoted(&entry.item.name), entry.count))
                .collect::<Vec<_>>()
                .join(", ")
        )
    };
    let settings: Vec<String> = setup.set.iter().map(|setting| quoted(&setting.value)).collect();
    let fields = [
        ("seed", (setup.seed != Setup::default().seed).then(|| setup.seed.to_string())),
        ("start", setup.start.as_ref().map(|start| quoted(&start.to_string()))),
        ("items", setup.items.as_ref().map(items)),
        ("set", (!settings.is_empty()).then(|| format!("[{}]", settings.join(", ")))),
        ("health", setup.health.map(|health| health.to_string())),
        ("movement", setup.movement.map(movement)),
    ];
    let line = |entry: &Entry| match entry {
        Entry::Step(written) => Some(format!("        {},\n", step(written)?)),
        Entry::Expect(condition) => Some(format!("        Expect({}),\n", quoted(condition))),
        Entry::Comment(text) => Some(format!("        // {}\n", printable(text))),
    };
    let fields: String =
        fields.into_iter().filter_map(|(name, value)| Some(format!("    {name}: {},\n", value?))).collect();
    format!(
        "// {}\n(\n{fields}    steps: [\n{}    ],\n)\n",
        printable(heading),
        entries.iter().filter_map(line).collect::<String>()
    )
}
