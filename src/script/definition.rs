//! What a `.ysls.json` file says of the game's own commands and functions.

use std::collections::BTreeMap;

use super::Type;
use crate::diagnostic::counted;

#[derive(Clone, Debug, Default)]
pub struct Definitions {
    pub commands: BTreeMap<String, Definition>,
    pub functions: BTreeMap<String, Definition>,
    /// A file could not be read, so any name may be defined in it.
    pub incomplete: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    pub parameters: Vec<Parameter>,
    /// [`Type::Any`] for a command.
    pub result: Type,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub kind: Type,
    pub is_optional: bool,
    /// It takes all the remaining arguments, however many.
    pub is_repeated: bool,
}

impl Definition {
    /// One that takes any arguments.
    pub fn unchecked(result: Type) -> Definition {
        let any = Parameter { name: "…".to_owned(), kind: Type::Any, is_optional: true, is_repeated: true };
        Definition { parameters: vec![any], result }
    }

    /// The parameter that takes the argument at this position.
    pub fn parameter(&self, position: usize) -> Option<&Parameter> {
        self.parameters.get(position).or(self.parameters.last().filter(|last| last.is_repeated))
    }

    pub fn fewest_arguments(&self) -> usize {
        self.parameters.iter().filter(|parameter| !parameter.is_optional && !parameter.is_repeated).count()
    }

    /// Says how many arguments it takes, unless `count` is right.
    pub fn miscount(&self, name: &str, count: usize) -> Option<String> {
        let (fewest, most) = (self.fewest_arguments(), self.parameters.len());
        let has_no_limit = self.parameter(most).is_some();
        if count >= fewest && (count <= most || has_no_limit) {
            return None;
        }
        let wanted = if has_no_limit {
            format!("at least {}", counted(fewest, "argument"))
        } else if fewest == most {
            counted(most, "argument")
        } else {
            format!("{fewest} to {most} arguments")
        };
        Some(format!("`{name}` takes {wanted}, not {count}"))
    }

    /// For a help line. An optional one is in square brackets.
    pub fn parameter_names(&self) -> Vec<String> {
        let shown = |Parameter { name, is_optional, is_repeated, .. }: &Parameter| {
            if *is_optional || *is_repeated { format!("[{name}]") } else { name.clone() }
        };
        self.parameters.iter().map(shown).collect()
    }
}
