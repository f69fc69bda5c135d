//! The parameters of one command, each asked for as the kind that its code needs.

use std::fmt;

use super::fields::{Fields, asset, number_of};
use crate::import::editor::json::{Json, Value};
use crate::world::rpgmaker::Asset;

/// No command of the editor's has more.
const MOST: usize = 13;

/// Why a command's parameters do not fit its code. It reads on from the command's name.
#[derive(Debug)]
pub struct Misfit(pub String);

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Copy)]
enum Parameter<'a> {
    Absent,
    /// One of a list of nothing but numbers, as it is written.
    Number(&'a str),
    Other(&'a Json<'a>),
}

pub struct Parameters<'a> {
    command: Fields<'a>,
    values: [Parameter<'a>; MOST],
}

impl<'a> Parameters<'a> {
    pub fn of(command: Fields<'a>) -> Parameters<'a> {
        let mut values = [Parameter::Absent; MOST];
        match command.json.get("parameters") {
            Some(list) if matches!(list.value, Value::Numbers) => {
                values.iter_mut().zip(list.plain_items()).for_each(|(slot, text)| *slot = Parameter::Number(text));
            }
            Some(list) => values.iter_mut().zip(list.items()).for_each(|(slot, json)| *slot = Parameter::Other(json)),
            None => {}
        }
        Parameters { command, values }
    }

    pub fn misfit(&self, index: usize, wanted: &str) -> Misfit {
        let found = match self.values[index] {
            Parameter::Absent => "nothing".to_owned(),
            Parameter::Number(text) => text.to_owned(),
            Parameter::Other(json) => match &json.value {
                Value::String(text) => format!("the text \"{text:.20}\""),
                Value::Null | Value::Plain => json.written.to_owned(),
                Value::Numbers | Value::List(_) => "a list".to_owned(),
                Value::Object(_) => "an object".to_owned(),
            },
        };
        Misfit(format!("needs {wanted} as its parameter {}, but has {found}", index + 1))
    }

    /// A number, `true`, `false` or a string, as text.
    fn plain(&self, index: usize) -> Option<&'a str> {
        match self.values[index] {
            Parameter::Absent => None,
            Parameter::Number(text) => Some(text),
            Parameter::Other(json) => json.text(),
        }
    }

    pub fn number(&self, index: usize) -> Result<f64, Misfit> {
        self.plain(index).and_then(number_of).ok_or_else(|| self.misfit(index, "a number"))
    }

    /// For one that the engine does without, as older editors left it out.
    pub fn optional(&self, index: usize) -> i32 {
        self.plain(index).and_then(number_of).unwrap_or(0.0) as i32
    }

    pub fn integer(&self, index: usize) -> Result<i32, Misfit> {
        self.number(index).map(|number| number as i32)
    }

    /// A count or an id. What is negative is 0.
    pub fn whole(&self, index: usize) -> Result<u32, Misfit> {
        self.number(index).map(|number| number as u32)
    }

    /// The editor writes 0 for on, add and increase.
    pub fn is_zero(&self, index: usize) -> Result<bool, Misfit> {
        self.number(index).map(|number| number == 0.0)
    }

    pub fn flag(&self, index: usize) -> bool {
        !matches!(self.plain(index), None | Some("" | "false" | "0"))
    }

    pub fn text(&self, index: usize) -> Result<&'a str, Misfit> {
        self.plain(index).ok_or_else(|| self.misfit(index, "text"))
    }

    /// The option that a number stands for.
    pub fn one_of<T: Copy>(&self, index: usize, options: &[T]) -> Result<T, Misfit> {
        let chosen = usize::try_from(self.integer(index)?).ok().and_then(|number| options.get(number));
        chosen.copied().ok_or_else(|| self.misfit(index, &format!("a number from 0 to {}", options.len() - 1)))
    }

    pub fn letter(&self, index: usize) -> Result<u8, Misfit> {
        match self.plain(index).map(str::as_bytes) {
            Some(&[letter]) if letter.is_ascii_alphabetic() => Ok(letter),
            _ => Err(self.misfit(index, "a letter")),
        }
    }

    pub fn object(&self, index: usize, wanted: &str) -> Result<Fields<'a>, Misfit> {
        match self.values[index] {
            Parameter::Other(json) if matches!(json.value, Value::Object(_)) => Ok(self.command.at(json)),
            _ => Err(self.misfit(index, wanted)),
        }
    }

    pub fn texts(&self, index: usize) -> Result<Vec<String>, Misfit> {
        match self.values[index] {
            Parameter::Other(json) if matches!(json.value, Value::List(_)) => {
                Ok(json.items().iter().map(|item| item.text().unwrap_or_default().to_owned()).collect())
            }
            _ => Err(self.misfit(index, "a list of texts")),
        }
    }

    pub fn image(&self, index: usize, folder: &'static str) -> Option<Asset> {
        match self.values[index] {
            Parameter::Other(Json { value: Value::String(name), .. }) => asset(folder, name),
            _ => None,
        }
    }

    pub fn sound(&self, index: usize, folder: &'static str) -> Result<Option<Asset>, Misfit> {
        Ok(self.object(index, "a sound")?.image("name", folder))
    }
}
