//! Debates in pull requests: the check, keeping an artifact up, and the comment on GitHub.

mod branch;
mod changes;
mod check;
mod comment;
mod git;
mod github;
mod inert;
mod place;
mod report;
mod rules;
mod select;
mod upkeep;

pub use check::{Request, check};
pub use github::{Posted, PullRequest};
pub use report::{Finding, Level, Report};
pub use upkeep::{Refresh, close, only_open, refresh};
