//! The rules of a debate. Pure: no files, network or clock.

pub mod evidence;
pub mod plan;
pub mod role;
pub mod tool;
