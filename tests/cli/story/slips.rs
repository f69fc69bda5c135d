//! Slips of the pen in Yarn: markup, brackets, names, and commands that do not fit their definitions.

use crate::support::{Game, NOTHING};

/// A node whose body starts on line 3.
fn node(body: &str) -> String {
    format!("title: Start\n---\n{body}\n===\n")
}

fn script(body: &str) -> Game {
    Game::new(&[("a.yarn", &node(body))])
}

#[test]
fn markup_is_checked_in_lines_options_and_groups() {
    let game = script("Ann: [b]Hi[/b] {\"[\"}\nAnn: [b]Hi\n-> [Leave]\n=> Hi[/b] #line:a");
    assert_eq!(game.findings("lint"), ["text::markup a.yarn:4", "text::markup a.yarn:5", "text::markup a.yarn:6"]);
    assert_eq!(game.json("lint")["diagnostics"][0]["column"], 6);
}

#[test]
fn a_command_needs_its_brackets_and_its_own_line() {
    for line in ["<jump Start>", "fade 2>>", "set $a = 1", "<<wait 1>>>", "<<<wait 1>>", "<<wait 1>> Ann: Hi."] {
        assert_eq!(script(line).findings("lint"), ["text::stray-command a.yarn:3"], "{line}");
    }
    for line in ["<i>Hm</i>", "Ann: <sigh>", "-> Next >>", "<<wait 1>> // why", "<<fade>> #tag", "<<fade>><<wait 1>>"] {
        assert_eq!(script(line).findings("lint"), NOTHING, "{line}");
    }
}

#[test]
fn a_project_holds_its_scripts_to_its_version() {
    let with = |version: u32, text: &str| {
        let project = format!(r#"{{"projectFileVersion": {version}, "sourceFiles": ["*.yarn"]}}"#);
        Game::new(&[("a.yarn", text), ("a.yarnproject", &project)]).findings("lint")
    };
    for title in ["Inn.Cellar", "inn-yard", "2nd"] {
        let text = node("Hi").replace("Start", title);
        assert_eq!([with(2, &text), with(3, &text)], [vec![], vec!["file::syntax a.yarn:1"]], "{title}");
    }
    assert_eq!(with(3, &node("Hi").replace("Start", "Café_2")), NOTHING);
    assert_eq!(with(3, "title: A\nsubtitle: a b\nwhen: always\n---\nHi\n===\n"), ["file::syntax a.yarn:2"]);
    for body in ["=> Hi\n=> Ho", "<<once>>\nHi\n<<endonce>>", "<<declare $a = 1 + 1>>\n{$a}"] {
        assert_eq!([with(2, &node(body)), with(3, &node(body))], [vec!["file::yarn-version a.yarn:3"], vec![]]);
    }
    assert_eq!(with(2, &node("<<declare $a = -1>>\n{$a}")), NOTHING);
}

#[test]
fn nothing_may_follow_where_play_always_leaves() {
    let findings = |body| script(body).findings("lint");
    assert_eq!(findings("Hi\n<<stop>>\nOne\nTwo"), ["talk::unreachable-line a.yarn:5"]);
    assert_eq!(findings("-> A\n  <<stop>>\n-> B\n  <<return>>\nAfter"), ["talk::unreachable-line a.yarn:7"]);
    assert_eq!(findings("-> A\n  <<stop>>\n-> B\nAfter\n<<return>>\n<<stop>>"), NOTHING);
}

#[test]
fn a_rare_speaker_near_a_frequent_one_is_a_slip() {
    let beside = |frequent: &str, rare: &str| {
        script(&format!("{rare}: Hi.\n{}", format!("{frequent}: Hi.\n").repeat(5))).findings("lint")
    };
    for (frequent, rare) in [("Elder", "Eldar"), ("Elder", "elder"), ("Mae", "Mea"), ("Old Tom", "OldTom")] {
        assert_eq!(beside(frequent, rare), ["text::speaker a.yarn:3"], "{rare}");
    }
    for (frequent, rare) in [
        ("Guard 1", "Guard 2"),
        ("Guard", "Guard2"),
        ("Guard A", "Guard B"),
        ("GuardA", "GuardB"),
        ("Guard", "Guards"),
        ("Tim", "Tom"),
        ("Elder", "Elder?"),
        ("Elder", "ELDER"),
    ] {
        assert_eq!(beside(frequent, rare), NOTHING, "{rare}");
    }
}

#[test]
fn a_variable_near_one_that_is_in_use_gets_a_hint() {
    let hint = |slip: &str| script(&format!("<<set $met_finn = true>>\nHi <<if $met_finn>>\n{slip}")).messages("lint");
    assert!(hint("Ho <<if $met_fin>>")[0].ends_with("(did you mean `$met_finn`?)"));
    assert!(hint("<<set $met_fnin = true>>")[0].ends_with("(did you mean `$met_finn`?)"));
    assert!(!hint("Ho <<if $met_anna>>")[0].contains("did you mean"));
}

const NEW_FORM: &str = r#"{"version": 1,
    "commands": [{"yarnName": "fade", "parameters": [
        {"name": "seconds", "type": "number"}, {"name": "wait", "type": "bool", "defaultValue": "true"}]}],
    "functions": [{"yarnName": "level", "return": {"type": "number"}, "parameters": [{"name": "who", "type": "string"}]}]}"#;
