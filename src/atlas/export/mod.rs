//! The tables that describe the pages: `atlas.json`, and the formats of other engines, one file each.

mod godot;
mod libgdx;
mod phaser;
mod pixi;
mod ron;
mod texture_packer;

use std::collections::BTreeSet;

use clap::ValueEnum;

use super::catalog::Catalog;
use super::index::{Animation, Index};
use super::{Options, json};
use crate::diagnostic::{Code, Findings, Span, did_you_mean, listed};
use crate::output::OutputFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Export {
    /// phaser.json and phaser-animations.json
    Phaser,
    /// pixi-N.json for each page
    Pixi,
    /// atlas.atlas
    Libgdx,
    /// a SpriteFrames .tres for each sprite
    Godot,
    /// atlas.ron
    Ron,
}

impl Export {
    /// Those of the options and of their settings. A name that is no export's is reported.
    pub(super) fn chosen(options: &Options, findings: &mut Findings) -> BTreeSet<Export> {
        let mut exports = BTreeSet::from_iter(options.exports.iter().copied());
        for name in &options.settings.exports {
            if let Ok(export) = Export::from_str(&name.value, true) {
                exports.insert(export);
                continue;
            }
            let known: Vec<_> = Export::value_variants().iter().filter_map(Export::to_possible_value).collect();
            let known = known.iter().map(|value| value.get_name());
            let help = did_you_mean(&name.value, known.clone(), format!("write {}", listed(known, "or")));
            findings.add(Code::FileSyntax, name.span, format!("there is no export named `{}`", name.value)).help(help);
        }
        exports
    }
}

pub fn tables(catalog: &Catalog, options: &Options, findings: &mut Findings) -> Vec<OutputFile> {
    let mut files = vec![OutputFile::new(Index::FILE, json::to_lines(&catalog.index, 2))];
    for export in Export::chosen(options, findings) {
        files.extend(match export {
            Export::Phaser => phaser::files(&catalog.index),
            Export::Pixi => pixi::files(catalog, findings),
            Export::Libgdx => libgdx::files(catalog, findings),
            Export::Godot => godot::files(catalog),
            Export::Ron => ron::files(&catalog.index),
        });
    }
    files
}

/// An animation for an engine that shows every frame for the same time.
struct Evened<'a> {
    /// One whole turn, in which a frame is repeated to last longer.
    frames: Vec<&'a str>,
    ms: u32,
}

impl Evened<'_> {
    /// Beyond this many, repeats would bloat the table for a difference that nobody sees.
    const MOST_REPEATS: u64 = 1000;

    fn new<'a>(name: &str, animation: &'a Animation, span: Span, engine: &str, findings: &mut Findings) -> Evened<'a> {
        let steps = animation.one_turn();
        let total: u64 = steps.iter().map(|step| u64::from(step.ms)).sum();
        let ms = steps.iter().fold(0, |shared, step| greatest_divisor(shared, step.ms));
        if ms > 0 && total / u64::from(ms) <= steps.len() as u64 + Self::MOST_REPEATS {
            let repeated =
                steps.iter().flat_map(|step| std::iter::repeat_n(step.frame.as_str(), (step.ms / ms) as usize));
            return Evened { frames: repeated.collect(), ms };
        }
        let ms = ((total / steps.len() as u64) as u32).max(1);
        findings
            .add(Code::SpriteExport, span, format!("{engine} shows every frame of `{name}` for the same {ms} ms"))
            .label("these times share no step that is long enough to repeat frames by")
            .help("round the times to multiples of one step, such as 50 ms");
        Evened { frames: steps.iter().map(|step| step.frame.as_str()).collect(), ms }
    }
}

fn greatest_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_divisor(b, a % b) }
}
