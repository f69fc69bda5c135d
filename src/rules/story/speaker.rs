//! `text::speaker`.

use indexmap::IndexMap;

use super::analysis::Analysis;
use crate::diagnostic::{Code, Findings, Span, Speller, is_one_slip};
use crate::script::TextPart;
use crate::world::{Instruction, World};

rule! {
    /// A speaker's name looks like a misspelling of another.
    ///
    /// The player sees the wrong name, and a game that finds portraits or voices by name finds none.
    ///
    /// The rule reports a name with one or two lines, if it is one letter away from a name that has at
    /// least five times as many. Names that differ on purpose are left alone: `Guard 1` and `Guard 2`,
    /// `Guard` and `Guards`, `Tim` and `Tom`, or a name that an actor or an entity has.
    ///
    /// ### Example
    ///
    /// `hall.yarn`:
    ///
    /// ```yarn
    /// title: Hall
    /// ---
    /// Elder: Come in.
    /// Elder: Shut the door.
    /// Eldar: Sit down.
    /// Elder: Listen well.
    /// Elder: The river is rising.
    /// Elder: We must leave.
    /// ===
    /// ```
    ///
    /// ### Mended
    ///
    /// `hall.yarn`:
    ///
    /// ```yarn
    /// title: Hall
    /// ---
    /// Elder: Come in.
    /// Elder: Shut the door.
    /// Elder: Sit down.
    /// Elder: Listen well.
    /// Elder: The river is rising.
    /// Elder: We must leave.
    /// ===
    /// ```
    TextSpeaker
}

const MOST_LINES_OF_A_SLIP: usize = 2;
/// The right spelling must have so many times as many lines.
const LEAST_RATIO: usize = 5;

pub fn check(story: &Analysis, findings: &mut Findings) {
    let world = story.world;
    let lines = lines_by_speaker(world);
    let frequent = || lines.iter().filter(|(_, spans)| spans.len() >= LEAST_RATIO).map(|(&name, _)| name);
    let speller = Speller::default();
    for (&name, spans) in lines.iter().filter(|(_, spans)| spans.len() <= MOST_LINES_OF_A_SLIP) {
        let candidates = speller.names_like(name, frequent()).into_iter();
        let likely =
            candidates.filter(|&other| lines[other].len() >= LEAST_RATIO * spans.len() && is_slip(name, other));
        let Some(meant) = likely.max_by_key(|&other| lines[other].len()) else { continue };
        if is_a_character(world, name) {
            continue;
        }
        for &span in spans {
            findings
                .add(Code::TextSpeaker, span, format!("the speaker `{name}` may be a misspelling of `{meant}`"))
                .label(format!("`{meant}` has {} lines, and this name has {}", lines[meant].len(), spans.len()))
                .help(format!("did you mean `{meant}`?"));
        }
    }
}

/// Where each name is written. Names that hold a `{…}` are left out.
fn lines_by_speaker(world: &World) -> IndexMap<&str, Vec<Span>, rustc_hash::FxBuildHasher> {
    let mut lines = IndexMap::<_, Vec<_>, _>::default();
    for instruction in world.nodes.values().flat_map(|node| &node.code) {
        if let Instruction::Line(line) = instruction
            && let Some(speaker) = &line.speaker
            && let [TextPart::Words(name)] = &speaker.parts[..]
        {
            lines.entry(name.trim()).or_default().push(speaker.span);
        }
    }
    lines
}

fn is_slip(name: &str, meant: &str) -> bool {
    // `ELDER` may be shouting, and `Elder?` may be in disguise.
    let is_shouted = name == meant.to_uppercase();
    let adds_only_a_sign = name.trim_matches(|sign: char| !sign.is_alphanumeric()) == meant;
    is_one_slip(name, meant) && !is_shouted && !adds_only_a_sign
}

fn is_a_character(world: &World, name: &str) -> bool {
    let actors = world.actors.values().map(|actor| &actor.name);
    let entities = world.entities.values().map(|entity| &entity.name);
    actors.chain(entities).any(|known| known.as_deref() == Some(name))
}