const OLD_FORM: &str = r#"{
    "Commands": [{"YarnName": "fade", "Parameters": [
        {"Name": "seconds", "Type": "float"}, {"Name": "wait", "Type": "bool", "DefaultValue": "true"}]}],
    "Functions": [{"YarnName": "level", "ReturnType": "int", "Parameters": [{"Name": "who", "Type": "string"}]}]}"#;

fn defined(definitions: &str, body: &str) -> Game {
    let game = script(body);
    game.write("questwright.ron", r#"(host: (conversations: ["*"]))"#).write("game.ysls.json", definitions);
    game
}

#[test]
fn defined_commands_and_functions_are_the_games_and_are_checked() {
    for form in [NEW_FORM, OLD_FORM] {
        let sound = "<<fade 2>>\n<<fade {1 + 1} wait>>\nHi <<if level(\"Ann\") > 2>>";
        assert_eq!(defined(form, sound).findings("lint"), NOTHING);
        for (body, code) in [
            ("<<fade>>", "expr::command"),
            ("<<fade 1 true 3>>", "expr::command"),
            ("<<fade slow>>", "expr::command"),
            ("<<wait 1 2>>", "expr::command"),
            ("<<fdae 1>>", "ref::unknown"),
            ("{level()}", "expr::type"),
            ("{level(3)}", "expr::type"),
            ("Hi <<if level(\"Ann\")>>", "expr::type"),
        ] {
            assert_eq!(defined(form, body).findings("lint"), [format!("{code} a.yarn:3")], "{body}");
        }
    }
}

#[test]
fn with_no_manifest_only_a_near_miss_of_a_defined_command_is_reported() {
    let game = script("<<fdae 1>>\n<<shake>>");
    assert_eq!(game.write("game.ysls.json", NEW_FORM).findings("lint"), ["expr::command a.yarn:3"]);
}

#[test]
fn a_project_file_may_name_definitions_that_are_not_searched() {
    let game = defined("{}", "<<fade 2>>");
    game.write(".editor/own.json", NEW_FORM);
    assert_eq!(game.findings("lint"), ["ref::unknown a.yarn:3"]);
    for definitions in [r#"".editor/own.json""#, r#"["${workspaceRoot}/.editor/*.json", "gone.ysls.json"]"#] {
        game.write("a.yarnproject", format!(r#"{{"definitions": {definitions}}}"#));
        assert_eq!(game.findings("lint"), NOTHING);
    }
}

#[test]
fn a_broken_definitions_file_is_one_finding() {
    assert_eq!(
        defined("{\n\"commands\" [", "<<fade 2>>\n{level()}").findings("lint"),
        ["file::syntax game.ysls.json:2"]
    );
}

#[test]
fn a_defined_function_is_packaged_and_leaves_a_proof_open() {
    let game = defined(NEW_FORM, "<<if level(\"Ann\") > 2>>\n<<set $won = true>>\n<<endif>>\nHi");
    game.write("questwright.ron", r#"(player: (start: "m:0,0"), goal: "$won")"#)
        .write("a.data.ron", r#"(variables: {"$won": false})"#)
        .write("m.map.ron", r#"(collision: [".."], entities: [Npc(id: "ann", at: (1, 0), talk: ["Start"])])"#)
        .write("a.play.ron", r#"(steps: [Talk("ann"), ExpectLine("Hi")])"#);
    assert_eq!(game.json("prove")["goal"]["verdict"], "unknown");
    assert_eq!(game.findings("build -o out"), NOTHING);
    assert_eq!(game.json("simulate out --script a.play.ron")["playthroughs"][0]["passed"], true);
}
