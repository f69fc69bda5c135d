//! Lets a playthrough that was written in one language be played in another.

use super::{Session, choices};
use crate::engine::{Engine, Game};
use crate::world::{Playthrough, Step};

/// Plays it in the game's own language. Each choice that it makes by its text is then made by its number, and each
/// check of a text that holds is dropped. Any other step stays, as it may be in the other language.
pub fn without_wording(engine: &Engine, playthrough: &Playthrough) -> Playthrough {
    let mut playthrough = playthrough.clone();
    let mut nobody = ();
    let mut session = Game::start(engine, &playthrough.setup).ok().map(|game| Session::new(game, &mut nobody));
    playthrough.steps.retain_mut(|step| {
        let Some(playing) = &mut session else { return true };
        if let Step::Choose(text) = &step.value
            && let Ok(index) = choices::by_text(&playing.game.state.choices, text)
        {
            step.value = Step::ChooseNumber(index + 1);
        }
        let passes = playing.perform(&step.value).is_ok();
        if matches!(step.value, Step::ExpectMessage(_) | Step::ExpectLine(_) | Step::ExpectChoices(_)) {
            return !passes;
        }
        session.take_if(|_| !passes);
        true
    });
    playthrough
}
