//! `debate pr`.

use crate::cli::args::Global;
use crate::cli::commands::check::GateArgs;
use crate::cli::ui::output;
use crate::cli::{Exit, block_on};
use crate::error::Result;
use crate::gate::{Posted, PullRequest};
use crate::project::Options;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Post the outcome, the open concerns and what changed; later runs edit the same comment
    Comment(CommentArgs),
}

#[derive(Debug, clap::Args)]
pub struct CommentArgs {
    /// The pull request [default: the workflow's, or this branch's]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    number: Option<u64>,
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
    let check = args.gate.request(global, Vec::new());
    let pull = PullRequest { project: &project, number: args.number, repo: args.repo, check };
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
