//! Seeded small games that use every kind of entity, effect and condition.

use crate::engine::Dice;

pub struct Maker {
    dice: Dice,
    /// Each map's width and height.
    sizes: Vec<(u64, u64)>,
    entities: Vec<String>,
    quests: u64,
    /// Few games have each of these, as each multiplies the states.
    has_host: bool,
    has_yarn: bool,
    has_hoard: bool,
    /// The goal lies behind a door at the far corner, which gives the player something to lose.
    has_gate: bool,
    /// All hangs on one talk and two quests, which settle while its menus wait.
    is_wordy: bool,
}

const TALKS: u64 = 2;

/// Each file's name and text.
pub fn game(seed: u64) -> Vec<(String, String)> {
    let mut maker = Maker {
        dice: Dice::new(seed),
        sizes: Vec::new(),
        entities: Vec::new(),
        quests: 0,
        has_host: false,
        has_yarn: false,
        has_hoard: false,
        has_gate: false,
        is_wordy: seed % 8 == 5,
    };
    maker.files()
}

impl Maker {
    fn below(&mut self, bound: u64) -> u64 {
        self.dice.below(bound)
    }

    fn one_in(&mut self, odds: u64) -> bool {
        self.below(odds) == 0
    }

    fn pick<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options[self.below(options.len() as u64) as usize]
    }

    fn maybe(&mut self, odds: u64, field: &str, value: fn(&mut Maker) -> String) -> String {
        let odds = if self.is_wordy && matches!(field, "run" | "until" | "reward") { 1 } else { odds };
        if self.one_in(odds) { format!("{field}: {}, ", value(self)) } else { String::new() }
    }

    fn files(&mut self) -> Vec<(String, String)> {
        (self.has_host, self.has_yarn, self.has_hoard) = (self.one_in(12), self.one_in(6), self.one_in(8));
        (self.quests, self.has_gate) = (self.below(3), !self.one_in(4));
        self.sizes = (0..=self.below(2)).map(|_| (3 + self.below(3), 1 + self.below(3))).collect();
        let mut counts: Vec<u64> = (0..self.sizes.len()).map(|_| 2 + self.below(4)).collect();
        if self.is_wordy {
            (self.quests, self.has_gate, self.sizes, counts) = (2, false, vec![(3, 1)], vec![1]);
        }
        self.entities = counts
            .iter()
            .enumerate()
            .flat_map(|(map, &count)| (0..count).map(move |id| format!("m{map}:e{id}")))
            .collect();
        let mut files =
            vec![("questwright.ron".to_owned(), self.manifest()), ("game.data.ron".to_owned(), self.data())];
        files.extend(counts.iter().enumerate().map(|(map, &count)| (format!("m{map}.map.ron"), self.map(map, count))));
        files.extend((0..self.quests).map(|quest| (format!("q{quest}.quest.ron"), self.quest())));
        files.push(("t0.talk.ron".to_owned(), self.conversation()));
        files.push(if self.has_yarn {
            ("t1.yarn".to_owned(), self.yarn())
        } else {
            ("t1.talk.ron".to_owned(), self.conversation())
        });
        if self.one_in(3) {
            let always = format!(r#"(always: ["not ({}) or ({})"], "#, self.atom(), self.condition());
            files[0].1 = files[0].1.replacen('(', &always, 1);
        }
        files
    }

    fn manifest(&mut self) -> String {
        let far = self.sizes.len() - 1;
        let corner = format!("at('m{far}:{},{}')", self.sizes[far].0 - 1, self.sizes[far].1 - 1);
        let goal = match self.below(6) {
            _ if self.has_gate => corner,
            _ if self.is_wordy => self.pick(&["has('gem')", "$b", "has('key') and $a"]).to_owned(),
            0 | 1 => corner,
            2 if self.quests > 0 => "done('q0')".to_owned(),
            3 => format!("{corner} and {}", self.atom()),
            4 => format!("{corner} or {}", self.atom()),
            _ => self.pick(&["has('gem')", "$a", "count('gold') >= 3"]).to_owned(),
        };
        let gold = if self.has_hoard { 60 + self.below(12) } else { 1 + self.below(3) };
        let host = if self.has_host {
            r#"host: (variables: ["$night"], values: {"$k": [1, 3]}, functions: {"tide": [0, 1, 2]}),"#
        } else {
            ""
        };
        let (health, keys, show) = (1 + self.below(3), self.below(4).min(1), self.pick(&["Hud", "Popup"]));
        let player = format!(r#"(start: "m0:0,0", health: {health}, items: {{"gold": {gold}, "key": {keys}}})"#);
        format!(r#"(player: {player}, goal: "{goal}", shop_quality: (show: {show}), {host})"#)
    }

    fn data(&mut self) -> String {
        let most_gold = if self.has_hoard { 120 } else { 3 + self.below(6) };
        let items = format!(r#"{{"gold": (max: {most_gold}), "key": (max: 2), "gem": (max: {})}}"#, 1 + self.below(4));
        let factions = r#"{"crown": (allies: ["church"]), "church": (enemies: ["crown"])}"#;
        format!(
            r#"(items: {items}, variables: {{"$a": false, "$b": false, "$n": 0, "$r": 0, "$k": 2}}, factions: {factions})"#
        )
    }

    fn tile(&mut self, map: usize) -> (u64, u64) {
        (self.below(self.sizes[map].0), self.below(self.sizes[map].1))
    }

    fn place(&mut self) -> String {
        let map = self.below(self.sizes.len() as u64) as usize;
        let (x, y) = self.tile(map);
        format!("m{map}:{x},{y}")
    }

    fn entity_name(&mut self) -> String {
        let index = self.below(self.entities.len() as u64) as usize;
        self.entities[index].clone()
    }

    fn price(&mut self) -> u64 {
        (1 + self.below(3)) * if self.has_hoard { 16 } else { 1 }
    }

    fn atom(&mut self) -> String {
        let quest = self.below(self.quests.max(1));
        match self.below(16) {
            0 | 1 => format!("count('gold') {} {}", self.pick(&[">=", ">=", "<", "=="]), self.price()),
            2 | 3 => format!("has('{}')", self.pick(&["key", "gem", "gold"])),
            4 => format!("gone('{}')", self.entity_name()),
            5 => format!("at('{}')", if self.one_in(2) { self.place() } else { self.entity_name() }),
            6..=8 if self.quests > 0 => format!("{}('q{quest}')", self.pick(&["done", "active", "started", "failed"])),
            9 if self.quests > 0 => format!("stage('q{quest}') == 's1'"),
            10 => self
                .pick(&["$n >= 2", "$n < 1", "$r < 0.25", "$n > count('gem')", "health() > 1", "count('gold') > $k"])
                .to_owned(),
            11 => self.pick(&["rep('crown') >= 0", "rep('church') > 20"]).to_owned(),
            12 | 13 if self.has_host => self.pick(&["$night", "tide() == 2"]).to_owned(),
            _ => self.pick(&["$a", "$b"]).to_owned(),
        }
    }

    fn condition(&mut self) -> String {
        match self.below(8) {
            0..=2 => format!("not ({})", self.atom()),
            3 => format!("({}) {} ({})", self.atom(), self.pick(&["and", "or"]), self.atom()),
            _ => self.atom(),
        }
    }

    fn quoted_condition(&mut self) -> String {
        format!("\"{}\"", self.condition())
    }

    fn effect(&mut self) -> String {
        let quest = self.below(self.quests.max(1));
        match self.below(24) {
            0 | 1 => format!("give {}", self.pick(&["key", "gem"])),
            2 | 3 => format!("give gold {}", self.price()),
            4 if self.one_in(3) => {
                self.pick(&["take gold $k", "give gold $k", "set $k = dice(3)", "take gold count('gold')"]).to_owned()
            }
            4 => format!("take gold {}", self.price()),
            5 => format!("take {}", self.pick(&["key", "gem"])),
            6 => format!("buy {} {}", self.pick(&["key", "gem"]), self.price()),
            7 => format!("remove {}", self.entity_name()),
            8 => format!("warp {}", self.place()),
            9 => self.pick(&["hurt 1", "heal 1", "rep crown -60", "rep church 50"]).to_owned(),
            10 => self
                .pick(&[
                    "set $n = dice(3)",
                    "if $n < 3: set $n += 1",
                    "if $n > -2: set $n = $n - 1",
                    "set $r = random()",
                ])
                .to_owned(),
            11 => format!("talk t{}", self.below(TALKS)),
            12 | 13 => format!("if {}: {}", self.condition(), self.effect()),
            14..=17 if self.quests > 0 => format!("start q{quest}"),
            18..=20 if self.quests > 0 => {
                format!("{} q{quest}", self.pick(&["advance", "complete", "complete", "fail"]))
            }
            21 if self.quests > 0 => format!("advance q{quest} s1"),
            _ => format!("set {} = {}", self.pick(&["$a", "$b"]), self.pick(&["true", "true", "false"])),
        }
    }

    fn effects(&mut self) -> String {
        format!("{:?}", (0..=self.below(2)).map(|_| self.effect()).collect::<Vec<_>>())
    }

    fn lock(&mut self) -> String {
        let key = self.pick(&[r#"key: "key", "#, r#"key: "key", "#, r#"key: "gem", keep_key: true, "#, ""]);
        let conditions =
            [self.maybe(5, "pick", Maker::quoted_condition), self.maybe(5, "opens_when", Maker::quoted_condition)];
        format!("{key}{}{}", conditions.concat(), self.maybe(4, "run", Maker::effects))
    }

    fn entity(&mut self, map: usize, id: u64) -> String {
        let (x, y) = self.tile(map);
        let (kind, own) = match self.below(16) {
            _ if self.is_wordy => {
                return r#"Npc(id: "e0", at: (1, 0), talk: ["t0"], steal: ["start q0", "start q1"])"#.into();
            }
            _ if id == 0 && self.sizes.len() > 1 => ("Warp", format!(r#"to: "m{}:0,0""#, 1 - map)),
            0..=2 => ("Pickup", format!(r#"item: "gold", {}"#, self.maybe(4, "run", Maker::effects))),
            3 => ("Pickup", format!(r#"item: "{}""#, self.pick(&["key", "gem"]))),
            4 | 5 => ("Door", self.lock()),
            6 => ("Chest", format!(r#"items: {{"{}": 1, "gold": 2}}, {}"#, self.pick(&["key", "gem"]), self.lock())),
            7..=9 => (
                "Npc",
                format!(
                    r#"talk: {}, {}"#,
                    self.pick(&[r#"["t0"]"#, r#"["t1"]"#, r#"["t0", "t1"]"#]),
                    self.maybe(4, "steal", Maker::effects)
                ),
            ),
            10 => ("Warp", format!(r#"to: "{}", {}"#, self.place(), self.maybe(3, "run", Maker::effects))),
            11 if self.one_in(2) => ("Building", format!(r#"door: ({x}, {y}), to: "{}", quality: 5"#, self.place())),
            11 => ("Bridge", String::new()),
            _ => (
                "Thing",
                format!(
                    "solid: {}, once: {}, {}: {}",
                    self.one_in(4),
                    self.one_in(2),
                    self.pick(&["touch", "grab", "grab"]),
                    self.effects()
                ),
            ),
        };
        format!(r#"{kind}(id: "e{id}", at: ({x}, {y}), {}{own})"#, self.maybe(7, "when", Maker::quoted_condition))
    }

    fn map(&mut self, map: usize, entities: u64) -> String {
        let ((width, height), roughness) = (self.sizes[map], 4 + self.below(12));
        let mut sign = |is_start: bool| {
            if !is_start && self.one_in(roughness) { self.pick(&["#", "~", "!", "!", ">", ">", "v", "<"]) } else { "." }
        };
        let rows: Vec<String> = (0..height).map(|y| (0..width).map(|x| sign((x, y) == (0, 0))).collect()).collect();
        let mut entities: Vec<String> = (0..entities).map(|id| self.entity(map, id)).collect();
        if self.has_gate && map + 1 == self.sizes.len() {
            let lock = match self.below(3) {
                0 => format!("opens_when: {}", self.quoted_condition()),
                1 => format!(r#"opens_when: "count('gold') >= {}""#, self.price()),
                _ => r#"key: "key""#.to_owned(),
            };
            entities.push(format!(r#"Door(id: "gate", at: ({}, {}), {lock})"#, width - 1, height - 1));
            let (at, loss) = (self.tile(map), self.pick(&["take key", "take gold", "buy gem 1", "take gold 16"]));
            entities.extend(self.one_in(2).then(|| format!(r#"Thing(id: "drain", at: {at:?}, grab: ["{loss}"])"#)));
        }
        format!("(collision: {rows:?}, entities: [\n{}\n])", entities.join(",\n"))
    }

    fn quest(&mut self) -> String {
        let mut stage = |id| {
            format!(
                r#"(id: "{id}", {}{})"#,
                self.maybe(2, "until", Maker::quoted_condition),
                self.maybe(5, "run", Maker::effects)
            )
        };
        let stages = [stage("s0"), stage("s1")].join(", ");
        let conditions =
            [self.maybe(6, "requires", Maker::quoted_condition), self.maybe(5, "fail_when", Maker::quoted_condition)]
                .concat();
        format!(
            "(stages: [{stages}], {conditions}{}missable: {})",
            self.maybe(2, "reward", Maker::effects),
            self.one_in(5)
        )
    }

    /// Only choices lead back, so no action loops.
    fn conversation(&mut self) -> String {
        let node = |maker: &mut Maker, onward: &str| {
            let choice = |maker: &mut Maker, number| {
                let goto = maker.pick(&["", "", "", r#"goto: "start""#, r#"goto: "end""#]);
                format!(
                    r#"(text: "c{number}", {}{}{goto})"#,
                    maker.maybe(2, "when", Maker::quoted_condition),
                    maker.maybe(2, "run", Maker::effects)
                )
            };
            let choices: Vec<String> = (0..maker.below(4)).map(|number| choice(maker, number)).collect();
            let branch = if !onward.is_empty() && maker.one_in(2) {
                format!(r#"(when: {}, goto: "{onward}")"#, maker.quoted_condition())
            } else {
                String::new()
            };
            format!(
                r#"(text: "Hi.", {}branches: [{branch}], choices: [{}])"#,
                maker.maybe(3, "run", Maker::effects),
                choices.join(", ")
            )
        };
        let when = self.maybe(5, "when", Maker::quoted_condition);
        format!("({when}nodes: {{\n\"start\": {},\n\"end\": {},\n}})", node(self, "end"), node(self, ""))
    }

    fn yarn(&mut self) -> String {
        let mut parts: [String; 6] = Default::default();
        for (index, part) in parts.iter_mut().enumerate() {
            *part = if index % 2 == 0 {
                self.condition()
            } else {
                std::iter::repeat_with(|| self.effect()).find(|effect: &String| !effect.starts_with("if")).unwrap()
            };
        }
        let [test, first, offer, second, _, third] = parts.map(|part| part.replace('\'', "\""));
        let onward = self.pick(&["<<detour aside>>", "<<jump aside>>", "<<stop>>"]);
        let guard = if self.one_in(2) { format!("<<if {offer}>>") } else { String::new() };
        let group = if self.one_in(2) { format!("=> Hm.\n=> Ah. {guard}\n    <<{second}>>\n") } else { String::new() };
        format!(
            "title: t1\n---\n{group}<<if {test}>>\n<<once>>\n<<{first}>>\n<<endonce>>\n<<else>>\nNo.\n<<endif>>\n\
             -> One <<if {offer}>>\n    <<{second}>>\n-> Two\n    {onward}\nBye.\n===\n\
             title: aside\n---\n<<if dice(2) == 1>>\n<<{third}>>\n<<endif>>\n===\n"
        )
    }
}
