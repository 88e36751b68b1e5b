//! The arguments of the tools that run a debate round by round. The calling model reads the comments on the fields.

use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;

use crate::app::Preset;
use crate::engine::plan::{Format, MAX_ROUNDS};

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Open {
    /// The proposal or question, in words. With none of `paths`, `proposal` and `file`, the thread's README is debated.
    pub proposal: Option<String>,
    /// The proposal's file, files or folder in the workspace. The debate is saved beside it.
    pub paths: Vec<String>,
    /// A text file in the workspace that holds the proposal. Unlike `paths`, it saves nothing without `output`.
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
    /// With `summary`: your own framing, which spares a relayed turn. The proposal as an action, in at most ten words.
    pub title: Option<String>,
    /// With `title`: two or three neutral sentences on what is proposed, why, and its key assumptions.
    pub summary: Option<String>,
    /// Start another debate, where the thread's last would get more rounds.
    pub new: bool,
    /// Continue the last debate even though the proposal has changed.
    #[serde(rename = "continue")]
    pub resume: bool,
    /// The .md file in the workspace to write or add to. With no thread, `paths` or `output`, the debate is only returned.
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
pub struct Answer {
    pub debate_id: String,
    /// The `id` that the result listed.
    pub id: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    pub debate_id: String,
    /// The `id` of one pending turn.
    pub id: Option<String>,
    /// The reply to that turn.
    pub text: Option<String>,
    /// In place of `id` and `text`: the replies to several pending turns.
    #[serde(default)]
    pub replies: Vec<TurnReply>,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TurnReply {
    pub id: String,
    pub text: String,
}
