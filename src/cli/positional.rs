//! The positional arguments `[ROUNDS] [PROPOSAL]...`.

use clap::CommandFactory;

use crate::app::{self, Job};
use crate::cli::args::Cli;
use crate::engine::plan::Rounds;
use crate::error::{Error, Result};
use crate::project::Project;

pub const PROPOSAL_HELP: &str = "A file, several files, a folder, a URL or a sentence in quotes [default: the thread or proposal folder you are in]";

/// Points `job` at the proposal that `arguments` name, if there are any.
pub fn with_proposal(project: &Project, job: Job, arguments: &[String]) -> Result<Job> {
    let cli = Cli::command();
    let commands: Vec<&str> = cli.get_subcommands().map(clap::Command::get_name).chain(["help"]).collect();
    app::name_proposal(project, job, arguments, &commands)
}

pub fn is_rounds(argument: &str) -> bool {
    argument.eq_ignore_ascii_case("auto") || argument.parse::<i64>().is_ok()
}

/// Takes ROUNDS out of `arguments` and into `job`. It comes first, or last if no file has that name.
pub fn take_rounds(project: &Project, job: &mut Job, arguments: &mut Vec<String>) -> Result<()> {
    let text = if arguments.first().is_some_and(|first| is_rounds(first)) {
        Some(arguments.remove(0))
    } else {
        arguments.pop_if(|last| is_rounds(last) && !project.start.join(&*last).exists())
    };
    match text {
        Some(text) if text.parse() == Ok(0) => job.conclude_now = true,
        Some(text) => {
            let refuse =
                |rule| Error::input(format!("`{text}` cannot be used: {rule}"), "Two rounds suit most proposals.");
            job.rounds = Some(text.parse::<Rounds>().map_err(refuse)?);
        }
        None => {}
    }
    Ok(())
}
