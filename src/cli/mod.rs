//! The command line: arguments in, events out. Only this module prints.

/// Runs the `debate` command with this process's arguments.
pub fn main() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}
