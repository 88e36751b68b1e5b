//! What the user is told before, during and after a run, beside the turns themselves.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Stdio;

use crate::artifact::ArtifactFile;
use crate::engine::debate::{Debate, FramingState};
use crate::engine::evidence::Source;
use crate::engine::turn::Turn;
use crate::error::Result;
use crate::research::untracked;
use crate::run::event::{Event, Position};
use crate::run::session::{Handling, Session, Task};
use crate::run::turn::RunContext;
use crate::text::line::{counted, joined};
use crate::workspace::git;
use crate::workspace::roots::git_root;

/// What the session will do, and to which file. `debate` is as the session will run it.
pub fn action(session: &Session, debate: &Debate, file: &ArtifactFile) -> String {
    let plan = &debate.plan;
    let place = |word: &str| if session.is_draft() { String::new() } else { format!(" {word} {}", file.shown()) };
    let rounds = |count: u32| format!("{}{}", if plan.auto { "up to " } else { "" }, counted(count as usize, "round"));
    match &session.work().task {
        Task::OneOff(one_off) => format!("{} {}", Handling::of(one_off).action, file.shown()),
        Task::Begin { .. } if !file.path().exists() => {
            format!("A new {} debate of {}{}", plan.format.name(), rounds(plan.rounds), place("in"))
        }
        _ if debate.is_finished() => format!("Showing the conclusion{}", place("of")),
        Task::Begin { .. } | Task::Resume => format!("Finishing the planned {}{}", rounds(plan.rounds), place("of")),
        Task::Extend { from_round } => {
            format!("Adding {}{}", rounds(plan.rounds.saturating_sub(*from_round)), place("to"))
        }
    }
}

pub fn run_started(
    context: &RunContext<'_>,
    session: &Session,
    debate: &Debate,
    file: &ArtifactFile,
    warnings: &[String],
) {
    context.frontend().event(Event::Start {
        debate_id: session.id().to_owned(),
        action: action(session, debate, file),
        format: debate.plan.format,
        rounds: debate.plan.rounds,
        models: context.models().description(),
    });
    for warning in warnings {
        context.warn(warning);
    }
    if debate.plan.no_specialists && debate.progress.framing == FramingState::Due && session.one_off().is_none() {
        warn_if_no_specialists(context, debate);
    }
}

pub fn warn_if_no_specialists(context: &RunContext<'_>, debate: &Debate) {
    if debate.plan.reviewers().is_empty() && !debate.plan.format.has_sides() {
        context.warn(
            "No specialist reviews this proposal, which limits the debate's rigour. \
             Add one with --specialist NAME; `debate agents` lists them, and files in agents/ add your own.",
        );
    }
}

/// A relayed turn is not announced: it is listed as pending.
pub fn turn_started(context: &RunContext<'_>, turn: &Turn, position: Option<Position>) -> Result<()> {
    let role = turn.kind.role();
    let connected = context.model_for(role)?;
    if !connected.is_relay() {
        context.frontend().event(Event::TurnStarted {
            turn: turn.id.to_string(),
            round: turn.round,
            speaker: turn.speaker.to_string(),
            role,
            model: connected.profile().label.clone(),
            position,
        });
    }
    Ok(())
}

/// What to know before sharing the artifact.
pub fn run_finished(context: &RunContext<'_>, session: &Session, debate: &Debate, file: &ArtifactFile) -> Result<()> {
    let quoted_files = debate.evidence().filter_map(|evidence| match &evidence.source {
        Source::File { path, .. } => Some(path.clone()),
        _ => None,
    });
    let quoted_files: Vec<String> = quoted_files.collect::<BTreeSet<_>>().into_iter().collect();
    let untracked_files = untracked(&context.project().workspace.roots, &quoted_files);
    if !untracked_files.is_empty() {
        let names = joined(untracked_files);
        context.warn(&format!("The artifact quotes what git does not track: {names}. Check that it may be shared."));
    }
    if !session.is_draft() && is_ignored_by_git(file.path()) {
        context.warn(&format!(
            "{0} is ignored by git, so reviewers and CI will not see it. Change .gitignore, or run `git add -f {0}`.",
            file.shown()
        ));
    }
    let name = file.path().file_name().unwrap_or_default().to_string_lossy();
    if let Some(text) = context.project().thread_containing(file.path())?.and_then(|thread| thread.index_hint(&name)) {
        context.frontend().event(Event::Note { text });
    }
    Ok(())
}

/// False for a tracked file, and where git cannot run.
fn is_ignored_by_git(path: &Path) -> bool {
    git_root(path).is_some_and(|repository| {
        let mut command = git::command(repository);
        command.args(["check-ignore", "--quiet", "--"]).arg(path).stdin(Stdio::null());
        command.output().is_ok_and(|output| output.status.success())
    })
}
