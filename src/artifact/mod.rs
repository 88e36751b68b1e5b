//! A debate as Markdown, and back.
//!
//! Nothing is cached between saves: each one reads the file, changes the debate, and splices only
//! what changed into the text. That is how people's edits survive.

#[path = "markdown/block.rs"]
mod block;
#[path = "format/sections/claims.rs"]
mod claims;
#[path = "format/sections/concerns/mod.rs"]
mod concerns;
#[path = "format/sections/run.rs"]
mod derived;
mod document;
#[path = "format/evidence.rs"]
mod evidence;
mod file;
#[path = "naming.rs"]
mod find;
#[path = "markdown/heading.rs"]
mod heading;
#[path = "../report/html/mod.rs"]
pub mod html;
#[path = "format/sections/inputs.rs"]
mod inputs;
#[path = "format/layout.rs"]
mod layout;
mod lines;
#[path = "format/meta.rs"]
mod meta;
#[path = "../report/json.rs"]
mod overview;
mod problem;
#[path = "format/sections/questions.rs"]
mod questions;
#[path = "edits/hand_edits.rs"]
mod regenerate;
#[path = "format/section.rs"]
mod section;
#[path = "format/speakers.rs"]
mod speakers;
#[path = "markdown/splice.rs"]
mod splice;
#[path = "edits/catch_up.rs"]
mod stale;
#[path = "format/sections/transcript.rs"]
mod transcript;
#[path = "format/update.rs"]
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
