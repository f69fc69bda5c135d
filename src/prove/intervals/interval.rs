//! Intervals of whole numbers, and what a transition asks of one variable and does to it.

/// Both ends are included. It is empty if `low` is above `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const EMPTY: Interval = Interval { low: 1, high: 0 };
    /// Far wider than any variable, and safe to add to.
    pub const ALL: Interval = Interval { low: -(1 << 50), high: 1 << 50 };

    pub fn new(low: i64, high: i64) -> Interval {
        Interval { low, high }
    }

    pub fn only(value: i64) -> Interval {
        Interval::new(value, value)
    }

    pub fn at_least(low: i64) -> Interval {
        Interval { low, ..Interval::ALL }
    }

    pub fn at_most(high: i64) -> Interval {
        Interval { high, ..Interval::ALL }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn covers(self, other: Interval) -> bool {
        other.is_empty() || self.low <= other.low && other.high <= self.high
    }

    pub fn intersection(self, other: Interval) -> Interval {
        Interval::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn overlaps(self, other: Interval) -> bool {
        !self.intersection(other).is_empty()
    }

    /// Whether the two together leave no gap.
    pub fn adjoins(self, other: Interval) -> bool {
        self.low <= other.high + 1 && other.low <= self.high + 1
    }

    /// The smallest interval that covers both.
    pub fn hull(self, other: Interval) -> Interval {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Interval::new(self.low.min(other.low), self.high.max(other.high)),
        }
    }

    /// The smallest interval that covers what is left once `other` is taken out.
    pub fn without(self, other: Interval) -> Interval {
        let below = self.intersection(Interval::at_most(other.low - 1));
        below.hull(self.intersection(Interval::at_least(other.high + 1)))
    }

    pub fn clamp(self, value: i64) -> i64 {
        value.clamp(self.low, self.high)
    }

    /// A bit for each of its numbers, which must be from 0 to 63.
    pub fn bits(self) -> u64 {
        if self.is_empty() { 0 } else { (u64::MAX << self.low) & (u64::MAX >> (63 - self.high)) }
    }

    /// With each number times `sign`, which is 1 or -1. It lets one piece of code serve both directions.
    pub fn signed(self, sign: i64) -> Interval {
        if sign > 0 { self } else { Interval::new(-self.high, -self.low) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Update {
    Keep,
    Set(i64),
    /// The sum stops at the ends of the variable's range.
    Add(i64),
}

impl Update {
    pub fn is_loss(self) -> bool {
        matches!(self, Update::Add(change) if change < 0)
    }
}

pub type VariableIndex = usize;

/// What a transition asks of one variable, and does to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub variable: VariableIndex,
    /// All the values that the variable can hold.
    pub range: Interval,
    /// Those with which the transition can be taken.
    pub guard: Interval,
    pub update: Update,
}

impl Term {
    pub fn apply(&self, value: i64) -> i64 {
        match self.update {
            Update::Keep => value,
            Update::Set(value) => value,
            Update::Add(change) => self.range.clamp(value + change),
        }
    }

    /// What the variable can hold afterwards, if it held one of `before`.
    pub fn image(&self, before: Interval) -> Interval {
        let before = before.intersection(self.guard);
        if before.is_empty() { before } else { Interval::new(self.apply(before.low), self.apply(before.high)) }
    }

    /// The values that pass the guard and lead into `after`.
    pub fn preimage(&self, after: Interval) -> Interval {
        let after = after.intersection(self.range);
        let before = match self.update {
            _ if after.is_empty() => after,
            Update::Keep => after,
            Update::Set(value) if after.contains(value) => Interval::ALL,
            Update::Set(_) => Interval::EMPTY,
            Update::Add(change) => Interval::new(
                if after.low == self.range.low { Interval::ALL.low } else { after.low - change },
                if after.high == self.range.high { Interval::ALL.high } else { after.high - change },
            ),
        };
        before.intersection(self.guard)
    }

    /// The values that pass the guard and stay as they are.
    pub fn unchanged(&self) -> Interval {
        self.guard.intersection(match self.update {
            Update::Keep => Interval::ALL,
            Update::Set(value) => Interval::only(value),
            Update::Add(change) => Interval::only(if change > 0 { self.range.high } else { self.range.low }),
        })
    }

    /// The values among `within` that it moves up, if `sign` is 1, or down, if it is -1.
    pub fn moved(&self, within: Interval, sign: i64) -> Interval {
        let end = match self.update {
            Update::Set(value) => value * sign,
            Update::Add(change) if change * sign > 0 => self.range.signed(sign).high,
            Update::Add(_) | Update::Keep => return Interval::EMPTY,
        };
        Interval::at_most(end - 1).signed(sign).intersection(self.guard).intersection(within)
    }
}

/// A set of states: an interval for each of some variables, in rising order of variable. The others may be anything.
pub type Cube = Vec<(VariableIndex, Interval)>;

pub fn interval_in(cube: &Cube, variable: VariableIndex) -> Option<Interval> {
    cube.iter().find(|entry| entry.0 == variable).map(|entry| entry.1)
}

/// What holds if one of the two does.
pub fn either(a: &Cube, b: &Cube) -> Cube {
    a.iter().filter_map(|&(variable, values)| Some((variable, values.hull(interval_in(b, variable)?)))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn images_and_preimages_agree_with_single_values() {
        let range = Interval::new(-2, 4);
        let intervals: Vec<Interval> =
            (-2..=4).flat_map(|low| (low..=4).map(move |high| Interval::new(low, high))).collect();
        for update in [Update::Keep, Update::Set(1), Update::Add(3), Update::Add(-2)] {
            for (&guard, &other) in intervals.iter().flat_map(|a| intervals.iter().map(move |b| (a, b))) {
                let term = Term { variable: 0, range, guard, update };
                for value in guard.low..=guard.high {
                    let after = term.apply(value);
                    assert_eq!(term.preimage(other).contains(value), other.contains(after));
                    assert!(!other.contains(value) || term.image(other).contains(after));
                    assert_eq!(term.unchanged().contains(value), after == value);
                    assert_eq!(term.moved(range, 1).contains(value), after > value);
                    assert_eq!(term.moved(range, -1).contains(value), after < value);
                }
            }
        }
    }
}
