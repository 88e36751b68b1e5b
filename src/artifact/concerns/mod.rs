//! The Concerns section: the ledger as people read and edit it.

mod fields;
mod read;
mod write;

pub use read::read;
pub use write::update;
