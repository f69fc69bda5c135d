//! Gathers vertices and edges without repeats, and finds the vertex that each fault belongs to.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{Edge, EdgeKind, Fault, Graph, Vertex, VertexKind};
use crate::diagnostic::{Diagnostic, FileId, Report, Span};

const LONGEST_LABEL: usize = 48;

/// `K` is what a vertex stands for.
pub struct Builder<K> {
    vertices: Vec<Vertex>,
    known: FxHashMap<K, usize>,
    edges: IndexSet<Edge>,
}

impl<K: Hash + Eq> Builder<K> {
    pub fn new() -> Builder<K> {
        Builder { vertices: Vec::new(), known: FxHashMap::default(), edges: IndexSet::new() }
    }

    pub fn find(&self, key: &K) -> Option<usize> {
        self.known.get(key).copied()
    }

    /// The vertex for this key, which is added if it is new.
    pub fn vertex(&mut self, key: K, kind: VertexKind, label: &str) -> usize {
        *self.known.entry(key).or_insert_with(|| {
            self.vertices.push(Vertex {
                kind,
                label: shortened(label),
                details: Vec::new(),
                is_start: false,
                faults: Vec::new(),
            });
            self.vertices.len() - 1
        })
    }

    pub fn get(&mut self, vertex: usize) -> &mut Vertex {
        &mut self.vertices[vertex]
    }

    pub fn edge(&mut self, from: usize, to: usize, kind: EdgeKind, label: impl Into<String>) {
        self.edges.insert(Edge { from, to, kind, label: label.into() });
    }

    /// Marks each fault on the vertex of what `owner` says it belongs to, if that is in the graph.
    pub fn finish(mut self, title: &str, report: &Report, owner: impl Fn(&Diagnostic) -> Option<K>) -> Graph {
        for diagnostic in report.diagnostics() {
            if let Some(vertex) = owner(diagnostic).and_then(|key| self.find(&key)) {
                let (code, message) = (diagnostic.code().to_owned(), diagnostic.message().to_owned());
                self.vertices[vertex].faults.push(Fault { severity: diagnostic.severity(), code, message });
            }
        }
        Graph { title: title.to_owned(), vertices: self.vertices, edges: self.edges.into_iter().collect() }
    }
}

/// On one line, and cut to a length that keeps a drawing readable.
pub fn shortened(text: &str) -> String {
    let mut line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((cut, _)) = line.char_indices().nth(LONGEST_LABEL) {
        line.replace_range(cut.., "…");
    }
    line
}

/// Things that each own their file from where they start up to the next one.
pub struct Territories<T>(FxHashMap<FileId, Vec<(u32, T)>>);

impl<T: Copy> Territories<T> {
    pub fn new(starts: impl IntoIterator<Item = (Span, T)>) -> Territories<T> {
        let mut files: FxHashMap<_, Vec<_>> = FxHashMap::default();
        starts.into_iter().for_each(|(span, owner)| files.entry(span.file).or_default().push((span.start, owner)));
        files.values_mut().for_each(|owners| owners.sort_by_key(|owner| owner.0));
        Territories(files)
    }

    /// What comes before the first belongs to the first.
    pub fn owner(&self, diagnostic: &Diagnostic) -> Option<T> {
        let span = diagnostic.finding.span;
        let owners = self.0.get(&span.file)?;
        Some(owners[owners.partition_point(|owner| owner.0 <= span.start).saturating_sub(1)].1)
    }
}
