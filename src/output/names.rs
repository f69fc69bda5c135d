//! Turns names from the content into file names that are safe on every system.

use rustc_hash::FxHashMap;

/// Leaves room for a number and an extension within the usual limit of 255 bytes.
const LONGEST_PART: usize = 200;

/// Hands out names that stay inside the folder, and differ even where letter case does not count.
#[derive(Default)]
pub struct FileNames {
    /// Each name in lower case, with the last number that was given to a namesake.
    taken: FxHashMap<String, usize>,
}

impl FileNames {
    /// `wanted` with the extension, changed as little as need be. A `/` in it makes a folder.
    pub fn claim(&mut self, wanted: &str, extension: &str) -> String {
        let stem = wanted.split('/').map(safe_part).collect::<Vec<_>>().join("/");
        let plain = format!("{stem}.{extension}");
        let mut name = plain.clone();
        while self.taken.contains_key(&name.to_lowercase()) {
            let number = self.taken.entry(plain.to_lowercase()).and_modify(|last| *last += 1).or_insert(1);
            name = format!("{stem}-{number}.{extension}");
        }
        self.taken.insert(name.to_lowercase(), 1);
        name
    }
}

fn safe_part(part: &str) -> String {
    let part = &part[..part.floor_char_boundary(LONGEST_PART)];
    // A dot would hide the file or leave the folder, and Windows drops one at the end, as it does a space.
    let is_safe = |at: usize, c: char| match c {
        '.' | ' ' => at > 0 && at + 1 < part.len(),
        _ => !c.is_control() && !r#"\:*?"<>|"#.contains(c),
    };
    let safe: String = part.char_indices().map(|(at, c)| if is_safe(at, c) { c } else { '_' }).collect();
    if safe.is_empty() || is_device(&safe) { format!("_{safe}") } else { safe }
}

/// Windows takes these for devices, whatever their extension.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    matches!(
        stem.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']
    )
}

/// Whether a path with this name is sure to lie inside its folder, and is none of the tool's own dot-files.
pub(super) fn stays_inside(name: &str) -> bool {
    name.split('/').all(|part| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':', '\0']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_inside_and_apart() {
        let mut names = FileNames::default();
        let wanted = ["hero", "Hero", "hero-2", "HERO", "../../x", "/etc/x", r"C:\x", "a\nb", "aux", "ui/é.v2", ""];
        let given = wanted.map(|name| names.claim(name, "tres"));
        let stems =
            ["hero", "Hero-2", "hero-2-2", "HERO-3", "__/__/x", "_/etc/x", "C__x", "a_b", "_aux", "ui/é.v2", "_"];
        assert_eq!(given, stems.map(|stem| format!("{stem}.tres")));
        assert!(given.iter().all(|name| stays_inside(name)));
    }
}
