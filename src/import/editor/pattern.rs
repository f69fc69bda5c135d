//! The patterns of a convention's `read`: literal text, `*`, and captures such as `{map}`.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Capture {
    Map,
    Spot,
    From,
    X,
    Y,
    PixelX,
    PixelY,
}

impl Capture {
    pub const ALL: [(&str, Capture); 7] = [
        ("{map}", Capture::Map),
        ("{spot}", Capture::Spot),
        ("{from}", Capture::From),
        ("{x}", Capture::X),
        ("{y}", Capture::Y),
        ("{px}", Capture::PixelX),
        ("{py}", Capture::PixelY),
    ];

    pub fn is_number(self) -> bool {
        !matches!(self, Capture::Map | Capture::Spot | Capture::From)
    }
}

#[derive(Clone, Copy)]
enum Piece<'a> {
    Literal(&'a str),
    Anything,
    Capture(Capture),
}

fn first_piece(pattern: &str) -> Option<(Piece<'_>, &str)> {
    if let Some(rest) = pattern.strip_prefix('*') {
        return Some((Piece::Anything, rest));
    }
    let capture = |&(sign, capture): &(&str, _)| Some((Piece::Capture(capture), pattern.strip_prefix(sign)?));
    Capture::ALL.iter().find_map(capture).or_else(|| {
        let first = pattern.chars().next()?.len_utf8();
        let (literal, rest) =
            pattern.split_at(pattern[first..].find(['*', '{']).map_or(pattern.len(), |at| first + at));
        Some((Piece::Literal(literal), rest))
    })
}

/// What `pattern` captures, if it matches all of `text`. A `*` or a number takes as much as it can, a name as little.
pub fn captures<'t>(pattern: &str, text: &'t str, any_case: bool) -> Option<Vec<(Capture, &'t str)>> {
    let mut matcher = Matcher { any_case, found: Vec::new(), failures: Vec::new() };
    matcher.matches(pattern, text, 0).then_some(matcher.found)
}

struct Matcher<'t> {
    any_case: bool,
    found: Vec<(Capture, &'t str)>,
    /// For each piece that takes any text, the longest text on which it has failed. It would fail
    /// on every shorter one too, and not trying again keeps the time linear.
    failures: Vec<usize>,
}

impl<'t> Matcher<'t> {
    fn matches(&mut self, pattern: &str, text: &'t str, depth: usize) -> bool {
        let Some((piece, rest)) = first_piece(pattern) else { return text.is_empty() };
        let ends_at = |matcher: &mut Self, end: usize| {
            let fits = text.is_char_boundary(end) && matcher.matches(rest, &text[end..], depth + 1);
            if let (true, Piece::Capture(capture)) = (fits, piece) {
                matcher.found.push((capture, &text[..end]));
            }
            fits
        };
        match piece {
            _ if depth > crate::script::DEEPEST_NESTING => false,
            Piece::Literal(literal) => {
                let is_same = |start: &str| start == literal || self.any_case && start.eq_ignore_ascii_case(literal);
                text.get(..literal.len()).is_some_and(is_same) && ends_at(self, literal.len())
            }
            Piece::Capture(capture) if capture.is_number() => number_ends(text).any(|end| ends_at(self, end)),
            Piece::Anything | Piece::Capture(_) => {
                self.failures.resize(self.failures.len().max(depth + 1), 0);
                let untried = (text.len() + 1).saturating_sub(self.failures[depth].saturating_sub(1));
                let fits = match piece {
                    Piece::Anything => (0..untried).rev().any(|end| ends_at(self, end)),
                    _ => (1..untried).any(|end| ends_at(self, end)),
                };
                self.failures[depth] = self.failures[depth].max(text.len());
                fits
            }
        }
    }
}

/// Where the number that starts `text` can end: after its fraction, or before it.
fn number_ends(text: &str) -> impl Iterator<Item = usize> {
    const MOST_DIGITS: usize = 24;
    let digits = |from: usize| text.bytes().skip(from).take(MOST_DIGITS).take_while(u8::is_ascii_digit).count();
    let sign = usize::from(text.starts_with('-'));
    let whole = Some(sign + digits(sign)).filter(|&end| end > sign);
    let fraction = whole.filter(|&end| text[end..].starts_with('.') && digits(end + 1) > 0);
    fraction.map(|end| end + 1 + digits(end + 1)).into_iter().chain(whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(pattern: &str, text: &str) -> Option<String> {
        captures(pattern, text, false)
            .map(|found| found.iter().rev().map(|(_, text)| *text).collect::<Vec<_>>().join("|"))
    }

    #[test]
    fn the_whole_value_must_match() {
        let pattern = "go {map}.tmx,{x},{y}*";
        assert_eq!(found(pattern, "go é.1.tmx,-8,11,0.3").as_deref(), Some("é.1|-8|11"));
        assert_eq!(found(pattern, "go cave.tmx,8,$y"), None);
        assert_eq!(found("{x}", "12px"), None);
        assert_eq!(found("{map}", ""), None);
        assert_eq!(found("*/{map}:{spot}", "a/b/c:d:e").as_deref(), Some("c|d:e"));
        assert_eq!(found("{a}{px}.{py}", "{a}1.5").as_deref(), Some("1|5"));
    }

    #[test]
    fn many_stars_take_no_time() {
        assert_eq!(found("*a*a{map}a*a{spot}a*b", &"a".repeat(50_000)), None);
    }
}
