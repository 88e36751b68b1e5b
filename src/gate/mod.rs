//! Debates in pull requests: the check, keeping an artifact up, and the comment on GitHub.

mod branch;
mod changes;
mod check;
mod comment;
mod escape;
mod git;
mod github;
mod lookup;
mod report;
mod rules;
mod select;
mod update;

pub use check::{Request, check};
pub use github::{Posted, PullRequest};
pub use report::{Finding, Level, Report};
pub use update::{Refresh, close, only_open, refresh};
