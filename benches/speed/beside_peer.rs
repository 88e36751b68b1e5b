//! Two rounds, and start-up, for us and for symposium-protocol.

use std::process::Command;
use std::time::Duration;

use serde_json::json;

use crate::measure::{median, megabytes, millis, tool, under};
use crate::mock::{Mock, filler};
use crate::support::sandbox::{PROPOSAL, Sandbox, THREAD_README};

const LATENCY: Duration = Duration::from_secs(1);
const PROPOSAL_BYTES: usize = 2900;

type Program = fn(&Sandbox) -> Command;

fn workspace(mock: &Mock) -> Sandbox {
    let url = format!("{}/v1", mock.server.url());
    let sandbox = Sandbox::new().env("DEBATE_MODEL", "compatible:mock").env("DEBATE_BASE_URL", &url);
    sandbox.write(THREAD_README, format!("{PROPOSAL}\n{}\n", filler("the plan", PROPOSAL_BYTES - PROPOSAL.len())));
    let agent = |id: &str| json!({"id": id, "persona_ref": id, "provider": "openai", "model": "gpt-4o"});
    let config = json!({
        "schema_version": "1.0.0", "session_id": "speed", "originator": "bench", "runtime": {},
        "agents": [agent("engineer"), agent("critic")], "coordinator": agent("coordinator"),
        "selector": {"strategy": "fixed", "default_deliberation_panel": ["engineer", "critic"], "coordinator_agent": "coordinator"},
        "budget": {"max_rounds": 2, "max_total_tokens": 900_000, "max_total_cost_usd": 9, "max_wallclock_seconds": 900},
    });
    sandbox.write("peer.json", config.to_string());
    sandbox.env("OPENAI_API_KEY", "dummy").env("OPENAI_BASE_URL", &url)
}

fn peer(sandbox: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = sandbox.program(tool("BENCH_PEER"));
    command.args(arguments);
    command
}

pub fn debate() {
    let mock = Mock::start(LATENCY);
    let programs: [(&str, Program); 2] = [
        ("debate, 3 specialists", |sandbox| sandbox.command(&["2"])),
        ("symposium-protocol", |sandbox| peer(sandbox, &["run", "--config", "peer.json", THREAD_README])),
    ];
    for (name, command) in programs {
        let overhead = median(5, || {
            let sandbox = workspace(&mock);
            millis(command(&sandbox)) - (LATENCY * mock.traffic().waves as u32).as_secs_f64() * 1e3
        });
        let sandbox = workspace(&mock);
        let memory = megabytes(&sandbox, &command(&sandbox));
        let traffic = mock.traffic();
        println!(
            "  {name}: {} calls in {} waves, {overhead:.0} ms over the model, {memory:.1} MB, {:.1} KB uncached, {:.0}% cacheable",
            traffic.calls,
            traffic.waves,
            (traffic.bytes - traffic.cacheable) as f64 / 1e3,
            traffic.cacheable as f64 * 100.0 / traffic.bytes as f64,
        );
    }
    let sandbox = workspace(&mock);
    let trace = under(
        &sandbox,
        &tool("BENCH_STRACE"),
        &["-f", "-T", "--seccomp-bpf", "-e", "trace=fsync"],
        &sandbox.command(&["2"]),
    );
    let seconds = trace.lines().filter_map(|line| line.rsplit_once('<')?.1.trim_end_matches('>').parse::<f64>().ok());
    let seconds: Vec<f64> = seconds.collect();
    println!("  of ours, fsync: {} calls, {:.0} ms", seconds.len(), seconds.iter().sum::<f64>() * 1e3);
}

pub fn start_up() {
    let sandbox = workspace(&Mock::start(LATENCY));
    println!("  debate --help: {:.1} ms", median(51, || millis(sandbox.command(&["--help"]))));
    println!("  debate brief: {:.1} ms", median(51, || millis(sandbox.command(&["brief"]))));
    println!("  symposium --help: {:.0} ms", median(11, || millis(peer(&sandbox, &["--help"]))));
}
