//! Vectors that are indexed by a typed id, with or without names.

use std::marker::PhantomData;
use std::ops::{Deref, Index, IndexMut};

use rustc_hash::FxHashMap;

use crate::diagnostic::Speller;
use crate::script::Id;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct List<I, T> {
    values: Vec<T>,
    id: PhantomData<I>,
}

impl<I, T> Default for List<I, T> {
    fn default() -> Self {
        List { values: Vec::new(), id: PhantomData }
    }
}

impl<I: Id, T> List<I, T> {
    pub fn push(&mut self, value: T) -> I {
        self.values.push(value);
        I::new(self.values.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn ids(&self) -> Ids<I> {
        Ids::new(0..self.len())
    }

    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.values.iter()
    }

    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.values.iter_mut()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> + Clone {
        self.values.iter().enumerate().map(|(index, value)| (I::new(index), value))
    }

    /// A list with one value for each of this one's.
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> List<I, U> {
        self.values().map(convert).collect()
    }
}

impl<I, T> FromIterator<T> for List<I, T> {
    fn from_iter<V: IntoIterator<Item = T>>(values: V) -> Self {
        List { values: values.into_iter().collect(), id: PhantomData }
    }
}

impl<I: Id, T> Index<I> for List<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.values[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for List<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.values[id.index()]
    }
}

/// A run of consecutive ids, such as the entities of one map.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ids<I> {
    start: usize,
    end: usize,
    id: PhantomData<I>,
}

impl<I: Id> Ids<I> {
    pub fn new(range: std::ops::Range<usize>) -> Ids<I> {
        Ids { start: range.start, end: range.end, id: PhantomData }
    }

    pub fn iter(self) -> <Self as IntoIterator>::IntoIter {
        self.into_iter()
    }
}

impl<I: Id> IntoIterator for Ids<I> {
    type Item = I;
    type IntoIter = std::iter::Map<std::ops::Range<usize>, fn(usize) -> I>;

    fn into_iter(self) -> Self::IntoIter {
        (self.start..self.end).map(I::new)
    }
}

/// A list whose values can also be found by name. Several may share one.
#[derive(Debug)]
pub struct Table<I, T> {
    list: List<I, T>,
    by_name: FxHashMap<String, Vec<I>>,
    speller: Speller,
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Table { list: List::default(), by_name: FxHashMap::default(), speller: Speller::default() }
    }
}

impl<I: Id, T> Table<I, T> {
    pub fn insert(&mut self, name: String, value: T) -> I {
        let id = self.list.push(value);
        self.by_name.entry(name).or_default().push(id);
        self.speller = Speller::default();
        id
    }

    /// The first with this name.
    /// Their names must stay as they are.
    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.list.values_mut()
    }

    pub fn find(&self, name: &str) -> Option<I> {
        self.find_all(name).first().copied()
    }

    pub fn find_all(&self, name: &str) -> &[I] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// Those of its names that `name` may be a misspelling of.
    pub fn names_like(&self, name: &str) -> Vec<&str> {
        self.speller.names_like(name, self.names())
    }

    /// In no fixed order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }
}

impl<I, T> Deref for Table<I, T> {
    type Target = List<I, T>;

    fn deref(&self) -> &List<I, T> {
        &self.list
    }
}
