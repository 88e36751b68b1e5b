//! A debate as a Markdown file, and back.
//!
//! Each save reads the file, changes the debate, and writes only what changed into the text. That is how people's
//! edits survive. [`mod@format`] holds the file format, [`edits`] deals with what people changed, and [`markdown`]
//! knows nothing of debates.

mod document;
mod edits;
mod file;
mod format;
mod lines;
mod links;
mod markdown;
mod naming;
mod passages;
mod problem;

#[cfg(test)]
mod tests;

pub use document::Document;
pub use file::{ArtifactFile, take_migration_notices};
pub use lines::Lines;
pub use links::Links;
pub use naming::{free_path, in_thread, named_like_debates};
pub use passages::Passages;
pub use problem::{Problem, Warning, WarningKind};
