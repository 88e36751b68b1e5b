//! The result of every tool: where the debate stands, what is new, and what to do next.

use std::ops::RangeInclusive;

use serde::Serialize;

use crate::engine::debate::Debate;
use crate::error::Result;
use crate::project::Project;
use crate::run::{Ending, Event, FramingView, Pending, QuestionView, Report, Session, Waiting};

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
    pub reports: Option<u32>,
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

    /// A round that the caller has had before.
    pub fn recalled(session: &Session, debate: &Debate, round: u32) -> Self {
        let next = "This round was run before. Call debate_round with no `round` to go on.";
        Self { status: State::Ready, said: said(debate, round..=round), ..Self::running(&session.id, next) }
    }

    pub fn after(project: &Project, session: &Session, ending: Ending) -> Result<Self> {
        let (debate, first_unseen) = (session.debate(project)?, session.rounds_reported() + 1);
        let with = |status, next| Self { status, ..Self::running(&session.id, next) };
        // The command line may have run further than the caller has asked.
        let last = session.hold_after.filter(|_| !session.finished).unwrap_or(u32::MAX).min(debate.progress.rounds);
        let reporting = |report, status| Self {
            standing: Some(Standing::of(&debate, report)),
            said: said(&debate, first_unseen..=last),
            reports: Some(last),
            ..status
        };
        Ok(match ending {
            Ending::Cancelled => with(State::Cancelled, "Nothing was debated. Tell the user."),
            Ending::Held(report) if last < debate.plan.rounds => {
                reporting(report, with(State::Ready, "Tell the user what changed. Then call debate_round."))
            }
            Ending::Held(report) => reporting(
                report,
                with(State::Ready, "The rounds are complete. Tell the user what changed. Then call debate_verdict."),
            ),
            Ending::Done(report) => {
                let document = session.file(project)?.require()?;
                let (conclusion, next) = match report.artifact {
                    Some(_) => (document.conclusion(), "Show the user the conclusion and the artifact's path."),
                    None => {
                        (document.text().to_owned(), "Show the user the result. It is in no file: offer to save it.")
                    }
                };
                Self { conclusion: Some(conclusion), ..reporting(report, with(State::Done, next)) }
            }
            Ending::Waiting(Waiting { pending, questions, confirm, .. }) => {
                let next = match (&confirm, questions.is_empty()) {
                    (Some(_), _) => "Show the user the framing in `confirm`. Give their word to debate_confirm.",
                    (None, false) => "Put the `questions` to the user. Give each answer to debate_answer.",
                    (None, true) => {
                        "Give each pending turn that you have not yet given out to its own fresh, read-only subagent, \
                         without your conversation. Say only: \"Read all of PROMPT_FILE and do what it says.\" Give \
                         its whole reply to debate_reply. Never speak a turn yourself."
                    }
                };
                // A question makes sense only beside what led to it.
                let said = if questions.is_empty() { Vec::new() } else { said(&debate, first_unseen..=u32::MAX) };
                Self { pending, questions, confirm, said, ..with(State::Waiting, next) }
            }
        })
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
        self
    }
}

impl Standing {
    fn of(debate: &Debate, report: Report) -> Self {
        let concerns = debate.ledger.concerns.iter();
        let concerns = concerns
            .map(|concern| format!("{} ({}, {}): {}", concern.id, concern.severity(), concern.status(), concern.title));
        Self {
            title: debate.title.to_string(),
            artifact: report.artifact,
            rounds_done: report.rounds,
            rounds_planned: debate.plan.rounds,
            outcome: report.outcome,
            summary: report.summary,
            concerns: concerns.collect(),
            tokens: report.tokens,
            cost: report.cost,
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
