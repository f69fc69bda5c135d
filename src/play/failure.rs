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
            Failure::Unmet { message, .. } | Failure::Crashed { message, .. } => f.write_str(message),
        }
    }
}

impl Failure {
    /// `None` if the cause is a fault that loading has reported.
    pub fn into_finding(self, step: Span) -> Option<Finding> {
        let mut finding = Finding::new(Code::PlayFailed, step, self.to_string());
        match self {
            Failure::Halted(Halt::Broken) => return None,
            Failure::Halted(Halt::Runaway(span)) => {
                finding.code = Code::PlayRunaway;
                finding
                    .related(span, "it loops through here")
                    .help("give the loop a condition that ends it, or a choice");
            }
            Failure::Halted(Halt::Failed(span, _)) if span != Span::NOWHERE && !step.contains(span) => {
                _ = finding.related(span, "because of this")
            }
            Failure::Halted(_) => {}
            Failure::Crashed { cause, .. } => {
                finding.code = Code::PlayCrash;
                finding.related.extend(cause.map(|span| (span, "this command is the cause".to_owned())));
                finding.help("mend the game: a player who does this sees an error screen");
            }
            Failure::Unmet { help, related, .. } => {
                (finding.help, finding.related) = (help, related.into_iter().collect())
            }
        }
        finding.help.get_or_insert_with(|| "mend the game, or this step if the game changed on purpose".into());
        Some(finding)
    }
}
