//! Tells a content file's kind, and its id, from its name.

use crate::diagnostic::{Sources, Span};
use crate::script::normalized;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileKind {
    Data,
    RonMap,
    RonSprite,
    RonTalk,
    RonQuest,
    RonPlaythrough,
    TiledXml,
    TiledJson,
    /// A Tiled map only if its keys say so.
    Json,
    TiledWorld,
    TiledProject,
    Ldtk,
    Aseprite,
    Yarn,
    YarnProject,
    TestPlan,
    Image,
}

/// None is the end of another, so a name has one kind at most.
const ENDINGS: [(&str, FileKind); 24] = [
    (".data.ron", FileKind::Data),
    (".map.ron", FileKind::RonMap),
    (".sprite.ron", FileKind::RonSprite),
    (".talk.ron", FileKind::RonTalk),
    (".quest.ron", FileKind::RonQuest),
    (".play.ron", FileKind::RonPlaythrough),
    (".tmx", FileKind::TiledXml),
    (".tmj", FileKind::TiledJson),
    (".json", FileKind::Json),
    (".world", FileKind::TiledWorld),
    (".tiled-project", FileKind::TiledProject),
    (".ldtk", FileKind::Ldtk),
    (".aseprite", FileKind::Aseprite),
    (".ase", FileKind::Aseprite),
    (".yarn", FileKind::Yarn),
    (".yarnproject", FileKind::YarnProject),
    (".testplan", FileKind::TestPlan),
    (".png", FileKind::Image),
    (".jpg", FileKind::Image),
    (".jpeg", FileKind::Image),
    (".gif", FileKind::Image),
    (".bmp", FileKind::Image),
    (".webp", FileKind::Image),
    (".tga", FileKind::Image),
];

impl FileKind {
    /// The kind of the file in which a span lies.
    pub fn at(span: Span, sources: &Sources) -> Option<FileKind> {
        FileKind::of(&sources.get(span.file)?.path).map(|(kind, _)| kind)
    }

    /// Whether the file at `path` is of this kind.
    pub fn fits(self, path: &str) -> bool {
        ENDINGS.iter().any(|&(ending, kind)| kind == self && without_ending(path, ending).is_some())
    }

    /// The kind of the file at `path` (with `/`), and its id. Endings match in any letter case.
    pub fn of(path: &str) -> Option<(FileKind, String)> {
        let name = path.rsplit('/').next()?;
        ENDINGS.iter().find_map(|&(ending, kind)| Some((kind, normalized(without_ending(name, ending)?).into_owned())))
    }
}

fn without_ending<'n>(name: &'n str, ending: &str) -> Option<&'n str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(stem)
}
