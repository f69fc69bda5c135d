//! `event::malformed`.

use super::survey::Survey;
use crate::diagnostic::{Code, Findings};
use crate::world::rpgmaker::Op;

rule! {
    /// An RPG Maker command has parameters that do not fit it.
    ///
    /// The editor never writes such a command. It comes from editing the JSON by hand, from a generator, or
    /// from a merge. The game then skips the command, or stops with an error.
    ///
    /// Delete the command in the editor, and add it again.
    ///
    /// ### Example
    ///
    /// The event at 2,1 has a Control Switches with text where a switch's number belongs:
    ///
    /// ```text
    /// Page 1: Action Button
    /// {"code": 121, "indent": 0, "parameters": ["A", 0]}
    /// ```
    ///
    /// ### Mended
    ///
    /// The event at 2,1:
    ///
    /// ```text
    /// Page 1: Action Button
    /// ◆Control Switches : #0001 = ON
    /// ```
    EventMalformed
}

pub fn check(survey: &Survey, findings: &mut Findings) {
    for (site, command) in survey.data.all_commands() {
        let Op::Malformed(misfit) = &command.op else { continue };
        let name = command.name().unwrap_or("this line");
        let mut finding = survey.data.finding_at(Code::EventMalformed, site, name, &format!("{name} {misfit}"));
        finding.help("delete the command in the editor, and add it again");
        findings.push(survey.weigh(finding, site.owner));
    }
}
