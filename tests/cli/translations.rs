//! Tables of strings: their rules, `strings`, `simulate --language`, and packages.

mod edits;

use questwright::Package;

use crate::support::{Game, NOTHING, copy_of, starter};

const PROJECT: &str = r#"{"baseLanguage": "en", "localisation": {"de": {"strings": "text/de.csv"}}}"#;
const HEADER: &str = "language,id,text,file,node,lineNumber,lock,comment\n";
const FERRY: &str = "<<declare $fare = 4>>\nOdo: The crossing is {$fare} coins. #line:fare\n-> Farewell. #line:bye";
const FARE: &str = "de,line:fare,Odo: Das macht {0} Münzen.,Ferry.yarn,Ferry,4,334ee596,\n";
const BYE: &str = "de,line:bye,Leb wohl.,Ferry.yarn,Ferry,5,52ea6735,\n";

fn script(body: &str) -> String {
    format!("title: Ferry\n---\n{body}\n===\n")
}

fn game(body: &str, table: &str) -> Game {
    Game::new(&[("Game.yarnproject", PROJECT), ("Ferry.yarn", &script(body)), ("text/de.csv", table)])
}

fn lint(rows: &[&str]) -> Vec<String> {
    game(FERRY, &[HEADER, &rows.concat()].concat()).findings("lint")
}

#[test]
fn each_fault_of_a_row_is_found_at_that_row() {
    assert_eq!(lint(&[FARE, BYE]), NOTHING);
    assert_eq!(lint(&[BYE, FARE, "de,line:gone,,,,,,\n"]), NOTHING);
    for (row, code) in [
        (FARE.replace("{0}", "{1}"), "text::placeholder"),
        (FARE.replace("{0}", "{$fare}"), "text::placeholder"),
        (FARE.replace("macht", "[b]macht[/i]"), "text::markup"),
        (FARE.replace("334ee596", "0badf00d"), "text::stale"),
        (FARE.replace("Odo:", "(NEEDS UPDATE) Odo:"), "text::stale"),
        (FARE.replace("Odo: Das macht {0} Münzen.", "#NAME?"), "text::formula"),
        (FARE.replace("macht", "macht,"), "file::syntax"),
        (FARE.replace("Odo:", "\"Odo:"), "file::syntax"),
    ] {
        assert_eq!(lint(&[&row, BYE]), [format!("{code} text/de.csv:2")], "{row}");
    }
    assert_eq!(lint(&[FARE, BYE, BYE]), ["file::duplicate-id text/de.csv:4"]);
    assert_eq!(lint(&[FARE, BYE, &BYE.replace("bye", "by")]), ["text::unknown-line text/de.csv:4"]);
}

#[test]
fn untranslated_lines_are_counted_for_each_script() {
    let copied = FARE.replace("Das macht {0} Münzen", "The crossing is {0} coins");
    let game = game(&format!("{FERRY}\nNo id yet.\nFarewell. #shadow:bye"), &[HEADER, &copied, BYE].concat());
    let messages = game.messages("lint");
    assert!(messages.len() == 1 && messages[0].starts_with("2 of the 3 lines of `Ferry.yarn` have no"), "{messages:?}");
    let progress = game.json("strings")["strings"].clone();
    assert_eq!((&progress["untagged"], &progress["languages"][0]["translated"]), (&1.into(), &1.into()));
    assert_eq!(progress["speakers"][0], serde_json::json!({"name": "Odo", "lines": 1, "words": 5}));
}

