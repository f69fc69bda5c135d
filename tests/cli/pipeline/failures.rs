//! A run that is killed or cannot write leaves the earlier output whole, and the next run works.

use crate::support::{Game, binary, copy_of};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Output};

const JOBS: [&str; 4] = ["pack -o out", "build -o out", "build -o out --zip", "build -o out/named.zip"];

/// A shell in the game's folder, with the binary as `$0`.
fn shell(game: &Game, script: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", script, &binary()]).current_dir(game.root());
    shell
}

/// Runs each job, then with other settings under `hindered`, which must end with `status`, and then freely again.
fn each_job_survives(status: Option<i32>, hindered: impl Fn(&Game, &str) -> Output) {
    for job in JOBS {
        let (game, untroubled) = (copy_of("frozen/content"), copy_of("frozen/content"));
        assert_eq!(game.run(job).status, 0);
        let (before, job) = (game.contents("out"), format!("{job} --padding 3"));

        let run = hindered(&game, &job);
        let complaint = String::from_utf8_lossy(&run.stderr);
        assert_eq!(run.status.code(), status, "{job}: {complaint}");
        assert!(status.is_none() || complaint.contains("cannot write"), "{job}: {complaint}");
        assert!(game.contents("out") == before, "{job}");

        assert_eq!((game.run(&job).status, untroubled.run(&job).status), (0, 0));
        assert!(game.contents("out") == untroubled.contents("out") && game.contents("out") != before, "{job}");
    }
}

#[test]
fn a_kill_in_the_middle_of_a_write() {
    // Passing the limit on the size of files raises a signal, which ends the process there and then.
    each_job_survives(None, |game, job| {
        shell(game, &format!("ulimit -c 0; ulimit -f 1; exec \"$0\" {job}")).output().unwrap()
    });
}

#[test]
fn a_full_disk() {
    // With that signal ignored, the write fails instead.
    each_job_survives(Some(2), |game, job| {
        shell(game, &format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {job}")).output().unwrap()
    });
}

#[test]
fn a_read_only_folder() {
    each_job_survives(Some(2), |game, job| {
        let prepare = |script| assert!(shell(game, script).status().unwrap().success());
        // Root may write anywhere, so it acts as another user, who needs a binary within reach.
        prepare("{ ln \"$0\" tool || cp \"$0\" tool; } 2> /dev/null && chmod -R a+rX . && chmod -R a-w out");
        let mut command = shell(game, &format!("exec ./tool {job}"));
        if game.root().metadata().unwrap().uid() == 0 {
            const NOBODY: u32 = 65534;
            command.uid(NOBODY).gid(NOBODY);
        }
        let run = command.output().unwrap();
        prepare("chmod -R u+w out");
        run
    });
}
