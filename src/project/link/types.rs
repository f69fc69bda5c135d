//! Types that are still being worked out: a union-find over the unknown ones.

use crate::script::{Type, Value};
use crate::world::Enum;

#[derive(Clone, Copy)]
pub enum Known<'w> {
    Plain(Type),
    Enum(&'w Enum),
    /// It comes from outside Yarn, so it may also stand for a case of any enum with such values.
    Foreign(Type),
}

impl Known<'_> {
    /// The type of its values at run time.
    pub fn stored(self) -> Type {
        match self {
            Known::Plain(kind) | Known::Foreign(kind) => kind,
            Known::Enum(cases) => cases.cases.first().map_or(Type::Any, |case| case.1.kind()),
        }
    }

    pub fn default_value(self) -> Value {
        match self {
            Known::Enum(Enum { cases, .. }) if !cases.is_empty() => cases[0].1.clone(),
            _ => self.stored().default_value(),
        }
    }

    /// Whether the two differ in a way that their stored types do not show, and so the checker would not see.
    fn clashes_as_enum(self, other: Known) -> bool {
        let differ = match (self, other) {
            (Known::Enum(a), Known::Enum(b)) => !std::ptr::eq(a, b),
            (Known::Enum(_), Known::Plain(_)) | (Known::Plain(_), Known::Enum(_)) => true,
            _ => false,
        };
        differ && self.stored() == other.stored()
    }
}

impl std::fmt::Display for Known<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Known::Plain(kind) | Known::Foreign(kind) => kind.fmt(f),
            Known::Enum(cases) => write!(f, "a `{}`", cases.name.value),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Term<'w> {
    Known(Known<'w>),
    Open(usize),
    /// Has a fault that is reported elsewhere. Whatever depends on it needs no type, and draws no further finding.
    Faulty,
}

impl Term<'_> {
    pub fn plain(kind: Type) -> Self {
        Term::Known(Known::Plain(kind))
    }
}

/// The union-find: for each unknown type, the term that it was unified with, or itself.
#[derive(Default)]
pub struct Types<'w>(Vec<Term<'w>>);

impl<'w> Types<'w> {
    pub fn fresh(&mut self) -> Term<'w> {
        *self.0.push_mut(Term::Open(self.0.len()))
    }

    pub fn resolve(&mut self, term: Term<'w>) -> Term<'w> {
        let mut root = term;
        while let Term::Open(index) = root
            && !matches!(self.0[index], Term::Open(same) if same == index)
        {
            root = self.0[index];
        }
        let mut next = term;
        while let Term::Open(index) = next
            && !matches!(root, Term::Open(end) if end == index)
        {
            next = std::mem::replace(&mut self.0[index], root);
        }
        root
    }

    pub fn known(&mut self, term: Term<'w>) -> Option<Known<'w>> {
        if let Term::Known(known) = self.resolve(term) { Some(known) } else { None }
    }

    /// Makes the two one type. The first use of a name decides its type, so two that are known stay as they are;
    /// they are given back if they are different enums, or an enum and a plain value.
    pub fn unify(&mut self, a: Term<'w>, b: Term<'w>) -> Option<(Known<'w>, Known<'w>)> {
        match (self.resolve(a), self.resolve(b)) {
            (Term::Open(open), other) | (other, Term::Open(open)) => self.0[open] = other,
            (Term::Known(a), Term::Known(b)) if a.clashes_as_enum(b) => return Some((a, b)),
            _ => {}
        }
        None
    }
}
