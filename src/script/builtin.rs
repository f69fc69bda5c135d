//! Yarn's built-in functions: those that compute, and those of chance.

use super::{Type, Value};

/// A function of its arguments alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    Min,
    Max,
    Round,
    RoundPlaces,
    Floor,
    Ceil,
    Inc,
    Dec,
    Decimal,
    Int,
    String,
    Number,
    Bool,
    FormatInvariant,
    Format,
    /// Takes a key, a default, and then keys and values in turn. It has no name: the Yarn reader uses it
    /// for `visited` and its kin where the node's title is computed.
    Lookup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Chance {
    /// A whole number from 1 to the argument.
    Dice,
    /// A whole number between the two arguments, both included.
    RandomRange,
    /// Any number from 0 up to 1.
    Random,
    /// Any number between the two arguments.
    RandomRangeFloat,
}

impl Builtin {
    pub const NAMES: &[(&str, Builtin)] = &[
        ("min", Builtin::Min),
        ("max", Builtin::Max),
        ("round", Builtin::Round),
        ("round_places", Builtin::RoundPlaces),
        ("floor", Builtin::Floor),
        ("ceil", Builtin::Ceil),
        ("inc", Builtin::Inc),
        ("dec", Builtin::Dec),
        ("decimal", Builtin::Decimal),
        ("int", Builtin::Int),
        ("string", Builtin::String),
        ("number", Builtin::Number),
        ("bool", Builtin::Bool),
        ("format_invariant", Builtin::FormatInvariant),
        ("format", Builtin::Format),
    ];

    pub fn name(self) -> &'static str {
        Builtin::NAMES.iter().find(|entry| entry.1 == self).map_or("lookup", |entry| entry.0)
    }

    /// The types of the parameters, and of the result.
    pub fn signature(self) -> (&'static [Type], Type) {
        match self {
            Builtin::Min | Builtin::Max | Builtin::RoundPlaces => (&[Type::Number, Type::Number], Type::Number),
            Builtin::String => (&[Type::Any], Type::Text),
            Builtin::Number => (&[Type::Any], Type::Number),
            Builtin::Bool => (&[Type::Any], Type::Bool),
            Builtin::FormatInvariant => (&[Type::Number], Type::Text),
            Builtin::Format => (&[Type::Text, Type::Any], Type::Text),
            Builtin::Lookup => (&[Type::Text], Type::Any),
            _ => (&[Type::Number], Type::Number),
        }
    }

    /// `None` if the arguments do not fit, as in `number("many")`.
    pub fn apply(self, arguments: &[Value]) -> Option<Value> {
        use Value::{Bool, Number, Text};
        Some(match (self, arguments) {
            (Builtin::Min, [Number(a), Number(b)]) => Number(a.min(*b)),
            (Builtin::Max, [Number(a), Number(b)]) => Number(a.max(*b)),
            (Builtin::Round, [Number(n)]) => Number(n.round_ties_even()),
            (Builtin::RoundPlaces, [Number(n), Number(places)]) => {
                let scale = libm::pow(10.0, f64::from(places.trunc()));
                Number(((f64::from(*n) * scale).round_ties_even() / scale) as f32)
            }
            (Builtin::Floor, [Number(n)]) => Number(n.floor()),
            (Builtin::Ceil, [Number(n)]) => Number(n.ceil()),
            (Builtin::Inc, [Number(n)]) => Number(n.floor() + 1.0),
            (Builtin::Dec, [Number(n)]) => Number(n.ceil() - 1.0),
            (Builtin::Decimal, [Number(n)]) => Number(n.fract()),
            (Builtin::Int, [Number(n)]) => Number(n.trunc()),
            (Builtin::String | Builtin::FormatInvariant, [value]) => Text(value.to_string().into()),
            (Builtin::Number, [value @ Number(_)]) | (Builtin::Bool, [value @ Bool(_)]) => value.clone(),
            (Builtin::Number, [Bool(value)]) => Number(f32::from(*value)),
            (Builtin::Number, [Text(text)]) => Number(text.trim().parse().ok()?),
            (Builtin::Bool, [Number(n)]) => Bool(*n != 0.0),
            (Builtin::Bool, [Text(text)]) => Bool(text.trim().to_lowercase().parse().ok()?),
            (Builtin::Format, [Text(pattern), value]) => Text(super::format::format(pattern, value)?.into()),
            (Builtin::Lookup, [key, default, entries @ ..]) => {
                entries.as_chunks().0.iter().find(|[known, _]| known == key).map_or(default, |[_, value]| value).clone()
            }
            _ => return None,
        })
    }
}

impl Chance {
    pub const NAMES: &[(&str, Chance)] = &[
        ("dice", Chance::Dice),
        ("random_range", Chance::RandomRange),
        ("random", Chance::Random),
        ("random_range_float", Chance::RandomRangeFloat),
    ];

    pub fn parameters(self) -> &'static [Type] {
        match self {
            Chance::Dice => &[Type::Number],
            Chance::RandomRange | Chance::RandomRangeFloat => &[Type::Number, Type::Number],
            Chance::Random => &[],
        }
    }
}

/// `visited` or `visited_count`. Each reads a hidden variable of its node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visits {
    Any,
    Count,
}

impl Visits {
    pub fn asked_by(function: &str) -> Option<Visits> {
        match function {
            "visited" => Some(Visits::Any),
            "visited_count" => Some(Visits::Count),
            _ => None,
        }
    }

    pub fn variable(self, title: &str) -> String {
        format!("{}:{title}", if self == Visits::Any { "visited" } else { "visits" })
    }

    /// The reverse of [`Visits::variable`].
    pub fn held_by(variable: &str) -> Option<(Visits, &str)> {
        let any = variable.strip_prefix("visited:").map(|title| (Visits::Any, title));
        any.or_else(|| Some((Visits::Count, variable.strip_prefix("visits:")?)))
    }
}
