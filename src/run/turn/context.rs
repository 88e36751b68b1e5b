//! Everything that the turns of one run share: models, tools, journal and budget.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use crate::engine::debate::Debate;
use crate::engine::evidence::{Mark, Source};
use crate::engine::prompt::{self, Material, Prompt};
use crate::engine::role::Role;
use crate::engine::tool::ToolSpec;
use crate::engine::turn::Turn;
use crate::engine::turn_id::TurnId;
use crate::error::{Error, Result};
use crate::model::{Exchange, ModelSpec, Request};
use crate::project::Project;
use crate::project::redact::Redactor;
use crate::research::Research;
use crate::run::event::{Event, Frontend};
use crate::run::turn::budget::Budget;
use crate::run::turn::journal::Journal;
use crate::run::turn::models::{ConnectedModel, ModelChoice};
use crate::run::turn::relay::RelayedReply;
use crate::run::turn::tools;
use crate::workspace::agents::Agents;

/// What it takes to word a request, with no model connected.
pub struct RequestBuilder {
    pub agents: Agents,
    pub research: Research,
    brief: String,
    roster: Vec<(String, String)>,
}

/// The form that a request takes for one model.
#[derive(Default, Clone, Copy)]
pub struct Form<'a> {
    pub tools: bool,
    pub constrained: bool,
    /// What was wrong with the last reply.
    pub fault: Option<&'a str>,
}

impl RequestBuilder {
    pub fn new(project: &Project, brief: &str, thread_dir: Option<PathBuf>, no_specialists: bool) -> Self {
        let agents = Agents::discover(&project.workspace, &project.dirs);
        let roster = if no_specialists { Vec::new() } else { agents.roster(brief) };
        Self { agents, research: project.research(brief, thread_dir), brief: brief.to_owned(), roster }
    }

    pub fn has_specialists(&self) -> bool {
        !self.roster.is_empty()
    }

    pub fn prompt(&self, debate: &Debate, turn: &Turn, omitted_rounds: u32) -> Prompt {
        let role = turn.kind.role();
        let own = turn.kind.specialist().map_or_else(|| self.agents.role_override(role), |name| self.agents.find(name));
        let persona = own.map_or(prompt::persona(role), |agent| &agent.prompt);
        Prompt::new(debate, turn, &Material { brief: &self.brief, roster: &self.roster, persona, omitted_rounds })
    }

    pub fn request(&self, prompt: &Prompt, exchanges: &[Exchange], form: Form<'_>) -> Request {
        let schema = match form {
            Form { constrained: true, .. } => Some(prompt.schema.with_prose().bounded_json()),
            Form { fault: Some(_), .. } => Some(prompt.schema.with_prose().json()),
            _ => None,
        };
        Request {
            tools: if form.tools { self.tools() } else { Vec::new() },
            system: prompt::RULES.to_owned(),
            shared: prompt.shared.clone(),
            task: prompt.task(schema.as_ref(), form.fault),
            exchanges: exchanges.to_vec(),
            schema,
        }
    }

    /// The same for every role, as a prompt cache starts with them.
    fn tools(&self) -> Vec<ToolSpec> {
        self.research.tools().into_iter().chain(self.has_specialists().then(tools::consult_spec)).collect()
    }

    /// Lets speakers open the pages that people named, or that an earlier run fetched.
    pub fn admit_urls(&self, debate: &Debate) {
        debate.questions.iter().for_each(|question| self.research.observe(question.answer.as_str()));
        for evidence in debate.evidence().filter(|evidence| evidence.mark == Mark::Found) {
            if let Source::Page { url } = &evidence.source {
                self.research.observe(url);
            }
        }
    }
}

pub struct RunContext<'a> {
    pub project: &'a Project,
    pub frontend: &'a dyn Frontend,
    pub session_id: String,
    pub requests: RequestBuilder,
    pub models: ModelChoice,
    pub connected: BTreeMap<ModelSpec, ConnectedModel>,
    pub journal: Journal,
    pub budget: Budget,
    pub redactor: Redactor,
    /// A relayed reply, until the turn that waits for it takes it.
    pub handed: RefCell<Option<RelayedReply>>,
    pub warned: RefCell<HashSet<String>>,
}

impl RunContext<'_> {
    /// Connects the models of these roles, so that a wrong setting shows before any call is paid for.
    pub async fn connect(&mut self, roles: impl Iterator<Item = Role>, consented: bool) -> Result<()> {
        for role in roles {
            let spec = self.models.spec(role);
            if !self.connected.contains_key(spec) {
                let voice = self.models.connect(spec, self.project, self.frontend, consented).await?;
                self.connected.insert(spec.clone(), voice);
            }
        }
        Ok(())
    }

    pub fn voice(&self, role: Role) -> Result<&ConnectedModel> {
        let missing = || Error::model(format!("no model is connected for the {role}"), "Run the same command again.");
        self.connected.get(self.models.spec(role)).ok_or_else(missing)
    }

    /// Shows a warning once in a run.
    pub fn warn(&self, text: &str) {
        if self.warned.borrow_mut().insert(text.to_owned()) {
            self.frontend.event(Event::Warning { text: text.to_owned() });
        }
    }

    /// A failure costs only the chance to replay, so the run goes on.
    pub fn remember(&self, turn: TurnId, key: &str, value: &impl serde::Serialize) {
        if let Err(cause) = self.journal.put(turn, key, value) {
            self.warn(&format!("The journal cannot be written ({cause}). After a crash, a call may be repeated."));
        }
    }
}
