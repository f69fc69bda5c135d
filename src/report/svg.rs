//! Draws a graph as inline SVG. Its text is monospaced, so sizes are known without a font.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::html::{Html, html};
use super::layout::{Extent, Layout, Link, Route, arrange};
use crate::draw::graph::{Edge, EdgeKind, Graph, Vertex, VertexKind};

const LETTER: f32 = 7.3;
const ROW: f32 = 15.0;
const PADDING: (f32, f32) = (11.0, 7.0);
const MARGIN: f32 = 6.0;
const MOST_LABEL_ROWS: usize = 4;
/// What fits the page without scrolling, and how far a drawing may shrink to do so.
const PAGE_WIDTH: f32 = 1060.0;
const LEAST_SCALE: f32 = 0.72;

type Size = (f32, f32);

/// An edge, or a pair of unlabelled ones that lead there and back.
struct Arrow<'g> {
    from: usize,
    to: usize,
    kind: EdgeKind,
    label: Vec<&'g str>,
    is_two_way: bool,
}

#[derive(Clone, Copy)]
enum Flow {
    Rightward,
    Downward,
}

impl Flow {
    fn extent(self, (x, y): Size) -> Extent {
        match self {
            Flow::Rightward => Extent { along: x, across: y },
            Flow::Downward => Extent { along: y, across: x },
        }
    }

    fn point(self, Extent { along, across }: Extent) -> Size {
        match self {
            Flow::Rightward => (along, across),
            Flow::Downward => (across, along),
        }
    }
}

/// `number` tells it from the page's other drawings. `None` if the graph is too large.
pub fn draw(graph: &Graph, title: &str, number: usize) -> Option<Html> {
    let mut captions: Vec<_> = graph.vertices.iter().map(caption).collect();
    let arrows = arrows(graph, &mut captions);
    let sizes: Vec<_> =
        captions.iter().map(|rows| text_size(rows)).map(|(x, y)| (x + 2.0 * PADDING.0, y + 2.0 * PADDING.1)).collect();
    let (flow, layout) = best_layout(&sizes, &arrows)?;
    let edges = arrows.iter().zip(&layout.routes).map(|(arrow, route)| edge(flow, arrow, route, number));
    let nodes =
        (0..sizes.len()).map(|at| node(&graph.vertices[at], &captions[at], flow.point(layout.boxes[at]), sizes[at]));
    let (width, height) = flow.point(layout.size);
    let (width, height) = (width + 2.0 * MARGIN, height + 2.0 * MARGIN);
    let scale = (PAGE_WIDTH / width).clamp(LEAST_SCALE, 1.0);
    Some(html!(
        r#"<svg role="img" aria-label="{0}" viewBox="{1} {1} {2} {3}" width="{4}" height="{5}">
<marker id="tip-{6}" viewBox="0 0 8 8" refX="7.5" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse"
orient="auto-start-reverse"><path d="M0 0L8 4L0 8z"/></marker>
{7}</svg>"#,
        title,
        -MARGIN,
        width,
        height,
        width * scale,
        height * scale,
        number,
        edges.chain(nodes).collect::<Html>()
    ))
}

/// Its label, its details, and each kind of fault, so that colour is not the only mark.
fn caption(vertex: &Vertex) -> Vec<String> {
    let codes: IndexSet<_> = vertex.faults.iter().map(|fault| format!("! {}", fault.code)).collect();
    let label = if vertex.is_start { format!("» {}", vertex.label) } else { vertex.label.clone() };
    [label].into_iter().chain(vertex.details.iter().cloned()).chain(codes).collect()
}

/// An edge back to its own vertex becomes a row of that one's caption.
fn arrows<'g>(graph: &'g Graph, captions: &mut [Vec<String>]) -> Vec<Arrow<'g>> {
    let (all, distances) = (graph.edges.iter().collect::<FxHashSet<_>>(), distances(graph));
    let mut arrows = Vec::new();
    for edge in &graph.edges {
        let Edge { from, to, kind, .. } = *edge;
        let is_two_way = edge.label.is_empty() && all.contains(&Edge { from: to, to: from, ..edge.clone() });
        let mut label: Vec<_> = edge.label.lines().collect();
        if label.len() > MOST_LABEL_ROWS {
            label.splice(MOST_LABEL_ROWS - 1.., ["…"]);
        }
        if from == to {
            captions[from].push(format!("↺ {}", label.join(" ")));
        } else if !is_two_way || (distances[from], from) < (distances[to], to) {
            arrows.push(Arrow { from, to, kind, label, is_two_way });
        }
    }
    arrows
}

