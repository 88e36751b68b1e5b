//! `debate answer`.

use std::path::PathBuf;

use crate::app::{self, QuestionView};
use crate::cli::Exit;
use crate::cli::args::{Global, standard_input};
use crate::cli::ui::output;
use crate::error::Result;
use crate::project::Options;
use crate::text::line::joined;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The question, such as Q1
    id: String,
    /// The answer, or - for standard input. "I don't know" leaves the question open
    #[arg(required = true)]
    text: Vec<String>,
    /// The artifact [default: the one in which that question waits]
    #[arg(long, value_name = "PATH")]
    artifact: Option<PathBuf>,
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let text = if args.text == ["-"] { standard_input()? } else { args.text.join(" ") };
    let project = global.project(Options::default())?;
    let debate = app::answer(&project, args.artifact.as_deref(), global.thread.as_deref(), &args.id, &text)?;
    let waiting: Vec<QuestionView> = debate.waiting_questions().map(QuestionView::of).collect();
    match &waiting[..] {
        _ if global.json => output::json(&serde_json::json!({"answered": args.id, "questions": waiting})),
        [] if debate.is_finished() => output::say("Answer saved. The next round will read it."),
        [] => output::say("Answer saved. Run the debate's command again to resume."),
        rest => {
            output::say(&format!("Answer saved. Still waiting: {}.", joined(rest.iter().map(|question| &question.id))))
        }
    }
    Ok(Exit::Done)
}
