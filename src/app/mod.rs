//! The operations that the command line and the MCP server both call.
//!
//! A [`Run`] is a locked debate with work to do. Advancing it returns a [`Snapshot`], which holds everything that a
//! front end shows. The front ends parse arguments and word results, and hold no rules.

mod answer;
mod apply;
mod doctor;
mod estimate;
mod list;
mod locate;
mod mark;
mod naming;
mod next_step;
mod plan_review;
mod recheck;
mod relay;
mod review;
mod round_by_round;
mod ruling;
mod run;
mod snapshot;
mod verify;

pub use self::answer::answer;
pub use self::apply::{Apply, Design, Revision};
pub use self::doctor::{Diagnosis, Health, diagnose};
pub use self::estimate::Estimate;
pub use self::list::{ListedDebate, list};
pub use self::locate::{is_proposal, locate};
pub use self::mark::{MarkAs, mark};
pub use self::naming::name_proposal;
pub use self::next_step::{NextStep, from_working_directory};
pub use self::plan_review::{PlanReview, review_plan};
pub use self::relay::{HostFraming, deliver_reply, delivered_replies, hand_in};
pub use self::round_by_round::{DebateHandle, Request};
pub use self::ruling::{CallersRuling, RoundRuling};
pub use self::run::{Run, block_on, brief, project_of, save_draft};
pub use self::snapshot::{Snapshot, State};
pub use self::verify::Verification;
pub use crate::run::turn::RelayedReply;
pub use crate::run::{
    Confirmation, Event, FramingView, Frontend, Given, Job, Pending, Position, Preset, QuestionView, RaisedConcern,
    Waiting, Which,
};
