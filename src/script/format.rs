//! Yarn's `format`, which takes .NET's composite patterns: `{0}`, `{0,6}`, `{0:F2}`, `{0:000}`.

use super::Value;

const WIDEST: usize = 256;

/// `None` if the pattern is malformed, or asks for a number format that is not supported.
pub fn format(pattern: &str, value: &Value) -> Option<String> {
    let mut text = String::new();
    let mut rest = pattern;
    while let Some(brace) = rest.find(['{', '}']) {
        text.push_str(&rest[..brace]);
        rest = &rest[brace..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            text.push_str(&rest[..1]);
            rest = &rest[2..];
        } else {
            let (item, after) = rest.strip_prefix('{')?.split_once('}')?;
            text.push_str(&format_item(item, value)?);
            rest = after;
        }
    }
    Some(text + rest)
}

fn format_item(item: &str, value: &Value) -> Option<String> {
    let (place, style) = item.split_once(':').unwrap_or((item, ""));
    let (index, alignment) = place.split_once(',').unwrap_or((place, "0"));
    let alignment: isize = alignment.trim().parse().ok().filter(|_| index.trim() == "0")?;
    let width = alignment.unsigned_abs().min(WIDEST);
    let text = match value {
        Value::Number(number) if !style.is_empty() => styled(f64::from(*number), style)?,
        _ => value.to_string(),
    };
    Some(if alignment < 0 { format!("{text:<width$}") } else { format!("{text:>width$}") })
}

fn styled(number: f64, style: &str) -> Option<String> {
    if style.chars().all(|sign| matches!(sign, '0' | '#' | '.' | ',')) {
        let (whole, fraction) = style.split_once('.').unwrap_or((style, ""));
        let zeros = |part: &str| part.matches('0').count();
        return Some(digits(number, zeros(whole), zeros(fraction)..=fraction.len(), whole.contains(',')));
    }
    let (letter, precision) = style.split_at_checked(1)?;
    let precision: Option<usize> = if precision.is_empty() { None } else { Some(precision.parse().ok()?) };
    let places = precision.unwrap_or(2);
    Some(match letter {
        "F" | "f" => digits(number, 1, places..=places, false),
        "N" | "n" => digits(number, 1, places..=places, true),
        "P" | "p" => digits(number * 100.0, 1, places..=places, true) + "%",
        "D" | "d" => digits(number, precision.unwrap_or(1), 0..=0, false),
        "G" | "g" | "R" | "r" => (number as f32).to_string(),
        _ => return None,
    })
}

fn digits(number: f64, least_whole: usize, places: std::ops::RangeInclusive<usize>, grouped: bool) -> String {
    let least_whole = least_whole.min(WIDEST);
    let most_places = *places.end().min(&WIDEST);
    let plain = format!("{:.most_places$}", number.abs());
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    let whole = format!("{:0>least_whole$}", whole.trim_start_matches('0'));
    let mut text = String::from(if number < 0.0 { "-" } else { "" });
    for (index, digit) in whole.char_indices() {
        if grouped && index > 0 && (whole.len() - index) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    let kept = fraction.trim_end_matches('0').len().max(*places.start()).min(fraction.len());
    if kept > 0 {
        text.extend([".", &fraction[..kept]]);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_dotnet_patterns() {
        let shown = |pattern, number| format(pattern, &Value::Number(number));
        assert_eq!(shown("{{{0}}}", 1.5).unwrap(), "{1.5}");
        assert_eq!(shown("{0:F2}|{0:N0}|{0,8:0.###}", 1234.25).unwrap(), "1234.25|1,234| 1234.25");
        assert_eq!(shown("{0:000}", -7.0).unwrap(), "-007");
        assert_eq!(shown("{1}", 1.0), None);
        assert_eq!(shown("{0", 1.0), None);
    }
}
