//! The driver: gets turns from the engine, runs them, checks quotes and saves.
//!
//! [`prepare`] turns a [`Job`] into a [`Session`], which another process can take up again.
//! [`drive`] moves that session on until the debate ends or has to wait.

mod answer;
mod checkup;
mod driver;
mod estimate;
mod event;
mod notices;
mod save;
mod session;
pub mod start;
mod state;
mod turn;

pub use answer::{answer, answer_in};
pub use checkup::{Finding, Health, checkup};
pub use driver::{RelayedReply, drive};
pub use estimate::{Estimate, estimate};
pub use event::{Ending, Event, FramingView, Frontend, Pending, QuestionView, Report, Waiting};
pub use session::{Confirmation, Session};
pub use start::locate::locate;
pub use start::prepare::{LockedSession, choose_thread, prepare, prepare_recheck};
pub use start::request::{Given, Job, Preset, Which};
pub use state::{digest, folder as state_folder};
#[cfg(feature = "evals")]
pub use turn::{models::ModelChoice, single::ask_once};
