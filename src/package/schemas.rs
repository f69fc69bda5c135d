//! The JSON Schema of each format, generated from the types that read or write it.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};

use super::form;
use crate::diagnostic::baseline::BaselineFile;
use crate::diagnostic::format::JsonReport;
use crate::engine::save::SaveFile;
use crate::import::ron;
use crate::output::OutputFile;
use crate::project::inspection::Inspection;
use crate::{atlas, play, prove};

/// A format's name, and what makes its schema.
pub type Entry = (&'static str, fn() -> Schema);

pub const SCHEMAS: [Entry; 15] = [
    ("manifest", of::<ron::manifest::ManifestRon>),
    ("data", of::<ron::data::DataRon>),
    ("map", of::<ron::map::MapRon>),
    ("sprite", of::<ron::sprite::SpriteRon>),
    ("talk", of::<ron::talk::ConversationRon>),
    ("quest", of::<ron::quest::QuestRon>),
    ("play", of::<ron::playthrough::PlaythroughRon>),
    ("report", report),
    ("baseline", of::<BaselineFile>),
    ("atlas", of::<atlas::index::Index>),
    ("save", of::<SaveFile>),
    ("package-index", of::<form::Index>),
    ("package-game", of::<form::Game>),
    ("package-map", of::<form::art::MapArt>),
    ("package-strings", of::<form::Strings>),
];

pub fn file((name, schema): Entry) -> OutputFile {
    OutputFile::new(format!("{name}.schema.json"), format!("{:#}\n", schema().as_value()))
}

fn of<T: JsonSchema>() -> Schema {
    schemars::schema_for!(T)
}

/// With the keys that only some commands add.
fn report() -> Schema {
    let mut generator = SchemaSettings::default().for_serialize().into_generator();
    let added = [
        ("playthroughs", generator.subschema_for::<Vec<play::Outcome>>()),
        ("coverage", generator.subschema_for::<play::coverage::Coverage>()),
        ("strings", generator.subschema_for::<crate::strings::progress::Progress>()),
        ("opaque", generator.subschema_for::<usize>()),
        ("rpgmaker", generator.subschema_for::<crate::project::rpgmaker::Summary>()),
        ("exploration", generator.subschema_for::<crate::playtest::Exploration>()),
        ("playtest", generator.subschema_for::<crate::playtest::Summary>()),
    ];
    let verdicts = prove::Summary::json_schema(&mut generator);
    let inspection = Inspection::json_schema(&mut generator);
    let mut schema = generator.into_root_schema_for::<JsonReport>();
    if let Some(serde_json::Value::Object(properties)) = schema.get_mut("properties") {
        properties.extend(added.map(|(key, schema)| (key.to_owned(), schema.to_value())));
        for more in [verdicts, inspection] {
            properties.extend(more.get("properties").and_then(|keys| keys.as_object().cloned()).unwrap_or_default());
        }
    }
    schema
}
