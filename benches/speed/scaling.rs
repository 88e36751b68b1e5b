//! Large inputs: trees, artifacts, agents and rounds.

use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::measure::{median, megabytes, millis, tool};
use crate::mock::{Mock, filler};
use crate::support::sandbox::{PROPOSAL, Sandbox};
use crate::support::speakers::{Speakers, tool_calls};

fn report(what: &str, sandbox: &Sandbox, command: impl Fn() -> Command) {
    println!("  {what}: {:.1} ms, {:.1} MB", median(5, || millis(command())), megabytes(sandbox, &command()));
}

/// The tool's time is that between the model's call and the request that carries the result.
pub fn grep() {
    const PATTERN: &str = r"evict_\w+\(";
    let moments = Arc::new(Mutex::new(Vec::new()));
    let log = moments.clone();
    let speakers = Speakers::start(move |asked| {
        if !asked.turn.starts_with("Adversary") {
            return asked.plain();
        }
        log.lock().unwrap().push(Instant::now());
        assert!(asked.tool_results.iter().all(|result| result.matches("evict_oldest").count() == 10));
        if asked.tool_results.len() < 11 { tool_calls(&[("grep", json!({"pattern": PATTERN}))]) } else { asked.plain() }
    });
    let sandbox = Sandbox::new().with(&speakers);
    let body = filler("a module", 2000).replace(". ", ".\n");
    for number in 0..50_000 {
        let needle = if number % 5000 == 0 { "evict_oldest()\n" } else { "" };
        sandbox.write(&format!("src/{}/{}/{number}.txt", number % 25, number % 1000), format!("{body}\n{needle}"));
    }
    millis(sandbox.command(&["1", "--format", "red-team", "--no-specialists"]));
    let moments = moments.lock().unwrap();
    let mut gaps = moments.windows(2).map(|pair| (pair[1] - pair[0]).as_secs_f64() * 1e3);
    let ripgrep = || {
        let mut command = sandbox.program(tool("BENCH_RIPGREP"));
        command.args(["-n", PATTERN, "."]);
        millis(command)
    };
    let ours = median(11, || gaps.next().unwrap());
    let theirs = median(11, ripgrep);
    let ratio = ours / theirs;
    println!("  50,000 files: {ours:.0} ms, ripgrep {theirs:.0} ms, ratio {ratio:.2} (the goal is at most 1.5)");
}

fn mocked(mock: &Mock) -> Sandbox {
    Sandbox::new().env("DEBATE_MODEL", "compatible:mock").env("DEBATE_BASE_URL", &format!("{}/v1", mock.server.url()))
}

pub fn check() {
    let sandbox = mocked(&Mock::start(Duration::ZERO));
    millis(sandbox.command(&["2"]));
    let artifact = sandbox.artifact();
    let mut made = 1;
    for count in [1000, 10_000] {
        for number in std::mem::replace(&mut made, count)..count {
            sandbox.write(&format!("threads/t{number}/README.md"), PROPOSAL);
            sandbox.write(&format!("threads/t{number}/artifacts/debate-20260101.md"), &artifact);
        }
        report(&format!("{count} artifacts"), &sandbox, || sandbox.command(&["check"]));
    }
}

pub fn agents() {
    let sandbox = Sandbox::new().env("DEBATE_MODEL", "relay");
    for count in [100, 1000] {
        for number in 0..count {
            let about = filler(&format!("field {number}"), 300);
            let body = filler("a checklist", 8000);
            sandbox.write(
                &format!("../home/.claude/agents/{number}.md"),
                format!("---\nname: agent-{number}\ndescription: {about}\n---\n{body}"),
            );
        }
        report(&format!("{count} agents, --dry-run"), &sandbox, || sandbox.command(&["--dry-run"]));
    }
}

pub fn rounds() {
    let mock = Mock::start(Duration::ZERO);
    for count in ["5", "50"] {
        let sandbox = mocked(&mock);
        let time = millis(sandbox.command(&[count]));
        let traffic = mock.traffic();
        println!(
            "  {count} rounds, run: {time:.0} ms for {} calls and {:.1} MB of prompts",
            traffic.calls,
            traffic.bytes as f64 / 1e6
        );
        report(&format!("{count} rounds, check"), &sandbox, || sandbox.command(&["check"]));
        println!("  {count} rounds, run: {:.1} MB", megabytes(&sandbox, &sandbox.command(&[count, "--new"])));
        mock.traffic();
    }
}
