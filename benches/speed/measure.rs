//! Timing a command, and its peak memory.

use std::process::Command;
use std::time::Instant;

use crate::support::sandbox::{Ran, Sandbox};

/// The path of a program that `benches/run` provides.
pub fn tool(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("{variable} is not set: start this with benches/run"))
}

pub fn median(runs: usize, mut measure: impl FnMut() -> f64) -> f64 {
    let mut values: Vec<f64> = (0..runs).map(|_| measure()).collect();
    values.sort_by(f64::total_cmp);
    values[runs / 2]
}

/// Wall time in milliseconds. The command must succeed.
pub fn millis(mut command: Command) -> f64 {
    let started = Instant::now();
    let output = command.output().unwrap();
    let elapsed = started.elapsed();
    Ran::from(output).exits(0);
    elapsed.as_secs_f64() * 1e3
}

/// Runs `command` under `wrapper`, and returns what the wrapper wrote to the file after its `-o`.
pub fn under(sandbox: &Sandbox, wrapper: &str, options: &[&str], command: &Command) -> String {
    let mut wrapped = sandbox.program(wrapper);
    wrapped.args(options).args(["-o", "../tmp/report"]).arg(command.get_program()).args(command.get_args());
    millis(wrapped);
    sandbox.read("../tmp/report")
}

/// Peak resident memory in MB.
pub fn megabytes(sandbox: &Sandbox, command: &Command) -> f64 {
    under(sandbox, &tool("BENCH_TIME"), &["-f", "%M"], command).trim().parse::<f64>().unwrap() / 1024.0
}
