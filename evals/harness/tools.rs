//! Lets a relayed speaker research as an API model would: through the product's own tools, within their budget.

use std::path::{Path, PathBuf};

use debate::evaluation;

use crate::Outcome;
use crate::case::Case;

#[derive(clap::Args)]
pub struct Args {
    workspace: PathBuf,
    /// The file in which the turn's calls are counted
    counter: PathBuf,
    name: String,
    /// A JSON object
    arguments: String,
}

pub fn call(args: &Args) -> Outcome<()> {
    let used: usize = std::fs::read_to_string(&args.counter).map_or(Ok(0), |count| count.parse())?;
    if used >= evaluation::TOOL_CALLS_PER_TURN {
        println!("This turn's tool budget is spent. Give your reply now.");
        return Ok(());
    }
    std::fs::write(&args.counter, (used + 1).to_string())?;
    println!("{}", evaluation::run_tool(&args.workspace, &args.name, serde_json::from_str(&args.arguments)?)?);
    Ok(())
}

/// Goes before the prompt of the turn with this name.
pub fn instructions(case: &Case, workspace: &Path, turn: &str) -> Outcome<String> {
    let counter = case.out.join("turns").join(format!("{turn}.calls"));
    Ok(format!(
        "Whatever the task below says about your own tools, look at the workspace only through this command, \
         at most {} times:\n\n    {} tool {} {} NAME 'JSON ARGUMENTS'\n\nThe tools are:\n\n{}\n\n",
        evaluation::TOOL_CALLS_PER_TURN,
        std::env::current_exe()?.display(),
        workspace.display(),
        counter.display(),
        evaluation::tools(workspace)?,
    ))
}
