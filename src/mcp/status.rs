//! The result of every tool: where the debate stands, what is new, and what to do next.

use std::ops::RangeInclusive;

use serde::Serialize;

use crate::app::{self, Event, FramingView, Pending, QuestionView, Snapshot, Waiting};
use crate::engine::debate::Debate;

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
    debate_id: String,
    status: State,
    next: &'static str,
    #[serde(flatten)]
    standing: Option<Standing>,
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
struct Standing {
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
    pub fn running(id: &str, next: &'static str) -> Self {
        Self { debate_id: id.to_owned(), next, ..Self::default() }
    }

    pub fn of(snapshot: Snapshot) -> Self {
        let Snapshot { id, debate, new_rounds, .. } = &snapshot;
        let base = |status, next| Self { status, ..Self::running(id, next) };
        let with_new_rounds = |status, next| Self {
            standing: Some(Standing::of(&snapshot)),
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
            app::State::Done { conclusion, .. } => {
                let next = if snapshot.is_unsaved() {
                    "Show the user the result. It is in no file: offer to save it."
                } else {
                    "Show the user the conclusion and the artifact's path."
                };
                Self { conclusion: Some(conclusion.clone()), ..with_new_rounds(State::Done, next) }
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

fn next_while_waiting(waiting: &Waiting) -> &'static str {
    if waiting.confirm.is_some() {
        "Show the user the framing in `confirm`. Give their answer to debate_confirm."
    } else if !waiting.questions.is_empty() {
        "Put the `questions` to the user. Give each answer to debate_answer."
    } else {
        "Give each pending turn that you have not yet given out to its own fresh, read-only subagent, without your \
         conversation. Say only: \"Read all of PROMPT_FILE and do what it says.\" Give its whole reply to \
         debate_reply. Never speak a turn yourself."
    }
}

impl Standing {
    fn of(snapshot: &Snapshot) -> Self {
        let debate = &snapshot.debate;
        let concerns = debate.ledger.concerns.iter();
        let concerns = concerns
            .map(|concern| format!("{} ({}, {}): {}", concern.id, concern.severity(), concern.status(), concern.title));
        Self {
            title: debate.title.to_string(),
            artifact: snapshot.artifact.clone(),
            rounds_done: debate.progress.rounds,
            rounds_planned: debate.plan.rounds,
            outcome: debate.outcome_name(),
            summary: snapshot.summary(),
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
