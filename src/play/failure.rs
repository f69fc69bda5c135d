//! Why a step failed, and the finding that says so.

use crate::diagnostic::{Code, Finding, Span};
use crate::engine::Halt;

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    Halted(Halt),
    /// The step did not go as written.
    Unmet {
        message: String,
        help: Option<String>,
        related: Option<(Span, String)>,
    },
    /// The `always` condition that is written there does not hold.
    BrokenInvariant(Span),
    /// RPG Maker's engine would throw, at the command that is written there.
    Crashed {
        message: String,
        cause: Option<Span>,
    },
}

impl Failure {
    pub(super) fn new(message: String) -> Failure {
        Failure::Unmet { message, help: None, related: None }
    }

    pub(super) fn with_help(message: String, help: impl Into<String>) -> Failure {
        Failure::Unmet { message, help: Some(help.into()), related: None }
    }
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Failure {
        Failure::Halted(halt)
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Failure::Halted(halt) => halt.fmt(f),
            Failure::BrokenInvariant(_) => f.write_str("a condition that must always hold is false here"),
            Failure::Unmet { message, .. } | Failure::Crashed { message, .. } => f.write_str(message),
        }
    }
}

impl Failure {
    /// The finding for a `step` that failed. `None` if the cause is a fault that loading has reported.
    pub fn into_finding(self, step: Span) -> Option<Finding> {
        self.into_finding_with(step, "mend the game, or this step if the game changed on purpose")
    }

    /// The finding for a game that failed before its first step. `setup` is where its start is given.
    pub fn into_start_finding(self, setup: Span) -> Option<Finding> {
        self.into_finding_with(setup, "the game cannot begin until this is mended")
    }

    fn into_finding_with(self, span: Span, default_help: &str) -> Option<Finding> {
        let mut finding = Finding::new(Code::PlayFailed, span, self.to_string());
        finding.help(default_help);
        match self {
            Failure::Halted(Halt::Broken) => return None,
            Failure::Halted(Halt::Runaway(on_loop)) => {
                finding.code = Code::PlayRunaway;
                finding.related(on_loop, "it loops through here");
                finding.help("give the loop a condition that ends it, or a choice");
            }
            Failure::Halted(Halt::Failed(cause, _)) if cause != Span::NOWHERE && !span.contains(cause) => {
                finding.related(cause, "because of this");
            }
            Failure::Halted(_) => {}
            Failure::BrokenInvariant(condition) => {
                finding.code = Code::ProveInvariant;
                finding.related(condition, "this condition").help("close this way, or change the condition");
            }
            Failure::Crashed { cause, .. } => {
                finding.code = Code::PlayCrash;
                if let Some(cause) = cause {
                    finding.related(cause, "this command is the cause");
                }
                finding.help("mend the game: a player who does this sees an error screen");
            }
            Failure::Unmet { help, related, .. } => {
                if let Some(help) = help {
                    finding.help(help);
                }
                finding.related.extend(related);
            }
        }
        Some(finding)
    }
}
