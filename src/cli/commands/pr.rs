//! `debate pr`.

use std::path::PathBuf;

use crate::cli::args::Global;
use crate::cli::commands::check::GateArgs;
use crate::cli::ui::output;
use crate::cli::{Exit, block_on};
use crate::error::{Error, Result};
use crate::gate::{Posted, PullRequest};
use crate::project::{Options, Project};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Post the outcome, the open concerns with their fixes, and what changed; later runs edit the same comment
    Comment(CommentArgs),
}

#[derive(Debug, clap::Args)]
pub struct CommentArgs {
    /// The pull request [default: the workflow's, or this branch's]
    #[arg(value_name = "NUMBER")]
    number: Option<PathBuf>,
    /// Artifacts or their proposals, with or without a NUMBER before them [default: all that the branch changed]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// [default: GH_REPO, GITHUB_REPOSITORY, or the remote named origin]
    #[arg(long, value_name = "OWNER/NAME")]
    repo: Option<String>,
    #[command(flatten)]
    gate: GateArgs,
    /// Print the comment, and contact nobody
    #[arg(long)]
    dry_run: bool,
}

pub fn run(global: &Global, Command::Comment(args): Command) -> Result<Exit> {
    let project = global.project(Options::default())?;
    let (number, paths) = number_and_paths(&project, args.number, args.paths)?;
    let check = args.gate.request(global, paths);
    let pull = PullRequest { project: &project, number, repo: args.repo, check };
    if args.dry_run {
        let body = pull.preview()?;
        if global.json {
            output::json(&serde_json::json!({"action": "dry_run", "body": body}));
        } else {
            output::say(&body);
        }
        return Ok(Exit::Done);
    }
    let posted = block_on(pull.post(&output::warn))?;
    if posted == Posted::JobSummary {
        output::warn("The token may not comment. A fork's never can; any other needs `pull-requests: write`.");
    }
    match posted {
        _ if global.json => output::json(&posted),
        Posted::Created { url } => output::say(&format!("Posted {url}")),
        Posted::Updated { url } => output::say(&format!("Updated {url}")),
        Posted::Unchanged { url } => output::say(&format!("Nothing to change in {url}")),
        Posted::Nothing => output::say("This pull request touches no debate, so nothing was posted."),
        Posted::JobSummary => output::say("Written to the job's summary."),
    }
    Ok(Exit::Done)
}

/// The number is optional, so the first argument may be a path already.
fn number_and_paths(
    project: &Project,
    first: Option<PathBuf>,
    mut paths: Vec<PathBuf>,
) -> Result<(Option<u64>, Vec<PathBuf>)> {
    let Some(first) = first else { return Ok((None, paths)) };
    if let Some(number @ 1..) = first.to_str().and_then(|word| word.parse().ok()) {
        return Ok((Some(number), paths));
    }
    if !project.start.join(&first).exists() {
        let message = format!("{} is neither a pull request's number nor a path", first.display());
        return Err(Error::input(message, "Write `debate pr comment 12`, or name an artifact or its proposal."));
    }
    paths.insert(0, first);
    Ok((None, paths))
}
