//! A Yarn Spinner test plan: what one script must show, step by step.

use crate::diagnostic::{Span, Spanned};
use crate::script::NamespaceId;

#[derive(Clone, Debug, Default)]
pub struct TestPlan {
    /// Its file, relative to the project folder.
    pub path: String,
    pub span: Span,
    /// The namespace of its script. `None` if it has no script, or could not be read.
    pub namespace: Option<NamespaceId>,
    /// In Yarn 2's plans options may come in any order, and the end counts as a `stop`.
    pub is_yarn2: bool,
    pub steps: Vec<Spanned<PlanStep>>,
}

/// Where a text is `None`, any will do.
#[derive(Clone, Debug, PartialEq)]
pub enum PlanStep {
    Line(Option<String>),
    Option {
        text: Option<String>,
        disabled: bool,
    },
    /// From 1, counting disabled options; 0 where all are disabled.
    Select(usize),
    Command(String),
    Stop,
    /// The value is read as the variable's type.
    Set {
        variable: String,
        value: String,
    },
    Node(String),
    Saliency(Saliency),
    /// Starts again, keeping every variable.
    NewRun,
}

/// How a line group or node group picks among the candidates whose conditions hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Saliency {
    First,
    /// The most complex; of equals, the first.
    Best,
    /// The least seen, then the most complex; of equals, the first.
    BestLeastSeen,
    /// The same, but equals are picked from by chance. Games use this one.
    #[default]
    RandomBestLeastSeen,
}

impl TestPlan {
    /// The title at which every run begins.
    pub const START: &str = "Start";

    /// The titles that the plan opens.
    pub fn entries(&self) -> impl Iterator<Item = &str> {
        let named = self.steps.iter().filter_map(|step| match &step.value {
            PlanStep::Node(title) => Some(title.as_str()),
            _ => None,
        });
        named.chain([TestPlan::START])
    }
}
