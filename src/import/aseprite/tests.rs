//! Tests on small Aseprite files that are put together here.

use std::io::Write;

use super::*;
use crate::diagnostic::Span;
use crate::world::{Border, SliceKey};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u16).to_le_bytes()).collect()
}

fn dwords(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn text(name: &str) -> Vec<u8> {
    [&words(&[name.len() as i32]), name.as_bytes()].concat()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn block(kind: i32, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [dwords(&[body.len() as u32 + 6]), words(&[kind]), body].concat()
}

/// A canvas of 2x2 pixels. Frame N lasts 100 + N ms.
fn file(depth: i32, flags: u32, frames: &[&[Vec<u8>]]) -> Vec<u8> {
    let mut bytes = [dwords(&[0]), words(&[0xa5e0, frames.len() as i32, 2, 2, depth]), dwords(&[flags])].concat();
    bytes.resize(128, 0);
    for (ms, chunks) in (100..).zip(frames) {
        bytes.extend(block(0xf1fa, &[&words(&[chunks.len() as i32, ms, 0, 0, 0]), &chunks.concat()]));
    }
    bytes
}

fn layer(flags: i32, kind: i32, depth: i32, blend: i32, opacity: i32) -> Vec<u8> {
    block(0x2004, &[&words(&[flags, kind, depth, 0, 0, blend, opacity, 0]), &text("layer"), &dwords(&[0])])
}

fn plain_layer() -> Vec<u8> {
    layer(1, 0, 0, 0, 255)
}

fn cel(layer: i32, x: i32, z: i32, kind: i32, content: &[&[u8]]) -> Vec<u8> {
    block(0x2005, &[&words(&[layer, x, 0]), &[255], &words(&[kind, z]), &[0; 5], &content.concat()])
}

/// One pixel at the top left.
fn dot(layer: i32, z: i32, pixel: &[u8]) -> Vec<u8> {
    cel(layer, 0, z, 2, &[&words(&[1, 1]), &zlib(pixel)])
}

fn tags(tags: &[(&str, i32, i32, u8, i32)]) -> Vec<u8> {
    let tag = |&(name, from, to, direction, repeat): &(&str, _, _, u8, _)| {
        [words(&[from, to]), vec![direction], words(&[repeat]), vec![0; 10], text(name)].concat()
    };
    block(0x2018, &[&words(&[tags.len() as i32, 0, 0, 0, 0]), &tags.iter().flat_map(tag).collect::<Vec<u8>>()])
}

fn drawn(bytes: &[u8]) -> Result<Vec<Vec<[u8; 4]>>> {
    let document = Document::parse(bytes)?;
    check_work(&document)?;
    let renderer = Renderer::new(&document)?;
    document.frames.iter().map(|frame| Ok(renderer.render(frame)?.pixels().map(|pixel| pixel.0).collect())).collect()
}

fn corner(depth: i32, flags: u32, chunks: &[Vec<u8>]) -> [u8; 4] {
    drawn(&file(depth, flags, &[chunks])).unwrap()[0][0]
}

fn described(bytes: &[u8]) -> Result<(Layered, Vec<Animation>)> {
    describe(bytes, ImageFile { name: "a".into(), path: "a".into(), file: Span::NOWHERE.file, width: 0, height: 0 })
}

#[test]
fn only_shown_layers_are_drawn_in_their_order() {
    let over_red = |top: &[Vec<u8>]| corner(32, 1, &[&[plain_layer(), dot(0, 0, &RED)], top].concat());
    assert_eq!(over_red(&[plain_layer(), dot(1, 0, &BLUE)]), BLUE);
    assert_eq!(over_red(&[plain_layer(), dot(1, -1, &BLUE)]), RED, "moved below by its z-index");
    assert_eq!(over_red(&[layer(1 | 64, 0, 0, 0, 255), dot(1, 0, &BLUE)]), RED, "a reference layer");
    assert_eq!(over_red(&[layer(0, 1, 0, 0, 255), layer(1, 0, 1, 0, 255), dot(2, 0, &BLUE)]), RED, "a hidden group");
    assert_eq!(over_red(&[layer(1, 0, 0, 2, 255), dot(1, 0, &BLUE)]), [255, 0, 255, 255], "screen");
}

#[test]
fn a_groups_opacity_counts_only_if_the_file_says_so() {
    let chunks = [layer(1, 1, 0, 0, 128), layer(1, 0, 1, 0, 255), dot(1, 0, &RED)];
    assert_eq!([corner(32, 1, &chunks), corner(32, 3, &chunks)], [RED, [255, 0, 0, 128]]);
}

#[test]
fn grey_and_indexed_pixels_become_colours() {
    assert_eq!(corner(16, 1, &[plain_layer(), dot(0, 0, &[7, 9])]), [7, 7, 7, 9]);
    let palette = block(0x2019, &[&dwords(&[2, 0, 1, 0, 0]), &[0, 0], &RED, &[0, 0], &BLUE]);
    let indexed = |flags, index| corner(8, 1, &[palette.clone(), layer(flags, 0, 0, 0, 255), dot(0, 0, &[index])]);
    assert_eq!([indexed(1, 1), indexed(1, 0), indexed(1 | 8, 0)], [BLUE, CLEAR, RED]);
}

#[test]
fn cels_are_clipped_and_may_be_linked() {
    let wide = cel(0, -1, 0, 0, &[&words(&[4, 1]), &[CLEAR, RED, BLUE, RED].concat()]);
    let frames = drawn(&file(32, 1, &[&[plain_layer(), wide], &[], &[cel(0, -1, 0, 1, &[&words(&[0])])]])).unwrap();
    assert_eq!(frames, [[RED, BLUE, CLEAR, CLEAR], [CLEAR; 4], [RED, BLUE, CLEAR, CLEAR]]);
}

fn tilemap(tile: u32) -> Vec<u8> {
    let pixels = zlib(&[[CLEAR; 4], [RED, BLUE, CLEAR, CLEAR]].as_flattened().concat());
    let head =
        [dwords(&[0, 2, 2]), words(&[2, 2]), vec![0; 16], text("tiles"), dwords(&[pixels.len() as u32])].concat();
    let masks = dwords(&[0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29]);
    let tiles = cel(0, 0, 0, 3, &[&words(&[1, 1, 32]), &masks, &[0; 10], &zlib(&dwords(&[tile]))]);
    file(32, 1, &[&[block(0x2023, &[&head, &pixels]), layer(1, 2, 0, 0, 255), tiles]])
}

#[test]
fn tiles_are_flipped() {
    let tile = |flips: u32| drawn(&tilemap(1 | flips << 29)).unwrap().remove(0);
    assert_eq!(tile(0b000), [RED, BLUE, CLEAR, CLEAR]);
    assert_eq!(tile(0b100), [BLUE, RED, CLEAR, CLEAR]);
    assert_eq!(tile(0b010), [CLEAR, CLEAR, RED, BLUE]);
    assert_eq!(tile(0b001), [RED, CLEAR, BLUE, CLEAR]);
}

#[test]
fn tags_become_animations() {
    let tags = tags(&[("a", 0, 2, 0, 0), ("a", 1, 2, 1, 0), ("b", 0, 2, 3, 0), ("c", 0, 1, 0, 2), ("d", 0, 9, 2, 2)]);
    let (layered, animations) = described(&file(32, 1, &[&[tags], &[], &[]])).unwrap();
    let source = SpriteSource::Layered(Arc::new(layered));
    let line = |animation: &Animation| {
        let steps = animation.steps(&source).unwrap();
        assert!(steps.iter().all(|step| step.ms as usize == 100 + step.frame));
        format!("{} {:?} {:?}", animation.name, animation.mode, steps.iter().map(|step| step.frame).collect::<Vec<_>>())
    };
    let expected = [
        "a Loop [0, 1, 2]",
        "a-2 Loop [2, 1]",
        "b PingPong [2, 1, 0]",
        "c Once [0, 1, 0, 1]",
        "d Once [0, 1, 2, 1, 0]",
    ];
    assert_eq!(animations.iter().map(line).collect::<Vec<_>>(), expected);
}

#[test]
fn a_slice_holds_from_its_key_on() {
    let key = dwords(&[1, 10, 20, 8, 6, 1, 2, 4, 3, 4, 5]);
    let (layered, _) =
        described(&file(32, 1, &[&[block(0x2022, &[&dwords(&[1, 3, 0]), &text("box"), &key])]])).unwrap();
    let border = Some(Border { left: 1, top: 2, right: 3, bottom: 1 });
    let expected = SliceKey { frame: 1, x: 10, y: 20, w: 8, h: 6, border, pivot: Some((14, 25)) };
    assert_eq!([0, 1, 2].map(|frame| layered.slices[0].at(frame)), [None, Some(expected), Some(expected)]);
}

#[test]
fn a_huge_cel_is_refused_before_it_is_unpacked() {
    let huge = cel(0, 0, 0, 2, &[&words(&[60_000, 60_000]), &zlib(&RED)]);
    assert!(matches!(described(&file(32, 1, &[&[plain_layer(), huge]])), Err(Fault::TooLarge(_))));
}

#[test]
fn every_truncation_is_a_fault_and_no_changed_byte_is_a_panic() {
    let whole = tilemap(1);
    for at in 0..whole.len() {
        assert_eq!(drawn(&whole[..at]), Err(Fault::Truncated), "cut at {at}");
        for byte in [0, 1, 3, 0xff] {
            let mut changed = whole.clone();
            changed[at] = byte;
            _ = drawn(&changed);
        }
    }
}
