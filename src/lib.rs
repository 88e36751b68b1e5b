//! The library behind the `debate` command.
//!
//! The supported interface is the command line, its JSON output and its MCP tools.

mod app;
mod artifact;
mod cli;
mod clock;
mod engine;
mod error;
#[cfg(feature = "evals")]
#[doc(hidden)]
pub mod evaluation;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod gate;
mod hosts;
mod mcp;
mod model;
mod project;
mod proposal;
mod report;
mod research;
mod run;
mod text;
mod workspace;

#[cfg(test)]
#[path = "../tests/it/support/server.rs"]
mod test_server;

pub use cli::main;
