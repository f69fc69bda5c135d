//! `quest::never-started`.

use fixedbitset::FixedBitSet;

use super::analysis::{Analysis, Subject, UseKind};
use super::cycle;
use crate::diagnostic::{Code, Findings};
use crate::script::{Id, QuestId};
use crate::world::Site;

rule! {
    /// Nothing starts a quest.
    ///
    /// A quest begins only when a `start` effect runs. Listing it under an NPC's `quests` does not start
    /// it. Put `start QUEST` where the player accepts the quest.
    ///
    /// If a command of your game's own starts it, say so under `host: (aliases: {…})` in the manifest.
    ///
    /// ### Example
    ///
    /// `beacon.quest.ron`:
    ///
    /// ```ron
    /// (stages: [(id: "light", until: "true")])
    /// ```
    ///
    /// `mara.talk.ron`:
    ///
    /// ```ron
    /// (nodes: {"start": (text: "Light the beacon!")})
    /// ```
    ///
    /// ### Mended
    ///
    /// `mara.talk.ron`:
    ///
    /// ```ron
    /// (nodes: {"start": (text: "Light the beacon!", run: ["start beacon"])})
    /// ```
    QuestNeverStarted
}

pub fn check(story: &Analysis, findings: &mut Findings) {
    let Analysis { world, ledger, .. } = story;
    let starts = |quest| ledger.doing(UseKind::Starts, Subject::Quest(quest));
    let owner = |site| if let Site::Quest(quest) | Site::Stage(quest, _) = site { Some(quest) } else { None };
    let mut started_by = world.quests.map(|_| Vec::new());
    let mut pending: Vec<QuestId> = Vec::new();
    for quest in world.quests.ids() {
        for starter in starts(quest).filter_map(|start| owner(start.site)) {
            started_by[starter].push(quest);
        }
        // A quest with no `start` at all is reported below. It counts as a root, so that those it starts are not.
        let is_root = starts(quest).next().is_none() || starts(quest).any(|start| owner(start.site).is_none());
        if is_root || !ledger.is_complete(Subject::Quest(quest)) {
            pending.push(quest);
        }
    }
    let mut reached = FixedBitSet::with_capacity(world.quests.len());
    while let Some(quest) = pending.pop() {
        if !reached.put(quest.index()) {
            pending.extend(&started_by[quest]);
        }
    }
    let locked: FixedBitSet = cycle::cycles(story).into_iter().flatten().map(Id::index).collect();
    for (id, quest) in world.quests.iter().filter(|(id, _)| ledger.is_complete(Subject::Quest(*id))) {
        let message = match starts(id).next() {
            _ if locked.contains(id.index()) => continue,
            None => format!("nothing starts the quest `{}`", quest.id),
            Some(_) if reached[id.index()] => continue,
            Some(_) => format!("the quest `{}` is only started by quests that never start", quest.id),
        };
        findings
            .add(Code::QuestNeverStarted, quest.span, message)
            .help(format!("run `start {}` where the player accepts it", quest.id));
    }
}
