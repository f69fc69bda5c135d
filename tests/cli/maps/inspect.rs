//! What the tool says of how much it read.

use serde_json::json;

use super::*;
use crate::support::NOTHING;

#[test]
fn inspect_shows_what_was_read_and_what_was_not() {
    let body = layer("collision", "1,1,0,0,0,0,0,0,0,0,0,0")
        + &warp("a", 3, 2)
        + &object_on("life", r#"type="bat""#, &[]).repeat(2);
    let game = game("", &[("a.tmx", &tmx(&body))]);
    let report = game.json("inspect");
    crate::pipeline::schemas::validate("report", &report).unwrap();
    assert_eq!(report["maps"][0]["walls"], 2);
    assert_eq!(report["maps"][0]["unread"], json!([{"layer": "life", "class": "bat", "count": 2}]));
    let text = game.run("inspect").stdout;
    assert!(
        text.contains("a (a.tmx): 4x3 tiles, 2 walls") && text.contains("2 objects of class `bat` on the layer `life`")
    );
    assert!(game.run("check").stdout.ends_with("no faults. Covered 1 map, 1 warp, walls on 1.\n"));
}

#[test]
fn maps_of_which_nothing_was_understood_are_not_called_faultless() {
    let game = game("", &[("a.tmx", &tmx("")), ("b.tmx", &tmx(""))]);
    let text = game.run("check").stdout;
    assert!(
        !text.contains("no faults") && text.contains("`conventions.warps`") && text.contains("`conventions.collision`")
    );
    assert_eq!(game.json("validate")["summary"]["covered"]["gaps"].as_array().unwrap().len(), 2);
}

#[test]
fn a_convention_that_fits_nothing_is_reported() {
    let manifest = "conventions: (\ncollision: [Tiles(layer: \"walls\"),\nTiles(layer: \"wals\"),\nTileShapes()],\n\
        warps: [(class: \"warp\"),\n(read: {\"traget\": \"{map}\"})],\nmap_id: Property(\"slug\"))";
    let game = game(manifest, &[("a.tmx", &tmx(&(layer("walls", &["0"; 12].join(",")) + &warp("a", 0, 0))))]);
    assert_eq!(
        game.findings("validate"),
        [3, 4, 6, 7].map(|line| format!("file::unused-convention questwright.ron:{line}"))
    );
    assert!(game.messages("validate")[0].ends_with("(did you mean `walls`?)"));
    assert_eq!(game.write("b.tmx", "broken").findings("validate"), ["file::syntax b.tmx:1"]);
    assert_eq!(self::game("", &[("a.tmx", &tmx(""))]).findings("validate"), NOTHING);
}

#[test]
fn one_cause_is_shown_once_to_people() {
    let game = game("", &[]);
    for number in 0..6 {
        game.write(&format!("m{number}.tmx"), tmx(&warp("gone", 0, 0)).replace("<image ", r#"<image width="16" "#));
    }
    let text = game.run("validate").stdout;
    assert_eq!((text.matches("map::image-size").count(), text.matches("in 6 places, in 6 files").count()), (1, 2));
    assert!(text.contains("6 errors, 6 warnings"));
    assert_eq!(game.run("validate --format short").stdout.matches("map::image-size").count(), 6);
}
