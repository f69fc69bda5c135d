//! For PixiJS's `Assets.load`: one spritesheet for each page.

use indexmap::IndexMap;
use serde::Serialize;

use super::Evened;
use super::texture_packer::{Entry, Size, scale_of};
use crate::atlas::catalog::Catalog;
use crate::atlas::index::{Index, Mode, Page, in_group};
use crate::atlas::json::to_lines;
use crate::diagnostic::{Code, Findings};
use crate::output::OutputFile;

#[derive(Serialize)]
struct Sheet<'a> {
    frames: IndexMap<&'a str, Entry<'a>>,
    animations: IndexMap<&'a str, Vec<&'a str>>,
    /// PixiJS keeps no times, so the game reads them here.
    playback: IndexMap<&'a str, Playback>,
    meta: Meta<'a>,
}

#[derive(Serialize)]
struct Playback {
    ms: u32,
    r#loop: bool,
}

#[derive(Serialize)]
struct Meta<'a> {
    image: &'a str,
    format: &'a str,
    size: Size,
    /// PixiJS divides sizes by it, so a scaled variant shows as large as the original.
    scale: serde_json::Number,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related_multi_packs: Vec<String>,
}

pub fn files(catalog: &Catalog, findings: &mut Findings) -> Vec<OutputFile> {
    let index = &catalog.index;
    let mut sheets: Vec<Sheet> = index.pages.iter().map(|page| sheet(page, index)).collect();
    let mut names = Vec::new();
    for group in index.groups().into_iter().filter(|group| !group.pages.is_empty()) {
        names.extend((0..group.pages.len()).map(|number| in_group(group.name, &format!("pixi-{number}.json"))));
        // Only the first names the others. Sheets that named each other would wait for each other if the game loaded two at once.
        sheets[group.pages.start].meta.related_multi_packs = names[group.pages.start + 1..].to_vec();
    }
    for (name, frame) in &index.frames {
        let mut entry = Entry::new(frame);
        entry.borders = frame.border;
        sheets[frame.page].frames.insert(name, entry);
    }
    for ((name, animation), &span) in index.animations.iter().zip(&catalog.animation_spans) {
        let page = index.page_of(animation);
        if animation.frames.iter().any(|step| index.frames[&step.frame].page != page) {
            findings
                .add(
                    Code::SpriteExport,
                    span,
                    format!("`{name}` is left out for PixiJS, as its frames are on several pages"),
                )
                .help("raise `max_size`, or build it in the game from the frames that `atlas.json` lists");
            continue;
        }
        let Evened { frames, ms } = Evened::new(name, animation, span, "PixiJS", findings);
        sheets[page].animations.insert(name, frames);
        sheets[page].playback.insert(name, Playback { ms, r#loop: animation.mode != Mode::Once });
    }
    names.into_iter().zip(&sheets).map(|(name, sheet)| OutputFile::new(name, to_lines(sheet, 2))).collect()
}

fn sheet<'a>(page: &'a Page, index: &Index) -> Sheet<'a> {
    let size = Size { w: page.w, h: page.h };
    let meta =
        Meta { image: &page.image, format: "RGBA8888", size, scale: scale_of(index), related_multi_packs: Vec::new() };
    Sheet { frames: IndexMap::new(), animations: IndexMap::new(), playback: IndexMap::new(), meta }
}
