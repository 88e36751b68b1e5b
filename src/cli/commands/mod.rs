//! One file for each command: its arguments, and how its result is printed.

pub mod agents;
pub mod answer;
pub mod apply;
pub mod brief;
pub mod check;
pub mod close;
pub mod completions;
pub mod debate;
pub mod doctor;
pub mod hook;
pub mod install;
pub mod list;
pub mod mark;
pub mod mcp;
pub mod new;
pub mod pr;
pub mod recheck;
pub mod refresh;
pub mod reply;
pub mod review;
pub mod show;
pub mod threads;
pub mod verify;
