//! The graphs of the world, the quests and the conversations.

use rayon::prelude::*;

use super::html::{Html, html};
use super::{Section, Subject, fault_badges, svg};
use crate::draw::graph::{self, Graph};

/// With more conversations than this, one graph of their nodes takes the place of one each.
const MOST_CONVERSATIONS: usize = 60;

pub fn section(subject: &Subject) -> Section {
    let (world, report) = (subject.project.world(), subject.report);
    // Each with its title, and whether it starts unfolded.
    let mut graphs = vec![
        ("The world".to_owned(), graph::world(world, report), true),
        ("The quests".to_owned(), graph::quests(world, report), true),
    ];
    graphs.truncate(if world.quests.is_empty() { 1 } else { 2 });
    if world.maps.is_empty() || world.conversations.len() > MOST_CONVERSATIONS {
        graphs.push(("All conversations".to_owned(), graph::conversations(world, report), world.maps.is_empty()));
    }
    if world.conversations.len() <= MOST_CONVERSATIONS {
        let conversations = world.conversations.iter();
        graphs.extend(
            conversations.map(|(id, talk)| {
                (format!("Conversation: {}", talk.id), graph::conversation(world, id, report), false)
            }),
        );
    }
    graphs.retain(|entry| !entry.1.vertices.is_empty());
    let cards: Vec<_> =
        graphs.par_iter().enumerate().map(|(index, entry)| card(index, &entry.0, &entry.1, entry.2)).collect();
    Section { id: "graphs", title: "Graphs", body: cards.into_iter().collect(), ..Section::default() }
}

fn card(index: usize, title: &str, graph: &Graph, is_open: bool) -> Html {
    let drawing = svg::draw(graph, title, index).map(|svg| html!(r#"<div class="graph">{}</div>"#, svg));
    html!(
        "<details class=\"card\"{}><summary>{}{}</summary>{}</details>\n",
        if is_open { " open" } else { "" },
        title,
        fault_badges(graph.vertices.iter().flat_map(|vertex| &vertex.faults).map(|fault| fault.severity)),
        drawing
            .unwrap_or_else(|| html!("<p>It is too large to draw here; <code>questwright graph</code> writes it.</p>"))
    )
}
