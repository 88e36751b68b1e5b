//! The user's files: confined access, threads, briefs, agent files and settings.

pub mod front_matter;
pub mod outline;
pub mod roots;
pub mod text;
