//! Decodes text files, and names the everyday reasons why one does not parse.

use crate::diagnostic::{Code, Finding, SourceFile, Span};

/// Text that was decoded up to a byte that belongs to no character.
pub struct Undecodable {
    pub text: String,
    pub at: usize,
    pub encoding: &'static str,
}

/// UTF-8, or UTF-8 or UTF-16 with a byte order mark, which is dropped.
pub fn decode(mut bytes: Vec<u8>) -> Result<String, Undecodable> {
    match bytes[..] {
        [0xff, 0xfe, ..] => return decode_utf16(&bytes[2..], u16::from_le_bytes),
        [0xfe, 0xff, ..] => return decode_utf16(&bytes[2..], u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => {
            bytes.drain(..3);
        }
        _ => {}
    }
    String::from_utf8(bytes).map_err(|error| Undecodable {
        at: error.utf8_error().valid_up_to(),
        text: String::from_utf8_lossy(error.as_bytes()).into_owned(),
        encoding: "UTF-8",
    })
}

/// The opposite of [`decode`]: `text` in the encoding, and with the byte order mark, that `original` has.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let units = || [0xfeff].into_iter().chain(text.encode_utf16());
    match original {
        [0xff, 0xfe, ..] => units().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => units().flat_map(u16::to_be_bytes).collect(),
        [0xef, 0xbb, 0xbf, ..] => [&original[..3], text.as_bytes()].concat(),
        _ => text.into(),
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Undecodable> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut characters = char::decode_utf16(pairs.iter().copied().map(unit)).peekable();
    let text: String = std::iter::from_fn(|| characters.next_if(Result::is_ok)?.ok()).collect();
    if characters.peek().is_none() && odd_byte.is_empty() {
        Ok(text)
    } else {
        Err(Undecodable { at: text.len(), text, encoding: "UTF-16" })
    }
}

pub const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/";
pub const LFS_HELP: &str = "run `git lfs pull`, and check out with LFS in CI";

/// The `file::syntax` finding for a file that does not parse. Where the file shows an everyday
/// cause, the finding names that instead of the parser's complaint.
pub fn syntax_fault(source: &SourceFile, span: Span, message: impl Into<String>, help: impl Into<String>) -> Finding {
    everyday_fault(source).unwrap_or_else(|| Finding::with_help(Code::FileSyntax, span, message, help))
}

/// An empty file, a merge conflict and the like.
pub fn everyday_fault(source: &SourceFile) -> Option<Finding> {
    let text = &source.text;
    let path = &source.path;
    let whole = Span::whole_file(source.id);
    let (span, message, help) = if text.trim().is_empty() {
        (whole, format!("`{path}` is empty"), "restore it from version control, or delete it")
    } else if text.starts_with(LFS_POINTER) {
        (whole, format!("`{path}` is a Git LFS pointer, not the file itself"), LFS_HELP)
    } else if text.bytes().take(4).any(|byte| byte == 0) {
        (whole, format!("`{path}` is not text, or is UTF-16 with no byte order mark"), "save it as UTF-8")
    } else {
        let starts_line = |&at: &usize| at == 0 || text.as_bytes()[at - 1] == b'\n';
        let marker = memchr::memmem::find_iter(text.as_bytes(), "<<<<<<<").find(starts_line)?;
        (
            source.span(marker..marker + 7),
            "a merge conflict was left in this file".to_owned(),
            "keep one side, and delete the markers",
        )
    };
    Some(Finding::with_help(Code::FileSyntax, span, message, help))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn byte_order_marks_choose_the_encoding() {
        for bytes in [&b"\xef\xbb\xbfa\xc3\xa9"[..], b"\xff\xfea\0\xe9\0", b"\xfe\xff\0a\0\xe9", b"a\xc3\xa9"] {
            assert_eq!(decode(bytes.to_vec()).ok().as_deref(), Some("aé"));
        }
    }

    #[test]
    fn a_stray_byte_is_located() {
        assert_eq!(decode(b"caf\xe9 au lait".to_vec()).err().map(|fault| fault.at), Some(3));
        assert_eq!(decode(b"\xff\xfea\0b".to_vec()).err().map(|fault| fault.at), Some(1));
    }
}
