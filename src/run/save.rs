//! The debate in progress and its file. Every save of a run goes through here.

use crate::artifact::{ArtifactFile, Document};
use crate::engine::apply::apply;
use crate::engine::debate::{Debate, FramingState};
use crate::engine::run_log::Spent;
use crate::engine::schedule;
use crate::engine::turn::Turn;
use crate::error::{Error, ErrorKind, Result};
use crate::project::Project;
use crate::run::checkout::Checkout;
use crate::run::event::{Event, RaisedConcern};
use crate::run::session::{Handling, OneOffResult, Session, Task};
use crate::run::turn::{CompletedTurn, RunContext, unusable};

pub struct OpenDebate<'a> {
    pub session: &'a mut Session,
    pub file: ArtifactFile,
    /// The artifact as last read or saved. For a new debate, a blank one.
    document: Document,
    on_disk: bool,
    /// A framing is not written until the user accepts it, so that cancelling leaves no trace.
    unconfirmed_framing: Option<(Turn, CompletedTurn)>,
    one_off_taken: bool,
    /// The total of all calls so far, those of failed and unsaved turns included.
    spent: Spent,
    checkout: Checkout,
}

/// What a turn did to the debate.
struct TurnEffect {
    changes: String,
    raised: Vec<RaisedConcern>,
}

impl<'a> OpenDebate<'a> {
    pub fn open(project: &Project, session: &'a mut Session) -> Result<Self> {
        let file = session.file(project)?;
        let stored = file.load()?;
        let checkout = Checkout::observe(project, session);
        checkout.check_unchanged(&file, stored.as_ref())?;
        let on_disk = stored.is_some();
        let may_begin_file = match &session.work().task {
            Task::Begin { .. } => true,
            Task::Resume | Task::Extend { .. } => false,
            Task::OneOff(one_off) => Handling::of(one_off).may_begin_artifact,
        };
        let document = match stored {
            Some(document) => document,
            None if may_begin_file => file.preview(&session.blank_debate())?,
            None => file.require()?,
        };
        let one_off_taken = session.has_saved(&document);
        let spent = document.debate.log.spent;
        Ok(Self { session, file, document, on_disk, unconfirmed_framing: None, one_off_taken, spent, checkout })
    }

    /// The debate with everything that the next save will add.
    pub fn debate(&self) -> Result<Debate> {
        let mut debate = self.document.debate.clone();
        if !self.one_off_taken {
            add_unsaved(self.session, self.unconfirmed_framing.as_ref(), &mut debate)?;
        }
        debate.log.spent = debate.log.spent.at_least(self.spent);
        Ok(debate)
    }

    /// `None` while nothing has been written.
    fn saved(&self) -> Option<&Document> {
        self.on_disk.then_some(&self.document)
    }

    pub fn conclusion(&self) -> Option<String> {
        self.saved().map(|document| conclusion(self.session, document))
    }

    pub fn has_taken_one_off(&self) -> bool {
        self.one_off_taken
    }

    pub fn check_still_in_place(&self) -> Result<()> {
        self.checkout.check_unchanged(&self.file, self.saved())
    }

    pub fn edit(&mut self, mut change: impl FnMut(&mut Debate)) -> Result<()> {
        let infallible = |debate: &mut Debate| {
            change(debate);
            Ok(())
        };
        self.save(infallible, |_, _, _| {})
    }

    /// Forgets a framing that was never written. Returns false if it is in the artifact.
    pub fn discard_framing(&mut self) -> bool {
        self.unconfirmed_framing.take().is_some()
    }

