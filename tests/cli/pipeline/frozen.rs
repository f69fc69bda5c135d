//! Files of format 1, which must keep their meaning in every release. (`tests/library.rs` opens the save.)

use serde_json::json;

use super::copy_of;

#[test]
fn the_content_and_its_packages_play_as_they_always_did() {
    let game = copy_of("frozen");
    let expected = json!([
        {"file": "shop.play.ron", "passed": true, "ticks": 35},
        {"file": "win.play.ron", "passed": true, "ticks": 24},
    ]);
    assert_eq!(game.json("check content")["summary"]["errors"], 0);
    assert_eq!(game.json("simulate content")["playthroughs"], expected);
    for package in ["package", "package.zip"] {
        let report =
            game.json(&format!("simulate {package} --script content/shop.play.ron --script content/win.play.ron"));
        assert_eq!(report["playthroughs"].to_string().replace("content/", ""), expected.to_string());
    }
}

#[test]
fn the_sprites_give_the_frames_and_animations_that_they_always_did() {
    let game = copy_of("frozen");
    assert_eq!(game.run("pack content -o atlas").status, 0);
    let [then, now] = ["package/atlas.json", "atlas/atlas.json"]
        .map(|name| serde_json::from_str::<serde_json::Value>(&game.read(name)).unwrap());
    assert_eq!(now["animations"], then["animations"]);
    assert_eq!(now["animations"]["spark/glow"]["frames"][1], json!({"frame": "spark/1", "ms": 120}));
    for (name, frame) in then["frames"].as_object().unwrap() {
        for key in ["w", "h", "offset_x", "offset_y", "source_w", "source_h"] {
            assert_eq!(now["frames"][name][key], frame[key], "{key} of {name}");
        }
    }
}

#[test]
fn the_baseline_and_the_comments_still_hide_the_old_faults() {
    let game = copy_of("frozen/faulty");
    assert_eq!(game.json("check")["summary"]["errors"], 6);
    let summary = &game.json("check --baseline baseline.json")["summary"];
    assert_eq!((&summary["errors"], &summary["baselined"]), (&json!(0), &json!(6)));
}
