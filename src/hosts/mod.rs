//! Coding agents: installing the skill, the MCP server and the hooks into them, and speaking their hook protocols.

mod entry;
pub mod hook;
mod host;
mod install;
mod places;
mod stamp;
mod variables;

pub use self::host::Host;
pub use self::install::{Action, Change, Goal, apply};
pub use self::places::{Places, Scope};
pub use self::variables::check_key_comes_with_address;
