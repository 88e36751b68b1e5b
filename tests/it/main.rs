//! Tests that drive the built `debate` binary.
#![allow(clippy::unwrap_used, clippy::expect_used, reason = "a test fails by panicking")]

mod pressure;
mod support;
mod workspace;
