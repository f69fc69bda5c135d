//! Files as people really save them, broken ones, and the ways to name a project.

use crate::support::{Game, NOTHING};

const MANIFEST: &str = r#"(format: 1, name: "Café", player: (start: "a:0,0"), movement: Pixel)"#;
/// A sound file of each text format.
const FILES: [(&str, &str); 11] = [
    ("questwright.ron", MANIFEST),
    ("a.data.ron", r#"(items: {"thé": (max: 3)}, variables: {"$n": -1.5})"#),
    ("a.map.ron", "(\ncollision: [\"..\"], // é\nentities: [Npc(at: (1, 0), talk: [\"a\"])],\n)"),
    ("a.sprite.ron", r#"(image: "a.png", cell: (4, 4), animations: {"up": (frames: [0, 1])})"#),
    ("a.talk.ron", r#"(nodes: {"start": (text: "Thé \"{$n}\"?", run: ["start a", "give thé", "set $n += 1"])})"#),
    ("a.quest.ron", r#"(stages: [(id: "a", until: "has('thé')")])"#),
    ("a.play.ron", r#"(steps: [WalkTo("0,0"), Hold([Right], 1), Talk("1,0"), ExpectLine("Thé \"-0.5\"?")])"#),
    (
        "b.tmx",
        r#"<map width="1" height="1" tilewidth="4" tileheight="4"><layer name="é"><data encoding="csv">0</data></layer></map>"#,
    ),
    (
        "c.tmj",
        r#"{"type": "map", "width": 1, "height": 1, "tilewidth": 4, "tileheight": 4, "layers": [{"type": "tilelayer", "name": "é", "data": [0]}]}"#,
    ),
    (
        "d.ldtk",
        r#"{"defs": {"tilesets": [], "layers": [], "entities": []}, "levels": [{"identifier": "d", "pxWid": 16, "pxHei": 16, "layerInstances": []}]}"#,
    ),
    ("e.yarn", "title: E\n---\n<<if true>>\nThé?\n<<endif>>\n==="),
];

fn game() -> Game {
    let game = Game::new(&FILES);
    game.write_png("a.png", 8, 4);
    game
}

/// The errors of `check`, each as `code file` and its message.
fn errors(game: &Game) -> Vec<(String, String)> {
    let report = game.json("check");
    let errors = report["diagnostics"].as_array().unwrap().iter().filter(|entry| entry["severity"] == "error");
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    errors
        .map(|entry| (format!("{} {}", text(&entry["code"]), text(&entry["file"])), text(&entry["message"])))
        .collect()
}

#[track_caller]
fn assert_one_error(game: &Game, place: &str, words: &str) {
    let errors = errors(game);
    assert!(
        matches!(&errors[..], [(found, message)] if found == place && message.contains(words)),
        "{place}, {words}: {errors:?}"
    );
}

#[track_caller]
fn assert_sound(game: &Game) {
    assert_eq!(errors(game), []);
    assert_eq!(game.json("simulate")["playthroughs"][0]["passed"], true, "{:?}", game.messages("simulate"));
}

#[test]
fn an_empty_file_is_named_and_causes_no_other_error() {
    for name in FILES.map(|file| file.0).into_iter().filter(|name| *name != "e.yarn").chain(["a.png", "f.aseprite"]) {
        assert_one_error(game().write(name, ""), &format!("file::syntax {name}"), "empty");
    }
}

#[test]
fn what_a_broken_manifest_or_yarn_project_would_have_said_is_not_missed() {
    for (project, name) in [("frozen/content", "questwright.ron"), ("frozen/endings", "act2/story.yarnproject")] {
        let game = crate::support::copy_of(project);
        game.write(name, "<<<<<<< HEAD");
        for command in ["check", "simulate", "prove"] {
            assert_eq!(game.findings(command), [format!("file::syntax {name}:1")], "{command}");
        }
    }
    let twice = "title: A\n---\nOne\n===\n".repeat(2);
    let game = Game::new(&[("a.yarnproject", "{"), ("a.yarn", &twice)]);
    assert_eq!(game.findings("check"), ["file::duplicate-id a.yarn:5", "file::syntax a.yarnproject:1"]);
}

#[test]
fn a_file_cut_anywhere_is_a_syntax_error_of_its_own() {
    let png = std::fs::read(game().path("a.png")).unwrap();
    // A PNG's last twelve bytes only say that it has ended, and the eight before are checksums.
    let files =
        FILES.map(|(name, text)| (name, text.as_bytes())).into_iter().chain([("a.png", &png[..png.len() - 20])]);
    for (name, bytes) in files {
        let game = game();
        for cut in (1..bytes.len()).step_by(3) {
            let found = errors(game.write(name, &bytes[..cut]));
            let is_named = found.iter().all(|(place, _)| *place == format!("file::syntax {name}"));
            // A Yarn script is read on past a fault, so its command and its node may both be found open.
            let most = if name == "e.yarn" { 3 } else { 1 };
            assert!(is_named && (1..=most).contains(&found.len()), "{name} cut at {cut}: {found:?}");
        }
    }
}

#[test]
fn a_missing_file_is_named() {
    let game = game();
    std::fs::remove_file(game.path("a.png")).unwrap();
    assert_one_error(&game, "file::missing a.sprite.ron", "a.png");
    assert_one_error(game.write_png("A.png", 8, 4), "file::case a.sprite.ron", ".png");
    for arguments in ["check gone.map.ron", "check --config gone.ron", "simulate --script gone.play.ron"] {
        let run = game.run(arguments);
        assert!(run.status == 2 && run.stderr.contains("gone."), "{arguments}: {}", run.stderr);
    }
}

#[test]
fn ron_mistakes_are_worded_for_authors() {
    for (name, text, words) in [
        ("questwright.ron", r#"(nmae: "x")"#, "unknown field `nmae`"),
        ("questwright.ron", "(format: 2, novelty: 1)", "not format 2"),
        ("questwright.ron", "(movement: Pixels)", "`Pixels` is not allowed"),
        ("questwright.ron", r#"(player: (start: "a:0,0"), include: ["[a"])"#, "glob does not parse"),
        ("questwright.ron", r#"(messages: (found: "{nmae} {x}"))"#, "`{nmae}` stands for nothing"),
        ("questwright.ron", r#"(conventions: (warps: [(read: {"to": "{mapp}"})]))"#, "`{mapp}` stands for nothing"),
        ("a.map.ron", r#"(collision: ["."], entities: [Spot(at: (0, 0), item: "x")])"#, "unknown field `item`"),
        ("a.map.ron", r#"(collision: ["."], entities: [Warp(at: (0, 0))])"#, "`to` is missing"),
        ("a.map.ron", r#"(collision: [".."], tile_size: 0)"#, "more than 0"),
        ("a.quest.ron", "(stages: [], stages: [])", "`stages` is given twice"),
        ("b.data.ron", r#"(items: {"é": (), "e\u{301}": ()})"#, "`é` is given twice"),
        ("a.play.ron", "(steps: [Wait(-1)])", ""),
        ("a.play.ron", "(steps: [Wait(1) Wait(2)])\n", "comma"),
    ] {
        assert_one_error(game().write(name, text), &format!("file::syntax {name}"), words);
    }
    assert_one_error(game().write("a.quest.ron", b"(title: \"caf\xe9\")"), "file::syntax a.quest.ron", "UTF-8");
}

#[test]
fn ron_may_be_spelled_in_any_of_its_ways() {
    for movement in ["Pixel", "Pixel()", "Some(Pixel)", "/* fast */ Pixel // !\n", "Pixel(speed: 2e2,),"] {
        assert_sound(
            game().write(
                "questwright.ron",
                format!("#![enable(implicit_some)]\n{}", MANIFEST.replace("Pixel", movement)),
            ),
        );
    }
}

#[test]
fn encodings_line_ends_and_letter_case_change_nothing() {
    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    }
    let spellings: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
        |text| format!("{text}\n").replace('\n', "\r\n").into(),
    ];
    for spell in spellings {
        let game = game();
        FILES.iter().for_each(|(name, text)| _ = game.write(name, spell(text)));
        assert_sound(&game);
        game.write("a.map.ron", spell("(\ncollision: [\".\"],\nsize: 1)"));
        assert!(game.findings("check").contains(&"file::syntax a.map.ron:3".to_owned()));
    }
    let game = game();
    std::fs::rename(game.path("a.map.ron"), game.path("a.MAP.Ron")).unwrap();
    std::fs::rename(game.path("questwright.ron"), game.path("Questwright.RON")).unwrap();
    assert_sound(game.write("a.data.ron", FILES[1].1.replace('é', "e\u{301}")));
}

#[test]
fn hidden_and_ignored_files_are_not_searched() {
    assert_sound(
        game()
            .write(".gitignore", "old/\n")
            .write("old/x.map.ron", "")
            .write(".x.map.ron", "")
            .write(".y/x.map.ron", ""),
    );
    assert_one_error(game().write("z/a.quest.ron", FILES[5].1), "file::duplicate-id z/a.quest.ron", "`a`");
}

#[test]
fn a_path_may_be_a_file_and_the_manifest_may_be_elsewhere() {
    let game = Game::new(&[
        ("game/questwright.ron", "()"),
        ("game/maps/a.map.ron", r#"(collision: [".."], entities: [Warp(at: (1, 0), to: "b:9,9")])"#),
        ("game/b.map.ron", r#"(collision: ["."])"#),
        ("game/old/c.map.ron", ""),
        ("ci.ron", r#"(exclude: ["old"])"#),
    ]);
    let fault = ["warp::out-of-bounds maps/a.map.ron:1"];
    assert_eq!(game.findings("check game/maps/a.map.ron"), fault);
    assert_eq!(game.findings("check game/b.map.ron"), NOTHING);
    assert!(game.run("check").stderr.contains("`game/questwright.ron` is not in force here"));
    assert_eq!(game.findings("check game --config ci.ron"), fault);
    let below = game.command("check --format short").current_dir(game.path("game/maps")).output().unwrap();
    assert!(String::from_utf8(below.stdout).unwrap().contains("old/c.map.ron"));
}

#[test]
fn the_exit_status_tells_faults_from_misuse() {
    let game = Game::new(&[("questwright.ron", "()"), ("a.talk.ron", r#"(nodes: {"start": (text: "Unheard.")})"#)]);
    let statuses =
        ["check", "check --deny-warnings", "check --frmat json", "check nowhere", "explain no::such", "pack"];
    assert_eq!(statuses.map(|arguments| game.run(arguments).status), [0, 1, 2, 2, 2, 2]);
    assert_eq!(game.write("a.talk.ron", "").run("check").status, 1);
}

#[test]
fn every_code_is_explained_here_and_in_the_manual() {
    let game = Game::new(&[]);
    for rule in game.json("rules").as_array().unwrap() {
        let run = game.run(&format!("explain {}", rule["code"].as_str().unwrap()));
        assert!(run.status == 0 && run.stdout.lines().filter(|line| !line.is_empty()).count() > 2, "{rule}");
    }
    let is_current =
        game.run("rules --format markdown").stdout == include_str!("../../docs/rules.md").replace('\r', "");
    assert!(is_current, "run `questwright rules --format markdown > docs/rules.md`");
}

#[test]
fn the_list_of_rules_keeps_its_columns_apart() {
    for line in Game::new(&[]).run("rules").stdout.lines() {
        assert!(matches!(line.split_whitespace().nth(1), Some("error" | "warning")), "{line}");
    }
}

#[test]
fn a_game_with_no_start_is_not_blamed_on_a_step() {
    let game = Game::new(&[("questwright.ron", "()"), ("a.map.ron", r#"(collision: ["."])"#)]);
    let run = game.run("simulate --interactive");
    assert!(run.stdout.contains("nowhere to start") && !run.stdout.contains("step"), "{}", run.stdout);
}

#[test]
fn each_limit_is_one_error() {
    let huge = game();
    std::fs::File::create(huge.path("b.tmx")).unwrap().set_len((256 << 20) + 1).unwrap();
    assert_one_error(&huge, "file::limit b.tmx", "256 MiB");
    assert_one_error(game().write_png("a.png", 16_385, 1), "file::limit a.png", "16");
    let nested = |open: &str, close: &str| open.repeat(200) + "1" + &close.repeat(200);
    for (name, text) in [
        ("a.data.ron", format!(r#"(variables: {{"$n": {}}})"#, nested("[", "]"))),
        ("a.quest.ron", FILES[5].1.replace("has('thé')", &nested("(", ")"))),
        ("b.tmx", FILES[7].1.replace("</map>", &(nested("<group>", "</group>") + "</map>"))),
        ("b.tmx", FILES[7].1.replace("\"1\"", "\"8193\"")),
        ("c.tmj", FILES[8].1.replace("[0]", &nested("[", "]"))),
        ("d.ldtk", FILES[9].1.replace("16", "1600000")),
    ] {
        assert_one_error(game().write(name, text), &format!("file::limit {name}"), "");
    }
}

#[test]
fn a_number_that_cannot_be_stored_is_refused() {
    let patrol = r#"<objectgroup><object type="Npc"><properties><property name="patrol" value="(points: [(NaN, 0)])"/></properties></object></objectgroup></map>"#;
    for (name, text) in [
        ("a.data.ron", FILES[1].1.replace("-1.5", "inf")),
        ("a.data.ron", FILES[1].1.replace("-1.5", "1e39")),
        ("a.map.ron", FILES[2].1.replace("talk:", "patrol: (points: [(NaN, 0)]), talk:")),
        ("b.tmx", FILES[7].1.replace("<layer", r#"<layer offsetx="1e300""#)),
        ("b.tmx", FILES[7].1.replace("</map>", patrol)),
    ] {
        assert_one_error(game().write(name, text), &format!("file::syntax {name}"), "");
    }
    let quest = FILES[5].1.replace("has('thé')", &format!("$n < {}", "9".repeat(39)));
    assert_one_error(game().write("a.quest.ron", quest), "expr::syntax a.quest.ron", "too large");
}

#[test]
fn a_picture_or_graph_replaces_only_an_earlier_one() {
    let game = game();
    for command in ["render a -o", "graph -o", "graph --format mermaid -o", "simulate --gif"] {
        let run = game.write("mine.png", "mine").run(&format!("{command} mine.png"));
        assert!(run.status == 2 && run.stderr.contains("`mine.png` is in the way"), "{command}: {}", run.stderr);
        assert_eq!((game.read("mine.png").as_str(), game.run(&format!("{command} a.png")).status), ("mine", 2));
        // An empty file, as `mktemp` makes, holds nothing to lose.
        game.write("ours.png", "");
        assert_eq!([0, 1].map(|_| game.run(&format!("{command} ours.png")).status), [0, 0], "{command}");
    }
}

#[test]
fn an_unknown_field_lists_every_field_that_there_is() {
    let [message] = &Game::new(&[("questwright.ron", "(settings: 1)")]).messages("check")[..] else { panic!() };
    assert!(message.contains("`conventions`") && message.contains("`host`") && !message.contains("more"), "{message}");
}
