//! The commands, and the options that several of them share.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};

use crate::app::Given;
use crate::error::{Error, Result};
use crate::project::Options;
use crate::workspace::roots::MAX_FILE_BYTES;
use crate::workspace::text::decode;

const HELP_TEMPLATE: &str = "\
{about-with-newline}
Most people need only these, in this order:
  debate review docs/plan.md   Rank the concerns, in one model call
  debate docs/plan.md          Pressure-test it: fixes that a skeptic has attacked, in about nine calls
  debate apply                 Work the fixes into the proposal, once you agree to the diff
  debate verify                Check that the code follows it
  debate check                 Pass or fail in CI, with no model

{usage-heading} {usage}

{all-args}{after-help}";

const AFTER_HELP: &str = "\
Examples:
  debate 3                                   Three rounds on this thread's proposal
  debate openspec/changes/add-search         A folder's documents as one proposal
  debate --format versus 'Replace REST with gRPC'

Exit codes:
  0 done, whatever the outcome   1 a check failed   2 bad usage or input
  3 waiting for an answer or a relayed reply
  4 the model failed or the budget ran out; the same command resumes   130 interrupted";

/// Pressure-tests a proposal before a team commits to it
#[derive(Debug, Parser)]
#[command(name = "debate", version, help_template = HELP_TEMPLATE, after_help = AFTER_HELP, max_term_width = 110)]
pub struct Cli {
    #[command(flatten)]
    pub run: crate::cli::commands::debate::Args,
    #[command(flatten)]
    pub global: Global,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Rank a proposal's concerns, with checked quotes, in one model call
    Review(crate::cli::commands::review::Args),
    /// Revise the proposal's own files so that the standing concerns no longer hold, then recheck it
    Apply(crate::cli::commands::apply::Args),
    /// Check this branch's code against the debate's fixes; exit 1 if it breaks one
    Verify(crate::cli::commands::verify::Args),
    /// Check artifacts, with no model and no network; exit 1 if one fails
    Check(crate::cli::commands::check::Args),
    /// Show a debate: its outcome and standing concerns, as text, JSON or a web page
    Show(crate::cli::commands::show::Args),
    /// List every debate with its outcome, and whether its proposal has changed since
    List,
    /// Accept a risk, or resolve or reopen a concern
    Mark(crate::cli::commands::mark::Args),
    /// Rule on the standing concerns against a revised proposal, in one call
    Recheck(crate::cli::commands::recheck::Args),
    /// Show what would be debated, and call no model
    Brief(crate::cli::commands::brief::Args),
    /// List the workspace's threads, newest first
    Threads,
    /// Start a thread
    New(crate::cli::commands::new::Args),
    /// List the specialists that a debate can call
    Agents,
    /// Answer a speaker's question
    Answer(crate::cli::commands::answer::Args),
    /// Hand in a relayed turn, or confirm the framing
    Reply(crate::cli::commands::reply::Args),
    /// Bring an artifact's summary in line with hand edits or a merge
    Refresh(crate::cli::commands::refresh::Args),
    /// Retire a debate, so that the check skips it
    Close(crate::cli::commands::close::Args),
    /// Work with a GitHub pull request
    #[command(subcommand)]
    Pr(crate::cli::commands::pr::Command),
    /// Show the workspace, settings, specialists and tools, and try each model with one small call
    Doctor(crate::cli::commands::doctor::Args),
    /// Add the skill and the MCP server to Claude Code, Codex, Gemini CLI or dsh
    Install(crate::cli::commands::install::Args),
    /// Answer a coding agent's hook; `debate install` sets these up
    #[command(hide = true)]
    Hook(crate::cli::commands::hook::Args),
    /// Serve debates over MCP, on standard input and output
    Mcp(crate::cli::commands::mcp::Args),
    /// Print the completion script for a shell
    Completions(crate::cli::commands::completions::Args),
    /// Print the man page
    Man,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "General")]
