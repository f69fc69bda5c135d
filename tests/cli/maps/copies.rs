//! One map is read once, from the file that the author edits.

use super::*;
use crate::support::NOTHING;

const JSON: &str = r#"{"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [], "tilesets": []}"#;
const LDTK: &str = r#"{"jsonVersion": "1.5.3", "defs": {}, "levels": [{"identifier": "a", "pxWid": 16, "pxHei": 16, "layerInstances": []}]}"#;

#[test]
fn an_export_is_passed_over_unless_it_is_named() {
    let exported = tmx(r#"<editorsettings><export target="out/b2.json" format="json"/></editorsettings>"#);
    let files =
        [("a.tmx", &*tmx("")), ("a.tmj", JSON), ("b.tmx", &exported), ("out/b2.json", JSON), ("other/a.tmj", JSON)];
    let game = game("", &files);
    assert_eq!(map_files(&game), ["a.tmx", "b.tmx", "other/a.tmj"]);
    assert_eq!(game.json("inspect")["passed_over"][1]["reason"], "an export of `b.tmx`");
    assert_eq!(game.json("inspect a.tmj")["maps"][0]["file"], "a.tmj");
}

#[test]
fn json_may_be_the_source() {
    let source = JSON.replacen('{', r#"{"editorsettings": {"export": {"format": "tmx", "target": "a.tmx"}},"#, 1);
    assert_eq!(map_files(&game("", &[("a.tmj", &source), ("a.tmx", &tmx(""))])), ["a.tmj"]);
}

#[test]
fn rules_unitys_hidden_folders_and_ldtks_exports_are_no_content() {
    let files = [
        ("rules.txt", "# all\n[town*]\nauto/more.txt\nrules.txt"),
        ("auto/more.txt", "walls.tmx"),
        ("auto/walls.tmx", "broken"),
        ("Samples~/a.tmx", "broken"),
        ("world.json", LDTK),
        ("world/tiled/0001_a.tmx", "broken"),
    ];
    let game = game("", &files);
    assert_eq!((map_files(&game), game.findings("check")), (vec!["world.json".to_owned()], Vec::new()));
    assert_eq!(game.findings("check Samples~"), ["file::syntax Samples~/a.tmx:1"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_whose_name_is_not_utf8_is_read() {
    use std::os::unix::ffi::OsStrExt;
    let game = game("", &[]);
    std::fs::write(game.root().join(std::ffi::OsStr::from_bytes(b"caf\xe9.tmx")), tmx("")).unwrap();
    assert_eq!(game.findings("check"), NOTHING);
    assert_eq!(game.json("inspect")["maps"][0]["width"], 4);
}

#[test]
fn a_project_may_itself_lie_in_a_dot_folder() {
    let game = Game::new(&[(".work/game~/a.tmj", JSON)]);
    assert_eq!(game.json("inspect .work/game~")["maps"][0]["id"], "a");
    assert_eq!(game.write(".work/w.json", LDTK).run("render .work/w.json -o a.png").status, 0);
}
