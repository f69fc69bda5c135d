//! The formats for CI systems.

use quick_xml::events::Event;
use serde_json::{Value, json};

use super::{MANIFEST, faulty_game, giving};
use crate::support::Game;

/// A repository whose project is in `games/one`, with a fault in a name that every format must escape.
fn repository() -> Game {
    let talk = r#"(nodes: {"start": (text: "Hi.", next: "<b>&{0}[a](b) 5%\n::error::x")})"#;
    Game::new(&[(".git/HEAD", ""), ("games/one/questwright.ron", MANIFEST.1), ("games/one/é, b&.talk.ron", talk)])
}

#[test]
fn github_annotations_are_one_line_each_with_paths_from_the_top() {
    let run = repository().run("check games/one --format github");
    let lines: Vec<&str> = run.stdout.lines().collect();
    let start = "::error file=games/one/é%2C b&.talk.ron,line=1,col=40,endColumn=68,title=talk%3A%3Aunknown-node::";
    assert!(lines[0].starts_with(start), "{}", lines[0]);
    assert!(lines[0].contains("5%25␊::error::x") && lines[0].contains("%0Ahelp: "), "{}", lines[0]);
    assert_eq!((run.status, lines.len()), (1, 2));
}

#[test]
fn a_checkout_without_git_is_known_from_the_environment() {
    let game = Game::new(&[("content/questwright.ron", MANIFEST.1), ("content/a.talk.ron", &giving(&["sword"]))]);
    let output = game.command("check content --format github").env("GITHUB_WORKSPACE", game.root()).output().unwrap();
    assert!(output.stdout.starts_with(b"::error file=content/a.talk.ron,line=2,"));
}

#[test]
fn sarif_escapes_uris_placeholders_and_links() {
    let log: Value = serde_json::from_str(&repository().run("check games/one --format sarif").stdout).unwrap();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!((&log["version"], &result["level"]), (&json!("2.1.0"), &json!("error")));
    assert_eq!(run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"], result["ruleId"]);
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "games/one/%C3%A9%2C%20b%26.talk.ron");
    assert_eq!(place["region"], json!({"startLine": 1, "startColumn": 40, "endLine": 1, "endColumn": 68}));
    assert!(result["message"]["text"].as_str().unwrap().contains(r"<b>&{{0}}\[a\](b)"));
}

/// Each element of a JUnit report, as its name and one attribute.
fn junit(game: &Game, arguments: &str) -> Vec<String> {
    let xml = game.run(&format!("{arguments} --format junit")).stdout;
    let (mut reader, mut elements) = (quick_xml::Reader::from_str(&xml), Vec::new());
    loop {
        let element = match reader.read_event().unwrap() {
            Event::Start(element) => element,
            Event::Eof => return elements,
            _ => continue,
        };
        let attribute =
            ["failures", "file", "message"].iter().find_map(|name| element.try_get_attribute(name).unwrap());
        let value = attribute.map(|attribute| quick_xml::escape::unescape(&attribute.value).unwrap().into_owned());
        elements
            .push(format!("{} {}", element.name().as_ref() as &str, value.unwrap_or_default()).trim_end().to_owned());
    }
}

#[test]
fn junit_keeps_text_as_text() {
    let elements = junit(&repository(), "check games/one");
    assert_eq!(elements[..3], ["testsuites 1", "testsuite 1", "testcase games/one/é, b&.talk.ron"]);
    assert!(elements.len() == 4 && elements[3].starts_with("failure ") && elements[3].contains("<b>&{0}"));
}

#[test]
fn junit_fails_exactly_when_the_run_does() {
    let game = faulty_game();
    game.write("questwright.ron", r#"(host: (conversations: ["*"]), rules: {"ref::*": Warning})"#);
    assert_eq!(junit(&game, "check"), ["testsuites 0", "testsuite 0", "testcase a.talk.ron", "system-out"]);
    assert_eq!(junit(&game, "check --deny-warnings")[0], "testsuites 1");
    assert_eq!(junit(&game, "validate"), ["testsuites 0", "testsuite 0", "testcase"]);
}

/// `a.talk.ron` draws so many warnings, and `b.talk.ron`, which sorts after it, so many errors.
fn with_faults(warnings: usize, errors: usize) -> Game {
    let manifest = r#"(host: (conversations: ["*"]), overrides: [(paths: "a.talk.ron", rules: {"ref::*": Warning})])"#;
    let talk = |count| giving(&vec!["sword"; count]);
    Game::new(&[("questwright.ron", manifest), ("a.talk.ron", &talk(warnings)), ("b.talk.ron", &talk(errors))])
}

#[test]
fn github_gets_errors_first_and_is_told_what_it_will_not_show() {
    let run = with_faults(11, 12).run("check --format github");
    let kinds: Vec<&str> = run.stdout.lines().filter_map(|line| line.strip_prefix("::")?.split(' ').next()).collect();
    assert_eq!(kinds, [vec!["error"; 12], vec!["warning"; 11], vec!["notice"]].concat());
    assert!(run.stdout.contains("Not shown as annotations: 2 errors and 1 warning."));
    assert!(!with_faults(10, 10).run("check --format github").stdout.contains("::notice"));
}

#[test]
fn each_command_adds_to_the_summary_of_the_job() {
    let game = repository();
    for command in ["check", "validate"] {
        let mut command = game.command(&format!("{command} games/one --format github"));
        command.env("GITHUB_STEP_SUMMARY", game.path("summary.md")).output().unwrap();
    }
    let summary = game.read("summary.md");
    assert!(summary.starts_with("### questwright check\n") && summary.contains("\n### questwright validate\n"));
    let row = summary.lines().find(|line| line.starts_with("| error")).unwrap();
    assert!(row.starts_with(r"| error | games/one/é, b\&.talk.ron:1 | `talk::unknown-node` |"), "{row}");
    assert!(row.contains(r"\<b\>\&{0}\[a\](b)"), "{row}");
}

#[test]
fn sarif_and_the_summary_stay_within_githubs_limits() {
    let game = with_faults(25_000, 3);
    let run = game.run("check --format sarif");
    let log: Value = serde_json::from_str(&run.stdout).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert_eq!(
        (results.len(), &results[2]["level"], &results[3]["level"]),
        (25_000, &json!("error"), &json!("warning"))
    );
    let note = &log["runs"][0]["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"];
    assert!(note.as_str().unwrap().contains(": 3 warnings,") && run.stderr.contains(": 3 warnings,"), "{note}");

    game.command("check --format github").env("GITHUB_STEP_SUMMARY", game.path("summary.md")).output().unwrap();
    let summary = game.read("summary.md");
    assert!(summary.len() < 200_000 && summary.contains("Not listed here: 2"));
}

#[test]
fn gitlab_knows_a_fault_again_after_it_has_moved() {
    let game = with_faults(1, 2);
    let issues = || serde_json::from_str::<Vec<Value>>(&game.run("check --format gitlab").stdout).unwrap();
    let before = issues();
    assert_eq!(before.iter().map(|issue| &issue["severity"]).collect::<Vec<_>>(), ["major", "major", "minor"]);
    assert_eq!(before[0]["check_name"], "ref::unknown");
    assert_eq!(before[0]["location"], json!({"path": "b.talk.ron", "lines": {"begin": 2}}));
    assert_ne!(before[0]["fingerprint"], before[1]["fingerprint"]);
    game.write("b.talk.ron", format!("\n{}", game.read("b.talk.ron")));
    let after = issues();
    assert_eq!(
        (&after[0]["fingerprint"], &after[0]["location"]["lines"]["begin"]),
        (&before[0]["fingerprint"], &json!(3))
    );
}
