//! Decodes a layer's data: XML elements, CSV, or base64 that is plain or in gzip, zlib or zstd.

use std::borrow::Cow;
use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use flate2::{Decompress, FlushDecompress, Status};
use ruzstd::decoding::StreamingDecoder;
use ruzstd::decoding::errors::FrameDecoderError;

use super::element::{Element, Written};
use crate::diagnostic::{Code, Span};
use crate::import::editor::{Fatal, csv, fatal};
use crate::import::files::LARGEST_FILE;
use crate::world::{Gid, Runs};

const RESAVE: &str = "restore the map from version control, or save it again from Tiled";

/// Decodes the layers of one file, which share its limit.
#[derive(Default)]
pub struct Decoder {
    decompressed: u64,
    buffer: Vec<u8>,
    /// It is reused, as setting one up takes longer than decoding a small layer.
    inflater: Option<Decompress>,
}

impl Decoder {
    /// The cells of `holder`, which is `data` itself or one of its chunks, and how many it has.
    /// Compressed cells past the `expected` number are counted but not kept.
    pub fn cells(&mut self, data: &Element, holder: &Element, expected: u64, span: Span) -> Result<(Runs, u64), Fatal> {
        let counted = |runs: Runs| {
            let count = runs.len();
            (runs, count)
        };
        let unknown = |what: &str, known: &str| {
            let message = format!("`{}` is no {what} of Tiled's", data.string(what));
            fatal(Code::FileSyntax, span, message, format!("choose {known} as the map's tile layer format"))
        };
        match data.string("encoding") {
            "" => return Ok(counted(holder.tiles.clone())),
            "csv" => return listed(&holder.text, span).map(counted),
            "base64" => {}
            _ => return Err(unknown("encoding", "CSV or base64")),
        }
        let damaged =
            |cause: String| fatal(Code::FileSyntax, span, format!("this layer's data is damaged: {cause}"), RESAVE);
        let bytes = from_base64(&holder.text.text).ok_or_else(|| damaged("it is not base64".into()))?;
        let cells = match data.string("compression") {
            "" => self.unpack(&bytes[..], expected),
            "zlib" => {
                let mut inflater = self.inflater.take().unwrap_or_else(|| Decompress::new(true));
                inflater.reset(true);
                let cells = self.unpack(Inflating { inflater: &mut inflater, rest: &bytes }, expected);
                self.inflater = Some(inflater);
                cells
            }
            "gzip" => self.unpack(flate2::bufread::GzDecoder::new(&bytes[..]), expected),
            "zstd" => match StreamingDecoder::new(&bytes[..]) {
                Ok(decoder) => self.unpack(decoder, expected),
                Err(FrameDecoderError::WindowSizeTooBig { requested, .. }) => {
                    let message = format!("this layer's data needs {} MiB to be unpacked", requested >> 20);
                    return Err(fatal(Code::FileLimit, span, message, RESAVE));
                }
                Err(_) => Err(io::Error::other("it is not zstd")),
            },
            _ => return Err(unknown("compression", "gzip, zlib or zstd")),
        };
        cells.map_err(|error| match error.kind() {
            io::ErrorKind::FileTooLarge => {
                let message = format!("this map's layers swell to more than {} MiB", LARGEST_FILE >> 20);
                fatal(Code::FileLimit, span, message, RESAVE)
            }
            _ => damaged(error.to_string()),
        })
    }

    fn unpack(&mut self, mut bytes: impl Read, expected: u64) -> io::Result<(Runs, u64)> {
        const STEP: u64 = 64 << 10;
        let mut runs = Runs::default();
        let mut length = 0;
        loop {
            self.buffer.clear();
            self.buffer.reserve(STEP as usize);
            let read = bytes.by_ref().take(STEP).read_to_end(&mut self.buffer)? as u64;
            if length < 4 * expected {
                let cells = self.buffer.as_chunks().0.chunk_by(|a: &[u8; 4], b| a == b);
                for run in cells {
                    runs.push(Gid(u32::from_le_bytes(run[0])), run.len() as u32);
                }
            }
            length += read;
            self.decompressed += read;
            if self.decompressed > LARGEST_FILE {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            if read < STEP {
                // A cell that is cut short must not make up the number.
                return Ok((runs, if length / 4 == expected { length.div_ceil(4) } else { length / 4 }));
            }
        }
    }
}

struct Inflating<'a> {
    inflater: &'a mut Decompress,
    rest: &'a [u8],
}

impl Read for Inflating<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let taken = self.inflater.total_in();
        let given = self.inflater.total_out();
        let status = self.inflater.decompress(self.rest, out, FlushDecompress::None)?;
        self.rest = &self.rest[(self.inflater.total_in() - taken) as usize..];
        match self.inflater.total_out() - given {
            0 if status != Status::StreamEnd => Err(io::Error::other("it is cut short")),
            length => Ok(length as usize),
        }
    }
}

fn listed(written: &Written, layer: Span) -> Result<Runs, Fatal> {
    csv::parse(&written.text).map_err(|range| {
        let span = if matches!(written.text, Cow::Borrowed(_)) { written.span.part(range.clone()) } else { layer };
        let message = match &written.text[range] {
            "" => "a tile number is missing here".to_owned(),
            word => format!("`{word}` is no tile number"),
        };
        fatal(Code::FileSyntax, span, message, "write whole numbers with commas between them, and 0 for no tile")
    })
}

fn from_base64(text: &str) -> Option<Vec<u8>> {
    let decode = |text: &str| STANDARD_NO_PAD.decode(text.trim_end_matches('=')).ok();
    decode(text.trim_ascii()).or_else(|| decode(&text.split_ascii_whitespace().collect::<String>()))
}
