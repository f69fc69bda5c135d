//! `talk::unreachable-line`.

use super::analysis::Analysis;
use crate::diagnostic::{Code, Findings, Span};
use crate::script::Dialect;
use crate::world::Instruction;

rule! {
    /// Part of a Yarn node can never run, because play always leaves the node before it.
    ///
    /// Play does not come back from a `jump`, a `stop` or a `return`. Move the lines above it, or delete
    /// them. To play another node and then go on here, use `detour`.
    ///
    /// ### Example
    ///
    /// `inn.yarn`:
    ///
    /// ```yarn
    /// title: Inn
    /// ---
    /// <<stop>>
    /// Maud: Good night.
    /// ===
    /// ```
    ///
    /// ### Mended
    ///
    /// `inn.yarn`:
    ///
    /// ```yarn
    /// title: Inn
    /// ---
    /// Maud: Good night.
    /// <<stop>>
    /// ===
    /// ```
    TalkUnreachableLine
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    let world = story.world;
    for node in world.nodes.values() {
        let conversation = &world.conversations[node.conversation];
        if conversation.dialect != Dialect::Yarn || conversation.broken {
            continue;
        }
        let mut is_reported = false;
        for (instruction, is_reached) in node.code.iter().zip(reached(&node.code)) {
            if is_reached {
                is_reported = false;
            } else if !is_reported && let Some(span) = content_of(instruction) {
                is_reported = true;
                findings
                    .add(
                        Code::TalkUnreachableLine,
                        span,
                        format!("play always leaves `{}` before it gets here", node.id),
                    )
                    .help("move this above the `jump`, `stop` or `return` that comes before it, or delete it");
            }
        }
    }
}

/// For each instruction, whether it is reached if every condition may come out either way.
fn reached(code: &[Instruction]) -> Vec<bool> {
    let mut reached = vec![false; code.len() + 1];
    reached[0] = true;
    // Labels only lead forward, so one pass is enough.
    for (label, instruction) in code.iter().enumerate() {
        if !reached[label] {
            continue;
        }
        let goes_on = match instruction {
            Instruction::Goto(target) => {
                reached[*target] = true;
                false
            }
            Instruction::Test { otherwise, .. } => {
                reached[*otherwise] = true;
                true
            }
            Instruction::Choose(choices) => {
                for choice in choices {
                    reached[choice.body] = true;
                }
                choices.iter().all(|choice| choice.when.is_some())
            }
            Instruction::Pick(candidates) => {
                for candidate in candidates {
                    reached[candidate.body] = true;
                }
                candidates.iter().all(|candidate| candidate.when.is_some())
            }
            Instruction::Jump(_) | Instruction::Stop | Instruction::Computed { returns: false, .. } => false,
            _ => true,
        };
        reached[label + 1] |= goes_on;
    }
    reached
}

/// Where it is written, if it shows or changes something. A spare `jump` or `stop` loses the player nothing.
fn content_of(instruction: &Instruction) -> Option<Span> {
    match instruction {
        Instruction::Line(line) => Some(line.text.span),
        Instruction::Run(effect) => Some(effect.span),
        Instruction::Choose(choices) => choices.first().map(|choice| choice.line.text.span),
        _ => None,
    }
}
