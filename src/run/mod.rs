//! Running a debate.
//!
//! [`start`] decides what a command means and locks a [`Session`] for it. [`drive`] then takes turns and saves them
//! until the debate ends or has to wait. Each module imports only those before it in this order:
//! `state`, `confirmation`, `event`, `turn`, `session`, `start`, `forecast`, `notices`, `checkout`, `search_ignore`,
//! `save`, `wave`, `driver`.

mod checkout;
mod confirmation;
mod driver;
mod event;
pub mod forecast;
mod notices;
mod save;
mod search_ignore;
mod session;
pub mod start;
pub mod state;
pub mod turn;
mod wave;

pub use confirmation::Confirmation;
pub use driver::{Stop, Stopped, drive};
pub use event::{Event, FramingView, Frontend, Pending, Position, QuestionView, RaisedConcern, Waiting};
pub use notices::action;
pub use session::{LockedSession, OneOffResult, Pace, Session};
pub use start::request::{Given, Job, Preset, Which};
pub use state::{digest, folder as state_folder};
