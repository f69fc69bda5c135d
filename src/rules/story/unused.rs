//! `talk::unused`.

use super::analysis::{Analysis, Subject};
use crate::diagnostic::{Code, Findings};

rule! {
    /// Nothing opens a conversation.
    ///
    /// No NPC lists it under `talk`, no `talk` effect names it, and no Yarn node that is in use jumps to
    /// it. If your game's own code opens it, list it under `host: (conversations: […])` in the manifest.
    ///
    /// An NPC opens the first conversation in its `talk` whose `when` is true. So the rule also reports one
    /// that an earlier conversation always hides. A Yarn node has no such `when`, and hides all after it.
    ///
    /// The rule runs only if the project has a manifest. It skips a Yarn node that only declares variables.
    /// It also skips a whole Yarn project that has a computed jump, such as `<<jump {$next}>>`.
    ///
    /// ### Example
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (name: "Harbour")
    /// ```
    ///
    /// `mara.talk.ron`:
    ///
    /// ```ron
    /// (nodes: {"start": (text: "The beacon is out.")})
    /// ```
    ///
    /// `quay.map.ron`:
    ///
    /// ```ron
    /// (collision: [".."], entities: [Npc(id: "mara", at: (1, 0))])
    /// ```
    ///
    /// ### Mended
    ///
    /// `quay.map.ron`:
    ///
    /// ```ron
    /// (collision: [".."], entities: [Npc(id: "mara", at: (1, 0), talk: ["mara"])])
    /// ```
    TalkUnused
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    let Analysis { world, flow, ledger, .. } = story;
    for (id, conversation) in world.conversations.iter() {
        if flow.start(id).is_some_and(|start| !flow.live[start]) && ledger.is_complete(Subject::Conversation(id)) {
            findings
                .add(Code::TalkUnused, conversation.span, format!("nothing opens the conversation `{}`", conversation.id))
                .help("add it to an NPC's `talk`; if the game's code opens it, list it in the manifest's `host.conversations`");
        }
    }
}
