//! `report`. How the page behaves in a browser is tested by `tests/browser/run`.

use crate::support::{Game, NOTHING, starter};

#[test]
fn has_every_section_and_every_picture_that_it_names() {
    let game = starter();
    assert_eq!(game.run("report -o site").status, 0);
    let page = game.read("site/index.html");
    for section in ["faults", "verdicts", "maps", "graphs", "sprites", "coverage"] {
        assert!(page.contains(&format!("<section id=\"{section}\">")), "{section}");
    }
    assert!(page.contains(">proved<") && page.contains("gardener/chat") && !page.contains("://"));
    let pictures: Vec<_> = page.split(['"', '(', ')']).filter(|part| part.ends_with(".png")).collect();
    assert!(pictures.len() > 5);
    pictures.iter().for_each(|name| drop(image::open(game.path(&format!("site/{name}"))).unwrap()));
    assert_eq!(game.findings("simulate --script site/proofs/goal.play.ron"), NOTHING);
}

#[test]
fn the_same_game_gives_the_same_bytes_at_any_thread_count() {
    let game = starter();
    game.run("report -o a");
    assert!(game.command("report -o b").env("RAYON_NUM_THREADS", "5").output().unwrap().status.success());
    assert!(game.contents("a") == game.contents("b"));
}

#[test]
fn a_game_with_errors_gets_its_report_with_the_faults_marked() {
    let game = Game::new(&[
        ("a.map.ron", r##"(collision: ["...#"], entities: [Warp(at: (0, 0), to: "3,0")])"##),
        ("broken.map.ron", "(collision: ["),
        ("empty.yarn", ""),
    ]);
    assert_eq!(game.run("report -o site").status, 1);
    let page = game.read("site/index.html");
    assert!(page.contains("warp::blocked-landing") && page.contains("<mark>3,0</mark>"), "{page}");
    assert!(page.contains(r##"href="#fault-1" title"##) && page.contains("left:87.50%;top:50.00%"));
    assert!(page.contains("file::syntax") && !page.contains("id=\"verdicts\""));
}

#[test]
fn names_stay_text() {
    let name = "</title><script>alert(1)</script>";
    let game = starter();
    for (file, old) in [
        ("questwright.ron", "My Game"),
        ("maps/garden.map.ron", "the gardener"),
        ("quests/seeds.quest.ron", "Sowing Time"),
    ] {
        game.write(file, game.read(file).replace(old, name));
    }
    game.run("report -o site");
    let page = game.read("site/index.html");
    assert!(!page.contains("<script") && page.matches("&lt;script&gt;alert(1)").count() >= 4);
}

#[test]
fn somebody_elses_page_is_not_overwritten() {
    let game = starter();
    game.write("site/index.html", "mine");
    assert_eq!((game.run("report -o site").status, game.read("site/index.html").as_str()), (2, "mine"));
}
