//! The debate in progress and its file: every save of a run goes through here.

use std::cell::Cell;

use crate::artifact::{ArtifactFile, Document};
use crate::engine::apply::apply;
use crate::engine::debate::{Debate, FramingState};
use crate::engine::schedule;
use crate::engine::turn::Turn;
use crate::engine::turns::Purpose;
use crate::error::{Error, Result};
use crate::run::event::{Ending, Event, FramingView, Pending, QuestionView, Report, Waiting};
use crate::run::session::Session;
use crate::run::turn::context::RunContext;
use crate::run::turn::conversation::{self, CompletedTurn};
use crate::run::turn::relay;

/// The debate and its file.
pub struct OpenDebate<'a> {
    pub session: &'a mut Session,
    pub file: ArtifactFile,
    pub document: Document,
    pub on_disk: bool,
}

impl OpenDebate<'_> {
    pub fn debate(&self) -> Debate {
        let mut debate = self.document.debate.clone();
        self.session.apply_to(&mut debate);
        debate
    }

    fn save<T>(
        &mut self,
        mut change: impl FnMut(&mut Debate) -> Result<T>,
        show: impl FnMut(&Document, &T),
    ) -> Result<T> {
        let session = &*self.session;
        let taken_up = |debate: &mut Debate| {
            session.apply_to(debate);
            change(debate)
        };
        let (document, result) = self.file.change(&self.document, taken_up, show)?;
        (self.document, self.on_disk) = (document, true);
        Ok(result)
    }

    pub fn edit(&mut self, mut change: impl FnMut(&mut Debate)) -> Result<()> {
        let changed = |debate: &mut Debate| {
            change(debate);
            Ok(())
        };
        self.save(changed, |_, _| {})
    }

    fn shown(&self) -> Option<String> {
        self.session.artifact.as_ref().filter(|_| self.on_disk).map(|_| self.file.shown().to_owned())
    }

    pub fn report(&self) -> Report {
        let debate = self.debate();
        Report {
            debate_id: self.session.id.clone(),
            artifact: self.shown(),
            outcome: debate.outcome_name(),
            summary: format!("{}: {}", debate.outcome_label(), debate.outcome_detail()),
            rounds: debate.progress.rounds,
            tokens: debate.log.spent.tokens(),
            cost: debate.log.spent.known_dollars(),
        }
    }

    pub fn waiting(&self, pending: Vec<Pending>, questions: Vec<QuestionView>, confirm: Option<FramingView>) -> Ending {
        Ending::Waiting(Waiting {
            debate_id: self.session.id.clone(),
            artifact: self.shown(),
            pending,
            questions,
            confirm,
        })
    }
}

/// A debate that has no file is shown `whole`.
pub fn conclusion(document: &Document, whole: bool) -> String {
    if whole { document.text().to_owned() } else { document.conclusion() }
}

/// The lock cannot see a run that has another state folder, nor a checkout.
fn check_due(debate: &Debate, turn: &Turn, shown: &str) -> Result<()> {
    if turn.kind.purpose() == Purpose::OneOff
        || schedule::remaining(debate).iter().flatten().any(|due| due.id == turn.id)
    {
        return Ok(());
    }
    Err(Error::input(format!("something else has moved {shown} on meanwhile"), "Look at it before you run this again."))
}

/// Applies a finished turn and saves it. The user sees the result first, whatever the disk does.
pub fn record(
    context: &RunContext<'_>,
    open: &mut OpenDebate<'_>,
    turn: &Turn,
    finished: &CompletedTurn,
    elapsed_ms: u64,
) -> Result<()> {
    let path = open.file.shown().to_owned();
    let change = |debate: &mut Debate| {
        check_due(debate, turn, &path)?;
        finished.tally.record(&mut debate.log, turn.round);
        apply(debate, turn, &finished.spoken).map_err(|fault| conversation::unusable(turn, &fault))
    };
    let (shown, whole) = (Cell::new(false), open.session.artifact.is_none());
    let show = |document: &Document, changes: &String| {
        if shown.replace(true) {
            return;
        }
        let (speaker, tokens) = (turn.speaker.to_string(), finished.tally.spent.tokens());
        context.frontend.event(Event::TurnFinished {
            turn: turn.id.to_string(),
            speaker,
            changes: changes.clone(),
            tokens,
            elapsed_ms,
        });
        let markdown = match turn.kind.purpose() {
            Purpose::OneOff => document.summary_text().to_owned(),
            _ if !document.debate.is_finished() => return,
            _ => conclusion(document, whole),
        };
        context.frontend.event(Event::Conclusion { markdown });
    };
    if let Some(mut framed) = (!open.on_disk).then(|| open.debate())
        && change(&mut framed).is_ok()
        && framed.progress.framing == FramingState::Unconfirmed
    {
        // No file is written for a framing that the user may cancel. The journal keeps it till then.
        open.document = open.file.preview(&framed)?;
        show(&open.document, &String::new());
    } else {
        if turn.kind.purpose() == Purpose::Conclusion {
            open.session.concluding = true;
            // On a full disk the conclusion must still be shown, and its save names the cause.
            let _ = open.session.save();
        }
        open.save(change, show)?;
        context.journal.forget(turn.id);
    }
    open.session.finished |= turn.kind.purpose() == Purpose::OneOff;
    if context.models.relays() {
        relay::remove_prompts(&context.project.workspace, &relay::pending_id(&context.session_id, turn.id, 0));
    }
    Ok(())
}
