//! The free `data` and `properties` tables, which pass through to the package as JSON.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer};
use serde_json::{Number, Value};

use super::Pairs;
use super::parse::{parse_part, passed_on, raw_text};
use crate::world::CustomData;

/// Any value that JSON can hold. The `ron` crate's own `Value` would lose a bare word and a repeated key in silence.
#[derive(Debug)]
pub struct AnyValue(Value);

impl Pairs<AnyValue> {
    pub fn into_data(self) -> CustomData {
        self.into_iter().map(|(key, value)| (key.value, value.0)).collect()
    }
}

impl<'de> Deserialize<'de> for AnyValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<AnyValue, D::Error> {
        let text = raw_text(deserializer)?;
        let value = if text.starts_with('{') {
            let table: Pairs<AnyValue> = passed_on(parse_part(text, text))?;
            Value::Object(table.into_data())
        } else if text.starts_with('[') {
            let items: Vec<AnyValue> = passed_on(parse_part(text, text))?;
            items.into_iter().map(|item| item.0).collect()
        } else {
            let wanted =
                "expected text in double quotes, a number, `true`, `false`, a list in `[…]` or a table in `{…}`";
            single_value(text).ok_or_else(|| de::Error::custom(wanted))?
        };
        Ok(AnyValue(value))
    }
}

fn single_value(text: &str) -> Option<Value> {
    let as_text = || ron::from_str(text).ok().map(Value::String);
    let as_flag = || ron::from_str(text).ok().map(Value::Bool);
    let as_whole_number = || ron::from_str::<i64>(text).ok().map(Value::from);
    let as_fraction = || Number::from_f64(ron::from_str(text).ok()?).map(Value::Number);
    as_text().or_else(as_flag).or_else(as_whole_number).or_else(as_fraction)
}

impl JsonSchema for AnyValue {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "AnyValue".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["boolean", "number", "string", "array", "object"]})
    }
}
