//! Which model speaks which role.

use std::cell::Cell;
use std::collections::BTreeMap;

use crate::engine::role::Role;
use crate::error::{Error, Result};
use crate::model::{self, Catalog, Console, Environment, Model, ModelSpec, Profile, Provider, Setup};
use crate::project::Project;
use crate::run::event::{Event, Frontend};
use crate::text::line::joined;

/// The choice of models. Making it sends nothing to any of them.
pub struct ModelChoice {
    default: ModelSpec,
    /// Why, where the user set no model.
    why: Option<String>,
    by_role: BTreeMap<Role, ModelSpec>,
    catalog: Catalog,
    environment: Environment,
}

/// A connected model, and what this run has found out about it.
pub struct ConnectedModel {
    pub model: Model,
    pub is_relay: bool,
    pub has_tools: Cell<bool>,
    /// The oldest rounds that its context has no room for.
    pub omitted_rounds: Cell<u32>,
}

impl ModelChoice {
    pub async fn choose(project: &Project) -> Result<Self> {
        let (settings, environment) = (&project.settings, Environment::from_process());
        let only = |provider, why: &str| (ModelSpec { provider, name: None }, Some(why.to_owned()));
        let (default, why) = match &settings.model {
            Some(model) => (model.parse()?, None),
            None if settings.base_url.is_some() => only(Provider::Compatible, "a base URL is set"),
            None if project.options.hosted => only(Provider::Relay, "no model is set, so the host's subagents speak"),
            None => {
                let (spec, why) = model::choose(&environment).await;
                (spec, Some(why))
            }
        };
        let by_role =
            settings.role_models.iter().map(|(role, model)| Ok((*role, model.parse()?))).collect::<Result<_>>()?;
        let catalog = Catalog::load(Some(&project.prices_file()))?;
        Ok(Self { default, why, by_role, catalog, environment })
    }

    pub fn spec(&self, role: Role) -> &ModelSpec {
        self.by_role.get(&role).unwrap_or(&self.default)
    }

    pub fn profile(&self, role: Role) -> Profile {
        self.catalog.describe(self.spec(role))
    }

    /// Each model once.
    pub fn specs(&self) -> Vec<&ModelSpec> {
        let all: std::collections::BTreeSet<_> = Role::ALL.into_iter().map(|role| self.spec(role)).collect();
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

    /// A cost limit means nothing without a price.
    pub fn require_prices(&self, project: &Project) -> Result<()> {
        let unpriced =
            self.specs().into_iter().map(|spec| self.catalog.describe(spec)).find(|profile| profile.price.is_none());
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
            data_dir: &project.dirs.data,
            console: &Downloads { frontend, consented },
        };
        let model = Model::connect(spec, &setup).await?;
        let has_tools = model.traits().tools.into();
        Ok(ConnectedModel {
            model,
            is_relay: spec.provider == Provider::Relay,
            has_tools,
            omitted_rounds: Cell::new(0),
        })
    }
}

struct Downloads<'a> {
    frontend: &'a dyn Frontend,
    consented: bool,
}

impl Console for Downloads<'_> {
    fn consent(&self, question: &str) -> bool {
        let asked = || self.frontend.choose(question, &["Yes".into(), "No".into()]) == Ok(Some(0));
        self.consented || (self.frontend.is_interactive() && asked())
    }

    fn progress(&self, label: &str, done: u64, total: Option<u64>) {
        self.frontend.event(Event::Download { label: label.to_owned(), done, total });
    }

    fn note(&self, text: &str) {
        self.frontend.event(Event::Note { text: text.to_owned() });
    }
}
