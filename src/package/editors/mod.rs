//! The entity classes and the commands, in the files that map and script editors take them from.

mod ldtk;
mod tiled;
mod yarn;

use crate::output::OutputFile;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Editor {
    /// The entity classes, to import in Tiled's Custom Types Editor
    Tiled,
    /// An empty LDtk project that defines the entities
    Ldtk,
    /// The effects and functions, for Yarn Spinner's editor
    Yarn,
}

impl Editor {
    pub fn name(self) -> &'static str {
        match self {
            Editor::Tiled => "tiled",
            Editor::Ldtk => "ldtk",
            Editor::Yarn => "yarn",
        }
    }

    pub fn file(self) -> OutputFile {
        let (name, json) = match self {
            Editor::Tiled => ("propertytypes.json", tiled::property_types()),
            Editor::Ldtk => ("questwright.ldtk", ldtk::project()),
            Editor::Yarn => ("questwright.ysls.json", yarn::definitions()),
        };
        OutputFile::new(name.to_owned(), format!("{json:#}\n"))
    }

    /// What the author does with the file.
    pub fn next_step(self) -> &'static str {
        match self {
            Editor::Tiled => "in a Tiled project, choose View > Custom Types Editor > Import",
            Editor::Ldtk => "save a copy among your maps and build on it, or copy its entities into your own project",
            Editor::Yarn => {
                "keep it in the folder that your editor has open, or name it as `definitions` in the `.yarnproject`"
            }
        }
    }
}

/// For each class in turn, so that they can be told apart on a map.
const COLOURS: [&str; 9] = ["4caf50", "9c27b0", "ffc107", "a1662f", "e53935", "2196f3", "607d8b", "00acc1", "ff7043"];
