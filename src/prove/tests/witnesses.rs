//! Plans that a search seldom makes, but that must still give a playthrough.

use super::load;
use crate::engine::{Action, Engine};
use crate::prove::budget::Budget;
use crate::prove::model::{Attempt, Sketch};
use crate::prove::slice::Links;
use crate::prove::starts::starts;
use crate::prove::target::{Target, slice_for};
use crate::prove::turn::Plan;
use crate::prove::witness;

#[test]
fn a_choice_that_is_not_on_offer_is_left_out() {
    let talk = r#"(nodes: {"start": (text: "Well?", choices: [
        (text: "Again.", when: "$won"), (text: "Win.", run: ["set $won = true"])])})"#;
    let files = [
        ("questwright.ron", r#"(player: (start: "m:0,0"), goal: "$won")"#),
        ("m.map.ron", r#"(collision: [".."], entities: [Npc(at: (1, 0), talk: ["t"])])"#),
        ("m.data.ron", r#"(variables: {"$won": false})"#),
        ("t.talk.ron", talk),
    ];
    let project = load(&files.map(|(name, text)| (name.to_owned(), text.to_owned())));
    let links = Links::new(&Engine::new(project.world()));
    let slice = slice_for(&links, &[Target::Goal]);
    let start = &starts(&slice).unwrap()[0];
    let budget = Budget::unlimited();
    let sketch = Sketch::new(slice, &start.position, &budget).unwrap();
    let attempts = sketch.attempts(&start.position.scene).into_iter();
    let mut first_turns = attempts.flat_map(|attempt| sketch.turns(&start.position, attempt));
    let mut turns = vec![first_turns.find(|turn| turn.after.scene.talk.is_some()).unwrap()];
    for number in [0, 1] {
        let last = turns.last().unwrap();
        let turn = sketch.turns(&last.after, Attempt { action: Action::Choose(number), ..last.attempt }).next();
        turns.push(turn.unwrap());
    }
    assert!(turns[1].after == turns[0].after);

    let text = witness::winning(&sketch, &Plan { start, turns }, "$won").unwrap();
    assert_eq!(text.matches("Choose").count(), 1, "{text}");
}
