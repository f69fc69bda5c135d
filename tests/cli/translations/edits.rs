//! `strings --tag` and `strings --update`.

use std::process::Stdio;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{BYE, FARE, FERRY, HEADER, game, script};
use crate::support::{Game, NOTHING};

#[test]
fn a_dry_run_of_tagging_does_not_advise_tagging() {
    let game = game(&format!("{FERRY}\nNo id yet."), HEADER);
    assert!(game.run("strings").stdout.contains("`questwright strings --tag` gives an id"));
    assert!(!game.run("strings --tag --dry-run").stdout.contains("`questwright strings --tag` gives an id"));
}

#[test]
fn an_update_adds_rows_in_place_and_loses_no_translation() {
    let gone = "de;line:gone;\"Alt\";;;;;;mine\r\n";
    let stale = "de;line:bye;Leb wohl.;Assets/Ferry.yarn;Ferry;5;0badf00d;ask Odo;\r\n";
    let table = format!(
        "\u{feff}{};notes\r\n{gone};;;;;;;;\r\nde;line:empty;;;;;;;\r\n{stale}",
        HEADER.trim().replace(',', ";")
    );
    let game = game(&format!("{FERRY}\nAt last; the end. #line:end #sad"), &table);
    assert!(game.run("strings --update --dry-run").stdout.contains("Would change `text/de.csv`: 2 rows added"));
    assert_eq!(game.read("text/de.csv"), table);

    assert_eq!(game.run("strings --update").status, 0);
    let updated = game.read("text/de.csv");
    let rows: Vec<&str> = updated.split("\r\n").skip(1).collect();
    let expected = [
        "de;line:fare;;Ferry.yarn;Ferry;4;334ee596;Original: ⟦Odo: The crossing is {0} coins.⟧;",
        gone.trim(),
        ";;;;;;;;",
        "de;line:bye;Leb wohl.;Assets/Ferry.yarn;Ferry;5;0badf00d;Changed to: ⟦Farewell.⟧ ask Odo;",
    ];
    assert!(updated.starts_with('\u{feff}') && rows[..4] == expected, "{rows:#?}");
    assert!(
        rows[4].ends_with(";\"Original: ⟦At last; the end.⟧ Line metadata: sad\";") && rows[5..] == [""],
        "{rows:#?}"
    );
    assert!(game.findings("lint").contains(&"text::stale text/de.csv:5".to_owned()));

    game.write("text/de.csv", updated.replace("0badf00d", "")).run("strings --update");
    assert!(game.read("text/de.csv").contains(";52ea6735;Original: ⟦Farewell.⟧ ask Odo;"));
}

#[test]
fn a_table_that_cannot_be_read_is_left_alone() {
    let table = [HEADER, &FARE.replace("Odo:", "\"Odo:"), BYE].concat();
    let game = game(&format!("{FERRY}\nNew. #line:new"), &table);
    assert_eq!(game.findings("strings --update"), ["file::syntax text/de.csv:2"]);
    assert_eq!(game.read("text/de.csv"), table);
    game.write("text/de.csv", b"id,text\nline:new,Gr\xfc\xdf dich");
    assert_eq!(game.findings("strings --update"), ["file::syntax text/de.csv:2"]);
    assert_eq!(game.contents("text")["de.csv"], b"id,text\nline:new,Gr\xfc\xdf dich");
}

