//! What the user is told before, during and after a run, beside the turns themselves.

use crate::artifact::ArtifactFile;
use crate::engine::debate::{Debate, FramingState};
use crate::engine::evidence::Source;
use crate::engine::turn::Turn;
use crate::error::Result;
use crate::research::untracked;
use crate::run::event::Event;
use crate::run::session::{Session, Task};
use crate::run::turn::context::RunContext;
use crate::text::line::{counted, joined};

/// What the session will do, and to which file.
pub fn action(session: &Session, file: &ArtifactFile, on_disk: bool) -> String {
    let plan = &session.opening.plan;
    let place = |word: &str| session.artifact.as_ref().map(|_| format!(" {word} {}", file.shown())).unwrap_or_default();
    let rounds = |count: u32| format!("{}{}", if plan.auto { "up to " } else { "" }, counted(count as usize, "round"));
    match session.task {
        Task::Begin { .. } if !on_disk => {
            format!("A new {} debate of {}{}", plan.format.name(), rounds(plan.rounds), place("in"))
        }
        Task::Begin { .. } | Task::Resume => format!("Finishing the planned {}{}", rounds(plan.rounds), place("of")),
        Task::Extend { from_round } => format!("Adding {}{}", rounds(plan.rounds - from_round), place("to")),
        Task::Recheck => format!("Rechecking the concerns{}", place("of")),
    }
}

pub fn start(
    context: &RunContext<'_>,
    session: &Session,
    file: &ArtifactFile,
    debate: &Debate,
    on_disk: bool,
    warnings: &[String],
) {
    let plan = &session.opening.plan;
    context.frontend.event(Event::Start {
        debate_id: session.id.clone(),
        action: action(session, file, on_disk),
        format: plan.format,
        rounds: plan.rounds,
        models: context.models.description(),
    });
    warnings.iter().for_each(|warning| context.warn(warning));
    if plan.no_specialists && debate.progress.framing == FramingState::Due {
        specialists(context, debate);
    }
}

pub fn specialists(context: &RunContext<'_>, debate: &Debate) {
    if debate.plan.reviewers().is_empty() && !debate.plan.format.has_sides() {
        context.warn(
            "No specialist reviews this proposal, which limits the debate's rigour. \
             Add one with --specialist NAME; `debate agents` lists them, and files in agents/ add your own.",
        );
    }
}

/// A relayed turn is not announced: it is listed as pending.
pub fn turn_started(context: &RunContext<'_>, turn: &Turn) -> Result<()> {
    let (role, voice) = (turn.kind.role(), context.voice(turn.kind.role())?);
    if !voice.is_relay {
        let (speaker, model) = (turn.speaker.to_string(), voice.model.profile().label.clone());
        context.frontend.event(Event::TurnStarted {
            turn: turn.id.to_string(),
            round: turn.round,
            speaker,
            role,
            model,
        });
    }
    Ok(())
}

pub fn end(context: &RunContext<'_>, file: &ArtifactFile, debate: &Debate) -> Result<()> {
    let quoted = debate.evidence().filter_map(|evidence| match &evidence.source {
        Source::File { path, .. } => Some(path.clone()),
        _ => None,
    });
    let quoted: Vec<String> = quoted.collect::<std::collections::BTreeSet<_>>().into_iter().collect();
    let loose = untracked(&context.project.workspace.roots, &quoted);
    if !loose.is_empty() {
        context.warn(&format!(
            "The artifact quotes what git does not track: {}. Check that it may be shared.",
            joined(loose)
        ));
    }
    let name = file.path().file_name().unwrap_or_default().to_string_lossy();
    if let Some(text) = context.project.holder(file.path())?.and_then(|thread| thread.index_hint(&name)) {
        context.frontend.event(Event::Note { text });
    }
    Ok(())
}
