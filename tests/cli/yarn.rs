//! The Yarn language, its projects and its test plans.

use crate::story::assert_marked;
use crate::support::{Game, NOTHING};

/// Plays a script against a plan, in which `line: ` may be left out before a backtick.
#[track_caller]
fn assert_plays(script: &str, plan: &str) {
    let step = |line: &str| if line.starts_with('`') { format!("line: {line}\n") } else { format!("{line}\n") };
    let plan: String = plan.lines().map(str::trim).map(step).collect();
    let run = Game::new(&[("a.yarn", script), ("a.testplan", &plan)]).run("simulate --script a.testplan");
    assert!(run.status == 0 && run.stdout.contains("1 of 1"), "{}{}", run.stdout, run.stderr);
}

fn start(body: &str) -> String {
    format!("title: Start\n---\n{body}\n===\n")
}

#[test]
fn lines_keep_their_words_and_lose_the_rest() {
    let body = r#"Mae:no gap #tag // comment
[b]Mae[/b]: a \# and \{\} [pause/] [plural value={1 + 1} one="% pie" other="% pies"/] <<if true>> #line:a
{true} {0.1 + 0.2} {7.4 % 4} {format("{0:F1}", 2)} {round_places(1.256, 2)}
<<fade {1 + 1}>> #tag"#;
    assert_plays(
        &start(body),
        "`Mae:no gap`\n`Mae: a # and {} 2 pies`\n`True 0.3 3 2.0 1.26`\ncommand: `fade 2`\nstop",
    );
}

#[test]
fn a_blank_line_parts_two_groups_of_options() {
    assert_plays(
        &start("-> A\n\t-> A1\n\t-> A2 <<if false>>\n// note\n-> B\n\n-> C <<if false>>\nEnd"),
        "option: `A`\noption: `B`\nselect: 1\noption: `A1`\noption: `A2` [disabled]\nselect: 1
        option: `C` [disabled]\nselect: 0\n`End`\nstop",
    );
}

#[test]
fn detours_nest_and_count_their_visits_on_leaving() {
    let script = start("<<detour Down>>\n{visited_count(\"Down\")} {visited(\"Start\")}")
        + "title: Down\n---\n<<set $depth += 1>>\n<<if $depth == 3>>\n<<return>>\n<<endif>>\n<<detour Down>>\nUp {visited_count(\"Down\")}\n===";
    assert_plays(&script, "`Up 1`\n`Up 2`\n`3 False`\nstop");
}

#[test]
fn computed_titles_work_in_jumps_and_questions() {
    let script =
        start("<<set $to to \"End\">>\n<<detour {$to}>>\n{visited($to)} {has_any_content($to)} {visited($to + \"x\")}")
            + "title: End\nwhen: once\n---\nHere\n===";
    assert_plays(&script, "`Here`\n`True False False`\nstop");
}

#[test]
fn node_groups_go_by_views_then_complexity_then_order() {
    let member = |when, line| format!("title: Start\n{when}\n---\n{line}\n===\n");
    let script = member("when: always", "Plain")
        + &member("when: $a", "One")
        + &member("when: $a\nwhen: once if $a or $b", "Most")
        + &member("when: $b", "Never");
    assert_plays(
        &script,
        "set: $a = true\n`Most`\n---\n`One`\n---\n`Plain`\n---\n`One`\n---\nsaliency: first\n`Plain`\n---\nsaliency: best\n`One`",
    );
}

#[test]
fn enums_and_smart_variables() {
    let body = r#"<<enum Food>>
<<case Pie = "pie">>
<<case Tea = "tea">>
<<endenum>>
<<enum Plant>>
<<case Tea>>
<<endenum>>
<<declare $meal = .Tea as Food>>
<<declare $thirsty = $meal == .Tea>>
{$meal} {$thirsty}
<<set $meal to .Pie>>
{$meal} {$thirsty} {number(Plant.Tea)}"#;
    assert_plays(&start(body), "`tea True`\n`pie False 0`\nstop");
}

