//! The arguments of the tools that take one step on a proposal or its debate. The calling model reads the comments on
//! the fields.

use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;

use crate::app::MarkAs;
use crate::engine::concern::ConcernId;
use crate::engine::plan::FailOn;

#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    Review(Review),
    Apply(Apply),
    Mark(Mark),
    Recheck(Recheck),
    Verify(Verify),
    Check(Check),
}

impl Step {
    pub fn may_call_model(&self) -> bool {
        !matches!(self, Step::Mark(_) | Step::Check(_))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Review {
    /// The proposal's file, files or folder in the workspace. The review is saved beside it.
    pub paths: Vec<String>,
    /// The proposal, in words. With none of `paths`, `proposal` and `file`, the thread's README is reviewed.
    pub proposal: Option<String>,
    /// A text file in the workspace that holds the proposal. Unlike `paths`, it saves nothing without `output`.
    pub file: Option<String>,
    /// The folder under threads/ that the review belongs to.
    pub thread: Option<String>,
    /// More for the reviewer to read, such as a neutral summary of your conversation.
    pub context: Option<String>,
    /// Review afresh in another file, and leave the proposal's last debate as it is.
    pub new: bool,
    /// The .md file in the workspace to write.
    pub output: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Apply {
    /// The artifact or its proposal. Not needed when there is only one debate.
    pub path: Option<String>,
    /// The folder under threads/ whose newest debate is meant.
    pub thread: Option<String>,
    /// The concerns to fix, such as C1. By default, all that stand.
    #[schemars(with = "Vec<String>")]
    pub only: Vec<ConcernId>,
    /// Design the revision again, in place of one that the user turned down.
    pub new: bool,
    /// Write the diff that the last call returned. Only after the user has seen it and agreed.
    pub yes: bool,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    /// Such as C2.
    #[schemars(with = "String")]
    pub concern: ConcernId,
    /// accepted: the user takes the risk. resolved: it no longer holds. open: it stands after all.
    #[schemars(with = "String", extend("enum" = ["accepted", "resolved", "open"]))]
    pub status: MarkAs,
    /// The user's own reason. Only open needs none.
    #[serde(default)]
    pub reason: String,
    /// The artifact or its proposal. Not needed when there is only one debate.
    pub path: Option<String>,
    /// The folder under threads/ whose newest debate is meant.
    pub thread: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Recheck {
    /// The artifact or its proposal. Not needed when there is only one debate.
    pub path: Option<String>,
    /// The folder under threads/ whose newest debate is meant.
    pub thread: Option<String>,
    /// The revised text, for a proposal that was given in words.
    pub proposal: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Verify {
    /// The artifact or its proposal. By default, the debate whose proposal or cited files the branch touches.
    pub path: Option<String>,
    /// The folder under threads/ whose newest debate is meant.
    pub thread: Option<String>,
    /// Check the changes since this branch or commit. By default origin's default branch, else main or master.
    pub base: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Check {
    /// Artifacts, proposals or folders. By default, the whole workspace.
    pub paths: Vec<String>,
    /// Check only this folder under threads/.
    pub thread: Option<String>,
    /// Check only what the branch has changed since this branch or commit, as CI does in a pull request.
    pub base: Option<String>,
    /// The least severe standing concern that fails. By default, as the project has set it.
    #[schemars(with = "Option<String>", extend("enum" = ["blocker", "major", "never"]))]
    pub fail_on: Option<FailOn>,
}
