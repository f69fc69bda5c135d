//! Seeded small games in which money, keys and reputation are tight, for the counting of the interval method.
//!
//! Each is a corridor of doors, with chests, levers and people along its side.

use crate::engine::Dice;

struct Maker {
    dice: Dice,
    has_quest: bool,
}

/// Each file's name and text.
pub fn game(seed: u64) -> Vec<(String, String)> {
    let mut maker = Maker { dice: Dice::new(seed), has_quest: seed.is_multiple_of(3) };
    let length = 6 + maker.dice.below(4) as usize;
    let mut corridor = vec!["."; length];
    let mut entities = Vec::new();
    for (x, tile) in corridor.iter_mut().enumerate() {
        if x + 1 == length || x > 1 && maker.dice.below(4) == 0 {
            entities.push(maker.gate(x));
        } else {
            entities.push(maker.sideshow(x));
            if x > 0 {
                *tile = maker.pick(&[">", "!", ".", ".", ".", ".", ".", ".", ".", ".", ".", ".", ".", "."]);
            }
        }
    }
    let map =
        format!("(collision: {:?}, entities: [\n{}\n])", [corridor.concat(), "#".repeat(length)], entities.join(",\n"));
    let (gold, keys) = (maker.dice.below(5), maker.dice.below(3));
    let manifest = format!(
        r#"(player: (start: "m:0,0", health: 3, items: {{"gold": {gold}, "key": {keys}}}), goal: "at('m:{},0')")"#,
        length - 1
    );
    let strength = 2 + maker.dice.below(4);
    let data = format!(
        r#"(items: {{"gold": (max: {}), "key": (max: 3), "hat": (max: 1), "map": (max: 2)}},
            variables: {{"$a": false, "$b": false, "$lever": false, "$story": 0, "$n": 0, "$foe": {strength}, "$side": 0}}, factions: {{"guild": ()}})"#,
        5 + maker.dice.below(12)
    );
    let choices: Vec<String> = (0..2 + maker.dice.below(3)).map(|number| maker.choice(number)).collect();
    let talk = format!(r#"(nodes: {{"start": (text: "Well?", choices: [{}, (text: "Bye.")])}})"#, choices.join(",\n"));
    let mut files =
        vec![("questwright.ron", manifest), ("m.map.ron", map), ("m.data.ron", data), ("shop.talk.ron", talk)];
    files.extend([("foe.talk.ron", maker.battle(strength)), ("rivals.talk.ron", maker.rivals())]);
    if maker.has_quest {
        let (until, reward) = (maker.need(), maker.gain());
        files.push(("q.quest.ron", format!(r#"(stages: [(id: "s", until: "{until}")], reward: ["{reward}"])"#)));
    }
    files.into_iter().map(|(name, text)| (name.to_owned(), text)).collect()
}

impl Maker {
    fn pick<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options[self.dice.below(options.len() as u64) as usize]
    }

    fn need(&mut self) -> &'static str {
        self.pick(&[
            "count('gold') >= 2",
            "count('gold') >= 4",
            "count('gold') >= 1",
            "has('hat')",
            "has('map')",
            "has('key')",
            "rep('guild') >= 0",
            "rep('guild') >= 30",
            "$a",
            "not $b",
            "$a or $b",
            "$lever",
            "not $lever",
            "$lever != $a",
            "$story >= 1",
            "$story != 2",
            "$n >= 1",
            "$n < 2",
            "$side != 1",
        ])
    }

    fn gain(&mut self) -> &'static str {
        self.pick(&[
            "give gold 2",
            "give gold 3",
            "give gold 5",
            "give key",
            "give key",
            "give map",
            "give gold {2 + $n - count('gold')}",
            "rep guild 60",
            "set $a = true",
            "set $story = 1",
            "if $n < 3: set $n += 1",
            "set $n = min($n + 2, 3)",
            "if count('map') < $n: give map",
            "heal 2",
        ])
    }

    fn loss(&mut self) -> &'static str {
        self.pick(&[
            "take gold 1",
            "take gold 3",
            "take key",
            "take map",
            "rep guild -50",
            "set $b = true",
            "set $story = 2",
            "if $n > 0: set $n = $n - 1",
            "set $n = max(0, $n - 2)",
            "hurt 1",
            "buy hat 2",
            "buy key 3",
        ])
    }

    fn effects(&mut self) -> String {
        let effects = match self.dice.below(8) {
            0..=2 => vec![self.gain()],
            3 => vec![self.loss()],
            4 => vec![self.gain(), self.loss()],
            5 => vec![self.loss(), self.gain()],
            6 if self.has_quest => vec!["start q"],
            _ => vec![self.gain(), self.gain()],
        };
        format!("{effects:?}")
    }

    fn gate(&mut self, x: usize) -> String {
        match self.dice.below(5) {
            0 | 1 => format!(r#"Door(at: ({x}, 0), key: "key")"#),
            2 => format!(r#"Thing(at: ({x}, 0), solid: true, when: "not ({})")"#, self.need()),
            _ => format!(r#"Door(at: ({x}, 0), opens_when: "{}")"#, self.need()),
        }
    }

    fn sideshow(&mut self, x: usize) -> String {
        match self.dice.below(13) {
            0 | 1 => format!(r#"Npc(at: ({x}, 1), talk: ["shop"])"#),
            2 => format!(r#"Thing(at: ({x}, 1), grab: ["set $lever = not $lever"])"#),
            3 => format!(r#"Thing(at: ({x}, 1), grab: {})"#, self.effects()),
            4 | 5 => format!(r#"Chest(at: ({x}, 1), key: "key", run: {})"#, self.effects()),
            6 if self.has_quest => format!(r#"Thing(at: ({x}, 1), grab: ["start q"])"#),
            7 | 8 => format!(r#"Npc(at: ({x}, 1), talk: ["foe"])"#),
            9 => format!(r#"Npc(at: ({x}, 1), talk: ["rivals"])"#),
            _ => format!(r#"Thing(at: ({x}, 1), once: true, grab: {})"#, self.effects()),
        }
    }

    /// A foe who takes several blows, and fewer from a better weapon or with luck.
    fn battle(&mut self, strength: u64) -> String {
        let blow = self.pick(&["set $foe -= 1", "set $foe -= 2", "set $foe -= dice(2)"]);
        let weapon = self.need();
        let answer = self.pick(&["hurt 1", "if not has('hat'): hurt 1", "if $foe == 1: hurt 1", "take gold 1"]);
        let flight = self.pick(&["true", "true", "$foe > 1", "has('gold')"]);
        let spoils = self.effects();
        // The foe is made whole either as the battle begins, or as it ends.
        let renewal = format!(r#""set $foe = {strength}""#);
        let (before, after) = if self.dice.below(2) == 0 { (&*renewal, "") } else { ("", &*renewal) };
        format!(
            r#"(nodes: {{
                "start": (run: [{before}], next: "round"),
                "round": (text: "Well?", choices: [
                    (text: "Strike.", run: ["{blow}", "if {weapon}: set $foe -= 1"], goto: "result"),
                    (text: "Throw.", when: "has('key')", run: ["take key", "set $foe -= 3"], goto: "result"),
                    (text: "Flee.", when: "{flight}", run: [{after}])]),
                "result": (branches: [(when: "$foe <= 0", goto: "won")], next: "answer"),
                "answer": (run: ["{answer}"], next: "round"),
                "won": (run: [{after}], next: "spoils"),
                "spoils": (run: {spoils})}})"#
        )
    }

    /// Two who want the same thing, of which there may be only one.
    fn rivals(&mut self) -> String {
        let prize = self.pick(&["map", "key"]);
        let [first, second] = [1, 2].map(|side| {
            let run = format!(r#"["take {prize}", "set $side = {side}", "{}"]"#, self.gain());
            format!(r#"(text: "Side {side}.", when: "has('{prize}')", run: {run})"#)
        });
        format!(r#"(nodes: {{"start": (text: "Well?", choices: [{first}, {second}, (text: "Bye.")])}})"#)
    }

    fn choice(&mut self, number: u64) -> String {
        let (when, run) = match self.dice.below(6) {
            0 | 1 => ("true", format!("[{:?}]", self.pick(&["buy hat 2", "buy map 1", "buy key 2", "buy hat 4"]))),
            2 => ("has('hat')", format!(r#"["take hat", "give gold {}"]"#, 1 + self.dice.below(2))),
            3 => ("not $a", format!(r#"["set $a = true", {:?}]"#, self.loss())),
            _ => (self.need(), self.effects()),
        };
        format!(r#"(text: "c{number}", when: "{when}", run: {run}, goto: "start")"#)
    }
}
