//! From a command to a session: which debate it means, and what to do with it.

pub mod draft;
pub mod locate;
pub mod plan;
pub mod prepare;
pub mod request;
