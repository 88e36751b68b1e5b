//! The tools and their arguments. The comments on fields are what the calling model reads.

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use rmcp::schemars::generate::SchemaSettings;
use rmcp::schemars::transform::RecursiveTransform;
use rmcp::schemars::{self, JsonSchema, Schema};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::app::Preset;
use crate::engine::plan::{Format, MAX_ROUNDS};
use crate::error::{Error, Result};

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Open {
    /// The proposal or question, in words. Leave out `proposal` and `file` to debate the thread's README.
    pub proposal: Option<String>,
    /// A text file in the workspace that holds the proposal.
    pub file: Option<String>,
    /// The folder under threads/ that the debate belongs to.
    pub thread: Option<String>,
    /// More for the speakers to read, such as a neutral summary of your conversation.
    pub context: Option<String>,
    /// pressure (the default) strengthens one proposal, red-team attacks it, versus is for and against, and panel weighs three to eight sides.
    #[schemars(with = "Option<String>", extend("enum" = ["pressure", "versus", "panel", "red-team"]))]
    pub format: Option<Format>,
    /// How many rounds to run, or to add to a finished debate. Two by default.
    #[schemars(range(min = 1, max = MAX_ROUNDS))]
    pub rounds: Option<u32>,
    /// In place of `rounds`: stop when a round brings nothing new.
    pub auto: bool,
    /// Each is NAME or "NAME: STANCE": two for versus, three to eight for panel.
    pub sides: Vec<String>,
    /// Each side hears the one before it in the same round. True by default for versus.
    pub sequential: Option<bool>,
    /// Have a neutral verifier check the factual claims.
    pub fact_check: bool,
    /// Have a separate judge score the debate.
    pub judge: bool,
    /// quick: two sides, one round. deep: three rounds, judge and fact check.
    #[schemars(with = "Option<String>", extend("enum" = ["quick", "deep"]))]
    pub preset: Option<Preset>,
    /// Reviewers by name, or an empty list for none. By default up to three are picked.
    pub specialists: Option<Vec<String>>,
    /// Start another debate, where the thread's last would get more rounds.
    pub new: bool,
    /// Go on with the last debate even though the proposal has changed.
    #[serde(rename = "continue")]
    pub resume: bool,
    /// The .md file in the workspace to write or add to. With no thread and no `output`, the debate is only returned.
    pub output: Option<String>,
    /// Skip confirming the framing, and any model download. Only if the user said so.
    pub yes: bool,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Round {
    pub debate_id: String,
    /// The round's number. By default, the first whose result you have not had. An earlier one is shown again.
    #[schemars(range(min = 1))]
    pub round: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Verdict {
    pub debate_id: String,
    /// Your own ruling, if you want one recorded: pro, con or draw. For a panel: a side's name, draw, hybrid or sequence.
    pub winner: Option<String>,
    /// Why you rule so. Needed with `winner`.
    pub rationale: Option<String>,
    /// Your ruling on each round, from the first.
    #[serde(default)]
    pub rounds: Vec<RoundRuling>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoundRuling {
    pub winner: String,
    pub rationale: String,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Confirm {
    pub debate_id: String,
    /// Just yes, just no, or `replace:` and then the user's corrected summary of the proposal.
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Keyed {
    pub debate_id: String,
    /// The `id` that the result listed.
    pub id: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Call {
    Open(Box<Open>),
    Confirm(Confirm),
    Round(Round),
    Reply(Keyed),
    Answer(Keyed),
    Verdict(Verdict),
}

impl Call {
    /// `None` for a tool that does not exist.
    pub fn parse(name: &str, arguments: JsonObject) -> Option<Result<Self>> {
        Some(match name {
            "debate_open" => parsed(arguments).map(Call::Open),
            "debate_confirm" => parsed(arguments).map(Call::Confirm),
            "debate_round" => parsed(arguments).map(Call::Round),
            "debate_reply" => parsed(arguments).map(Call::Reply),
            "debate_answer" => parsed(arguments).map(Call::Answer),
            "debate_verdict" => parsed(arguments).map(Call::Verdict),
            _ => return None,
        })
    }
}

fn parsed<T: DeserializeOwned>(mut arguments: JsonObject) -> Result<T> {
    // Some models send null for every argument that they mean to leave out.
    arguments.retain(|_, value| !value.is_null());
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
        tool::<Keyed>(
            "debate_reply",
            "Hand in a turn",
            "Hands in a subagent's whole reply to a turn in `pending`, unchanged, and goes on.",
        ),
        tool::<Keyed>(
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
    ]
}

/// Any call may write the artifact and reach a model or the web. None loses what a person wrote.
fn tool<Arguments: JsonSchema>(name: &'static str, title: &str, description: &'static str) -> Tool {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let schema =
        settings.with_transform(RecursiveTransform(simplify)).into_generator().into_root_schema_for::<Arguments>();
    let mut schema = schema.as_object().cloned().unwrap_or_default();
    schema.retain(|key, _| key != "$schema" && key != "title");
    let hints = ToolAnnotations::new().read_only(false).destructive(false).idempotent(false).open_world(true);
    Tool::new(name, description, schema).with_title(title).with_annotations(hints)
}

/// Keeps to the part of JSON Schema that every host's model takes: one type for each value, and no formats.
fn simplify(schema: &mut Schema) {
    if let Some(first) = schema.get("type").and_then(Value::as_array).and_then(|types| types.first()).cloned() {
        schema.insert("type".into(), first);
    }
    schema.remove("format");
    schema.remove("default");
}
