#[cfg(unix)]
pub mod claude_user;
pub mod git;
#[cfg(unix)]
pub mod host;
pub mod mcp;
pub mod sandbox;
pub mod server;
pub mod speakers;
#[cfg(unix)]
pub mod terminal;
pub mod wait;
pub mod whole_loop;
pub mod wire;
