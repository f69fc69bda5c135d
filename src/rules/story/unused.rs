//! `talk::unused`.

use super::analysis::{Analysis, Subject};
use crate::diagnostic::{Code, Findings};

rule! {
    /// Nothing opens a conversation.
    ///
    /// No NPC lists it under `talk`, no `talk` effect names it, and no Yarn node that is in use
    /// jumps to it. If the game's own code opens it, list it under `host: (conversations: […])` in
    /// the manifest. With no manifest, every conversation is taken to be the game's.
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
