//! Back ends: a request goes in, and the model's message comes out.
//!
//! [`Model`] retries a call, sizes its reply cap and reports what each attempt used. Below it, `api` has one codec
//! for each hosted wire format, `ollama` runs local models, and `agents` drives the user's Claude Code or Codex.

mod agents;
mod api;
mod attempt;
mod backend;
mod call;
mod capacity;
mod catalog;
mod child;
mod choose;
mod classify;
mod connection;
mod environment;
mod error;
mod http;
mod ollama;
mod retry;
mod setup;
mod spec;
mod suggest;
#[cfg(test)]
mod tests;
mod tokens;

pub use call::{Caller, Exchange, Feedback, Message, Request, Reservation, Usage};
pub use catalog::{Catalog, Profile};
pub use choose::choose;
pub use connection::Model;
pub use environment::Environment;
pub use error::ModelError;
pub use setup::{Console, Setup, Traits};
pub use spec::{ModelSpec, Provider};
pub use tokens::estimate_tokens;
