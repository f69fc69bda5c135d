//! A `build.rs` that builds a game's package whenever its content changes.
//!
//! Copy it into a crate that has `questwright` among its `[build-dependencies]`, and name your own
//! content folder. To try it here: `OUT_DIR=target cargo run --example build_script`.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use questwright::{Project, Severity};

const CONTENT: &str = "fixtures/honeyford";

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let out_dir = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let project = Project::load(CONTENT)?;
    let report = project.build(out_dir.join("game.zip"))?;

    for path in project.inputs() {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    for diagnostic in report.diagnostics() {
        let level = if diagnostic.severity() == Severity::Error { "error" } else { "warning" };
        println!("cargo::{level}={diagnostic}");
    }
    Ok(if report.has_errors() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
