//! What `tests/fuzz/run` does with each input. Compiled only for the fuzzer and the tests.
//!
//! An input takes the place of one file in a scratch project, and goes as far down the pipeline as it can.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::diagnostic::baseline::Baseline;
use crate::diagnostic::format::{Context, Format, Results};
use crate::init::detect;
use crate::play::interactive::Prompt;
use crate::play::rpgmaker::{Engine, Trace};
use crate::world::rpgmaker::Data;
use crate::{Direction, Error, Game, Package, Project, Verb};

/// Through the harbour of `fixtures/gullrock`, with every kind of answer.
const RPGMAKER_INPUTS: &str =
    "wait,up,left,ok,choice 0,left,left,up,ok,buy 0,leave,up,ok,number 417,item 1,battle win,use 1";

/// The scratch project.
pub struct Harness {
    folder: tempfile::TempDir,
    name: String,
}

impl Harness {
    /// Inputs stand in for the first file. The others are copied beside it.
    pub fn new(files: &[PathBuf]) -> Harness {
        let folder = tempfile::tempdir().expect("a scratch folder");
        for file in files {
            let copy = folder.path().join(name_in_project(file));
            fs::create_dir_all(copy.parent().expect("a folder")).expect("a scratch folder");
            if *file != files[0] {
                fs::copy(file, copy).expect("a file to copy");
            }
        }
        Harness { folder, name: name_in_project(&files[0]) }
    }

    /// Panics on a fault of the product. Says whether the input was accepted.
    pub fn run(&self, input: &[u8]) -> bool {
        let text = String::from_utf8_lossy(input);
        match self.name.as_str() {
            "baseline.json" => Baseline::parse(&text, Path::new(&self.name)).is_ok(),
            "save.json" => Package::open(self.folder.path().join("package.zip"))
                .expect("a package")
                .resume(&text)
                .map(play)
                .is_ok(),
            "game.json" => {
                let package = Package::open(self.folder.path().join("package.zip")).expect("a package");
                package.with_game(input).and_then(|package| package.start(1).map(play)).is_ok()
            }
            "prompt.txt" => self.type_at_prompt(&text),
            "script.txt" => self.build("script.talk.ron", conversation_of(&text).as_bytes()),
            name => self.build(name, input),
        }
    }

    fn build(&self, name: &str, input: &[u8]) -> bool {
        fs::write(self.folder.path().join(name), input).expect("a scratch file");
        let project = Project::load(self.folder.path()).expect("a fault in content is a finding");
        let mut report = project.check();
        // Drawing and guessing are slow, so a share of the inputs does for them.
        if input.len().is_multiple_of(4) {
            Baseline::default().hide(&mut report);
            let explain = |_| String::new();
            let context = Context { colour: false, deny_warnings: false, project_folder: String::new(), explain };
            Format::Human.write(&report, &Results::default(), &context, &mut io::sink()).expect("a report");
            detect::guess(self.folder.path()).expect("a guess");
        }
        if let Some(data) = project.rpgmaker() {
            // A game with faults can still be played.
            play_rpgmaker(&project, data);
            return !report.has_errors();
        }
        if report.has_errors() {
            return false;
        }
        for conversation in project.world().conversations.values().take(3) {
            if let Ok(mut prompt) = Prompt::conversation(&project, &conversation.id, 1, false) {
                ["1", "2", "again", "2", "1"].into_iter().for_each(|line| prompt.enter(line));
            }
        }
        match project.build(self.folder.path().join(".package")) {
            Ok(report) => !report.has_errors(),
            Err(error @ Error::Package { .. }) => panic!("sound content gave a package that does not open: {error}"),
            Err(_) => false,
        }
    }

    fn type_at_prompt(&self, text: &str) -> bool {
        let project = Project::load(self.folder.path()).expect("a project");
        let mut prompt = Prompt::game(&project, None, 1, false).expect("a game");
        // `save` would write wherever the input says.
        text.lines().filter(|line| !line.to_lowercase().contains("save")).for_each(|line| prompt.enter(line));
        !prompt.met_fault
    }
}

/// The files of an RPG Maker game keep their folders. All others lie side by side.
fn name_in_project(file: &Path) -> String {
    let name = file.file_name().expect("a file").to_string_lossy();
    match &*name {
        "plugins.js" => format!("js/{name}"),
        _ if file.parent().is_some_and(|folder| folder.ends_with("data")) => format!("data/{name}"),
        _ => name.into_owned(),
    }
}

fn play_rpgmaker(project: &Project, data: &Data) {
    let (engine, mut lines) = (Engine::new(data), Vec::new());
    let trace = Trace::start(&engine, &project.world().settings, None, 1, &mut lines, &mut Default::default());
    trace.into_iter().for_each(|mut trace| RPGMAKER_INPUTS.split(',').for_each(|input| trace.enter(input, &mut lines)));
}

/// Three lines: a condition, an effect and a text.
fn conversation_of(script: &str) -> String {
    let mut lines = script.splitn(3, '\n');
    let [when, run, text] = [(); 3].map(|()| ron::to_string(lines.next().unwrap_or_default()).expect("text is RON"));
    format!("(start: \"a\", nodes: {{\"a\": (text: {text}, run: [{run}], choices: [(text: \"b\", when: {when})])}})")
}

/// Takes a short walk, and uses whatever is within reach.
fn play(mut game: Game) {
    for direction in [Direction::Right, Direction::Up, Direction::Left, Direction::Down] {
        _ = (game.step(direction), game.tick(&[direction]), game.choose(0));
        for entity in game.entities() {
            _ = (game.act(Verb::Talk, entity.index), game.choose(0), game.act(Verb::Grab, entity.index));
        }
        _ = (game.journal(), game.animation(), game.pixel(), game.is_won(), game.take_events());
    }
    game.save();
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A fuzzer that starts from a refused input only ever tries the first check.
    #[test]
    fn every_target_accepts_its_seed() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let table = fs::read_to_string(root.join("tests/seeds/targets.txt")).unwrap();
        for row in table.lines().filter(|row| !row.is_empty() && !row.starts_with('#')) {
            let listed = row.split_whitespace().skip(2).map(|path| root.join(path));
            let files: Vec<PathBuf> = listed
                .flat_map(|path| match path.read_dir() {
                    Ok(entries) => entries.map(|entry| entry.unwrap().path()).collect(),
                    Err(_) => vec![path],
                })
                .collect();
            assert!(Harness::new(&files).run(&fs::read(&files[0]).unwrap()), "{row}");
        }
    }
}