    /// Applies a finished turn and saves it. The user sees the result first, in case the disk is full.
    pub fn record(
        &mut self,
        context: &RunContext<'_>,
        turn: &Turn,
        completed: &CompletedTurn,
        elapsed_ms: u64,
    ) -> Result<()> {
        self.spent = context.total_spent();
        let frontend = context.frontend();
        let announce = |effect: &TurnEffect| {
            frontend.event(Event::TurnFinished {
                turn: turn.id.to_string(),
                speaker: turn.speaker.to_string(),
                changes: effect.changes.clone(),
                raised: effect.raised.clone(),
                tokens: completed.tally.tokens(),
                elapsed_ms,
            });
        };
        let one_off = self.session.one_off().cloned();
        let mut debate = self.debate()?;
        if let Some(task) = &one_off {
            let subject = self.session.work().opening.subject.clone();
            let spent = self.spent - self.document.debate.log.spent;
            let result = OneOffResult { task: task.clone(), subject, completed: completed.clone(), spent };
            let kept = self.session.keep_result(&result);
            if !Handling::of(task).writes_artifact {
                announce(&take_turn(&mut debate, turn, completed)?);
                self.one_off_taken = true;
                return kept;
            }
        } else if debate.progress.framing == FramingState::Due {
            let effect = take_turn(&mut debate, turn, completed)?;
            if debate.progress.framing == FramingState::Unconfirmed {
                announce(&effect);
                self.unconfirmed_framing = Some((turn.clone(), completed.clone()));
                return Ok(());
            }
        }
        let shown_path = self.file.shown().to_owned();
        let change = |debate: &mut Debate| {
            if one_off.is_none() {
                check_still_due(debate, turn, &shown_path)?;
            }
            take_turn(debate, turn, completed)
        };
        // A save starts over when someone else has just saved, but the turn is shown once.
        let mut is_shown = false;
        self.save(change, |session, document, effect| {
            if one_off.is_some() {
                session.begin_concluding(Some(document));
            }
            if !std::mem::replace(&mut is_shown, true) {
                announce(effect);
                if document.debate.is_finished() {
                    frontend.event(Event::Conclusion { markdown: conclusion(session, document) });
                }
            }
        })?;
        self.one_off_taken = one_off.is_some();
        context.forget_turn(turn.id);
        Ok(())
    }

    /// Adds the calls of a turn that failed to the artifact's total. A finished debate is left as it is, and gets
    /// them with its next turn, as does one that cannot be saved now.
    pub fn record_failure(&mut self, context: &RunContext<'_>, error: &Error) {
        self.spent = context.total_spent();
        let is_behind = |saved: &Document| !saved.debate.is_finished() && saved.debate.log.spent != self.spent;
        if error.kind == ErrorKind::Model && self.saved().is_some_and(is_behind) {
            self.edit(|_| {}).ok();
        }
    }

    fn save<T>(
        &mut self,
        mut change: impl FnMut(&mut Debate) -> Result<T>,
        mut before_write: impl FnMut(&mut Session, &Document, &T),
    ) -> Result<()> {
        self.check_still_in_place()?;
        let session = self.session.clone();
        let whole_change = |debate: &mut Debate| {
            add_unsaved(&session, self.unconfirmed_framing.as_ref(), debate)?;
            debate.log.spent = debate.log.spent.at_least(self.spent);
            change(debate)
        };
        let (document, _) = self
            .file
            .change(&self.document, whole_change, |document, result| before_write(self.session, document, result))?;
        self.document = document;
        self.on_disk = true;
        self.unconfirmed_framing = None;
        Ok(())
    }
}

/// What to show when a session ends. A debate that has no file is shown whole.
fn conclusion(session: &Session, document: &Document) -> String {
    if session.is_draft() {
        document.text().to_owned()
    } else if session.one_off().is_some() {
        document.standing()
    } else {
        document.conclusion()
    }
}

fn add_unsaved(session: &Session, framing: Option<&(Turn, CompletedTurn)>, debate: &mut Debate) -> Result<()> {
    session.apply_to(debate);
    if let Some((turn, completed)) = framing.filter(|_| debate.progress.framing == FramingState::Due) {
        take_turn(debate, turn, completed)?;
    }
    Ok(())
}

fn take_turn(debate: &mut Debate, turn: &Turn, completed: &CompletedTurn) -> Result<TurnEffect> {
    let known_concerns = debate.ledger.concerns.len();
    completed.tally.record(&mut debate.log, turn.round);
    let changes = apply(debate, turn, &completed.spoken).map_err(|fault| unusable(turn, &fault))?;
    let raised = debate.ledger.concerns.iter().skip(known_concerns).map(|concern| RaisedConcern {
        id: concern.id.to_string(),
        severity: concern.severity(),
        title: concern.title.to_string(),
    });
    Ok(TurnEffect { changes, raised: raised.collect() })
}

/// Fails if the turn is no longer due. The lock does not stop a run with another state folder, or a `git pull`.
fn check_still_due(debate: &Debate, turn: &Turn, shown_path: &str) -> Result<()> {
    if schedule::is_remaining(debate, turn) {
        return Ok(());
    }
    let message = format!("something else has moved {shown_path} on meanwhile");
    Err(Error::input(message, "Look at it before you run this again."))
}
