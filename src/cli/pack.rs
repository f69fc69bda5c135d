//! `questwright pack`.

use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use indicatif::{DecimalBytes, ProgressBar, ProgressStyle};

use super::options::{ProjectArgs, ReportArgs};
use super::{Outcome, Status, note, print};
use crate::atlas::{self, Atlas, Export, Options, Stage};
use crate::diagnostic::format::Results;
use crate::diagnostic::{Spanned, counted, listed};
use crate::import::image::LONGEST_SIDE;
use crate::output::{Written, write_folder};
use crate::project::{Project, Request};
use crate::rules::sprite;
use crate::world::{AtlasGroup, AtlasSettings, Timing};

/// Pack sprites into atlas pages and atlas.json; with no manifest, every image and Aseprite file under PATH
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    project: ProjectArgs,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    atlas: AtlasArgs,
    #[command(flatten)]
    report: ReportArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Atlas (these override the manifest)")]
pub struct AtlasArgs {
    /// Also write the tables of an engine; may be repeated
    #[arg(long = "export", value_name = "NAME", value_delimiter = ',')]
    exports: Vec<Export>,
    /// The longest side of a page [default: 4096]
    #[arg(long, value_name = "PIXELS", value_parser = value_parser!(u32).range(1..=i64::from(LONGEST_SIDE)))]
    max_size: Option<u32>,
    /// The least gap between two frames [default: 2]
    #[arg(long, value_name = "PIXELS")]
    padding: Option<u16>,
    /// Repeat each frame's edge pixels this far outside it [default: 0]
    #[arg(long, value_name = "PIXELS")]
    extrude: Option<u16>,
    /// Cut the transparent edges off frames [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    trim: Option<bool>,
    /// The same as --trim=false
    #[arg(long, conflicts_with = "trim")]
    no_trim: bool,
    /// Make each side of a page a power of two [default: false]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    power_of_two: Option<bool>,
    /// Give transparent pixels the colour of the nearest visible one, against dark fringes [default: false]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    bleed: Option<bool>,
    /// Turn frames by a quarter where that gives smaller pages [default: false]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    rotate: Option<bool>,
    /// Also write the atlas at this scale, such as 0.5 or 2, into the folder @FACTORx; may be repeated
    #[arg(long = "scale", value_name = "FACTOR", value_delimiter = ',', value_parser = parse_scale)]
    scales: Vec<f32>,
    /// Scale by whole pixels, with no blending [default: false]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pixel_art: Option<bool>,
    /// Write the pages as lossless WebP [default: false]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    webp: Option<bool>,
    /// Give the sprites and images that match pages of their own; may be repeated
    #[arg(long = "group", value_name = "NAME=GLOB", value_parser = parse_group)]
    groups: Vec<(String, String)>,
    /// The loose images to pack beside the sprites; may be repeated
    #[arg(long, value_name = "GLOB")]
    images: Vec<String>,
    /// Make animations of numbered loose frames (run_01.png, run.002.png) and of Aseprite files with no tags
    #[arg(long)]
    animations: bool,
    /// The speed of the animations of numbered frames
    #[arg(long, requires = "animations", default_value_t = Timing::DEFAULT_FPS, value_parser = parse_fps)]
    fps: f32,
    /// Spend much longer, for tighter pages and smaller PNGs
    #[arg(long)]
    optimize: bool,
}

fn parse_fps(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|fps: &f32| fps.is_finite() && *fps > 0.0).ok_or("it must be a number above 0")
}

fn parse_scale(text: &str) -> Result<f32, &'static str> {
    AtlasSettings::check_scale(text.parse().unwrap_or(f32::NAN))
}

fn parse_group(text: &str) -> Result<(String, String), &'static str> {
    let (name, glob) = text.split_once('=').ok_or("write a name and a glob, as in `forest=art/forest`")?;
    AtlasGroup::check_name(name)?;
    Ok((name.to_owned(), glob.to_owned()))
}

/// An argument has no place in any file.
fn unplaced(text: &str) -> Spanned<String> {
    Spanned { value: text.to_owned(), ..Spanned::default() }
}

impl AtlasArgs {
    /// A name that is given twice gathers both globs.
    fn groups(&self) -> Vec<AtlasGroup> {
        let mut groups: Vec<AtlasGroup> = Vec::new();
        for (name, glob) in &self.groups {
            match groups.iter_mut().find(|group| group.name.value == *name) {
                Some(group) => group.members.push(unplaced(glob)),
                None => groups.push(AtlasGroup { name: unplaced(name), members: vec![unplaced(glob)] }),
            }
        }
        groups
    }

