//! `talk::duplicate-choice`.

use rustc_hash::FxHashMap;

use super::analysis::{Analysis, Answer, Fact, FlowPoint, Stance, signature};
use crate::diagnostic::{Code, Findings};
use crate::script::{Text, TextPart};
use crate::world::{Choice, Instruction};

rule! {
    /// Two choices with the same text can be on offer together.
    ///
    /// The player cannot tell them apart. Usually one was pasted, and never reworded.
    ///
    /// Two choices may share a text if their conditions cannot both be true.
    ///
    /// ### Example
    ///
    /// `baker.yarn`:
    ///
    /// ```yarn
    /// title: Baker
    /// ---
    /// -> A pie, please.
    ///     Baker: Here is your pie.
    /// -> A pie, please.
    ///     Baker: Here is your loaf.
    /// ===
    /// ```
    ///
    /// ### Mended
    ///
    /// `baker.yarn`:
    ///
    /// ```yarn
    /// title: Baker
    /// ---
    /// -> A pie, please.
    ///     Baker: Here is your pie.
    /// -> A loaf, please.
    ///     Baker: Here is your loaf.
    /// ===
    /// ```
    TalkDuplicateChoice
}

/// A choice is compared with at most this many earlier ones that have its text, so that a huge menu stays quick.
const MOST_COMPARED: usize = 16;

pub fn check(story: &Analysis, findings: &mut Findings) {
    let mut earlier: FxHashMap<String, Vec<&Choice>> = FxHashMap::default();
    for point in story.flow.points() {
        let Some(Instruction::Choose(choices)) = story.flow.instruction(point) else { continue };
        earlier.clear();
        earlier.shrink_to(64);
        for choice in choices {
            let Some(wording) = wording(&choice.line.text) else { continue };
            let twins = earlier.entry(wording).or_default();
            if let Some(twin) = twins.iter().take(MOST_COMPARED).find(|twin| show_together(story, point, twin, choice))
            {
                let text = &choice.line.text;
                findings
                    .add(Code::TalkDuplicateChoice, text.span, format!("two choices read `{}`", text.outline()))
                    .related(twin.line.text.span, "the other one")
                    .help("reword one, or give them conditions that exclude each other");
            }
            twins.push(choice);
        }
    }
}

/// A text that two choices share if they read alike. `None` for a blank choice, which `talk::empty-text` reports.
fn wording(text: &Text) -> Option<String> {
    let mut wording = String::new();
    for part in &text.parts {
        match part {
            TextPart::Words(words) => wording.push_str(words),
            TextPart::Value(value) => wording.extend(["{", &signature(value), "}"]),
        }
    }
    Some(wording.trim().to_owned()).filter(|wording| !wording.is_empty())
}

fn show_together<'w>(story: &Analysis<'w>, point: FlowPoint, a: &'w Choice, b: &'w Choice) -> bool {
    let both = a.when.iter().chain(&b.when).map(|when| Fact::Holds(when, true));
    story.can_hold_at(point, both.collect(), Stance::Strict) == Answer::Yes
}
