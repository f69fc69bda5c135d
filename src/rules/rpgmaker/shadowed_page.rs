//! `event::shadowed-page`.

use indexmap::IndexMap;

use super::survey::Survey;
use crate::diagnostic::{Code, Findings};
use crate::world::rpgmaker::Owner;

rule! {
    /// A page of an RPG Maker event never runs, because a later page always hides it.
    ///
    /// The game uses the last page whose conditions are met. A later page wins every time if it has no
    /// conditions, or only some of this page's.
    ///
    /// Give the later page a condition, or put this page after it.
    ///
    /// ### Example
    ///
    /// The event at 2,1:
    ///
    /// ```text
    /// Page 1: Action Button, if self switch A
    /// ◆Text : You again!
    /// Page 2: Action Button
    /// ◆Text : Who are you?
    /// ◆Control Self Switch : A = ON
    /// ```
    ///
    /// ### Mended
    ///
    /// The event at 2,1:
    ///
    /// ```text
    /// Page 1: Action Button
    /// ◆Text : Who are you?
    /// ◆Control Self Switch : A = ON
    /// Page 2: Action Button, if self switch A
    /// ◆Text : You again!
    /// ```
    EventShadowedPage
}

const COPIES_NAMED: usize = 5;

pub fn check(survey: &Survey, findings: &mut Findings) {
    let data = survey.data;
    // A map that is copied brings its faults along, so the copies of a page get one finding.
    let mut copies: IndexMap<_, Vec<(Owner, usize)>> = IndexMap::new();
    for (owner, page) in data.pages().filter(|(_, page)| page.has_content()) {
        let (Some(hider), Some((map, event))) = (survey.causes.hidden_by(owner), owner.event()) else { continue };
        let commands: Vec<String> = page.commands.iter().map(|command| data.listed(owner, command)).collect();
        copies.entry((data.event(map, event).map(|event| event.tile), commands)).or_default().push((owner, hider));
    }
    for pages in copies.into_values() {
        let (owner, hider) = pages[0];
        let event = owner.event().and_then(|(map, event)| data.event(map, event));
        let has_conditions = event.is_some_and(|event| !event.pages[hider].conditions.is_empty());
        let reason = if has_conditions { "needs nothing that this page does not" } else { "has no conditions" };
        let count = if pages.len() > 1 { format!(" ({} copies in all)", pages.len()) } else { String::new() };
        let fault = format!("this page never runs, as page {} {reason}{count}", hider + 1);
        let finding = findings.push(data.finding_on(Code::EventShadowedPage, owner, "page", &fault));
        finding.help(format!(
            "the last page that fits wins: give page {} a condition of its own, or swap the pages",
            hider + 1
        ));
        for &(copy, _) in pages.iter().skip(1).take(COPIES_NAMED) {
            finding.related(data.span_of(copy), format!("a copy is {}", data.describe_owner(copy)));
        }
    }
}
