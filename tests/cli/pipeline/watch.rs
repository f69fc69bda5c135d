//! `check --watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::channel;
use std::time::Duration;

use super::MANIFEST;
use super::{faulty_game, giving};
use crate::support::Game;

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn each_change_brings_a_new_report() {
    let game = faulty_game();
    let mut command = game.command("check --watch --format short");
    let child = command.arg(game.root()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut running = Running(child.unwrap());
    let (output, (sender, lines)) = (BufReader::new(running.0.stdout.take().unwrap()), channel());
    std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    // The timeout only turns a hang into a failure.
    let await_line = |wanted: &str| while lines.recv_timeout(Duration::from_secs(60)).expect(wanted) != wanted {};

    await_line("Checked 1 file: 1 error, 0 warnings.");
    game.write("a.talk.ron", giving(&[]));
    await_line("Checked 1 file: no faults.");
    game.write("new/folder/b.talk.ron", giving(&["axe"]));
    await_line("Checked 2 files: 1 error, 0 warnings.");
    game.write("new/folder/b.talk.ron", giving(&["axe", "bow"]));
    await_line("Checked 2 files: 2 errors, 0 warnings.");
    std::fs::remove_dir_all(game.path("new")).unwrap();
    await_line("Checked 1 file: no faults.");

    let aside = Game::new(&[]);
    std::fs::rename(game.root(), aside.path("game")).unwrap();
    std::thread::sleep(Duration::from_millis(300));
    game.write(MANIFEST.0, MANIFEST.1).write("a.talk.ron", giving(&["axe", "bow", "cap"]));
    await_line("Checked 1 file: 3 errors, 0 warnings.");
}