#[test]
fn yarn_2_plans_take_options_in_any_order_and_end_in_a_stop() {
    let script = start("<<declare $n = 0>>\n{$n}\n-> A\n-> B\n    Last");
    let plan = "# note\nset: $n 4\nLine: 4\noption: B\noption: A\nselect: 2";
    assert_plays(&script, &format!("{plan}\nline: Last"));
    let messages = Game::new(&[("a.yarn", &script), ("a.testplan", plan)]).messages("simulate");
    assert!(messages[0].starts_with("expected the end of the dialogue, but got the line `Last`"), "{messages:?}");
}

#[test]
fn a_plan_fails_at_its_step() {
    let failure = |body: &str, plan| Game::new(&[("a.yarn", &start(body)), ("a.testplan", plan)]).findings("simulate");
    assert_eq!(failure("One\nTwo", "line: `One`\nline: `Too`"), ["play::failed a.testplan:2"]);
    assert_eq!(failure("-> A\n-> B", "option: `B`\noption: `A`\nselect: 1"), ["play::failed a.testplan:3"]);
    assert_eq!(failure("<<call assert(1 > 2)>>", "stop"), ["play::failed a.testplan:1"]);
    assert_eq!(failure("<<jump Start>>", "stop"), ["play::runaway a.testplan:1"]);
    assert_eq!(failure("One", "line: `One`\nselect: many"), ["file::syntax a.testplan:2"]);
}

#[test]
fn each_malformed_statement_is_an_error_on_its_line() {
    let enums = "<<enum A>>\n<<case X>>\n<<endenum>>\n<<enum B>>\n<<case X>>\n<<endenum>>";
    for body in [
        "<<endif>> //~ file::syntax",
        "<<once>> //~ file::syntax\nHi",
        "<<if $a>>\n<<else if $b>> //~ file::syntax\n<<endif>>",
        "Hi <<set $a to 1>> //~ file::syntax",
        "Number #1 fan //~ file::syntax",
        "A \\n B //~ file::syntax",
        "<<jump two words>> //~ file::syntax",
        "<<call 5>> //~ file::syntax",
        "Hi {1 +} //~ expr::syntax",
        "{null} //~ expr::syntax",
        "{$unknown} //~ expr::type",
        "<<declare $a = 1 as string>> //~ expr::type",
        "<<declare $a = 1 as Colour>> //~ ref::unknown",
        "<<declare $a = 1>>\n<<declare $a = 2>> //~ file::duplicate-id",
        "<<set $a to 1>>\n<<set $a to \"one\">> //~ expr::type\n{$a}",
        "<<declare $a = 1 + 1>>\n<<set $a to 3>> //~ expr::type",
        "<<declare $a = not $a>> //~ expr::type",
        "{f(1)}\n{f(1, 2)} //~ expr::type",
        "Hi #line:a\nHo #shadow:a //~ file::syntax",
        "<<enum E>>\n<<case A = 1>>\n<<case B = 1>> //~ expr::type\n<<case C>> //~ expr::type\n<<endenum>>",
        &format!("{enums}\n{{A.X == B.X}} //~ expr::type\n{{A.X == 0}} //~ expr::type\n{{.X}} //~ expr::type"),
    ] {
        assert_marked(&[("a.yarn", &start(body))]);
    }
}

#[test]
fn malformed_headers_are_errors() {
    assert_marked(&[("a.yarn", "title: Two Words //~ file::syntax\n---\nHi\n===")]);
    assert_marked(&[("a.yarn", "tags: a //~ file::syntax\n---\nHi\n===")]);
    assert_marked(&[("a.yarn", "title: A //~ file::syntax\n---\nHi")]);
    assert_marked(&[("a.yarn", "title: A\nwhen: //~ expr::syntax\n---\nHi\n===")]);
    assert_marked(&[("a.yarn", "#file_tag\r\n// note\rtitle: A\r\nposition: 1,2\r\n---\r\nHi\r\n===")]);
}

