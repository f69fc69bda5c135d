//! The tester for RPG Maker games.
//!
//! - Playing: a `driver` turns moves into inputs, over the `reach` of the player. `course` and `readings` hold what
//!   is known before play, and `knowledge` and `geography` what play finds out.
//! - Choosing: a `preview` of each list gives it an `appeal`. `choose` and `answer` go for the best, `travel` finds
//!   the way to one that is far off, and `errand` works out what would open a locked one. `tester` ties these together.
//! - Showing a fault: `find` suspects one, and `frozen` or `trapped` tries every input. The second goes through
//!   `exhaustive`, on the `slice` of the game that matters; so does the prover.
//! - Reporting: `report` runs the search. `case` drops the `detours` of each find, replays its `script`, and finds what is to `blame`.
//!   `opaque` weighs what scripts and plugins may change, and `wording` and `borders` write the words.
//!   A find that does not hold up gets a `dismissal`.

mod answer;
mod appeal;
mod blame;
mod borders;
mod case;
mod choose;
mod course;
mod detours;
mod dismissal;
mod driver;
mod errand;
mod exhaustive;
mod find;
mod frozen;
mod geography;
mod knowledge;
mod opaque;
mod preview;
mod reach;
mod readings;
mod report;
mod script;
mod slice;
mod tester;
mod trapped;
mod travel;
mod wording;

pub use course::Course;
pub use driver::{Driver, Move};
pub use exhaustive::{Doubt, Expander, Leap};
pub use frozen::is_frozen;
pub use opaque::may_lead_off;
pub use report::{first_maps, playtest, playtest_on};
pub use script::Transcript;
pub use slice::Slice;
pub use wording::breach;
