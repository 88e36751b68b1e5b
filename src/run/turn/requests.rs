//! Wording the request for a turn. It needs no model, so `--dry-run` uses it too.

use std::path::PathBuf;

use serde_json::Value;

use super::consult;
use super::conversation::Conversation;
use crate::engine::debate::Debate;
use crate::engine::evidence::{Mark, Source};
use crate::engine::prompt::{self, Material, Prompt};
use crate::engine::turn::Turn;
use crate::model::Request;
use crate::project::Project;
use crate::research::Research;
use crate::workspace::agents::Agents;

pub struct RequestBuilder {
    agents: Agents,
    research: Research,
    brief: String,
    /// The name and description of each specialist on call.
    roster: Vec<(String, String)>,
}

impl RequestBuilder {
    pub fn new(project: &Project, brief: &str, thread_dir: Option<PathBuf>, no_specialists: bool) -> Self {
        let agents = Agents::discover(&project.workspace, &project.dirs);
        let roster = if no_specialists { Vec::new() } else { agents.roster(brief) };
        Self { agents, research: project.research(brief, thread_dir), brief: brief.to_owned(), roster }
    }

    pub fn agents(&self) -> &Agents {
        &self.agents
    }

    pub fn research(&self) -> &Research {
        &self.research
    }

    pub fn has_specialists(&self) -> bool {
        !self.roster.is_empty()
    }

    /// The request that opens a turn, for a model that has tools and room for everything.
    pub fn first_request(&self, debate: &Debate, turn: &Turn) -> Request {
        self.request(&self.prompt(debate, turn, 0), &Conversation::default(), false)
    }

    pub(super) fn prompt(&self, debate: &Debate, turn: &Turn, omitted_rounds: u32) -> Prompt {
        let role = turn.kind.role();
        let own = turn.kind.specialist().map_or_else(|| self.agents.role_override(role), |name| self.agents.find(name));
        let persona = own.map_or(prompt::persona(role), |agent| &agent.prompt);
        Prompt::new(debate, turn, &Material { brief: &self.brief, roster: &self.roster, persona, omitted_rounds })
    }

    /// A `constrained` model is held to a schema from the start, and any other after a bad reply.
    pub(super) fn request(&self, prompt: &Prompt, conversation: &Conversation, constrained: bool) -> Request {
        let schema = (constrained || conversation.had_bad_reply()).then(|| enforced_schema(prompt, constrained));
        // A bad reply within this conversation leaves its opening as it was. The correction has the new schema.
        let fault = conversation.opening_fault();
        let task = prompt.task(schema.as_ref().filter(|_| constrained || fault.is_some()), fault);
        Request {
            // The same for every role, as a prompt cache starts with them.
            tools: self.research.tools().into_iter().chain(self.has_specialists().then(consult::spec)).collect(),
            system: prompt::RULES.to_owned(),
            shared: prompt.shared.clone(),
            task: format!("{}{task}", conversation.notes_section()),
            exchanges: conversation.exchanges().to_vec(),
            schema,
            ..Request::default()
        }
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

/// The message that follows a bad reply. Like every request, it ends with the schema.
pub(super) fn correction(prompt: &Prompt, fault: &str, constrained: bool) -> String {
    let closing = prompt::closing(&prompt.schema, Some(&enforced_schema(prompt, constrained)));
    format!("Your last reply could not be used: {fault}.\n\n{closing}")
}

fn enforced_schema(prompt: &Prompt, constrained: bool) -> Value {
    let whole_reply = prompt.schema.with_prose();
    if constrained { whole_reply.bounded_json() } else { whole_reply.json() }
}
