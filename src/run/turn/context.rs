//! Everything that the turns of one run share: models, tools, journal and budget.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::budget::{Budget, spent};
use super::journal::{Entry, Journal, OldEntry};
use super::models::{ConnectedModel, ModelChoice};
use super::relay::{self, RelayedReply};
use super::requests::RequestBuilder;
use crate::engine::role::Role;
use crate::engine::run_log::Spent;
use crate::engine::turn::Turn;
use crate::engine::turn_id::TurnId;
use crate::error::{Error, Result};
use crate::model::ModelSpec;
use crate::project::Project;
use crate::project::redact::Redactor;
use crate::run::event::{Event, Frontend};

/// What the turns need to know of the session that they belong to.
pub struct SessionFacts<'a> {
    pub id: &'a str,
    pub folder: &'a Path,
    /// What the debate had spent before this session.
    pub baseline: Spent,
    /// What it has spent in all, according to its artifact.
    pub recorded: Spent,
}

pub struct RunContext<'a> {
    project: &'a Project,
    frontend: &'a dyn Frontend,
    session_id: String,
    requests: RequestBuilder,
    models: ModelChoice,
    connected: BTreeMap<ModelSpec, ConnectedModel>,
    journal: Journal,
    budget: Budget,
    redactor: Redactor,
    /// A reply that was handed in, until whatever waits for it takes it.
    relayed: RefCell<Option<RelayedReply>>,
    warned: RefCell<HashSet<String>>,
}

impl<'a> RunContext<'a> {
    /// Chooses the models, and sends nothing to any of them.
    pub async fn new(
        project: &'a Project,
        frontend: &'a dyn Frontend,
        session: SessionFacts<'_>,
        requests: RequestBuilder,
        relayed: Option<RelayedReply>,
    ) -> Result<Self> {
        let models = ModelChoice::choose(project).await?;
        models.require_prices(project)?;
        let journal = Journal::in_session(session.folder);
        Ok(Self {
            project,
            frontend,
            session_id: session.id.to_owned(),
            requests,
            models,
            connected: BTreeMap::new(),
            budget: Budget::open(&project.settings, journal.spending_file(), session.baseline, session.recorded),
            journal,
            redactor: Redactor::new(project),
            relayed: RefCell::new(relayed),
            warned: RefCell::default(),
        })
    }

    pub fn project(&self) -> &'a Project {
        self.project
    }

    pub fn frontend(&self) -> &'a dyn Frontend {
        self.frontend
    }

    pub fn requests(&self) -> &RequestBuilder {
        &self.requests
    }

    pub fn models(&self) -> &ModelChoice {
        &self.models
    }

    pub fn redactor(&self) -> &Redactor {
        &self.redactor
    }

    pub(super) fn journal(&self) -> &Journal {
        &self.journal
    }

    pub(super) fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Connects the models of these roles, so that a wrong setting shows before any call is paid for.
    pub async fn connect(&mut self, roles: impl Iterator<Item = Role>, consented: bool) -> Result<()> {
        for role in roles {
            let spec = self.models.spec(role);
            if !self.connected.contains_key(spec) {
                let model = self.models.connect(spec, self.project, self.frontend, consented).await?;
                if let Some(caveat) = model.traits().caveat {
                    self.warn(&caveat);
                }
                if model.is_relay() && self.budget.is_limited() {
                    self.warn("Relayed turns are not counted towards --max-cost or --max-tokens.");
                }
                self.connected.insert(spec.clone(), model);
            }
        }
        Ok(())
    }

    pub fn model_for(&self, role: Role) -> Result<&ConnectedModel> {
        let missing = || Error::model(format!("no model is connected for the {role}"), "Run the same command again.");
        self.connected.get(self.models.spec(role)).ok_or_else(missing)
    }

    /// The debate's total with every call of this session in it.
    pub fn total_spent(&self) -> Spent {
        self.budget.total()
    }

    /// Shows a warning once in a run.
    pub fn warn(&self, text: &str) {
        if self.warned.borrow_mut().insert(text.to_owned()) {
            self.frontend.event(Event::Warning { text: text.to_owned() });
        }
    }

    /// Takes the text that was handed in, if it is for `id`.
    pub fn take_relayed(&self, id: &str) -> Option<String> {
        self.relayed.borrow_mut().take_if(|relayed| relayed.id == id).map(|relayed| relayed.text)
    }

    /// The id of a reply that was handed in, and that nothing has taken.
    pub fn unclaimed_reply(&self) -> Option<String> {
        self.relayed.borrow().as_ref().map(|relayed| relayed.id.clone())
    }

    pub(super) fn pending_id(&self, turn: TurnId, step: usize) -> String {
        relay::pending_id(&self.session_id, turn, step)
    }

    /// A failure costs only the chance to resume, so the run goes on.
    pub(super) fn remember(&self, turn: TurnId, key: &str, entry: &Entry) {
        if let Err(cause) = self.journal.put(turn, key, entry) {
            self.warn(&format!("The journal cannot be written ({cause}). After a crash, a call may be repeated."));
        }
    }

    /// Takes over what version 0.1.0 journaled of a turn. Its calls were paid for, and are in no total yet.
    pub(super) fn adopt_old_entry(&self, turn: &Turn, key: &str) -> Option<Entry> {
        let entry = match self.journal.get_old(turn)? {
            OldEntry::Completed(completed) => {
                self.budget.add(completed.tally.spent);
                let entry = Entry::Completed(*completed);
                self.remember(turn.id, key, &entry);
                Some(entry)
            }
            OldEntry::Calls(calls) => {
                let profile = self.models.profile(turn.kind.role());
                calls.iter().for_each(|usage| self.budget.add(spent(&profile, usage)));
                None
            }
        };
        self.journal.remove_old(turn.id);
        entry
    }

    /// For a turn that the artifact now has.
    pub fn forget_turn(&self, turn: TurnId) {
        self.journal.forget(turn);
    }

    pub fn clear_journal(&self) {
        self.journal.clear();
    }

    /// Removes the prompt files that were handed out for this turn and its consultations.
    pub fn remove_prompts_of(&self, turn: TurnId) {
        relay::remove_prompts(self.project, &self.pending_id(turn, 0));
    }

    pub fn remove_all_prompts(&self) {
        relay::remove_prompts(self.project, &self.session_id);
    }
}

/// Sets the count of spending in a session's `folder`, unless it has one.
pub fn start_count_at(folder: &Path, total: Spent) {
    let file = Journal::in_session(folder).spending_file();
    if !file.exists() {
        // If the folder cannot be written, the journal warns of that.
        crate::run::state::store(&file, &total).ok();
    }
}
