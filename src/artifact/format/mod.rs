//! The file format: which sections there are, where each lies, and how it is read and written.
//!
//! Versions 1 and 2 are read by the same code. Only version 2 is written, so the first save of an older file migrates it.

mod damage;
pub mod evidence;
pub mod fold;
pub mod layout;
pub mod meta;
pub mod section;
pub mod sections;
pub mod speakers;
mod update;
