//! The result of every tool: where the debate stands, what is new, and what to do next.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::findings::{Findings, RevisionView};
use crate::app::{self, Event, FramingView, NextStep, Pending, QuestionView, Revision, Snapshot, Waiting};
use crate::artifact::Document;
use crate::engine::debate::Debate;
use crate::error::Result;
use crate::gate::Report;
use crate::project::Project;

const OFFER_FIXES: &str = "Show the user the result and the artifact's path. Offer to work the fixes into the proposal \
    with debate_apply. Only the user can accept a risk: call debate_mark only if they tell you to.";

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "snake_case")]
enum State {
    #[default]
    Running,
    Waiting,
    /// For the next round, or the verdict.
    Ready,
    Done,
    Cancelled,
}

#[derive(Debug, Default, Serialize)]
pub struct Status {
    /// Only a debate or a turn that has started has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    debate_id: Option<String>,
    status: State,
    next: &'static str,
    #[serde(flatten)]
    overview: Option<Overview>,
    #[serde(flatten)]
    findings: Option<Findings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    revision: Option<RevisionView>,
    #[serde(flatten)]
    check: Option<Report>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    said: Vec<Said>,
    /// What happened since the last result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    progress: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    confirm: Option<FramingView>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pending: Vec<Pending>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    questions: Vec<QuestionView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conclusion: Option<String>,
    /// The last complete round that this result gives the caller.
    #[serde(skip)]
    pub last_reported_round: Option<u32>,
}

#[derive(Debug, Serialize)]
struct Overview {
    title: String,
    artifact: Option<String>,
    rounds_done: u32,
    rounds_planned: u32,
    outcome: String,
    summary: String,
    concerns: Vec<String>,
    tokens: u64,
    cost: Option<f64>,
}

#[derive(Debug, Serialize)]
struct Said {
    round: u32,
    speaker: String,
    text: String,
    changes: String,
}

impl Status {
    pub fn running(id: Option<&str>, next: &'static str) -> Self {
        Self { debate_id: id.map(String::from), next, ..Self::default() }
    }

    /// For a step that took no turn.
    pub fn of_artifact(document: &Document, path: &str, next: &'static str) -> Self {
        Self {
            status: State::Done,
            overview: Some(Overview::of(&document.debate, Some(path.to_owned()))),
            findings: Some(Findings::of(document)),
            ..Self::running(None, next)
        }
    }

    /// A revision that has been designed, and not written.
    pub fn of_revision(revision: &Revision, document: &Document, path: &str) -> Self {
        let (status, next) = if revision.text_to_print().is_some() {
            (State::Done, "The proposal has no file in the workspace. Show the user the revised `revision.text`.")
        } else {
            let next = "Nothing is written yet. Show the user the `notes` and the whole `diff` in `revision`, and ask. \
                Only if they agree, call debate_apply with this `artifact` as `path`, the same `only`, and `yes`: true.";
            (State::Waiting, next)
        };
        let overview = Some(Overview::of(&document.debate, Some(path.to_owned())));
        Self { status, overview, revision: Some(RevisionView::of(revision)), ..Self::running(None, next) }
    }

    pub fn of_check(report: Report) -> Self {
        let next = if report.passed {
            "Tell the user that the check passes, and any warnings."
        } else {
            "Show the user each error and its `next`. Only the user can accept a risk."
        };
        Self { status: State::Done, check: Some(report), ..Self::running(None, next) }
    }

    pub fn of(project: &Project, snapshot: Snapshot) -> Result<Self> {
        let mut status = Self::of_snapshot(&snapshot);
        if let (app::State::Done { .. }, Some(path)) = (&snapshot.state, &snapshot.artifact) {
            let document = project.named_artifact(&project.workspace.root.join(path))?.require()?;
            status.findings = Some(Findings::of(&document));
        }
        Ok(status)
    }

