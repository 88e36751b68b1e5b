//! The rules of a debate. Pure: no files, network or clock.
//!
//! [`schedule`] says which turns come next, [`prompt`] words one, [`reply`] reads the answer, and
//! [`apply`] folds it into the [`debate::Debate`].

pub mod apply;
pub mod claim;
pub mod concern;
pub mod conclusion;
pub mod debate;
mod effect;
pub mod evidence;
mod formats;
pub mod headline;
pub mod implementation;
pub mod ledger;
pub mod outcome;
pub mod plan;
pub mod prompt;
pub mod question;
pub mod reply;
pub mod role;
pub mod rulings;
pub mod run_log;
pub mod schedule;
pub mod schema;
pub mod speaker;
pub mod subject;
pub mod tool;
pub mod turn;
pub mod turn_id;
pub mod turns;
mod view;

#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
