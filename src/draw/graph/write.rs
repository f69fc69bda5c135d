//! Writes a graph as DOT or Mermaid. Authors' text is escaped, so it always stays text.

use std::fmt::{self, Write};

use super::{EdgeKind, Graph, Vertex, VertexKind};
use crate::diagnostic::{Severity, printable};
use crate::output::SIGNATURE;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Notation {
    /// For Graphviz
    #[default]
    Dot,
    /// For Markdown on GitHub and GitLab
    Mermaid,
}

impl Notation {
    pub fn write(self, graph: &Graph) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        _ = match self {
            Notation::Dot => dot(graph, &mut text),
            Notation::Mermaid => mermaid(graph, &mut text),
        };
        text
    }
}

/// Fill and outline.
fn colours(severity: Severity) -> (&'static str, &'static str) {
    match severity {
        Severity::Error => ("#ffd9d6", "#b3261e"),
        Severity::Warning => ("#fff1c2", "#946200"),
    }
}

/// The label, the details, and each kind of fault, so that colour is not the only mark.
fn caption(vertex: &Vertex) -> String {
    let faults: indexmap::IndexSet<_> =
        vertex.faults.iter().map(|fault| format!("{}: {}", fault.severity, fault.code)).collect();
    [&vertex.label].into_iter().chain(&vertex.details).chain(&faults).map(String::as_str).collect::<Vec<_>>().join("\n")
}

fn dot(graph: &Graph, out: &mut String) -> fmt::Result {
    writeln!(out, "digraph {} {{\n  // {SIGNATURE}", dot_text(&graph.title))?;
    writeln!(out, "  node [fontname=\"sans-serif\", fontsize=11];\n  edge [fontname=\"sans-serif\", fontsize=9];")?;
    for (index, vertex) in graph.vertices.iter().enumerate() {
        let (shape, style) = match vertex.kind {
            VertexKind::Map | VertexKind::Node => ("box", "solid"),
            VertexKind::Conversation | VertexKind::Passage => ("box", "rounded"),
            VertexKind::Entity => ("tab", "solid"),
            VertexKind::End => ("circle", "solid"),
            VertexKind::Quest => ("box3d", "solid"),
            VertexKind::Item => ("ellipse", "solid"),
            VertexKind::Variable => ("hexagon", "solid"),
            VertexKind::Missing => ("box", "dashed"),
        };
        write!(out, "  n{index} [label={}, shape={shape}", dot_text(&caption(vertex)))?;
        match vertex.severity().map(colours) {
            Some((fill, outline)) => {
                let messages: Vec<_> = vertex.faults.iter().map(|fault| fault.message.as_str()).collect();
                let tooltip = dot_text(&messages.join("\n"));
                write!(
                    out,
                    ", style=\"{style},filled\", fillcolor=\"{fill}\", color=\"{outline}\", tooltip={tooltip}"
                )?;
            }
            None => write!(out, ", style={style}")?,
        }
        writeln!(out, "{}];", if vertex.is_start { ", penwidth=3" } else { "" })?;
    }
    for edge in &graph.edges {
        let style = match edge.kind {
            EdgeKind::Leads => "solid",
            EdgeKind::Choice => "bold",
            EdgeKind::Aside => "dashed",
        };
        writeln!(out, "  n{} -> n{} [label={}, style={style}];", edge.from, edge.to, dot_text(&edge.label))?;
    }
    writeln!(out, "}}")
}

fn dot_text(text: &str) -> String {
    let escaped = |line| printable(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", text.split('\n').map(escaped).collect::<Vec<_>>().join("\\n"))
}

fn mermaid(graph: &Graph, out: &mut String) -> fmt::Result {
    writeln!(out, "flowchart TD\n  %% {SIGNATURE}")?;
    for (index, vertex) in graph.vertices.iter().enumerate() {
        let (open, close) = match vertex.kind {
            VertexKind::Map | VertexKind::Node | VertexKind::Missing => ("[", "]"),
            VertexKind::Conversation | VertexKind::Passage => ("(", ")"),
            VertexKind::Entity => ("[/", "/]"),
            VertexKind::End => ("((", "))"),
            VertexKind::Quest => ("[[", "]]"),
            VertexKind::Item => ("([", "])"),
            VertexKind::Variable => ("{{", "}}"),
        };
        writeln!(out, "  n{index}{open}{}{close}", mermaid_text(&caption(vertex)))?;
        let fault =
            vertex.severity().map(colours).map(|(fill, outline)| format!("fill:{fill},stroke:{outline},color:#000"));
        let start = vertex.is_start.then(|| "stroke-width:4px".to_owned());
        let missing = (vertex.kind == VertexKind::Missing).then(|| "stroke-dasharray:4".to_owned());
        let styles: Vec<_> = [fault, start, missing].into_iter().flatten().collect();
        if !styles.is_empty() {
            writeln!(out, "  style n{index} {}", styles.join(","))?;
        }
    }
    for edge in &graph.edges {
        let arrow = match edge.kind {
            EdgeKind::Leads => "-->",
            EdgeKind::Choice => "==>",
            EdgeKind::Aside => "-.->",
        };
        let label = if edge.label.is_empty() { String::new() } else { format!("|{}|", mermaid_text(&edge.label)) };
        writeln!(out, "  n{} {arrow}{label} n{}", edge.from, edge.to)?;
    }
    Ok(())
}

/// Mermaid reads HTML, Markdown, formulas and icon names inside quotes, so nearly every sign becomes an entity.
fn mermaid_text(text: &str) -> String {
    let escaped = |sign: char| match sign {
        ',' | '.' | '\'' | '?' | '!' | '=' | '(' | ')' | '/' => sign.to_string(),
        _ if sign.is_ascii_punctuation() => format!("#{};", u32::from(sign)),
        _ => sign.to_string(),
    };
    let lines: Vec<String> = text.split('\n').map(|line| printable(line).chars().map(escaped).collect()).collect();
    format!("\"{}\"", if text.is_empty() { " ".to_owned() } else { lines.join("<br>") })
}
