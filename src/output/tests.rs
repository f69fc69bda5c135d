//! Tests of writing a folder, also of the states that a kill can leave.

use std::collections::BTreeMap;
use std::fs;

use super::change::take_all;
use super::record::RECORD;
use super::*;

fn files(entries: &[(&str, &str)]) -> Vec<OutputFile> {
    entries.iter().map(|&(name, text)| OutputFile::new(name, text)).collect()
}

fn write(folder: &Path, entries: &[(&str, &str)]) -> Result<Written, Error> {
    write_folder(folder, "pack", &files(entries))
}

/// Every file but the tool's dot-files, as `name=text`.
fn contents(folder: &Path) -> BTreeMap<String, String> {
    let entries = ignore::Walk::new(folder).flatten().filter(|entry| entry.path().is_file());
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    entries.map(|entry| (name(entry.path()), fs::read_to_string(entry.path()).unwrap())).collect()
}

fn map(entries: &[(&str, &str)]) -> BTreeMap<String, String> {
    entries.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect()
}

const OLD: [(&str, &str); 5] =
    [("0.png", "old"), ("1.png", "old"), ("2.png", "old"), ("a.json", "old"), ("x/b.tres", "old")];
const NEW: [(&str, &str); 4] = [("0.png", "new"), ("1.png", "new"), ("a.json", "new"), ("c.json", "new")];

#[test]
fn only_what_changed_is_written_and_only_stale_files_go() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert_eq!(write(folder, &OLD).unwrap(), Written { changed: 5, removed: 0 });
    assert_eq!(write(folder, &OLD).unwrap(), Written::default());
    fs::write(folder.join("3.png"), "mine").unwrap();
    fs::write(folder.join("2.png"), "edited").unwrap();
    write_folder(folder, "prove", &files(&[("goal.play.ron", "proof")])).unwrap();

    assert_eq!(write(folder, &[("0.png", "old"), ("a.json", "new")]).unwrap(), Written { changed: 1, removed: 2 });
    let left =
        [("0.png", "old"), ("2.png", "edited"), ("3.png", "mine"), ("a.json", "new"), ("goal.play.ron", "proof")];
    assert_eq!(contents(folder), map(&left));
    assert_eq!(fs::read_dir(folder).unwrap().count(), left.len() + 1, "nothing else is left but the record");
}

#[test]
fn a_strangers_file_stops_the_run_before_anything_changes() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), &OLD).unwrap();
    fs::write(folder.path().join("c.json"), "mine").unwrap();
    let before = contents(folder.path());
    assert!(write(folder.path(), &NEW).unwrap_err().to_string().contains("c.json` is in the way"));
    assert_eq!(contents(folder.path()), before);
}

#[test]
fn a_strangers_file_with_the_same_bytes_stays_theirs() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("0.png"), "old").unwrap();
    write(folder.path(), &OLD).unwrap();
    write(folder.path(), &[]).unwrap();
    assert_eq!(contents(folder.path()), map(&[("0.png", "old")]));
}

#[test]
fn a_kill_after_any_step_leaves_no_table_over_other_pages() {
    for done in 0.. {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), &OLD).unwrap();
        let new = files(&NEW);
        let steps = Change::plan(folder.path(), "pack", &new).unwrap().prepare().unwrap();
        let Some(taken) = steps.get(..done) else { break };
        taken.iter().for_each(|step| step.take().unwrap());

        let left = contents(folder.path());
        for (_, version) in left.iter().filter(|(name, _)| !name.ends_with(".png")) {
            let output = if version == "old" { &OLD[..] } else { &NEW };
            let mut pages = output.iter().filter(|(name, _)| name.ends_with(".png"));
            assert!(pages.all(|(page, _)| left.get(*page) == Some(version)), "after {done} steps: {left:?}");
        }
        write(folder.path(), &[("0.png", "next")]).unwrap();
        assert_eq!(contents(folder.path()), map(&[("0.png", "next")]), "the next run clears up");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_of_nothing_but_output_changes_in_one_step() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("out");
    write(&folder, &OLD).unwrap();
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o750)).unwrap();
    let new = files(&NEW);
    let in_twin = |twin: &Path| {
        let written = Change::plan(twin, "pack", &new).unwrap().carry_out().ok();
        assert_eq!((contents(twin), contents(&folder)), (map(&NEW), map(&OLD)));
        written
    };
    assert!(FolderLock::wait(&folder).unwrap().swap(in_twin).is_some());
    assert_eq!((contents(&folder), folder.metadata().unwrap().mode() & 0o777), (map(&NEW), 0o750));
    assert_eq!(parent.path().read_dir().unwrap().count(), 1);

    let meddle = |_: &Path| fs::write(folder.join("late"), "mine").ok();
    assert!(FolderLock::wait(&folder).unwrap().swap(meddle).is_none());
    let shared = folder.metadata().unwrap().ino();
    write(&folder, &OLD).unwrap();
    assert_eq!((folder.metadata().unwrap().ino(), contents(&folder).len()), (shared, OLD.len() + 1));
}

#[test]
fn the_next_run_clears_what_a_killed_one_left() {
    let parent = tempfile::tempdir().unwrap();
    let abandoned = format!(".questwright-{}-x", &record::digest(b"a.zip")[..8]);
    fs::write(parent.path().join(abandoned), "half").unwrap();
    write_atomic(&parent.path().join("a.zip"), b"whole").unwrap();
    assert_eq!(parent.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_failed_rename_brings_the_earlier_output_back() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), &OLD).unwrap();
    let record = fs::read(folder.path().join(RECORD)).unwrap();
    let new = files(&NEW);
    let steps = Change::plan(folder.path(), "pack", &new).unwrap().prepare().unwrap();
    fs::create_dir(folder.path().join("c.json")).unwrap();
    assert!(take_all(&steps).is_err());
    assert_eq!(contents(folder.path()), map(&OLD));
    assert_eq!(fs::read(folder.path().join(RECORD)).unwrap(), record);
}

#[test]
fn nothing_outside_the_folder_is_touched() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("out");
    fs::write(parent.path().join("mine"), "mine").unwrap();
    for name in ["../mine", "/mine", "a/../../mine", r"..\mine", RECORD] {
        assert!(write(&folder, &[(name, "theirs")]).is_err(), "{name}");
    }
    fs::write(folder.join(RECORD), format!("{} pack ../mine\n", record::digest(b"mine"))).unwrap();
    write(&folder, &[]).unwrap();
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(parent.path(), folder.join("link")).unwrap();
        assert!(write(&folder, &[("link/new", "theirs")]).is_err());
    }
    assert_eq!(contents(parent.path()), map(&[("mine", "mine")]));
}

#[test]
fn written_files_are_not_content() {
    let root = tempfile::tempdir().unwrap();
    write(&root.path().join("art/out"), &[("0.png", ""), ("x/1.png", "")]).unwrap();
    write(root.path(), &[("2.png", "")]).unwrap();
    let mut names =
        ["2.png", "art/0.png", "art/out/0.png", "art/out/mine.png", "art/out/x/1.png"].map(String::from).to_vec();
    drop_written(root.path(), &mut names);
    assert_eq!(names, ["art/0.png", "art/out/mine.png"]);
}
