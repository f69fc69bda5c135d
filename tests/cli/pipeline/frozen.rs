//! Files of format 1, which must keep their meaning in every release. (`tests/library.rs` opens the save.)

use crate::support::{NOTHING, copy_of};
use serde_json::json;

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

#[test]
fn templates_tilesets_and_levels_in_files_of_their_own_shape_the_game() {
    let game = copy_of("frozen/endings");
    assert_eq!(game.findings("check"), NOTHING);
    // The playthrough meets a wall of each tileset and of the level, and the pickup of each template.
    assert_eq!(
        game.json("simulate --script win.play.ron")["playthroughs"],
        json!([{"file": "win.play.ron", "passed": true, "ticks": 8}])
    );
}

#[test]
fn the_world_file_asks_for_each_of_its_maps() {
    for (map, finding) in [("field.json", "file::missing farm.world:2"), ("barn.tmx", "file::missing farm.world:3")] {
        let game = copy_of("frozen/endings");
        std::fs::remove_file(game.path(map)).unwrap();
        assert!(game.findings("validate").contains(&finding.into()), "{map}");
    }
}

#[test]
fn yarn_projects_keep_their_titles_apart_and_the_test_plan_runs() {
    let game = copy_of("frozen/endings");
    for (id, line) in [("act1/story:Start", "You have 0 coins."), ("act2/story:Start", "Good night.")] {
        assert!(game.run(&format!("simulate --talk {id}")).stdout.contains(line), "{id}");
    }
    let passed = json!({"file": "act1/stall.testplan", "passed": true, "ticks": 0});
    assert!(game.json("simulate")["playthroughs"].as_array().unwrap().contains(&passed));
    game.write("act1/stall.yarn", game.read("act1/stall.yarn").replace("> 9", "> 4"));
    assert_eq!(game.findings("simulate"), ["play::failed act1/stall.testplan:5"]);
}

#[test]
fn an_image_of_each_ending_is_packed() {
    let game = copy_of("frozen/endings");
    assert_eq!(game.findings("pack -o out"), NOTHING);
    let atlas: serde_json::Value = serde_json::from_str(&game.read("out/atlas.json")).unwrap();
    let names = ["icons/bmp", "icons/gif", "icons/jpeg", "icons/jpg", "icons/tga", "icons/webp", "moth/0"];
    assert_eq!(json!(names.map(|name| &atlas["frames"][name]["w"])), json!([1, 2, 3, 4, 5, 6, 3]));
    assert_eq!(
        atlas["animations"]["moth/fly"]["frames"],
        json!([{"frame": "moth/0", "ms": 70}, {"frame": "moth/1", "ms": 90}])
    );
}
