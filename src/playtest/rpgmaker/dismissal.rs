//! Why a find does not become a case.

use super::opaque::Excuse;

pub enum Dismissal {
    /// Opaque code may let a real player through. The place is listed as a border.
    Excused(Excuse),
    /// It is listed as not confirmed, for this reason.
    Unconfirmed(&'static str),
    /// It was only a place that might have been a trap, or a broken file that loading has reported.
    NothingToReport,
}
