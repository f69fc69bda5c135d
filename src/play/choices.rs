//! Finds the choice that a `Choose` step names, and makes the step that takes a given choice.

use super::Failure;
use crate::diagnostic::{counted, did_you_mean, listed};
use crate::script::normalized;
use crate::world::Step;

fn on_offer(choices: &[String]) -> Result<&[String], Failure> {
    if choices.is_empty() { Err(Failure::new("no conversation is waiting for a choice".into())) } else { Ok(choices) }
}

/// The index of the choice with this text, or else of the only choice that starts with it.
pub fn by_text(choices: &[String], wanted: &str) -> Result<usize, Failure> {
    let choices = on_offer(choices)?;
    let wanted = normalized(wanted);
    let fitting = |fits: &dyn Fn(&str) -> bool| {
        (0..choices.len()).filter(|&index| fits(&normalized(&choices[index]))).collect::<Vec<_>>()
    };
    let exact = fitting(&|text| text == wanted);
    let found = if exact.is_empty() { fitting(&|text| text.starts_with(&*wanted)) } else { exact };
    match found[..] {
        [only] => Ok(only),
        [] => {
            let help = did_you_mean(
                &wanted,
                choices.iter().map(String::as_str),
                "a choice is hidden while its `when` does not hold",
            );
            Err(Failure::with_help(
                format!("`{wanted}` is not on offer; the choices are {}", listed(choices, "and")),
                help,
            ))
        }
        _ => {
            let message = format!("`{wanted}` fits {}", listed(found.iter().map(|&index| &choices[index]), "and"));
            Err(Failure::with_help(message, "write more of the text, or use `ChooseNumber`"))
        }
    }
}

/// The index of the choice with this number. Numbers count from 1.
pub fn by_number(choices: &[String], number: usize) -> Result<usize, Failure> {
    let choices = on_offer(choices)?;
    let help = || format!("they count from 1: {}", listed(choices, "and"));
    (number.checked_sub(1).filter(|&index| index < choices.len())).ok_or_else(|| {
        Failure::with_help(
            format!("there is no choice {number} among {} on offer", counted(choices.len(), "choice")),
            help(),
        )
    })
}

/// The step that takes the choice at this index. It names the text, unless another choice has the same.
pub fn step(choices: &[String], index: usize) -> Step {
    match choices.get(index) {
        Some(text) if choices.iter().filter(|other| *other == text).count() == 1 => Step::Choose(text.clone()),
        _ => Step::ChooseNumber(index.wrapping_add(1)),
    }
}
