//! Escape codes, and lines that are too wide.

use serde_json::json;

use super::editor::*;
use crate::support::NOTHING;

fn saying(editor: Editor, text: &str) -> Editor {
    editor.event(2, 1, &[page(ACTION, &[say(text)])])
}

#[test]
fn an_escape_code_must_stand_for_something() {
    for (text, fault) in [
        (r"\v[10]", "there is no variable 10"),
        (r"\N[3] and \N[3]", "there is no actor 3"),
        (r"\C[32]", "they go from 0 to 31"),
        (r"\C[red]", "needs a number"),
        (r"5 \coins", r"`\coins` is no escape code"),
        (r"\FS[20]", "is no escape code"),
    ] {
        let messages = saying(Editor::new(), text).messages();
        assert!(messages.len() == 1 && messages[0].contains(fault), "{text}: {messages:?}");
    }
    let sound = r"\V[9]\n[2]\c[31]\P[1]\I[5]\N[\V[1]] 5\Gold \\x \{\}\.\|\!\>\<\^\$";
    assert_eq!(saying(Editor::new(), sound).check(), NOTHING);
    assert_eq!(saying(Editor::new().mz(), r"\FS[20]\PX[4]").check(), NOTHING);
    let choice = page(ACTION, &[block(command(102, json!([[r"\N[7]"], -1])), &[])]);
    assert_eq!(Editor::new().event(2, 1, &[choice]).check(), ["warning text::escape 1:1"]);
}

#[test]
fn a_plugin_may_add_codes_but_no_actors() {
    let with = |text, code: &str| {
        let game = saying(Editor::new().plugin("Own", json!({})), text).save();
        findings(game.write("js/plugins/Own.js", code), "check")
    };
    let hook = "Window_Base.prototype.processEscapeCharacter = f;";
    assert_eq!(with(r"\fb\C[40]\N[0]", hook), NOTHING);
    assert_eq!(with(r"\N[9]", hook), ["warning text::escape 1:1"]);
    assert_eq!(with(r"\fb", "var unrelated;"), ["warning text::escape 1:1"]);
}

#[test]
fn a_line_is_too_wide_once_a_whole_letter_is_lost() {
    let is_cut = |editor: Editor, face: &str, line: String| {
        let message = [command(101, json!([face, 0, 0, 2])), command(401, json!([line]))];
        editor.event(2, 1, &[page(ACTION, &message)]).check() == ["warning text::too-wide 1:1"]
    };
    let wide_screen = Editor::new().plugin("Community_Basic", json!({"screenWidth": "1280"}));
    let mz = Editor::new().mz().change("System", json!({"advanced": {"mainFontFilename": "mplus-1m-regular.woff"}}));
    for (editor, face, start, letter, most) in [
        (Editor::new(), "", "", "a", 56),
        (Editor::new(), "Actor1", "", "a", 44),
        (Editor::new(), "", "", "あ", 28),
        (Editor::new(), "", r"\C[2]\.\{", "a", 39),
        (wide_screen, "", "", "a", 89),
        (mz.clone(), "", "", "a", 60),
        (mz, "Actor1", "", "a", 48),
    ] {
        let line = |count| format!("{start}{}   ", letter.repeat(count));
        assert!(!is_cut(editor.clone(), face, line(most)), "{most} of {letter}");
        assert!(is_cut(editor, face, line(most + 1)), "{most} of {letter}");
    }
}

#[test]
fn width_is_not_judged_with_another_font_or_a_plugin_that_may_wrap() {
    let long = "word ".repeat(14);
    let with =
        |editor: Editor, name: &str, text: &str| findings(saying(editor, &long).save().write(name, text), "check");
    let plugin = || Editor::new().plugin("Own", json!({}));
    assert_eq!(with(plugin(), "js/plugins/Own.js", "var unrelated;"), ["warning text::too-wide 1:1"]);
    assert_eq!(with(plugin(), "js/plugins/Own.js", "Window_Message.prototype.wrap = f;"), NOTHING);
    assert_eq!(with(plugin(), "js/plugins/Other.js", ""), NOTHING);
    assert_eq!(with(Editor::new(), "fonts/gamefont.css", "src: url(\"narrow.ttf\");"), NOTHING);
    let smaller = "Window_Base.prototype.standardFontSize = function() {\n    return 20;\n};";
    assert_eq!(with(Editor::new(), "js/rpg_windows.js", smaller), NOTHING);
    let own_font = Editor::new().mz().change("System", json!({"advanced": {"mainFontFilename": "narrow.woff"}}));
    assert_eq!(saying(own_font, &long).check(), NOTHING);
}
