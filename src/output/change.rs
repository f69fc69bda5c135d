//! Works out what must change in an output folder, prepares all of it aside, and then only renames.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::names::stays_inside;
use super::record::{self, Entry, RECORD, Record, digest};
use super::{OutputFile, Written, in_the_way};
use crate::diagnostic::Error;
use crate::import::FileKind;

/// Inside the output folder, so that it is on the same disk. What a killed run left of it is cleared by the next.
const STAGING: &str = ".questwright-staging";

#[derive(Clone)]
pub struct Change<'a> {
    folder: &'a Path,
    /// The files to write, each with whether an older one is there.
    fresh: Vec<(&'a OutputFile, bool)>,
    stale: Vec<String>,
    before: Record,
    after: Record,
}

/// One rename or removal. All that can fail for want of room has been done before the first.
#[derive(Debug)]
pub struct Step {
    target: PathBuf,
    /// What takes the target's place; with `None` it is removed.
    staged: Option<PathBuf>,
    /// A copy of what the target is before this step.
    backup: Option<PathBuf>,
}

impl<'a> Change<'a> {
    pub fn plan(folder: &'a Path, job: &str, files: &'a [OutputFile]) -> Result<Change<'a>, Error> {
        let before = record::read(folder).map_err(Error::io("read", &folder.join(RECORD)))?;
        let ours: BTreeSet<&str> = before.iter().map(|entry| entry.name.as_str()).collect();
        let mut fresh = Vec::new();
        let mut wanted = BTreeSet::new();
        let mut after = Record::new();
        for file in files {
            let path = folder.join(&file.name);
            if !stays_inside(&file.name) || file.name.contains(['\n', '\r']) || !wanted.insert(file.name.as_str()) {
                return Err(Error::Usage(format!(
                    "cannot write `{}`: that name is not safe, or is used twice",
                    file.name
                )));
            }
            let is_ours = || ours.contains(file.name.as_str()) || is_recorded_in_other_case(folder, &ours, &file.name);
            match look(folder, &file.name).map_err(Error::io("write", &path))? {
                Found::Nothing => fresh.push((file, false)),
                Found::File(length)
                    if length == file.bytes.len() as u64 && fs::read(&path).is_ok_and(|old| old == file.bytes) =>
                {
                    // Somebody else's file with the right bytes will do. It stays out of the record, so it is never
                    // removed.
                    if !is_ours() {
                        continue;
                    }
                }
                Found::File(_) if is_ours() => fresh.push((file, true)),
                Found::File(_) => return Err(in_the_way(&path)),
                Found::Other(path) => return Err(in_the_way(&path)),
            }
            after.insert(Entry { name: file.name.clone(), job: job.to_owned(), digest: digest(&file.bytes) });
        }
        let (old, others): (Vec<_>, Vec<_>) =
            before.iter().filter(|entry| !wanted.contains(entry.name.as_str())).partition(|entry| entry.job == job);
        after.extend(others.into_iter().cloned());
        let stale = stale(folder, &old, &wanted);
        Ok(Change { folder, fresh, stale, before, after })
    }

    pub fn takes_several_steps(&self) -> bool {
        self.fresh.len() + self.stale.len() > 1
    }

    /// The same change, to a folder with the same files.
    pub fn moved_to(&self, folder: &'a Path) -> Change<'a> {
        Change { folder, ..self.clone() }
    }

    pub fn carry_out(self) -> Result<Written, Error> {
        let staging = self.folder.join(STAGING);
        // The staging folder is scratch: if it cannot be removed, making it anew says why.
        _ = fs::remove_dir_all(&staging);
        if self.fresh.is_empty() && self.before == self.after {
            return Ok(Written::default());
        }
        let result = self.prepare().and_then(|steps| take_all(&steps));
        _ = fs::remove_dir_all(&staging);
        let unused: Vec<&String> = match result {
            Ok(()) => self.stale.iter().collect(),
            Err(_) => self.fresh.iter().map(|(file, _)| &file.name).collect(),
        };
        for name in unused {
            // Removes the file's folders from the innermost outwards, as long as they are empty.
            for (end, _) in name.rmatch_indices('/') {
                if fs::remove_dir(self.folder.join(&name[..end])).is_err() {
                    break;
                }
            }
        }
        result.map(|()| Written { changed: self.fresh.len(), removed: self.stale.len() })
    }

    /// Stages every new file and a copy of every old one, and lists the steps in a safe order.
    pub fn prepare(&self) -> Result<Vec<Step>, Error> {
        let mut staging = Staging { folder: self.folder, count: 0 };
        fs::create_dir(self.folder.join(STAGING)).map_err(Error::io("write into", self.folder))?;
        let is_picture = |name: &str| FileKind::Image.fits(name);
        let (pictures, tables): (Vec<_>, Vec<_>) =
            self.fresh.iter().copied().partition(|(file, _)| is_picture(&file.name));
        let (stale_pictures, stale_tables): (Vec<_>, Vec<_>) = self.stale.iter().partition(|name| is_picture(name));
        // Tables are removed before their pictures change, so that none describes the wrong picture. If only one file
        // changes, that is not needed.
        let is_alone = self.fresh.len() == 1;

        // Until the end the record names both outputs, so that a later run can clear up after a kill.
        let both = record::text(&self.before.union(&self.after).cloned().collect());
        let mut steps = vec![staging.step(RECORD, Some(both.as_bytes()), self.folder.join(RECORD).is_file())?];
        let replaced = tables.iter().rev().filter(|&&(_, exists)| exists && !is_alone).map(|(file, _)| &file.name);
        for name in replaced.chain(stale_tables) {
            steps.push(staging.step(name, None, true)?);
        }
        let tables = tables.iter().map(|&(file, exists)| (file, exists && is_alone));
        for (file, exists) in pictures.into_iter().chain(tables) {
            steps.push(staging.step(&file.name, Some(&file.bytes), exists)?);
        }
        for name in stale_pictures {
            steps.push(staging.step(name, None, true)?);
        }
        steps.push(staging.step(RECORD, Some(record::text(&self.after).as_bytes()), false)?);
        Ok(steps)
    }
}

