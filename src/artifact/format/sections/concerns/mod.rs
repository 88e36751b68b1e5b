//! The Concerns section: the ledger as people read and edit it.

mod arrange;
mod fields;
mod fixes;
mod read;
pub mod typed;
mod write;

pub use arrange::{edited_captions, markdown};
pub use fields::opens_field;
pub use read::read;
