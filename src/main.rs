//! The `questwright` command.

fn main() -> std::process::ExitCode {
    questwright::cli_main()
}
