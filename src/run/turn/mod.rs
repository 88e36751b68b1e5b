//! Taking one turn: model calls, tools, the journal and the spending limits.

pub mod budget;
pub mod context;
pub mod conversation;
pub mod journal;
pub mod models;
pub mod prose_filter;
pub mod relay;
pub mod single;
pub mod tools;
