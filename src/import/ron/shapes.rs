//! Shapes of values that several RON formats share and serde lacks.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use rustc_hash::FxHashMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, DeserializeOwned, Deserializer};

use super::parse::{parse_part, passed_on, raw_text, report};
use crate::diagnostic::{Code, Finding, Spanned};
use crate::script::{Value, normalized};

/// A string, with the span of its literal.
pub type Written = Spanned<String>;

/// A map in written order, whose keys are names. A repeated key is reported, and the first one stands.
#[derive(Debug)]
pub struct Pairs<V>(pub Vec<(Written, V)>);

impl<V> Default for Pairs<V> {
    fn default() -> Self {
        Pairs(Vec::new())
    }
}

impl<V> IntoIterator for Pairs<V> {
    type Item = (Written, V);
    type IntoIter = std::vec::IntoIter<(Written, V)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Pairs<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(PairsVisitor(PhantomData))
    }
}

struct PairsVisitor<V>(PhantomData<V>);

impl<'de, V: Deserialize<'de>> de::Visitor<'de> for PairsVisitor<V> {
    type Value = Pairs<V>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("named entries in `{…}`")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Pairs<V>, A::Error> {
        let mut pairs = Vec::new();
        let mut seen = FxHashMap::default();
        while let Some((key, value)) = entries.next_entry::<Written, V>()? {
            let key = key.map(|key| normalized(&key).into_owned());
            let first = *seen.entry(key.value.clone()).or_insert(key.span);
            if first == key.span {
                pairs.push((key, value));
            } else {
                let mut finding =
                    Finding::new(Code::FileSyntax, key.span, format!("the key `{}` is given twice", key.value));
                finding.related(first, "it is first given here").help("rename or delete one of them");
                report(finding);
            }
        }
        Ok(Pairs(pairs))
    }
}

/// One value, or a list of them.
#[derive(Debug)]
pub struct OneOrMany<T>(pub Vec<T>);

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        OneOrMany(Vec::new())
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = raw_text(deserializer)?;
        let values =
            if text.starts_with('[') { parse_part(text, text) } else { parse_part(text, text).map(|one| vec![one]) };
        passed_on(values).map(OneOrMany)
    }
}

/// An enum whose variants may leave out their brackets when no field is given: `Pixel` for `Pixel()`.
#[derive(Debug)]
pub struct Bare<T>(pub T);

impl<'de, T: DeserializeOwned> Deserialize<'de> for Bare<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = raw_text(deserializer)?;
        let whole =
            if text.chars().all(char::is_alphabetic) { Cow::Owned(format!("{text}()")) } else { Cow::Borrowed(text) };
        passed_on(parse_part(&whole, text)).map(Bare)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        match ron::Value::deserialize(deserializer)? {
            ron::Value::Bool(value) => Ok(Value::Bool(value)),
            ron::Value::Number(number) => match number.into_f64() as f32 {
                number if number.is_finite() => Ok(Value::Number(number)),
                _ => Err(de::Error::custom("expected a finite number of 38 digits at most")),
            },
            ron::Value::String(text) => Ok(Value::Text(normalized(&text).into())),
            _ => Err(de::Error::custom("expected `true`, `false`, a number or text in double quotes")),
        }
    }
}

macro_rules! inline_schema {
    ($([$($parameter:ident)?] $shape:ty => |$generator:pat_param| $schema:expr;)*) => {$(
        impl$(<$parameter: JsonSchema>)? JsonSchema for $shape {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    )*};
}

inline_schema! {
    [T] Spanned<T> => |generator| generator.subschema_for::<T>();
    [T] Bare<T> => |generator| json_schema!({"anyOf": [generator.subschema_for::<T>(), {"type": "string"}]});
    [T] Pairs<T> => |generator| json_schema!({"type": "object", "additionalProperties": generator.subschema_for::<T>()});
    [T] OneOrMany<T> => |generator| json_schema!({"anyOf": [generator.subschema_for::<T>(), generator.subschema_for::<Vec<T>>()]});
    [] Value => |_| json_schema!({"type": ["boolean", "number", "string"]});
}