    fn options(&self, project: &Project) -> Options<'static> {
        let mut options = Options::of(project);
        let settings = &mut options.settings;
        settings.max_size = self.max_size.unwrap_or(settings.max_size);
        settings.padding = self.padding.map_or(settings.padding, u32::from);
        settings.extrude = self.extrude.map_or(settings.extrude, u32::from);
        settings.trim = !self.no_trim && self.trim.unwrap_or(settings.trim);
        settings.power_of_two = self.power_of_two.unwrap_or(settings.power_of_two);
        settings.bleed = self.bleed.unwrap_or(settings.bleed);
        settings.rotate = self.rotate.unwrap_or(settings.rotate);
        settings.pixel_art = self.pixel_art.unwrap_or(settings.pixel_art);
        settings.webp = self.webp.unwrap_or(settings.webp);
        if !self.scales.is_empty() {
            settings.scales = self.scales.clone();
        }
        if !self.groups.is_empty() {
            settings.groups = self.groups();
        }
        if !self.images.is_empty() {
            settings.images = self.images.iter().map(|glob| unplaced(glob)).collect();
            options.every_image = false;
        }
        let numbered_fps = self.animations.then_some(self.fps);
        Options { exports: self.exports.clone(), numbered_fps, optimize: self.optimize, ..options }
    }

    /// Packs, with a progress bar if standard error is a terminal.
    pub fn pack(&self, project: &Project) -> Atlas {
        let bar = ProgressBar::new(0);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        let progress = |stage, steps| show(&bar, stage, steps as u64);
        let atlas = atlas::pack(project, &Options { progress: &progress, ..self.options(project) }, sprite::judge);
        bar.finish_and_clear();
        atlas
    }
}

fn show(bar: &ProgressBar, stage: Stage, steps: u64) {
    let template = match stage {
        Stage::Step => return bar.inc(steps),
        Stage::Reading => "{spinner} reading  {bar:30} {pos}/{len} files",
        Stage::Placing => "{spinner} placing frames",
        Stage::Encoding => "{spinner} encoding {bar:30} {pos}/{len} pages",
    };
    bar.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.set_position(0);
    bar.set_length(steps);
}

pub fn run(args: Args) -> Outcome {
    let project = Project::open(&Request { folder_alone: true, ..args.project.request() })?;
    project.refuse_pack()?;
    let atlas = args.atlas.pack(&project);
    let mut findings = sprite::loading_findings(&project);
    findings.extend(atlas.findings.iter().cloned());
    let results = Results::default();
    let mut report = args.report.report(&project, findings, &results)?;
    report.files += atlas.loose_images;
    print(|out| args.report.write(&project, &report, &results, out))?;
    let status = args.report.status(&report);
    if status == Status::Clean {
        let written = write_folder(&args.output, "pack", &atlas.files)?;
        note(&summary(&atlas, written));
    } else {
        note("nothing was written");
    }
    Ok(status)
}

fn summary(atlas: &Atlas, written: Written) -> String {
    let index = &atlas.index;
    let size = match &index.pages[..] {
        [] => return "found nothing to pack: add a sprite, or name loose images with `--images`".to_owned(),
        [page] => format!(" of {}x{}", page.w, page.h),
        _ => String::new(),
    };
    let frames = format!("{} ({} distinct)", counted(index.frames.len(), "frame"), atlas.distinct_frames);
    let bytes = DecimalBytes(atlas.files[..index.pages.len()].iter().map(|page| page.bytes.len() as u64).sum());
    let files = match written {
        Written { changed: 0, removed: 0 } => "nothing changed".to_owned(),
        Written { changed, removed: 0 } => format!("wrote {}", counted(changed, "file")),
        Written { changed, removed } => format!("wrote {}, removed {removed}", counted(changed, "file")),
    };
    let scaled = match &atlas.scaled_folders[..] {
        [] => String::new(),
        folders => format!(", and again in {}", listed(folders, "and")),
    };
    format!(
        "packed {frames} on {}{size}, {:.1}% filled, {bytes}{scaled}; {files}",
        counted(index.pages.len(), "page"),
        atlas.fill * 100.0
    )
}