    fn of_snapshot(snapshot: &Snapshot) -> Self {
        let Snapshot { id, artifact, debate, new_rounds, .. } = snapshot;
        let base = |status, next| Self { status, ..Self::running(Some(id), next) };
        let with_new_rounds = |status, next| Self {
            overview: Some(Overview::of(debate, artifact.clone())),
            said: said(debate, new_rounds.clone()),
            last_reported_round: Some(*new_rounds.end()),
            ..base(status, next)
        };
        match &snapshot.state {
            app::State::Cancelled => base(State::Cancelled, "Nothing was debated. Tell the user."),
            app::State::Recalled => {
                let next = "This round was run before. Call debate_round with no `round` to continue.";
                Self { said: said(debate, new_rounds.clone()), ..base(State::Ready, next) }
            }
            app::State::Paused if *new_rounds.end() < debate.plan.rounds => {
                with_new_rounds(State::Ready, "Tell the user what changed. Then call debate_round.")
            }
            app::State::Paused => with_new_rounds(
                State::Ready,
                "The rounds are complete. Tell the user what changed. Then call debate_verdict.",
            ),
            app::State::Done { conclusion, next, one_off } => {
                let mut status = with_new_rounds(State::Done, next_when_done(snapshot, next.as_ref()));
                if one_off.is_some() {
                    status.said.clear();
                }
                Self { conclusion: Some(conclusion.clone()), ..status }
            }
            app::State::Waiting(waiting) => {
                let Waiting { pending, questions, confirm } = waiting.clone();
                // A question makes sense only beside the speeches that led to it.
                let said = if questions.is_empty() { Vec::new() } else { said(debate, *new_rounds.start()..=u32::MAX) };
                Self { pending, questions, confirm, said, ..base(State::Waiting, next_while_waiting(waiting)) }
            }
        }
    }

    pub fn with(mut self, events: Vec<Event>) -> Self {
        for event in events {
            match event {
                Event::Start { action, models, .. } => self.progress.push(format!("{action}. Model: {models}.")),
                Event::Note { text } => self.progress.push(text),
                Event::TurnFinished { speaker, changes, .. } => {
                    self.progress.push(format!("{speaker} has spoken. {changes}").trim_end().to_owned())
                }
                Event::Warning { text } if !self.warnings.contains(&text) => self.warnings.push(text),
                Event::Retry { cause, .. } => self.warnings.push(format!("Asked again, as {cause}.")),
                _ => {}
            }
        }
        self.warnings.extend(crate::artifact::take_migration_notices());
        self
    }
}

fn next_when_done(snapshot: &Snapshot, next: Option<&NextStep>) -> &'static str {
    if snapshot.verified().is_some() {
        return "Show the user the `commitments` and `departures`. A broken one needs its code fixed, and then \
            debate_verify again.";
    }
    match next {
        None => "Show the user the result. It is in no file: offer to save it.",
        Some(NextStep::Apply { .. } | NextStep::DebateOrApply { .. }) => OFFER_FIXES,
        Some(NextStep::Verify { .. }) => {
            "Show the user the result and the artifact's path. Once there is code, debate_verify checks it."
        }
        Some(_) => "Show the user the conclusion and the artifact's path.",
    }
}

fn next_while_waiting(waiting: &Waiting) -> &'static str {
    if waiting.confirm.is_some() {
        "Show the user the framing in `confirm`. Give their answer to debate_confirm."
    } else if !waiting.questions.is_empty() {
        "Put the `questions` to the user. Give each answer to debate_answer."
    } else {
        "Give each pending turn that you have not yet given out to its own fresh, read-only subagent, without your \
         conversation. Say only: \"Read all of PROMPT_FILE and do what it says.\" Give their whole replies to \
         debate_reply, all in one call. Never speak a turn yourself."
    }
}

impl Overview {
    fn of(debate: &Debate, artifact: Option<String>) -> Self {
        let concerns = debate.ledger.concerns.iter();
        let concerns = concerns
            .map(|concern| format!("{} ({}, {}): {}", concern.id, concern.severity(), concern.status(), concern.title));
        Self {
            title: debate.title.to_string(),
            artifact,
            rounds_done: debate.progress.rounds,
            rounds_planned: debate.plan.rounds,
            outcome: debate.outcome_name(),
            summary: format!("{}: {}", debate.outcome_label(), debate.outcome_detail()),
            concerns: concerns.collect(),
            tokens: debate.log.spent.tokens(),
            cost: debate.log.spent.known_dollars(),
        }
    }
}

fn said(debate: &Debate, rounds: RangeInclusive<u32>) -> Vec<Said> {
    let speeches = debate.speeches.iter().filter(|speech| rounds.contains(&speech.round));
    let said = speeches.map(|speech| Said {
        round: speech.round,
        speaker: speech.speaker.to_string(),
        text: speech.prose.as_str().to_owned(),
        changes: speech.effect.to_string(),
    });
    said.collect()
}
