//! Reading and editing Markdown in place. Nothing here knows about debates.

pub mod block;
pub mod heading;
pub mod pieces;
pub mod splice;
