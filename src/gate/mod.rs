//! Debates in pull requests: the check, the commands that update an artifact without a model, and the GitHub comment.
//!
//! [`check`] returns a [`Report`], which the terminal, the annotations and the comment only format.

mod annotations;
mod branch;
mod changes;
mod check;
mod comment;
mod commitments;
mod escape;
mod github;
mod lookup;
mod one_artifact;
mod pairing;
mod report;
mod require;
mod rules;
mod select;
mod threshold;
mod update;

pub use annotations::annotations;
pub use check::{Request, check};
pub use github::{Posted, PullRequest};
pub use report::{Finding, Level, Report, Rule};
pub use select::all_artifacts;
pub use update::{Refresh, close, refresh, refuse_if_ambiguous};
