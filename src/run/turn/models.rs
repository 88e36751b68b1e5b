//! Which model speaks which role.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use strum::IntoEnumIterator;

use crate::engine::role::Role;
use crate::error::{Error, Result};
use crate::model::{self, Catalog, Console, Environment, Model, ModelError, ModelSpec, Profile, Provider, Setup};
use crate::project::Project;
use crate::run::event::{Event, Frontend};
use crate::text::line::joined;
use crate::workspace::settings::{Effort, Headers};

/// Each line is one way to get a model, the most usual first.
const WAYS_TO_A_MODEL: &str = "Do one of these, then run the same command:
  - Set a key: ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY, DEEPSEEK_API_KEY or OPENROUTER_API_KEY.
  - Log in to `claude` or `codex`, to use that subscription.
  - Run `debate install`, and ask your coding agent for a debate.
  - Install Ollama from https://ollama.com/download, to run a model on this machine.";

/// The choice of models. Making it sends nothing to any of them.
pub struct ModelChoice {
    default: ModelSpec,
    /// Why that is the default, if the user set no model.
    why: Option<String>,
    by_role: BTreeMap<Role, ModelSpec>,
    effort: Option<Effort>,
    role_efforts: BTreeMap<Role, Effort>,
    headers: Headers,
    catalog: Catalog,
    environment: Environment,
}

/// A connected model, and what this run has found out about it.
pub struct ConnectedModel {
    model: Model,
    is_relay: bool,
    has_tools: Cell<bool>,
    /// The oldest rounds that its context has no room for.
    omitted_rounds: Cell<u32>,
}

impl std::ops::Deref for ConnectedModel {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.model
    }
}

impl ConnectedModel {
    pub fn label(&self) -> &str {
        &self.profile().label
    }

    pub fn is_relay(&self) -> bool {
        self.is_relay
    }

    pub fn has_tools(&self) -> bool {
        self.has_tools.get()
    }

    pub(super) fn disable_tools(&self) {
        self.has_tools.set(false);
    }

    pub(super) fn omitted_rounds(&self) -> u32 {
        self.omitted_rounds.get()
    }

    pub(super) fn omit_rounds(&self, rounds: u32) {
        self.omitted_rounds.update(|omitted| omitted.max(rounds));
    }

    /// The error for the user, saying which model failed in which part.
    pub(super) fn failed_as(&self, speaker: &str, error: ModelError) -> Error {
        let mut error = Error::from(error);
        error.message = format!("{}, as {speaker}: {}", self.label(), error.message);
        error
    }
}

impl ModelChoice {
    pub async fn choose(project: &Project) -> Result<Self> {
        let settings = &project.settings;
        let environment = Environment::from_process();
        let because = |provider: Provider, why: &str| (provider.into(), Some(why.to_owned()));
        let (default, why) = match &settings.model {
            Some(model) => (model.parse()?, None),
            None if settings.base_url.is_some() => because(Provider::Compatible, "a base URL is set"),
            None if project.options.hosted => {
                because(Provider::Relay, "no model is set, so the host's subagents speak")
            }
            None => {
                let (spec, why) = model::choose(&environment).await;
                (spec, Some(why))
            }
        };
        let headers = settings.headers.clone().unwrap_or_default();
        if let Some(unknown) = headers.providers().find(|name| Provider::named(name).is_none()) {
            let hint = format!("The providers are {}.", joined(Provider::all()));
            return Err(Error::input(format!("[headers.{unknown}] in your config file names no provider"), hint));
        }
        let by_role = settings.role_models.iter().map(|(role, model)| Ok((*role, model.parse()?)));
        Ok(Self {
            default,
            why,
            by_role: by_role.collect::<Result<_>>()?,
            effort: settings.effort,
            role_efforts: settings.role_efforts.clone(),
            headers,
            catalog: Catalog::load(Some(&project.prices_file()))?,
            environment,
        })
    }

    pub fn effort(&self, role: Role) -> Option<Effort> {
        self.role_efforts.get(&role).copied().or(self.effort)
    }

    pub fn spec(&self, role: Role) -> &ModelSpec {
        self.by_role.get(&role).unwrap_or(&self.default)
    }

    pub fn profile(&self, role: Role) -> Profile {
        self.catalog.describe(self.spec(role))
    }

    /// Each model once.
    pub fn specs(&self) -> Vec<&ModelSpec> {
        let all: BTreeSet<_> = Role::iter().map(|role| self.spec(role)).collect();
        all.into_iter().collect()
    }

    pub fn relays(&self) -> bool {
        self.specs().iter().any(|spec| spec.provider == Provider::Relay)
    }

    pub fn description(&self) -> String {
        let why = self.why.as_ref().map(|why| format!(" ({why})")).unwrap_or_default();
        let roles = self.by_role.keys().map(|role| format!("{role}: {}", self.profile(*role).label));
        joined([format!("{}{why}", self.catalog.describe(&self.default).label)].into_iter().chain(roles))
    }

    /// A cost limit means nothing without a price. Relayed turns are paid for elsewhere, and are not counted.
    pub fn require_prices(&self, project: &Project) -> Result<()> {
        let called = self.specs().into_iter().filter(|spec| spec.provider != Provider::Relay);
        let unpriced = called.map(|spec| self.catalog.describe(spec)).find(|profile| profile.price.is_none());
        match unpriced.filter(|_| project.settings.max_cost.is_some()) {
            Some(profile) => Err(Error::input(
                format!("--max-cost cannot be kept: the price of {} is unknown", profile.label),
                format!("Add its price to {}, or use --max-tokens.", project.dirs.shown(&project.prices_file())),
            )),
            None => Ok(()),
        }
    }

    /// `consented` stands for the user's yes to a download.
    pub async fn connect(
        &self,
        spec: &ModelSpec,
        project: &Project,
        frontend: &dyn Frontend,
        consented: bool,
    ) -> Result<ConnectedModel> {
        // With several providers, the address is that of the one that the user runs.
        let own_server = [Provider::Compatible, Provider::Ollama]
            .into_iter()
            .find(|provider| self.specs().iter().any(|spec| spec.provider == *provider));
        let setup = Setup {
            environment: &self.environment,
            catalog: &self.catalog,
            base_url: project
                .settings
                .base_url
                .as_deref()
                .filter(|_| own_server.is_none_or(|own| own == spec.provider)),
            headers: &self.headers,
            data_dir: &project.dirs.data,
            console: &Downloads { frontend, consented },
        };
        let model = match Model::connect(spec, &setup).await {
            // Nobody asked for Ollama: it was the last resort.
            Err(ModelError::NoOllama) if self.why.is_some() && *spec == self.default => {
                return Err(Error::input("there is no model to debate with", WAYS_TO_A_MODEL));
            }
            connected => connected?,
        };
        let is_relay = spec.provider == Provider::Relay;
        let has_tools = Cell::new(model.traits().tools && !is_relay);
        Ok(ConnectedModel { model, is_relay, has_tools, omitted_rounds: Cell::new(0) })
    }
}

struct Downloads<'a> {
    frontend: &'a dyn Frontend,
    consented: bool,
}

impl Console for Downloads<'_> {
    fn consent(&self, question: &str) -> bool {
        let asked = || matches!(self.frontend.choose(question, &["Yes".into(), "No".into()]), Ok(Some(0)));
        self.consented || (self.frontend.is_interactive() && asked())
    }

    fn progress(&self, label: &str, done: u64, total: Option<u64>) {
        self.frontend.event(Event::Download { label: label.to_owned(), done, total });
    }

    fn note(&self, text: &str) {
        self.frontend.event(Event::Note { text: text.to_owned() });
    }
}
