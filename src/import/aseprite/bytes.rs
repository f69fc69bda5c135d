//! Reads little-endian values from an Aseprite file, and says why it cannot.

use std::io::Read;

/// Why a file cannot be used. Each text continues a sentence that starts with the file's name.
#[derive(Debug, PartialEq)]
pub enum Fault {
    Truncated,
    Damaged(String),
    Unsupported(String),
    TooLarge(String),
}

pub type Result<T> = std::result::Result<T, Fault>;

pub fn damaged<T>(what: &str) -> Result<T> {
    Err(Fault::Damaged(what.to_owned()))
}

pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or(Fault::Truncated)
    }

    pub fn skip(&mut self, count: usize) -> Result<&mut Self> {
        self.take(count)?;
        Ok(self)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| Fault::Truncated)
    }

    pub fn byte(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn word(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn short(&mut self) -> Result<i32> {
        self.array().map(|bytes| i16::from_le_bytes(bytes).into())
    }

    pub fn dword(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn long(&mut self) -> Result<i32> {
        self.array().map(i32::from_le_bytes)
    }

    /// A width and a height.
    pub fn size(&mut self) -> Result<(u32, u32)> {
        Ok((self.word()?.into(), self.word()?.into()))
    }

    pub fn text(&mut self) -> Result<String> {
        let length = self.word()?;
        Ok(String::from_utf8_lossy(self.take(length.into())?).into_owned())
    }

    /// A frame or a chunk: it starts with its length, which counts those four bytes too.
    pub fn block(&mut self) -> Result<Bytes<'a>> {
        match self.dword()?.checked_sub(4) {
            Some(length) => self.take(length as usize).map(Bytes),
            None => damaged("a block has no length"),
        }
    }
}

/// Exactly `length` bytes of a zlib stream.
pub fn inflate(packed: &[u8], length: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    match flate2::bufread::ZlibDecoder::new(packed).read_exact(&mut bytes) {
        Ok(()) => Ok(bytes),
        Err(_) => damaged("its compressed pixels cannot be unpacked"),
    }
}
