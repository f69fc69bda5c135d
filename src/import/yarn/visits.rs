//! Counts the visits to the nodes that only scripts outside Yarn ask about.

use std::collections::BTreeSet;

use super::hidden::Hidden;
use crate::script::{EffectKind, Expr, ExprKind, Visits};
use crate::world::{Node, Site, World};

/// The parser has made each such question a variable. One whose node is unknown is left for the linker to report.
pub fn track(world: &mut World) {
    for (question, title) in asked(world) {
        let namespace_of = |node: &Node| world.conversations[node.conversation].namespace;
        let nodes = world.nodes.iter().filter(|(_, node)| node.id == title);
        let found: Vec<_> = nodes.filter_map(|(id, node)| Some((id, namespace_of(node)?))).collect();
        let [(node, namespace)] = found[..] else { continue };
        let node = &mut world.nodes[node];
        let declarations = &mut world.namespaces[namespace].declarations;
        // Yarn's own count may stop at the highest number that Yarn asks about.
        let name = question.variable(&title);
        declarations.retain(|declaration| declaration.name.value != name);
        node.leave.retain(|effect| !matches!(&effect.kind, EffectKind::Set { variable, .. } if variable.name == name));
        let variable = Hidden::of_visits(question, &title, node.span, declarations);
        node.leave.push(if question == Visits::Any { variable.raise() } else { variable.add_one() });
    }
}

fn asked(world: &World) -> BTreeSet<(Visits, String)> {
    let mut asked = BTreeSet::new();
    let mut note = |whole: &Expr| {
        whole.walk(&mut |part| {
            if let ExprKind::Variable(variable) = &part.kind {
                asked.extend(Visits::held_by(&variable.name).map(|(question, title)| (question, title.to_owned())));
            }
        });
    };
    let is_yarn = |site| match site {
        Site::Declaration(_) => true,
        Site::Node(node, _) => world.conversations[world.nodes[node].conversation].namespace.is_some(),
        _ => false,
    };
    if !world.namespaces.is_empty() {
        world.scripts(&mut |site, script| {
            if !is_yarn(site) {
                script.expressions(&mut note);
            }
        });
        world.expectations().for_each(note);
    }
    asked
}