#[test]
fn a_text_like_a_formula_stays_text_and_reads_the_same_or_is_warned_of() {
    let body = "-5 degrees #line:a\n@odo: Hi #line:b\n=) #line:c";
    let game = game(body, "id,text,comment\nline:a,-5 Grad,\nline:b,@odo: Hallo,\n");
    let shown = |game: &Game| game.run("simulate --talk Ferry --language de").stdout;
    let before = shown(&game);
    assert_eq!(game.findings("strings --update"), ["text::formula text/de.csv:3"]);
    let table = game.read("text/de.csv");
    assert!(
        table.contains("line:a,[nomarkup]-[/nomarkup]5 Grad,") && table.contains("line:c,,Original: ⟦=)⟧"),
        "{table}"
    );
    assert!(before.contains("-5 Grad") && shown(&game) == before);

    game.write("Game.yarnproject", "{}");
    game.write("questwright.ron", r#"(translations: {"de": "text/de.csv"}, host: (conversations: ["*"]))"#);
    assert_eq!(game.findings("strings --update"), NOTHING);
    assert!(game.read("text/de.csv").contains("line:b,'@odo: Hallo,") && shown(&game) == before);
}

#[cfg(unix)]
#[test]
fn a_script_keeps_its_link_and_its_permissions_and_a_broken_one_is_skipped() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let game = Game::new(&[("kept.txt", &script("Hello.")), ("Broken.yarn", "title: Broken\n---\nHello <<if\n===\n")]);
    std::fs::set_permissions(game.path("kept.txt"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("kept.txt", game.path("Ferry.yarn")).unwrap();
    assert_eq!(game.findings("strings --tag"), ["file::syntax Broken.yarn:3"]);
    assert!(game.path("Ferry.yarn").is_symlink() && game.read("kept.txt").contains("Hello. #line:"));
    assert_eq!(game.path("kept.txt").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert!(!game.read("Broken.yarn").contains("#line:"));
}

/// A line, with whatever may come before and after its words.
fn line() -> impl Strategy<Value = String> {
    let start = prop::sample::select(&["", "  ", "Odo: ", "-> ", "=> ", "<<wait 1>> "][..]);
    let words = ["Hi", "é, \"so\"; ", "{$n}", "\\#1", "a/", "[b]x[/b]", "5\\:00", "< ", "\\/\\/", "\u{a0}", "\\\\"];
    let words = prop::collection::vec(prop::sample::select(words.to_vec()), 0..3);
    let condition = prop::sample::select(&["", " ", " <<if $n == 1>>", " <<if \"#\" == \"//\">>", " <<once>>"][..]);
    let tags = prop::sample::select(&["", "", " #sad", "#a #b ", " #line:ID"][..]);
    let comment = prop::sample::select(&["", " // note #x", "//note", "\t"][..]);
    (start, words, condition, tags, comment).prop_map(|(start, words, condition, tags, comment)| {
        format!("{start}So{}.{condition}{tags}{comment}", words.concat())
    })
}

fn encoded(text: &str, encoding: usize) -> Vec<u8> {
    match encoding {
        0 => text.into(),
        1 => format!("\u{feff}{text}").into(),
        _ => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    }
}

fn decoded(bytes: &[u8], encoding: usize) -> String {
    let units = || bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect::<Vec<_>>();
    if encoding < 2 { String::from_utf8(bytes.to_vec()).unwrap() } else { String::from_utf16(&units()).unwrap() }
}

/// Without the tags that `--tag` adds, and the space that parts one from a comment.
fn untagged(tagged: &str) -> String {
    let mut parts = tagged.split(" #line:");
    let first = parts.next().unwrap().to_owned();
    parts
        .fold(first, |text, part| if part.starts_with("own") { text + " #line:" + part } else { text + &part[7..] })
        .replace(" //note", "//note")
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn tagging_changes_no_meaning_and_a_second_run_no_byte(
        lines in prop::collection::vec(line(), 1..12),
        line_end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
        encoding in 0..3_usize,
    ) {
        let lines: Vec<String> = lines.iter().enumerate().map(|(n, line)| line.replace("ID", &format!("own{n}"))).collect();
        let text = script(&format!("<<declare $n = 1>>\n{}", lines.join("\n"))).replace('\n', line_end);
        let game = game("", &HEADER.replace('\n', line_end));
        game.write("Ferry.yarn", encoded(&text, encoding));
        let play = || game.run_with_input("simulate --talk Ferry", &"1\n1\n1\nagain\n".repeat(3)).stdout.split_once("Type a choice").unwrap().1.to_owned();
        let before = play();

        let first = game.json("strings --tag --update");
        prop_assert_eq!((&first["strings"]["untagged"], &first["summary"]["errors"]), (&0.into(), &0.into()));
        prop_assert_eq!(play(), before);
        let files = game.contents("");
        let original = decoded(&encoded(&text, encoding), encoding);
        prop_assert_eq!(untagged(&decoded(&files["Ferry.yarn"], encoding)), untagged(&original));
        prop_assert_eq!(game.read("text/de.csv").matches(",line:").count(), lines.len());

        game.run("strings --tag --update");
        prop_assert!(game.contents("") == files);
    }
}

#[test]
fn a_kill_leaves_each_file_old_or_new() {
    const SCRIPTS: usize = 40;
    let fresh = || {
        let game = game("Hello.", HEADER);
        for number in 0..SCRIPTS {
            game.write(
                &format!("{number:02}.yarn"),
                format!("title: T{number}\n---\n{}===\n", "Some words.\n".repeat(20)),
            );
        }
        game
    };
    let (old, finished) = (fresh().contents(""), fresh());
    finished.run("strings --tag --update");
    let new = finished.contents("");
    for last_seen in ["00.yarn", "13.yarn", "39.yarn", "Ferry.yarn"] {
        let game = fresh();
        let mut run = game.command("strings --tag --update").stdout(Stdio::null()).spawn().unwrap();
        while game.read(last_seen).len() == old[last_seen].len() && run.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        run.kill().unwrap();
        run.wait().unwrap();
        let left = game.contents("");
        assert!(left.len() == old.len() && left.iter().all(|(name, bytes)| [&old[name], &new[name]].contains(&bytes)));
        game.run("strings --tag --update");
        assert!(game.contents("") == new);
    }
}
