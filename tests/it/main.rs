//! Tests that drive the built `debate` binary.
#![allow(clippy::unwrap_used, clippy::expect_used, reason = "a test fails by panicking")]

mod artifact;
mod closing_the_loop;
mod doctor;
mod evidence;
mod faults;
mod formats;
mod gate;
#[cfg(unix)]
mod hosts;
mod install;
mod local_model;
mod manual;
mod mcp;
mod ordinary_files;
mod pressure;
mod proposals_by_name;
mod providers;
mod questions;
mod relay;
mod released;
mod show;
mod snapshots;
mod spending;
mod support;
#[cfg(unix)]
mod terminal;
mod workspace;
