//! The driver: gets turns from the engine, runs them, checks quotes and saves.
//!
//! [`prepare`] turns a [`Job`] into a [`Session`], which another process can take up again.
//! [`drive`] moves that session on until the debate ends or has to wait.

mod answer;
mod book;
mod budget;
mod cast;
mod checkup;
mod draft;
mod driver;
mod estimate;
mod event;
mod job;
mod journal;
mod locate;
mod notices;
mod planning;
mod prepare;
mod relay;
mod scrub;
mod session;
mod single;
mod site;
mod speaker;
mod stage;
mod state;
mod stream;
mod subject;
mod toolbox;

pub use answer::{answer, answer_in};
pub use checkup::{Finding, Health, checkup};
pub use driver::{Handed, drive};
pub use estimate::{Estimate, estimate};
pub use event::{Ending, Event, FramingView, Frontend, Pending, QuestionView, Report, Waiting};
pub use job::{Given, Job, Options, Preset, Which};
pub use locate::locate;
pub use prepare::{Ready, choose_thread, prepare, prepare_recheck};
pub use scrub::Scrubber;
pub use session::{Confirmation, Session};
pub use site::Site;
pub use state::{digest, folder as state_folder};
pub use subject::{assemble, current_brief};
#[cfg(feature = "evals")]
pub use {cast::Casting, single::ask_once};
