//! `debate mcp`.

use std::time::Duration;

use crate::cli::args::{Global, ModelArgs};
use crate::cli::{Exit, block_on};
use crate::error::Result;
use crate::mcp::{self, LONGEST_WAIT};
use crate::project::Options;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// How long a call waits before it reports that the debate is still running
    #[arg(long, value_name = "SECONDS", env = "DEBATE_MCP_WAIT", default_value = "45", value_parser = seconds)]
    wait: Duration,
    #[command(flatten)]
    models: ModelArgs,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let wait = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    wait.filter(|wait| !wait.is_zero() && *wait <= LONGEST_WAIT)
        .ok_or_else(|| format!("give more than 0 seconds, and at most {}", LONGEST_WAIT.as_secs()))
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let start = global.start()?;
    let roots = global.roots.iter().map(|root| start.join(root)).collect();
    let options = Options { hosted: true, roots, ..args.models.options() };
    block_on(mcp::serve(mcp::Setup { start, thread: global.thread.clone(), options, wait: args.wait }))?;
    Ok(Exit::Done)
}
