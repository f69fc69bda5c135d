//! Reads the members of a JSON object as loosely as the engine does: what is left out is 0, false or empty.

use crate::diagnostic::{Code, Finding, SourceFile, Span};
use crate::import::editor::Fatal;
use crate::import::editor::json::{Json, Value};
use crate::world::rpgmaker::Asset;

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub json: &'a Json<'a>,
    pub source: &'a SourceFile,
}

impl<'a> Fields<'a> {
    /// Another value of the same file.
    pub fn at(self, json: &'a Json<'a>) -> Fields<'a> {
        Fields { json, source: self.source }
    }

    pub fn span(self) -> Span {
        self.source.span_of(self.json.written)
    }

    /// The fault of a file that is JSON, but not what the editor writes.
    pub fn misshapen(self, message: &str) -> Fatal {
        let help = "restore the file from version control or a backup";
        Box::new(Finding::with_help(Code::FileSyntax, self.json.head(self.source), message, help))
    }

    pub fn member(self, key: &str) -> Option<Fields<'a>> {
        self.json.get(key).map(|json| self.at(json))
    }

    /// A member without which the engine would throw.
    pub fn required(self, noun: &str, key: &str) -> Result<Fields<'a>, Fatal> {
        self.member(key).ok_or_else(|| self.misshapen(&format!("this {noun} has no `{key}`")))
    }

    pub fn required_list(self, noun: &str, key: &str) -> Result<impl Iterator<Item = Fields<'a>>, Fatal> {
        match self.required(noun, key)? {
            member if matches!(member.json.value, Value::List(_)) => Ok(self.list(key)),
            member => Err(member.misshapen(&format!("this {noun}'s `{key}` is not a list of entries"))),
        }
    }

    pub fn list(self, key: &str) -> impl Iterator<Item = Fields<'a>> + use<'a> {
        self.json.list(key).iter().map(move |json| self.at(json))
    }

    pub fn text(self, key: &str) -> String {
        self.json.string(key).to_owned()
    }

    pub fn number(self, key: &str) -> f64 {
        number_of(self.json.string(key)).unwrap_or(0.0)
    }

    /// A count or an id. What is negative is 0.
    pub fn whole(self, key: &str) -> u32 {
        self.number(key) as u32
    }

    pub fn flag(self, key: &str) -> bool {
        !matches!(self.json.string(key), "" | "false" | "0")
    }

    pub fn numbers(self, key: &str) -> Vec<f64> {
        self.member(key).map(Fields::own_numbers).unwrap_or_default()
    }

    pub fn own_numbers(self) -> Vec<f64> {
        self.json.plain_items().map(|item| number_of(item).unwrap_or(0.0)).collect()
    }

    pub fn wholes(self, key: &str) -> Vec<u32> {
        self.numbers(key).into_iter().map(|number| number as u32).collect()
    }

    /// A long list of tiles or of their flags.
    pub fn tiles(self, key: &str) -> Vec<u16> {
        let Some(json) = self.json.get(key).filter(|json| matches!(json.value, Value::Numbers)) else {
            return self.numbers(key).into_iter().map(|number| number as u16).collect();
        };
        // These are most of a game's bytes, and the parser has seen that they are only digits, commas and spaces.
        let (mut tiles, mut tile) = (Vec::with_capacity(json.written.len() / 3), 0_u16);
        for &byte in json.written.as_bytes() {
            match byte {
                b'0'..=b'9' => tile = tile.wrapping_mul(10).wrapping_add(u16::from(byte - b'0')),
                b',' | b']' => tiles.push(std::mem::take(&mut tile)),
                _ => {}
            }
        }
        tiles
    }

    /// The image that a member names, if it names one.
    pub fn image(self, key: &str, folder: &'static str) -> Option<Asset> {
        asset(folder, self.json.string(key))
    }

    /// The sound that a member such as `{"name": "Bell", "volume": 90}` names.
    pub fn sound(self, key: &str, folder: &'static str) -> Option<Asset> {
        self.member(key)?.image("name", folder)
    }
}

pub fn asset(folder: &'static str, name: &str) -> Option<Asset> {
    (!name.is_empty()).then(|| Asset { folder, name: name.into() })
}

pub fn number_of(text: &str) -> Option<f64> {
    // Nearly all are small whole numbers, which parse faster as such.
    text.parse::<i32>()
        .map(f64::from)
        .ok()
        .or_else(|| text.trim().parse().ok().filter(|number: &f64| number.is_finite()))
}
