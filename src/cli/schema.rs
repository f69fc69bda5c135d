//! `questwright schema`.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;

use super::{Outcome, Status, note, print};
use crate::output::write_folder;
use crate::package::editors::Editor;
use crate::package::schemas::{self, SCHEMAS};

/// Write the JSON Schema of every format, or print one; or write definitions for an editor
#[derive(clap::Args)]
pub struct Args {
    /// Print only this one, to standard output
    #[arg(value_parser = PossibleValuesParser::new(SCHEMAS.map(|entry| entry.0)), conflicts_with = "output")]
    name: Option<String>,
    /// Write the entity classes or the commands for this editor instead
    #[arg(long = "for", value_name = "EDITOR", conflicts_with = "name")]
    editor: Option<Editor>,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR", default_value = "schemas")]
    output: PathBuf,
}

pub fn run(args: Args) -> Outcome {
    if let Some(editor) = args.editor {
        let file = editor.file();
        let path = args.output.join(&file.name);
        write_folder(&args.output, &format!("schema-{}", editor.name()), &[file])?;
        note(&format!("wrote `{}`: {}", path.display(), editor.next_step()));
    } else if let Some(entry) = SCHEMAS.into_iter().find(|entry| Some(entry.0) == args.name.as_deref()) {
        print(|out| out.write_all(&schemas::file(entry).bytes))?;
    } else {
        let written = write_folder(&args.output, "schema", &SCHEMAS.map(schemas::file))?;
        note(&format!("`{}` has {} schemas; {} changed", args.output.display(), SCHEMAS.len(), written.changed));
    }
    Ok(Status::Clean)
}
