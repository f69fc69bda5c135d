//! A scratch project, and the outcome of running a command in it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// The one that Cargo built, unless `QUESTWRIGHT` names another, such as an installed one.
pub fn binary() -> String {
    std::env::var("QUESTWRIGHT").unwrap_or_else(|_| env!("CARGO_BIN_EXE_questwright").to_owned())
}

pub struct Game {
    folder: tempfile::TempDir,
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Game {
    /// A folder with these text files.
    pub fn new(files: &[(&str, &str)]) -> Game {
        let game = Game { folder: tempfile::Builder::new().prefix("game").tempdir().unwrap() };
        for (name, text) in files {
            game.write(name, text);
        }
        game
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Game {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self
    }

    /// An opaque PNG in which neighbouring pixels differ.
    pub fn write_png(&self, name: &str, width: u32, height: u32) -> &Game {
        let image =
            image::RgbaImage::from_fn(width, height, |x, y| image::Rgba([x as u8, y as u8, (x ^ y) as u8, 255]));
        let mut bytes = std::io::Cursor::new(Vec::new());
        image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        self.write(name, bytes.into_inner())
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The files under a folder, with their bytes. Dot-files are left out.
    pub fn contents(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let read = |name: String| (name.clone(), std::fs::read(self.path(folder).join(name)).unwrap());
        files_under(&self.path(folder)).into_iter().map(read).collect()
    }

    /// The binary, about to run in the project folder with these space-separated arguments.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(binary());
        command.args(arguments.split_whitespace()).current_dir(self.root()).env_remove("GITHUB_STEP_SUMMARY");
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Run {
        let mut child = self
            .command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // The command may end without reading.
        _ = std::io::Write::write_all(&mut child.stdin.take().unwrap(), input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let run =
            Run { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) };
        assert!(run.status <= 3, "`{arguments}` crashed: {}", run.stderr);
        run
    }

    /// The JSON report of a command.
    pub fn json(&self, arguments: &str) -> Value {
        let run = self.run(&format!("{arguments} --format json"));
        serde_json::from_str(&run.stdout)
            .unwrap_or_else(|_| panic!("no JSON from `{arguments}`: {}{}", run.stdout, run.stderr))
    }

    /// Each diagnostic of a command, as `code file:line`.
    pub fn findings(&self, arguments: &str) -> Vec<String> {
        self.diagnostics(arguments, |entry| {
            format!("{} {}:{}", text(&entry["code"]), text(&entry["file"]), entry["line"])
        })
    }

    /// Each diagnostic of a command, as `message (help)`.
    pub fn messages(&self, arguments: &str) -> Vec<String> {
        self.diagnostics(arguments, |entry| format!("{} ({})", text(&entry["message"]), text(&entry["help"])))
    }

    fn diagnostics(&self, arguments: &str, describe: fn(&Value) -> String) -> Vec<String> {
        self.json(arguments)["diagnostics"].as_array().unwrap().iter().map(describe).collect()
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// What [`Game::findings`] gives for a sound project.
pub const NOTHING: [&str; 0] = [];

pub fn repository(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

pub fn fixture(name: &str) -> PathBuf {
    repository("fixtures").join(name)
}

/// The names of the files under a folder, with `/`, in order. Dot-files are left out.
pub fn files_under(folder: &Path) -> Vec<String> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).hidden(true).build().map(Result::unwrap);
    let name = |path: PathBuf| path.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
    let mut names: Vec<_> = entries.map(ignore::DirEntry::into_path).filter(|path| path.is_file()).map(name).collect();
    names.sort();
    names
}

/// A scratch copy of a folder of the fixtures.
pub fn copy_of(name: &str) -> Game {
    let (game, folder) = (Game::new(&[]), fixture(name));
    for name in files_under(&folder) {
        game.write(&name, std::fs::read(folder.join(&name)).unwrap());
    }
    game
}

/// A folder in which `init` has run.
pub fn starter() -> Game {
    let game = Game::new(&[]);
    assert_eq!(game.run("init").status, 0);
    game
}
