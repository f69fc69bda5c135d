//! Compiles the Yarn scripts named on the command line with the `yarnspinner` crate.

use std::process::ExitCode;

use yarnspinner::compiler::Compiler;

fn main() -> ExitCode {
    let mut compiler = Compiler::new();
    for path in std::env::args().skip(1) {
        compiler.read_file(path);
    }
    match compiler.compile() {
        Ok(compilation) => {
            println!("{} lines", compilation.string_table.len());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
