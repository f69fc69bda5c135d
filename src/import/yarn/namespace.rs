//! Joins the scripts of one Yarn project into conversations.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::expand::Expander;
use super::file::{Passage, YarnFile};
use super::hidden::{Member, candidates};
use super::tags::check_tags;
use crate::diagnostic::{Code, Findings, Span};
use crate::script::{ConversationId, Dialect, Host, NamespaceId, Ref};
use crate::world::{Conversation, Declaration, Ids, Instruction, Namespace, Node};

/// Fills the namespace, and gives one conversation for each title.
pub fn join(
    scripts: Vec<YarnFile>,
    (id, namespace): (NamespaceId, &mut Namespace),
    host: &Host,
    findings: &mut Findings,
) -> Vec<(Conversation, Vec<Node>)> {
    let mut groups: IndexMap<String, Vec<Passage>> = IndexMap::new();
    let mut tags = Vec::new();
    for script in scripts {
        namespace.incomplete |= script.incomplete;
        namespace.lacks_titles |= script.lacks_titles;
        namespace.declarations.extend(script.declarations);
        namespace.enums.extend(script.enums);
        tags.extend(script.tags);
        for node in script.nodes {
            groups.entry(node.title.value.clone()).or_default().push(node);
        }
    }
    let mut clashes = Findings::default();
    check_tags(&tags, namespace.incomplete, &mut clashes);
    for members in groups.values_mut() {
        check_group(members, &mut clashes);
    }
    clashes
        .retain(|clash| !namespace.is_guessed || clash.related.iter().all(|(other, _)| other.file == clash.span.file));
    findings.extend(clashes);
    let only_declares = |node: &Passage| node.body.has_declarations && node.body.code.is_empty();
    let libraries = groups.iter().filter(|(_, members)| members.iter().all(only_declares));
    namespace.standalone.extend(libraries.map(|(title, _)| title.clone()));

    let mut expander = Expander::new(&groups, &namespace.declarations, namespace.incomplete, host, findings);
    for smart in namespace.declarations.iter_mut().filter(|found| found.smart) {
        expander.declaration(smart);
    }
    let mut conversations: Vec<_> =
        groups.into_values().map(|members| conversation(members, id, &mut namespace.declarations)).collect();
    for node in conversations.iter_mut().flat_map(|(_, nodes)| nodes) {
        for instruction in &mut node.code {
            expander.instruction(instruction);
        }
    }
    for node in conversations.iter_mut().flat_map(|(_, nodes)| nodes) {
        node.leave = expander.on_leaving(&node.id);
    }
    namespace.declarations.append(&mut expander.declarations);
    conversations
}

/// Nodes may share a title only as members of a group. Those that may not are reported and dropped.
fn check_group(members: &mut Vec<Passage>, findings: &mut Findings) {
    if members.len() == 1 {
        return;
    }
    let grouped = members.iter().find(|member| member.when.is_some()).map(|member| member.title.span);
    let mut seen: FxHashMap<String, Span> = FxHashMap::default();
    let count = members.len();
    members.retain(|Passage { title, id, when, .. }| {
        let first = *seen.entry(id.clone()).or_insert(title.span);
        let (message, other, help) = match grouped {
            Some(member) if when.is_none() => (
                format!("this node shares the title `{id}` with a node group, but has no `when` header"),
                member,
                "add `when: always`, or rename it",
            ),
            _ if first == title.span => return true,
            Some(_) => (format!("two nodes of one group are called `{id}`"), first, "change one `subtitle`"),
            None => (
                format!("two nodes have the title `{id}`"),
                first,
                "rename one; to make them a node group, give each a `when` header",
            ),
        };
        findings.add(Code::FileDuplicateId, title.span, message).related(other, "the other one").help(help);
        false
    });
    members[0].broken |= members.len() < count;
}

fn node(id: String, span: Span, code: Vec<Instruction>) -> Node {
    Node { id, span, conversation: ConversationId::default(), code, leave: Vec::new() }
}

fn conversation(
    mut members: Vec<Passage>,
    namespace: NamespaceId,
    declarations: &mut Vec<Declaration>,
) -> (Conversation, Vec<Node>) {
    let title = members[0].title.clone();
    let conversation = Conversation {
        start: Ref::new(&title.value, title.span),
        id: title.value.clone(),
        span: title.span,
        broken: members.iter().any(|member| member.broken),
        dialect: Dialect::Yarn,
        namespace: Some(namespace),
        when: None,
        nodes: Ids::default(),
    };
    let hub = members[0].when.is_some().then(|| node(title.value, title.span, hub(&mut members, declarations)));
    let members = members.into_iter().map(|member| node(member.id, member.title.span, member.body.code));
    (conversation, hub.into_iter().chain(members).collect())
}

/// The code of the node that a group's title opens: it picks a member and makes a detour to it.
fn hub(passages: &mut [Passage], declarations: &mut Vec<Declaration>) -> Vec<Instruction> {
    let mut code = vec![Instruction::Stop];
    let mut members = Vec::new();
    let mut exits = Vec::new();
    let mut only_wording = true;
    for passage in passages {
        let Some(condition) = passage.when.take() else { continue };
        // Scripts can ask whether a member with a subtitle was visited.
        only_wording &= passage.body.only_wording && condition.once.is_none() && passage.subtitle.is_none();
        exits.push(code.len());
        let body = code.len() + 1;
        code.extend([Instruction::Stop, Instruction::Stop]);
        code.extend(condition.once.iter().map(|flag| Instruction::Run(flag.raise())));
        code.push(Instruction::Detour(Ref::new(&passage.id, passage.title.span)));
        members.push(Member { name: passage.id.clone(), span: passage.title.span, condition, body });
    }
    for exit in exits {
        code[exit] = Instruction::Goto(code.len());
    }
    code[0] = Instruction::Pick(candidates(members, only_wording, &mut code, declarations));
    code
}
