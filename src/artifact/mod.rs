//! A debate as Markdown, and back.
//!
//! Nothing is cached between saves: each one reads the file, changes the debate, and splices only
//! what changed into the text. That is how people's edits survive.

mod block;
mod claims;
mod concerns;
mod derived;
mod document;
mod evidence;
mod file;
mod find;
mod heading;
pub mod html;
mod inputs;
mod layout;
mod lines;
mod meta;
mod overview;
mod problem;
mod questions;
mod regenerate;
mod section;
mod speakers;
mod splice;
mod stale;
mod transcript;
mod update;

#[cfg(test)]
mod tests;

pub use document::Document;
pub use evidence::Links;
pub use file::ArtifactFile;
pub use find::{free_path, in_thread, named_like_debates};
pub use lines::Lines;
pub use overview::Overview;
pub use problem::Problem;
