//! The tables that describe the pages: `atlas.json`, and the formats of other engines, one file each.

mod godot;
mod libgdx;
mod phaser;
mod pixi;
mod ron;
mod texture_packer;

use std::collections::BTreeSet;

use super::catalog::Catalog;
use super::index::{Animation, Index, Rotation};
use super::{Options, json};
use crate::diagnostic::{Code, Findings, Span, did_you_mean, listed};
use crate::output::OutputFile;
use crate::world::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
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
    /// What the manifest calls each.
    const NAMES: [(&str, Export); 5] = [
        ("phaser", Export::Phaser),
        ("pixi", Export::Pixi),
        ("libgdx", Export::Libgdx),
        ("godot", Export::Godot),
        ("ron", Export::Ron),
    ];

    /// Those of the options and of their settings. A name that is no export's is reported.
    pub(super) fn chosen(options: &Options, findings: &mut Findings) -> BTreeSet<Export> {
        let mut exports = BTreeSet::from_iter(options.exports.iter().copied());
        for name in &options.settings.exports {
            if let Some(&(_, export)) = Export::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name.value))
            {
                exports.insert(export);
                continue;
            }
            let known = Export::NAMES.map(|(known, _)| known);
            let help = did_you_mean(&name.value, known, format!("write {}", listed(known, "or")));
            findings.add(Code::FileSyntax, name.span, format!("there is no export named `{}`", name.value)).help(help);
        }
        exports
    }

    /// The way that frames may be turned, if the settings ask for that and every chosen export can draw them so.
    pub(super) fn shared_rotation(world: &World, options: &Options, findings: &mut Findings) -> Option<Rotation> {
        if !options.settings.rotate {
            return None;
        }
        let exports = Export::chosen(options, &mut Findings::default());
        let has = |export| exports.contains(&export);
        let obstacle = if has(Export::Phaser) {
            // It reads `rotated`, but then draws the frame mirrored and stretched, and not turned.
            "Phaser cannot draw a rotated frame"
        } else if has(Export::Godot) {
            "Godot cannot draw a rotated frame"
        } else if has(Export::Pixi) && has(Export::Libgdx) {
            "PixiJS and libGDX need frames turned in opposite ways"
        } else {
            return Some(if has(Export::Libgdx) { Rotation::Counterclockwise } else { Rotation::Clockwise });
        };
        let manifest = world.settings.manifest.map_or(Span::NOWHERE, |span| Span::whole_file(span.file));
        findings
            .add(Code::SpriteExport, manifest, format!("no frame is rotated, as {obstacle}"))
            .help("turn `rotate` off, or pack once for each engine");
        None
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
