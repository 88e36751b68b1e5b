//! The list of tools, and reading a call to one.

mod debate;
pub mod step;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use rmcp::schemars::generate::SchemaSettings;
use rmcp::schemars::transform::RecursiveTransform;
use rmcp::schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::debate::{Answer, Confirm, Open, Reply, Round, Verdict};
pub use self::step::Step;
use crate::error::{Error, Result};

/// Gemini CLI adds this argument to every tool for its own scheduling, and passes it on.
const GEMINI_ARGUMENT: &str = "wait_for_previous";

#[derive(Debug, Clone, PartialEq)]
pub enum Call {
    Debate(DebateCall),
    Step(Step),
}

/// A call that opens a debate, or names one by its id.
#[derive(Debug, Clone, PartialEq)]
pub enum DebateCall {
    Open(Box<Open>),
    Confirm(Confirm),
    Round(Round),
    Reply(Reply),
    Answer(Answer),
    Verdict(Verdict),
}

impl Call {
    /// `None` for a tool that does not exist.
    pub fn parse(name: &str, arguments: JsonObject) -> Option<Result<Self>> {
        Some(match name {
            "debate_open" => parsed(arguments).map(DebateCall::Open).map(Call::Debate),
            "debate_confirm" => parsed(arguments).map(DebateCall::Confirm).map(Call::Debate),
            "debate_round" => parsed(arguments).map(DebateCall::Round).map(Call::Debate),
            "debate_reply" => parsed(arguments).map(DebateCall::Reply).map(Call::Debate),
            "debate_answer" => parsed(arguments).map(DebateCall::Answer).map(Call::Debate),
            "debate_verdict" => parsed(arguments).map(DebateCall::Verdict).map(Call::Debate),
            "debate_review" => parsed(arguments).map(Step::Review).map(Call::Step),
            "debate_apply" => parsed(arguments).map(Step::Apply).map(Call::Step),
            "debate_mark" => parsed(arguments).map(Step::Mark).map(Call::Step),
            "debate_recheck" => parsed(arguments).map(Step::Recheck).map(Call::Step),
            "debate_verify" => parsed(arguments).map(Step::Verify).map(Call::Step),
            "debate_check" => parsed(arguments).map(Step::Check).map(Call::Step),
            _ => return None,
        })
    }
}

fn parsed<T: DeserializeOwned>(mut arguments: JsonObject) -> Result<T> {
    // Some models send null for every argument that they mean to leave out.
    arguments.retain(|name, value| !value.is_null() && name != GEMINI_ARGUMENT);
    serde_json::from_value(arguments.into())
        .map_err(|cause| Error::input(format!("the arguments cannot be used: {cause}"), "Follow the tool's schema."))
}

pub fn all() -> Vec<Tool> {
    vec![
        tool::<Open>(
            "debate_open",
            "Open a debate",
            "Fixes the proposal, format and rounds, frames the proposal for the user to confirm, and returns a \
             debate_id. Takes up the thread's last debate of that format, if it has one. Runs no round.",
        ),
        tool::<Confirm>("debate_confirm", "Confirm the framing", "Gives the user's word on the framing in `confirm`."),
        tool::<Round>(
            "debate_round",
            "Run a round",
            "Runs the next round, and returns what was said and what changed. While the status is running or \
             waiting, calling again goes on with the same round.",
        ),
        tool::<Reply>(
            "debate_reply",
            "Hand in turns",
            "Hands in subagents' whole replies to the turns in `pending`, unchanged, and goes on.",
        ),
        tool::<Answer>(
            "debate_answer",
            "Answer a question",
            "Gives the user's answer to one of the `questions`, and goes on. \"I don't know\" leaves it open.",
        ),
        tool::<Verdict>(
            "debate_verdict",
            "End the debate",
            "Ends the debate with a neutral synthesis or verdict. Planned rounds that have not begun are dropped. \
             Where there are sides you may add a ruling of your own, which is recorded as the caller's.",
        ),
        tool::<step::Review>(
            "debate_review",
            "Review a proposal",
            "Ranks a proposal's concerns, with checked quotes, in one turn. If it has a debate or review already, \
             those concerns are rechecked.",
        ),
        tool::<step::Apply>(
            "debate_apply",
            "Apply the fixes",
            "Designs a revision of the proposal that fixes the standing concerns, and returns its diff without \
             writing it. Once the user has agreed to that diff, a second call with `yes` writes it and rechecks.",
        )
        .with_annotations(may_write().destructive(true)),
        tool::<step::Mark>(
            "debate_mark",
            "Record the user's ruling on a concern",
            "Marks a concern as accepted, resolved or open, in the user's name. Call it only when the user has told \
             you to, for that concern. Never call it to make a check pass.",
        )
        .with_annotations(may_write().destructive(true).open_world(false)),
        tool::<step::Recheck>(
            "debate_recheck",
            "Recheck the concerns",
            "Rules on a finished debate's concerns against the proposal as it is now, in one turn.",
        ),
        tool::<step::Verify>(
            "debate_verify",
            "Verify the code",
            "Checks the branch's code against the debate. Says of each commitment whether it is kept, broken or not \
             started, with the line.",
        ),
        tool::<step::Check>(
            "debate_check",
            "Run the CI check",
            "Says whether the debates pass the check that CI runs, and what to do if not. Calls no model.",
        )
        .with_annotations(ToolAnnotations::new().read_only(true).destructive(false).idempotent(true).open_world(false)),
    ]
}

/// Most calls may write the artifact and reach a model or the web, but lose nothing that a person wrote.
fn may_write() -> ToolAnnotations {
    ToolAnnotations::new().read_only(false).destructive(false).idempotent(false).open_world(true)
}

fn tool<Arguments: JsonSchema>(name: &'static str, title: &str, description: &'static str) -> Tool {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let schema =
        settings.with_transform(RecursiveTransform(simplify)).into_generator().into_root_schema_for::<Arguments>();
    let mut schema = schema.as_object().cloned().unwrap_or_default();
    schema.retain(|key, _| key != "$schema" && key != "title");
    Tool::new(name, description, schema).with_title(title).with_annotations(may_write())
}

/// Keeps to the part of JSON Schema that every host's model takes: one type for each value, and no formats.
fn simplify(schema: &mut Schema) {
    if let Some(first) = schema.get("type").and_then(Value::as_array).and_then(|types| types.first()).cloned() {
        schema.insert("type".into(), first);
    }
    schema.remove("format");
    schema.remove("default");
}
