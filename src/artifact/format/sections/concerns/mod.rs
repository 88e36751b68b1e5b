//! The Concerns section: the ledger as people read and edit it.

mod fields;
mod read;
mod typed;
mod write;

pub use fields::opens_field;
pub use read::read;
pub use write::update;