#[test]
fn each_project_file_is_a_namespace() {
    let (number, text) =
        (start("<<set $x to 1>>\n{$x}"), start("<<set $x to \"a\">>\n{$x}\n<<jump Elsewhere>> //~ talk::unknown-node"));
    assert_marked(&[
        ("one/game.yarnproject", r#"{"sourceFiles": ["**/*.yarn", "../common.yarn"], "excludeFiles": ["old/*"]}"#),
        ("one/a.yarn", &number),
        ("one/old/a.yarn", "not a script"),
        ("common.yarn", "title: Elsewhere\n---\nHi\n==="),
        ("two/game.yarnproject", "{}"),
        ("two/a.yarn", &text),
    ]);
}

#[test]
fn hidden_state_survives_a_save_and_guards_in_a_real_game() {
    let script = "title: A\n---\n<<once>>\n<<give gold>>\n<<endonce>>\n<<detour B>>\nMae: [b]Bye[/b]\n===\ntitle: B\n---\n-> Go\n===";
    let steps = r#"(steps: [Talk("mae"), Save("s"), Load("s"), Choose("Go"), ExpectLine("Bye"),
        Talk("mae"), Choose("Go"), Expect("count('gold') == 1")])"#;
    let game = Game::new(&[
        ("questwright.ron", r#"(format: 1, name: "Test", player: (start: "room:0,0"))"#),
        ("x.data.ron", r#"(items: {"gold": ()})"#),
        ("room.map.ron", r#"(collision: [".."], entities: [Npc(id: "mae", at: (1, 0), talk: ["A"])])"#),
        ("a.yarn", script),
        ("a.play.ron", steps),
    ]);
    assert_eq!(game.findings("simulate"), NOTHING);
    assert_eq!(game.json("simulate")["playthroughs"][0]["passed"], true);
}

#[test]
fn scripts_that_nest_or_multiply_without_bound_hit_a_limit() {
    let nested = "<<if true>>\n".repeat(5000);
    let doubling: String = (0..60).map(|n| format!("<<declare $v{n} = $v{0} or $v{0}>>\n", n + 1)).collect();
    let chain: String = (0..3000).map(|n| format!("<<declare $v{n} = not $v{}>>\n", n + 1)).collect();
    for body in [nested, doubling, chain] {
        let findings = Game::new(&[("a.yarn", &start(&body))]).findings("lint");
        assert!(findings.iter().any(|finding| finding.starts_with("file::limit")), "{findings:?}");
    }
}

#[test]
fn one_script_is_linted_with_the_rest_of_its_project() {
    let game = Game::new(&[
        ("game.yarnproject", "{}"),
        ("act1/a.yarn", &start("{$name}\n<<jump B>>")),
        ("act2/b.yarn", "title: B\n---\n<<declare $name = \"Al\">>\n<<jump Lost>>\n==="),
    ]);
    assert_eq!(game.findings("lint act1/a.yarn"), NOTHING);
    assert_eq!(game.findings("lint act2/b.yarn"), ["talk::unknown-node act2/b.yarn:4"]);
}

/// Mae's node `A` asks about its own first visit only.
fn with_visits(host: &str, until: &str, steps: &str) -> Game {
    let map = r#"(collision: [".."], entities: [Npc(id: "mae", at: (1, 0), talk: ["A"])])"#;
    Game::new(&[
        ("questwright.ron", &format!(r#"(player: (start: "room:0,0"), goal: "done('q')", host: ({host}))"#)),
        ("room.map.ron", map),
        ("a.yarn", "title: A\n---\n<<start q>>\nHello. <<if visited_count(\"A\") < 1>>\n==="),
        ("q.quest.ron", &format!(r#"(stages: [(id: "chat", until: "{until}")])"#)),
        ("a.play.ron", &format!("(steps: [{steps}])")),
    ])
}

#[test]
fn scripts_outside_yarn_may_ask_about_visits() {
    let steps = r#"Expect("not visited('A')"), Talk("mae"), Talk("mae"), Expect("visited('A') and not done('q')"),
        Talk("mae"), Expect("done('q')")"#;
    // Not even `*` makes the visits the host's to set.
    for host in ["", r#"variables: ["*"]"#] {
        let game = with_visits(host, "visited_count('A') >= 3", steps);
        assert_eq!(game.findings("build -o out"), NOTHING);
        assert_eq!(game.run("simulate out --script a.play.ron").status, 0);
        assert_eq!(game.json("prove")["goal"]["verdict"], "proved");
    }
    let messages = |until| with_visits("", until, "").messages("lint");
    assert_eq!(messages("visited('a')"), ["unknown Yarn node `a` (did you mean `A`?)"]);
    assert_eq!(messages("visited('A' + '')"), ["`visited` takes one title (write `visited('Title')`)"]);
}

#[test]
fn a_project_file_of_the_old_kind_declares_for_every_script() {
    assert_marked(&[
        ("project/game.yarnproject", "title: Program\n---\n<<declare $name = \"Sam\">>\n==="),
        ("scripts/a.yarn", &start("Hi {$name}\n<<jump Shopp>> //~ talk::unknown-node")),
    ]);
}

fn nodes(titles: &[&str]) -> String {
    titles.iter().map(|title| format!("title: {title}\n---\nHello. #line:{title}\n===\n")).collect()
}

#[test]
fn a_project_files_keys_and_patterns_read_as_in_yarn_spinner() {
    let project = r#"{"SourceFiles": ["a/**.yarn", "b/"], "EXCLUDEFILES": ["**/spare/*"]}"#;
    let (first, second) = (start("<<jump Two>>"), nodes(&["Two"]));
    let files =
        [("g.yarnproject", project), ("a/x/1.yarn", &first), ("b/x/2.yarn", &second), ("b/spare/x/3.yarn", &second)];
    assert_eq!(Game::new(&files).findings("lint"), NOTHING);
}

#[test]
fn an_old_project_has_the_scripts_that_unity_lists() {
    let script = nodes(&["Start"]);
    let game = Game::new(&[("g.yarnproject", "title: Program\n---\n===\n"), ("a.yarn", &script), ("b.yarn", &script)]);
    assert_eq!(game.findings("lint").len(), 2);
    game.write("g.yarnproject.meta", "guid: cc\n  sourceScripts:\n  - {fileID: 1, guid: aa, type: 3}\n");
    assert_eq!(game.write("a.yarn.meta", "guid: aa").write("b.yarn.meta", "guid: bb").findings("lint"), NOTHING);
}

#[test]
fn a_draft_gives_one_warning() {
    let game = Game::new(&[("inn.yarn", &nodes(&["A", "B", "C"])), ("inn copy.yarn", &nodes(&["A", "B", "D"]))]);
    assert_eq!(game.findings("lint"), ["file::draft inn copy.yarn:1"]);
    game.write("inn copy.yarn", nodes(&["A", "D", "E"]));
    assert!(game.findings("lint").iter().any(|finding| finding.starts_with("file::duplicate-id")));
}

#[test]
fn init_gives_the_host_no_more_than_it_must() {
    let map = r#"(collision: [".."], entities: [Npc(at: (1, 0), talk: ["Start"])])"#;
    let script = start("<<shake>>\n<<if $rain and $wind>>\n<<jump Next>>\n<<endif>>") + &nodes(&["Next", "Credits"]);
    let game = Game::new(&[("a.map.ron", map), ("a.yarn", &script), ("Sky.cs", r#"Set("$rain"); Set("$windy");"#)]);
    game.run("init");
    let manifest = game.read("questwright.ron");
    for field in [r#"variables: ["$rain"]"#, r#"commands: ["shake"]"#, r#"conversations: ["Credits"]"#] {
        assert!(manifest.contains(field), "{manifest}");
    }
    assert_eq!(game.findings("lint"), ["expr::never-set a.yarn:4"]);
}