struct Staging<'a> {
    folder: &'a Path,
    count: usize,
}

impl Staging<'_> {
    fn step(&mut self, name: &str, bytes: Option<&[u8]>, exists: bool) -> Result<Step, Error> {
        self.count += 1;
        let scratch = |ending: &str| self.folder.join(STAGING).join(format!("{}.{ending}", self.count));
        let step = Step {
            target: self.folder.join(name),
            staged: bytes.map(|_| scratch("new")),
            backup: exists.then(|| scratch("old")),
        };
        let prepare = || {
            if let Some(backup) = &step.backup {
                fs::hard_link(&step.target, backup).or_else(|_| fs::copy(&step.target, backup).map(drop))?;
            }
            if let Some((folder, _)) = name.rsplit_once('/') {
                fs::create_dir_all(self.folder.join(folder))?;
            }
            if let (Some(staged), Some(bytes)) = (&step.staged, bytes) {
                fs::write(staged, bytes)?;
            }
            io::Result::Ok(())
        };
        prepare().map_err(Error::io("write", &step.target))?;
        Ok(step)
    }
}

impl Step {
    pub fn take(&self) -> io::Result<()> {
        self.put(self.staged.as_deref())
    }

    fn put(&self, file: Option<&Path>) -> io::Result<()> {
        file.map_or_else(|| fs::remove_file(&self.target), |file| fs::rename(file, &self.target))
    }
}

/// If a step fails, those before it are undone, as far as the system lets them be.
pub fn take_all(steps: &[Step]) -> Result<(), Error> {
    for (done, step) in steps.iter().enumerate() {
        if let Err(error) = step.take() {
            for step in steps[..done].iter().rev() {
                _ = step.put(step.backup.as_deref());
            }
            return Err(Error::io("write", &step.target)(error));
        }
    }
    Ok(())
}

enum Found {
    Nothing,
    File(u64),
    /// The path that is in the way: a link or a folder with the file's name, or a file or link where its folder should
    /// be.
    Other(PathBuf),
}

/// Follows no link, as one could lead out of the folder.
fn look(folder: &Path, name: &str) -> io::Result<Found> {
    for end in name.match_indices('/').map(|(at, _)| at).chain([name.len()]) {
        let path = folder.join(&name[..end]);
        match fs::symlink_metadata(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => break,
            Err(error) => return Err(error),
            Ok(found) if end == name.len() && found.is_file() => return Ok(Found::File(found.len())),
            Ok(found) if end < name.len() && found.is_dir() => {}
            Ok(_) => return Ok(Found::Other(path)),
        }
    }
    Ok(Found::Nothing)
}

/// The earlier files that are no longer wanted. One that somebody has changed since is theirs now.
fn stale(folder: &Path, old: &[&Entry], wanted: &BTreeSet<&str>) -> Vec<String> {
    let respelled: BTreeMap<String, &str> = wanted.iter().map(|&name| (name.to_lowercase(), name)).collect();
    let is_stale = |entry: &&&Entry| {
        matches!(look(folder, &entry.name), Ok(Found::File(_)))
            && fs::read(folder.join(&entry.name)).is_ok_and(|bytes| digest(&bytes) == entry.digest)
            && !respelled.get(&entry.name.to_lowercase()).is_some_and(|name| is_one_file(folder, name, &entry.name))
    };
    let names: BTreeSet<&String> = old.iter().filter(is_stale).map(|entry| &entry.name).collect();
    names.into_iter().cloned().collect()
}

fn is_recorded_in_other_case(folder: &Path, recorded: &BTreeSet<&str>, name: &str) -> bool {
    recorded.iter().any(|other| other.to_lowercase() == name.to_lowercase() && is_one_file(folder, name, other))
}

/// On Windows and macOS, two names that differ in letter case mean one file.
fn is_one_file(folder: &Path, a: &str, b: &str) -> bool {
    matches!([a, b].map(|name| folder.join(name).canonicalize()), [Ok(a), Ok(b)] if a == b)
}
