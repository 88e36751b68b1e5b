//! What people stored with release 0.1.0, and the programs that they wrote against it, keep working.
//!
//! The files are described in `tests/golden/README.md`.

mod artifacts;
mod case;
mod compatible;
mod interface;
#[cfg(unix)]
mod states;