pub struct Global {
    /// Start in this folder
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub directory: Option<PathBuf>,
    /// The thread [default: the one you are in, or the only one]
    #[arg(short, long, value_name = "NAME", global = true)]
    pub thread: Option<String>,
    /// Let speakers read this folder too (repeatable)
    #[arg(long = "root", value_name = "DIR", global = true)]
    pub roots: Vec<PathBuf>,
    /// Print JSON: one event a line from a run, else one document
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Debug, Default, PartialEq, Args)]
#[command(next_help_heading = "Proposal")]
pub struct ProposalArgs {
    /// The proposal itself, or - for standard input
    #[arg(long, value_name = "TEXT", conflicts_with = "file", allow_hyphen_values = true)]
    proposal: Option<String>,
    /// A text file that holds the proposal, or - for standard input
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
}

#[derive(Debug, Default, PartialEq, Args)]
#[command(next_help_heading = "Proposal")]
pub struct ContextArgs {
    /// More for the speakers to read, such as a chat summary; - for standard input (repeatable)
    #[arg(long, value_name = "PATH")]
    context: Vec<PathBuf>,
}

#[derive(Debug, Default, PartialEq, Args)]
#[command(next_help_heading = "Models")]
pub struct ModelArgs {
    /// anthropic, openai, gemini, deepseek, openrouter, ollama, compatible, claude, codex, local or relay (repeatable)
    #[arg(long = "model", value_name = "[ROLE=]PROVIDER[:NAME]")]
    models: Vec<String>,
    /// How hard models think: low, medium or high (repeatable)
    #[arg(long = "effort", value_name = "[ROLE=]LEVEL")]
    efforts: Vec<String>,
    /// The address of a compatible or Ollama server, or of a gateway
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// Stop before spending more than this many US dollars
    #[arg(long, value_name = "USD", value_parser = dollars)]
    max_cost: Option<f64>,
    /// Stop before using more than this many tokens
    #[arg(long, value_name = "COUNT")]
    max_tokens: Option<u64>,
    /// Give speakers no web tools
    #[arg(long)]
    no_web: bool,
    /// For coding agents: relay if no model is set, and wait for the user to confirm the framing
    #[arg(long)]
    hosted: bool,
}

impl ProposalArgs {
    /// `start` is where relative paths begin.
    pub fn given(&self, start: &Path) -> Result<Option<Given>> {
        match (self.proposal.as_deref(), &self.file) {
            (Some("-"), _) => standard_input().map(|text| Some(Given::Text(text))),
            (Some(text), _) => Ok(Some(Given::Text(text.to_owned()))),
            (None, file) => file.as_deref().map(|path| file_or_input(start, path)).transpose(),
        }
    }
}

impl ContextArgs {
    pub fn given(&self, start: &Path) -> Result<Vec<Given>> {
        self.context.iter().map(|path| file_or_input(start, path)).collect()
    }
}

impl ModelArgs {
    pub fn options(self) -> Options {
        let Self { models, efforts, base_url, max_cost, max_tokens, no_web, hosted } = self;
        Options { models, efforts, base_url, max_cost, max_tokens, no_web, hosted, ..Options::default() }
    }
}

fn dollars(text: &str) -> Result<f64, String> {
    let amount = text.trim_start_matches('$').parse().ok().filter(|amount: &f64| amount.is_finite() && *amount >= 0.0);
    amount.ok_or_else(|| "give an amount such as 0.50".into())
}

fn file_or_input(start: &Path, path: &Path) -> Result<Given> {
    if path == Path::new("-") { standard_input().map(Given::Text) } else { Ok(Given::File(start.join(path))) }
}

pub fn standard_input() -> Result<String> {
    static TAKEN: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);
    if TAKEN.swap(true, std::sync::atomic::Ordering::Relaxed) {
        return Err(Error::input(
            "standard input can be read only once",
            "Give - to one option, and a file to the other.",
        ));
    }
    read_text(std::io::stdin(), "standard input")
}

pub fn read_text(source: impl Read, name: &str) -> Result<String> {
    let mut bytes = Vec::new();
    source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| Error::io("read", name, &cause))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Error::input(
            format!("{name} is larger than the limit of {} MB", MAX_FILE_BYTES >> 20),
            "Give less text.",
        ));
    }
    decode(&bytes)
        .map(|decoded| decoded.text)
        .map_err(|_| Error::input(format!("{name} is not text"), "Give plain text or Markdown."))
}
