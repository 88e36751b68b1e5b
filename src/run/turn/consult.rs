//! The `consult` tool, by which a debater puts a question to a specialist. The answer is a turn of its own.

use super::completed::CompletedTurn;
use crate::engine::schema::Field;
use crate::engine::tool::{ToolCall, ToolSpec};
use crate::engine::turn::Turn;
use crate::engine::turns::concerns_raised_in;
use crate::project::redact::Redactor;
use crate::text::line::Line;
use crate::workspace::agents::Agents;

pub const NAME: &str = "consult";
pub const MOST_PER_TURN: usize = 2;

pub fn spec() -> ToolSpec {
    ToolSpec {
        name: NAME,
        description: "Debaters only: put one question to a specialist on call. Their findings join the debate.",
        parameters: Field::object([("specialist", Field::LINE), ("question", Field::LINE)]).json(),
    }
}

/// The specialist and the question. The error is in words for the debater.
pub fn read_call(call: &ToolCall, agents: &Agents, redactor: &Redactor) -> Result<(String, Line), &'static str> {
    let argument = |name: &str| call.arguments[name].as_str().unwrap_or_default();
    let agent = agents.find(argument("specialist"));
    let agent = agent.ok_or("There is no such specialist. Use a name from those on call.")?;
    let question = Line::new(&redactor.clean(argument("question")));
    if question.is_empty() {
        return Err("Give the specialist a question.");
    }
    Ok((agent.name.clone(), question))
}

/// The tool's result.
pub fn findings(consultation: &Turn, completed: &CompletedTurn) -> String {
    let spoken = &completed.spoken;
    let mut text = format!("{} answers:\n\n{}\n", consultation.speaker, spoken.reply.prose().as_str());
    for concern in concerns_raised_in(&spoken.reply) {
        text.push_str(&format!(
            "- Enters the ledger, so do not raise it again: ({}) {} {}\n",
            concern.severity, concern.title, concern.why
        ));
    }
    text.extend(spoken.checked.iter().map(|(_, evidence)| format!("- Evidence: {evidence}\n")));
    text
}
