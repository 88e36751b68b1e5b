//! The command line: arguments in, events out. Only this module prints.

mod args;
mod commands;
mod positional;
mod running;
mod ui;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

use self::args::{Cli, Command, Global};
use self::commands::{
    agents, answer, apply, brief, check, close, completions, debate, doctor, hook, install, list, mark, mcp, new, pr,
    recheck, refresh, reply, review, show, threads, verify,
};
use self::ui::output;
use crate::error::{Error, ErrorKind, Result};
use crate::project::{Options, Project};

/// How a command ended, when it did not fail.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Exit {
    Done = 0,
    CheckFailed = 1,
    Waiting = 3,
}

/// Runs the `debate` command with this process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let json = cli.global.json;
    let result = dispatch(cli);
    for notice in crate::artifact::take_migration_notices() {
        output::warn(&notice);
    }
    match result {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) => {
            output::error(&error, json);
            ExitCode::from(match error.kind {
                ErrorKind::Input => 2,
                ErrorKind::Model => 4,
                ErrorKind::Interrupted => 130,
            })
        }
    }
}

fn dispatch(Cli { global, run, command }: Cli) -> Result<Exit> {
    let Some(command) = command else { return debate::run(&global, run) };
    if run != debate::Args::default() {
        return Err(Error::input(
            "a debate's rounds and options cannot come before a command",
            "Put the options after it.",
        ));
    }
    match command {
        Command::Review(args) => review::run(&global, args),
        Command::List => list::run(&global),
        Command::Brief(args) => brief::run(&global, args),
        Command::Threads => threads::run(&global),
        Command::New(args) => new::run(&global, args),
        Command::Agents => agents::run(&global),
        Command::Answer(args) => answer::run(&global, args),
        Command::Reply(args) => reply::run(&global, args),
        Command::Apply(args) => apply::run(&global, args),
        Command::Verify(args) => verify::run(&global, args),
        Command::Mark(args) => mark::run(&global, args),
        Command::Check(args) => check::run(&global, args),
        Command::Recheck(args) => recheck::run(&global, args),
        Command::Refresh(args) => refresh::run(&global, args),
        Command::Close(args) => close::run(&global, args),
        Command::Pr(command) => pr::run(&global, command),
        Command::Show(args) => show::run(&global, args),
        Command::Completions(args) => completions::run(args),
        Command::Man => completions::man_page(),
        Command::Doctor(args) => doctor::run(&global, args),
        Command::Install(args) => install::run(&global, args),
        Command::Hook(args) => Ok(hook::run(args)),
        Command::Mcp(args) => mcp::run(&global, args),
    }
}

impl Global {
    fn start(&self) -> Result<PathBuf> {
        let directory = self.directory.as_deref().unwrap_or(Path::new("."));
        dunce::canonicalize(directory).map_err(|cause| Error::io("open", directory.display(), &cause))
    }

    /// `options` gets the `--root` folders.
    fn project(&self, options: Options) -> Result<Project> {
        let start = self.start()?;
        Project::open(&start, Options { roots: self.roots.iter().map(|root| start.join(root)).collect(), ..options })
    }
}

/// Runs `work` to its end, or until Ctrl-C.
fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    crate::app::block_on(async {
        tokio::select! {
            biased;
            Ok(()) = tokio::signal::ctrl_c() => Err(Error::interrupted()),
            result = work => result,
        }
    })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_arguments_are_well_defined() {
        super::Cli::command().debug_assert();
    }
}