#[test]
fn a_value_that_only_picks_a_word_may_be_left_out() {
    let body = |forms| format!("<<declare $n = 1>>\n[plural value={{$n}} {forms}/] #line:a");
    assert_eq!(game(&body(r#"one="pie" other="pies""#), "id,text\nline:a,Kuchen").findings("lint"), NOTHING);
    let found = game(&body(r#"one="a pie" other="% pies""#), "id,text\nline:a,Kuchen").findings("lint");
    assert_eq!(found, ["text::placeholder text/de.csv:2"]);
}

#[test]
fn a_table_from_a_spreadsheet_reads_as_a_clean_one() {
    let clean = [HEADER, &FARE.replace("Odo: Das macht {0} Münzen.", "\"Odo: Das\nmacht {0}.\""), BYE].concat();
    let saved =
        format!("\u{feff}sep=;\n{};;;;;;;\n\n", clean.replace(',', ";").replace("text", "Text")).replace('\n', "\r\n");
    let wide: Vec<u8> =
        format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for table in [clean.into_bytes(), saved.into_bytes(), wide] {
        let game = game(FERRY, "");
        game.write("text/de.csv", table);
        assert_eq!(game.findings("lint"), NOTHING);
        let shown = game.run("simulate --talk Ferry --language DE").stdout;
        assert!(shown.contains("Odo: Das\nmacht 4.\n  1. Leb wohl."), "{shown}");
    }
}

#[test]
fn tables_are_found_from_an_engines_own_root_and_from_a_part() {
    let project = PROJECT.replace("text/de.csv", "${UnityProjectRoot}/Assets/Text/de.csv");
    let game = Game::new(&[
        ("questwright.ron", "(format: 1, host: (conversations: [\"*\"]))"),
        ("Assets/Talk/Game.yarnproject", &project),
        ("Assets/Talk/Ferry.yarn", &script(FERRY)),
        ("Assets/Text/de.csv", &[HEADER, &FARE.replace("{0}", ""), BYE].concat()),
    ]);
    for arguments in ["lint", "lint Assets/Talk"] {
        assert_eq!(game.findings(arguments), ["text::placeholder Assets/Text/de.csv:2"]);
    }
}

#[test]
fn only_voiced_speakers_need_voice_files() {
    let game = game("Odo: One. #line:a1\nOdo: Two. #line:b2\nYou: Three. #line:c3\n-> Four. #line:d4", "");
    game.write("Game.yarnproject", r#"{"localisation": {"en": {"assets": "voice"}}}"#);
    assert_eq!(game.findings("lint"), ["file::missing Game.yarnproject:1"]);
    game.write("voice/odo/Ferry-A1.wav", "").write("voice/b2.wav.meta", "");
    assert_eq!(game.findings("lint"), ["text::missing-voice Ferry.yarn:4"]);
    game.write("voice/b2.ogg", "");
    assert_eq!(game.findings("lint"), NOTHING);
}

#[test]
fn each_line_follows_the_plural_rules_of_its_own_language() {
    let line = |id| format!(r#"[plural value={{2}} one="one" few="few" other="other"/] {id} #line:{id}"#);
    let translation = r#"line:a,[plural value={0} one=jeden few=kilka other=inne/] a"#;
    let game = game(&[line("a"), line("b")].join("\n"), &format!("id,text\n{translation}"));
    game.write("Game.yarnproject", PROJECT.replace("\"de\"", "\"pl-PL\""));
    assert!(game.run("simulate --talk Ferry --language pl").stdout.contains("kilka a\nother b\n"));
    assert!(game.run("simulate --talk Ferry --language fr").stderr.contains("name `en` or `pl-PL`"));
    game.write("Game.yarnproject", r#"{"baseLanguage": "cs"}"#);
    assert!(game.run("simulate --talk Ferry").stdout.contains("few a\nfew b\n"));
}

/// The starter game, with a table in which each text is its original in capitals.
fn shouting_game() -> Game {
    let game = starter();
    let manifest =
        game.read("questwright.ron").replacen("format: 1,", r#"format: 1, translations: {"de": "de.csv"},"#, 1);
    assert_eq!(game.write("questwright.ron", manifest).run("strings --tag --update").status, 0);
    let (table, mut writer) = (game.read("de.csv"), csv::Writer::from_writer(Vec::new()));
    writer.write_record(["id", "text"]).unwrap();
    for row in csv::Reader::from_reader(table.as_bytes()).records().map(Result::unwrap) {
        let original = row[7].split(['⟦', '⟧']).nth(1).unwrap().to_uppercase();
        writer.write_record([&row[1], &original.replace("{NAME}", "{name}").replace("{COUNT}", "{count}")]).unwrap();
    }
    game.write("de.csv", writer.into_inner().unwrap());
    game
}

#[test]
fn a_whole_game_is_translated_and_its_playthroughs_still_pass() {
    let game = shouting_game();
    assert_eq!(game.findings("check"), NOTHING);
    let shown = game
        .run_with_input("simulate --interactive --language de --record loud", "talk gardener\n1\ngrab chest\n")
        .stdout;
    for text in ["GARDENER: WOULD YOU FETCH", "1. OF COURSE.", "[SOWING TIME] UNLOCK THE CHEST", "BRING THE SEEDS TO"] {
        assert!(shown.contains(text), "{text} in {shown}");
    }
    assert_eq!(game.findings("simulate --language de"), NOTHING);
    assert_eq!(game.run("simulate --script loud.play.ron").status, 1);
}

#[test]
fn released_tables_and_packages_still_speak_their_language() {
    let game = copy_of("frozen/translated");
    assert_eq!(game.findings("check content"), NOTHING);
    for path in ["content", "package"] {
        let shown =
            game.run_with_input(&format!("simulate {path} --interactive --language pl"), "talk\nlook odo\n").stdout;
        assert!(shown.contains("Odo: To 3 monety.") && shown.contains("Oto przewoźnik."), "{shown}");
    }
}

#[test]
fn a_package_carries_its_tables() {
    let game = shouting_game();
    assert_eq!(game.run("build -o out.zip").status, 0);
    let shown = game.run_with_input("simulate out.zip --interactive --language de", "talk gardener\n").stdout;
    assert!(shown.contains("GARDENER: WOULD YOU FETCH"), "{shown}");

    let package = Package::open(game.path("out.zip")).unwrap();
    assert_eq!(package.languages().collect::<Vec<_>>(), ["de"]);
    let first_choice = |package: &Package| {
        let mut playing = package.start(1).unwrap();
        playing.open("gardener").unwrap();
        playing.choices()[0].clone()
    };
    let package = package.in_language("de").unwrap();
    assert_eq!(first_choice(&package), "OF COURSE.");
    assert_eq!(first_choice(&package.in_language("en").unwrap()), "Of course.");
}