/// How far each vertex is from where play begins, or else from the first that leads to it.
/// Two-way arrows are laid out pointing away from there.
fn distances(graph: &Graph) -> Vec<Option<u32>> {
    let mut next = vec![Vec::new(); graph.vertices.len()];
    graph.edges.iter().for_each(|edge| next[edge.from].push(edge.to));
    let mut distances = vec![None; next.len()];
    for root in graph.vertices.iter().position(|vertex| vertex.is_start).into_iter().chain(0..next.len()) {
        let mut queue = VecDeque::from([(root, 0)]);
        while let Some((vertex, distance)) = queue.pop_front() {
            if distances[vertex].is_none() {
                distances[vertex] = Some(distance);
                queue.extend(next[vertex].iter().map(|&other| (other, distance + 1)));
            }
        }
    }
    distances
}

fn text_size(rows: &[impl AsRef<str>]) -> Size {
    // From U+2E80 on, most letters are East Asian and twice as wide.
    let columns = |row: &str| row.chars().map(|letter| if letter >= '\u{2e80}' { 2 } else { 1 }).sum::<usize>();
    (rows.iter().map(|row| columns(row.as_ref())).max().unwrap_or(0) as f32 * LETTER, rows.len() as f32 * ROW)
}

/// Rightward if that fits the page, and else whichever way is narrower.
fn best_layout(sizes: &[Size], arrows: &[Arrow]) -> Option<(Flow, Layout)> {
    let lay_out = |flow: Flow| {
        let link = |arrow: &Arrow| Link { from: arrow.from, to: arrow.to, label: flow.extent(text_size(&arrow.label)) };
        let boxes: Vec<_> = sizes.iter().map(|&size| flow.extent(size)).collect();
        Some((flow, arrange(&boxes, &arrows.iter().map(link).collect::<Vec<_>>())?))
    };
    let width = |(flow, layout): &(Flow, Layout)| flow.point(layout.size).0.max(PAGE_WIDTH) as u32;
    [lay_out(Flow::Rightward)?, lay_out(Flow::Downward)?].into_iter().min_by_key(width)
}

fn rows(texts: &[impl AsRef<str>], (x, y): Size) -> Html {
    let top = y - (texts.len() as f32 - 1.0) * ROW / 2.0;
    let row =
        |(index, text): (usize, &str)| html!(r#"<text x="{}" y="{}">{}</text>"#, x, top + index as f32 * ROW, text);
    texts.iter().map(AsRef::as_ref).enumerate().map(row).collect()
}

fn rect((x, y): Size, (width, height): Size, radius: f32) -> Html {
    let corner = (x - width / 2.0, y - height / 2.0);
    html!(r#"<rect x="{}" y="{}" width="{}" height="{}" rx="{}"/>"#, corner.0, corner.1, width, height, radius)
}

fn node(vertex: &Vertex, caption: &[String], centre: Size, size: Size) -> Html {
    let (tone, radius) = match vertex.kind {
        VertexKind::Map | VertexKind::Node | VertexKind::Quest | VertexKind::Conversation => ("", 5.0),
        VertexKind::Passage | VertexKind::Entity => ("neutral", 5.0),
        VertexKind::Item => ("good", 14.0),
        VertexKind::Variable | VertexKind::End => ("neutral", 14.0),
        VertexKind::Missing => ("neutral missing", 5.0_f32),
    };
    let messages: Vec<_> = vertex.faults.iter().map(|fault| fault.message.as_str()).collect();
    html!(
        "<g class=\"node {}\">{}{}{}</g>\n",
        vertex.severity().map_or(tone.to_owned(), |severity| severity.to_string()),
        (!messages.is_empty()).then(|| html!("<title>{}</title>", messages.join("\n"))),
        rect(centre, size, radius),
        rows(caption, centre)
    )
}

fn edge(flow: Flow, arrow: &Arrow, route: &Route, number: usize) -> Html {
    let at = |place: Extent| html!("{} {}", flow.point(place).0, flow.point(place).1);
    let curve = |pair: &[Extent]| {
        let along = pair[0].along.midpoint(pair[1].along);
        html!("C{} {} {}", at(Extent { along, ..pair[0] }), at(Extent { along, ..pair[1] }), at(pair[1]))
    };
    html!(
        "<g class=\"edge{0}\"><path d=\"M{1}{2}\" marker-end=\"url(#tip-{3})\"{4}/>{5}{6}</g>\n",
        if arrow.kind == EdgeKind::Aside { " dashed" } else { "" },
        at(route.points[0]),
        route.points.windows(2).map(curve).collect::<Html>(),
        number,
        arrow.is_two_way.then(|| html!(r##" marker-start="url(#tip-{})""##, number)),
        (!arrow.label.is_empty()).then(|| rect(flow.point(route.label), text_size(&arrow.label), 3.0)),
        rows(&arrow.label, flow.point(route.label))
    )
}
