//! `talk::empty-text`.

use super::analysis::Analysis;
use crate::diagnostic::{Code, Findings};
use crate::script::{Text, TextPart};
use crate::world::Instruction;

rule! {
    /// A line, a choice or a whole node has no words.
    ///
    /// The player is shown a blank. In Yarn, everything before a line's first colon is the speaker's name.
    /// So a line that ends in its only colon has no words. Write that colon as `\:`.
    ///
    /// A node needs no text if it only jumps, runs effects or declares variables.
    ///
    /// ### Example
    ///
    /// `sign.yarn`:
    ///
    /// ```yarn
    /// title: Sign
    /// ---
    /// The sign says:
    /// Keep out.
    /// ===
    /// ```
    ///
    /// ### Mended
    ///
    /// `sign.yarn`:
    ///
    /// ```yarn
    /// title: Sign
    /// ---
    /// The sign says\:
    /// Keep out.
    /// ===
    /// ```
    TalkEmptyText
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    let world = story.world;
    for (id, node) in world.nodes.iter().filter(|(_, node)| !world.conversations[node.conversation].broken) {
        let only_declares = world.namespace_of(id).is_some_and(|namespace| namespace.standalone.contains(&node.id));
        if matches!(node.code[..], [] | [Instruction::Stop]) && !only_declares {
            findings
                .add(Code::TalkEmptyText, node.span, format!("the node `{}` says nothing and does nothing", node.id))
                .help("write its text, or delete it");
        }
        for instruction in &node.code {
            match instruction {
                Instruction::Line(line) if is_blank(&line.text) => {
                    let speaker = line.speaker.as_ref().map(Text::outline);
                    let message = speaker
                        .map_or("this line is empty".into(), |name| format!("`{name}` speaks, but has no words"));
                    findings.add(Code::TalkEmptyText, line.text.span, message).help("write the line, or remove it");
                }
                Instruction::Choose(choices) => {
                    for choice in choices.iter().filter(|choice| is_blank(&choice.line.text)) {
                        findings
                            .add(Code::TalkEmptyText, choice.line.text.span, "this choice has no text")
                            .help("write what the player says, or remove the choice");
                    }
                }
                _ => {}
            }
        }
    }
}

fn is_blank(text: &Text) -> bool {
    text.parts.iter().all(|part| matches!(part, TextPart::Words(words) if words.trim().is_empty()))
}
