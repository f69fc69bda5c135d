//! `event::shadowed-page`.

use super::survey::Survey;
use crate::diagnostic::{Code, Findings};
use crate::world::rpgmaker::Page;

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

pub fn check(survey: &Survey, findings: &mut Findings) {
    let data = survey.data;
    for (owner, _) in data.pages().filter(|(_, page)| page.has_content()) {
        let (Some(hider), Some((map, event))) = (survey.causes.hidden_by(owner), owner.event()) else { continue };
        let later: Option<&Page> = data.event(map, event).map(|event| &event.pages[hider]);
        let reason = if later.is_some_and(|page| page.conditions.is_empty()) {
            "has no conditions"
        } else {
            "needs nothing that this page does not"
        };
        let fault = format!("this page never runs, as page {} {reason}", hider + 1);
        findings.push(data.finding_on(Code::EventShadowedPage, owner, "page", &fault)).help(format!(
            "the last page that fits wins: give page {} a condition of its own, or swap the pages",
            hider + 1
        ));
    }
}
