//! The files in `schemas/`: they are current, and what the tool reads and writes satisfies them.

use std::path::{Path, PathBuf};

use crate::support::{Game, copy_of, files_under, fixture};
use serde_json::{Value, json};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("schemas")
}

pub fn validate(schema: &str, value: &Value) -> Result<(), String> {
    let (mut schemas, path) = (boon::Schemas::new(), folder().join(format!("{schema}.schema.json")));
    let index = boon::Compiler::new().compile(path.to_str().unwrap(), &mut schemas).unwrap();
    schemas.validate(value, index).map_err(|error| format!("{error:#}"))
}

#[test]
fn they_are_current() {
    let game = Game::new(&[]);
    assert_eq!(game.run("schema").status, 0);
    assert_eq!(files_under(&game.path("schemas")), files_under(&folder()));
    for name in files_under(&folder()) {
        let kept = std::fs::read_to_string(folder().join(&name)).unwrap().replace("\r\n", "\n");
        assert!(game.read(&format!("schemas/{name}")) == kept, "{name} is out of date: run `cargo run -- schema`");
    }
    assert_eq!(game.run("schema save").stdout, game.read("schemas/save.schema.json"));
}

fn schema_of(name: &str) -> Option<&str> {
    Some(match name.rsplit('/').next()? {
        "questwright.ron" => "manifest",
        "questwright-index.json" => "package-index",
        "game.json" => "package-game",
        file if name.contains("/maps/") && file.ends_with(".json") => "package-map",
        file if name.contains("/strings/") && file.ends_with(".json") => "package-strings",
        file @ ("atlas.json" | "save.json" | "baseline.json") => file.strip_suffix(".json")?,
        file => file.strip_suffix(".ron")?.rsplit('.').next()?,
    })
}

/// Validates each file under a folder that has a schema, and gives the schemas that were used.
fn validate_all(folder: &Path) -> Vec<String> {
    let mut used = Vec::new();
    for name in files_under(folder) {
        let Some(schema) = schema_of(&name) else { continue };
        let text = std::fs::read_to_string(folder.join(&name)).unwrap();
        let value = if name.ends_with(".ron") { Ron(&text).value() } else { serde_json::from_str(&text).unwrap() };
        validate(schema, &value).unwrap_or_else(|error| panic!("{name}: {error}"));
        used.push(format!("{schema}.schema.json"));
    }
    used
}

#[test]
fn the_fixtures_satisfy_them() {
    let used = validate_all(&fixture(""));
    let unused: Vec<_> = files_under(&folder()).into_iter().filter(|schema| !used.contains(schema)).collect();
    assert_eq!(unused, ["report.schema.json"]);
}

#[test]
fn the_outputs_satisfy_them() {
    let game = copy_of("frozen");
    game.write("faulty/a.play.ron", "(steps: [Wait(1)])");
    game.write("content/b.play.ron", r#"(steps: [Expect("has('key')")])"#);
    for command in [
        "check faulty",
        "simulate content --coverage --explore 50",
        "prove content --budget 5 -o proofs",
        "pack content -o new/atlas",
        "build content -o new/package --baseline new/baseline.json --update-baseline",
    ] {
        validate("report", &game.json(command)).unwrap_or_else(|error| panic!("{command}: {error}"));
    }
    assert_eq!(validate_all(&game.path("new")).len(), 8);
}

#[test]
fn they_refuse_what_is_wrong() {
    let summary = json!({"files": 1, "errors": 0, "warnings": 0});
    assert!(validate("report", &json!({"diagnostics": [], "summary": summary})).is_ok());
    assert!(
        validate("report", &json!({"diagnostics": [], "summary": summary, "playthroughs": [{"file": 1}]})).is_err()
    );
    let quests = json!({"q": {"verdict": "likely", "script": null}});
    assert!(validate("report", &json!({"diagnostics": [], "summary": summary, "quests": quests})).is_err());
    assert!(validate("map", &Ron("(entities: [Warp(at: (1, 2))])").value()).is_err());
    assert!(validate("quest", &Ron(r#"(stages: [], titel: "x")"#).value()).is_err());
}

/// Reads well-formed RON as the JSON that the schemas describe. The `ron` crate's own untyped value drops variant names.
struct Ron<'a>(&'a str);

impl Ron<'_> {
    fn skip_blanks(&mut self) {
        self.0 = self.0.trim_start();
        if self.0.starts_with("//") {
            self.0 = self.0.split_once('\n').map_or("", |(_, rest)| rest);
            self.skip_blanks();
        }
    }

    fn eat(&mut self, sign: char) -> bool {
        self.skip_blanks();
        self.0.strip_prefix(sign).map(|rest| self.0 = rest).is_some()
    }

    fn value(&mut self) -> Value {
        if self.eat('[') {
            return self.entries(']');
        } else if self.eat('{') {
            return self.entries('}');
        } else if self.eat('(') {
            return self.entries(')');
        }
        let mut leaf = ron::Deserializer::from_str(self.0).unwrap();
        if !self.0.starts_with(char::is_alphabetic) {
            let value = serde::Deserialize::deserialize(&mut leaf).unwrap();
            self.0 = &self.0[self.0.len() - leaf.remainder().len()..];
            return value;
        }
        let (word, rest) = self.0.split_at(self.0.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap());
        self.0 = rest;
        match self.eat('(').then(|| self.entries(')')) {
            None => word.parse::<bool>().map_or(json!(word), Value::Bool),
            Some(Value::Array(values)) if values.len() == 1 => json!({word: values[0]}),
            Some(fields) => json!({word: fields}),
        }
    }

    fn entries(&mut self, closing: char) -> Value {
        let (mut values, mut fields) = (Vec::new(), serde_json::Map::new());
        while !self.eat(closing) {
            match (self.value(), self.eat(':')) {
                (Value::String(key), true) => _ = fields.insert(key, self.value()),
                (value, _) => values.push(value),
            }
            self.eat(',');
        }
        if closing == ']' || !values.is_empty() { values.into() } else { fields.into() }
    }
}
