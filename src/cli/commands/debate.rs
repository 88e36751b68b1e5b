//! `debate [ROUNDS] [PROPOSAL]...`: run a debate, or add rounds to one.

use std::path::PathBuf;

use crate::app::{HostFraming, Job, Preset, Run, Which};
use crate::cli::args::{ContextArgs, Global, ModelArgs, ProposalArgs};
use crate::cli::ui::screen::Screen;
use crate::cli::{Exit, positional, running};
use crate::engine::plan::Format;
use crate::error::Result;
use crate::project::{Options, Project};

#[derive(Debug, Default, PartialEq, clap::Args)]
pub struct Args {
    /// How many rounds to run or add; `auto` stops when a round brings nothing new, and 0 concludes now [default: 2]
    rounds: Option<String>,
    #[arg(value_name = "PROPOSAL", help = positional::PROPOSAL_HELP)]
    named: Vec<String>,
    /// Accept the framing, and any model download, without asking
    #[arg(short, long)]
    yes: bool,
    /// Show the turns, models, tokens and cost, and call nothing
    #[arg(long)]
    dry_run: bool,
    /// Never pause for a speaker's question: list it as open
    #[arg(long)]
    no_questions: bool,
    /// With --summary: frame the debate yourself, in place of a relayed framing turn
    #[arg(long, value_name = "TEXT", requires = "summary", allow_hyphen_values = true, help_heading = "Proposal")]
    title: Option<String>,
    /// With --title: what is proposed and why, in two or three sentences
    #[arg(long, value_name = "TEXT", requires = "title", allow_hyphen_values = true, help_heading = "Proposal")]
    summary: Option<String>,
    #[command(flatten)]
    proposal: ProposalArgs,
    #[command(flatten)]
    context: ContextArgs,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    artifact: ArtifactArgs,
    #[command(flatten)]
    models: ModelArgs,
}

#[derive(Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Format")]
struct ShapeArgs {
    /// pressure (the default), versus (for and against), panel (3 to 8 sides) or red-team (attack only)
    #[arg(long, value_enum, hide_possible_values = true)]
    format: Option<Format>,
    /// A side, as NAME or "NAME: STANCE": two for versus, three to eight for panel
    #[arg(long = "side", value_name = "NAME")]
    sides: Vec<String>,
    #[arg(long, value_enum, help = "quick: two sides, one round. deep: three rounds, judge and fact check")]
    preset: Option<Preset>,
    /// Sides speak one after another, each hearing the last
    #[arg(long)]
    sequential: bool,
    /// Have a neutral verifier check the factual claims
    #[arg(long)]
    fact_check: bool,
    /// Have a separate judge score the debate on a rubric
    #[arg(long)]
    judge: bool,
    /// A specialist by name, or as "NAME: WHAT TO CHECK" (repeatable) [default: framing picks up to three]
    #[arg(long = "specialist", value_name = "NAME")]
    specialists: Vec<String>,
    /// Call no specialist
    #[arg(long, conflicts_with = "specialists")]
    no_specialists: bool,
}

#[derive(Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Artifact")]
struct ArtifactArgs {
    /// Start another debate, and leave the proposal's last as it is
    #[arg(long, conflicts_with = "resume")]
    new: bool,
    /// Continue the proposal's debate, or the one at PATH, even if the proposal has changed
    #[arg(long = "continue", value_name = "PATH")]
    resume: Option<Option<PathBuf>>,
    /// Write the artifact here
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
}

pub fn run(global: &Global, mut args: Args) -> Result<Exit> {
    let options = Options { no_questions: args.no_questions, ..std::mem::take(&mut args.models).options() };
    let project = global.project(options)?;
    let framing = args.title.take().zip(args.summary.take()).map(|(title, summary)| HostFraming { title, summary });
    let job = job(global, args, &project)?;
    let screen = Screen::new(global.json);
    let run = Run::debate(&project, &job, &screen)?;
    if job.dry_run {
        return running::advance_and_report(&project, run, &job, &screen);
    }
    let snapshot = running::watch(&project, &screen, run.advance_framed(framing, &screen))?;
    running::report(&project, &snapshot, &job, &screen)
}

fn job(global: &Global, args: Args, project: &Project) -> Result<Job> {
    let Args { shape, artifact, .. } = args;
    let start = &project.start;
    // The first argument lands in `rounds`, whatever it is.
    let mut arguments: Vec<String> = args.rounds.into_iter().chain(args.named).collect();
    let has_rounds = arguments.first().is_some_and(|first| positional::is_rounds(first));
    let which = match artifact.resume {
        // In `debate --continue 2` the 2 is no path.
        Some(Some(path)) if !has_rounds && path.to_str().is_some_and(positional::is_rounds) => {
            arguments.insert(0, path.to_string_lossy().into_owned());
            Which::Continue(None)
        }
        Some(Some(path)) => Which::Continue(Some(start.join(path))),
        Some(None) => Which::Continue(None),
        None if artifact.new => Which::New,
        None => Which::Newest,
    };
    let mut job = Job {
        thread: global.thread.clone(),
        proposal: args.proposal.given(start)?,
        context: args.context.given(start)?,
        format: shape.format,
        sides: shape.sides,
        sequential: shape.sequential,
        fact_check: shape.fact_check,
        judge: shape.judge,
        specialists: (shape.no_specialists || !shape.specialists.is_empty()).then_some(shape.specialists),
        which,
        output: artifact.output.map(|path| start.join(path)),
        yes: args.yes,
        dry_run: args.dry_run,
        ..Job::default()
    };
    positional::take_rounds(project, &mut job, &mut arguments)?;
    positional::with_proposal(project, job.with_preset(shape.preset), &arguments)
}
