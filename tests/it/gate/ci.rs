//! The GitHub Action, the sample workflow and the pre-commit hooks.

use serde_json::Value;

use super::{debated, revise};
use crate::support::sandbox::{Ran, Sandbox, THREAD_README};

const ACTION: &str = include_str!("../../../action.yml");
const WORKFLOW: &str = include_str!("../../../examples/debate-workflow.yml");

#[test]
fn the_hooks_let_a_blocker_be_committed_but_not_a_stale_debate() {
    let hooks: Vec<Value> = serde_yaml::from_str(include_str!("../../../.pre-commit-hooks.yaml")).unwrap();
    for hook in hooks {
        let (sandbox, path) = debated();
        let entry = hook["entry"].as_str().unwrap().strip_prefix("debate ").unwrap().split(' ');
        let args: Vec<&str> = entry.chain(hook["args"].as_array().unwrap().iter().filter_map(Value::as_str)).collect();
        sandbox.run(&[&args[..], &[&path]].concat()).exits(0).says("1 passed");
        revise(&sandbox);
        sandbox.run(&[&args[..], &[THREAD_README]].concat()).exits(1);
    }
}

#[test]
#[cfg(unix)]
fn the_actions_step_comments_and_exits_as_the_check_does() {
    let action: Value = serde_yaml::from_str(ACTION).unwrap();
    let script = action["runs"]["steps"].as_array().unwrap().last().unwrap()["run"].as_str().unwrap();
    let github = super::comment::GitHub::start();
    let (sandbox, _) = super::comment::pull_request(&github);
    let sandbox = sandbox.env("BINARY", env!("CARGO_BIN_EXE_debate")).env("GITHUB_REF", "refs/pull/7/merge");
    let step = |inputs: &[(&str, &str)]| {
        let mut bash = sandbox.program("/bin/bash");
        bash.args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script]).env("BASE", "origin/main");
        Ran::from(bash.env("COMMENT", "true").envs(inputs.iter().copied()).output().unwrap())
    };
    step(&[("COMMENT", "false"), ("BASE", "")]).exits(1).says("::error file=threads/queue/artifacts/");
    step(&[("BASE", "origin/gone")]).exits(2).says("fetch-depth: 0");
    step(&[("GH_TOKEN", "expired"), ("FAIL_ON", "never")]).exits(0).says("::warning::The comment was not posted");
    assert!(github.bodies().is_empty());
    step(&[]).exits(1).says("Posted");
}

#[test]
#[ignore = "needs DEBATE_TEST_ACTIONLINT"]
fn the_sample_workflow_passes_actionlint() {
    let actionlint = std::env::var("DEBATE_TEST_ACTIONLINT").expect("set DEBATE_TEST_ACTIONLINT to actionlint's path");
    let sandbox = Sandbox::empty().in_git();
    sandbox.write("action.yml", ACTION);
    let lint = |workflow: &str| {
        sandbox.write(".github/workflows/debate.yml", workflow);
        Ran::from(sandbox.program(&actionlint).output().unwrap())
    };
    lint(WORKFLOW).exits(0);
    // Only of a local action does it read the definition.
    let local = WORKFLOW.replace("OWNER/debate@main", "./");
    lint(&format!("{local}        with:\n          fail-on: major\n")).exits(0);
    lint(&format!("{local}        with:\n          no-such-input: x\n")).exits(1).says("no-such-input");
}
