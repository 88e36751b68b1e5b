//! What people changed in an artifact, and how it is kept.

mod catch_up;
pub mod hand_edits;
pub mod misplaced;
