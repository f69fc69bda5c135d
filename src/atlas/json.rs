//! Writes JSON with one line for each frame, which is both small and easy to compare.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

/// Values that lie deeper than `depth` stay on their line.
pub fn to_lines(value: &impl Serialize, depth: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut serializer =
        serde_json::Serializer::with_formatter(&mut bytes, Lines { most: depth, depth: 0, is_empty: true });
    value.serialize(&mut serializer).expect("the tables have only text keys, and memory takes any write");
    bytes.push(b'\n');
    bytes
}

struct Lines {
    most: usize,
    depth: usize,
    is_empty: bool,
}

impl Lines {
    fn open(&mut self, out: &mut (impl Write + ?Sized), bracket: &[u8]) -> io::Result<()> {
        self.depth += 1;
        self.is_empty = true;
        out.write_all(bracket)
    }

    fn close(&mut self, out: &mut (impl Write + ?Sized), bracket: &[u8]) -> io::Result<()> {
        self.depth -= 1;
        if self.depth < self.most && !self.is_empty {
            self.new_line(out)?;
        }
        self.is_empty = false;
        out.write_all(bracket)
    }

    fn entry(&mut self, out: &mut (impl Write + ?Sized), first: bool) -> io::Result<()> {
        self.is_empty = false;
        out.write_all(if first { b"" } else { b"," })?;
        if self.depth <= self.most { self.new_line(out) } else { out.write_all(if first { b"" } else { b" " }) }
    }

    fn new_line(&self, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
        out.write_all(b"\n")?;
        (0..self.depth).try_for_each(|_| out.write_all(b"  "))
    }
}

impl Formatter for Lines {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"[")
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.entry(out, first)
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"{")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.entry(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn deep_values_stay_on_one_line() {
        let value = serde_json::json!({"a": {"b": {"c": [1, 2], "d": {}}}, "e": []});
        let text = String::from_utf8(super::to_lines(&value, 2)).unwrap();
        assert_eq!(text, "{\n  \"a\": {\n    \"b\": {\"c\": [1, 2], \"d\": {}}\n  },\n  \"e\": []\n}\n");
    }
}
