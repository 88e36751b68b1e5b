//! The GitHub Action and the workflows.

use serde_json::Value;

use crate::support::sandbox::{Ran, Sandbox};

const ACTION: &str = include_str!("../../../action.yml");
const WORKFLOW: &str = include_str!("../../../examples/debate-workflow.yml");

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
fn the_workflows_pass_actionlint() {
    let actionlint = std::env::var("DEBATE_TEST_ACTIONLINT").expect("set DEBATE_TEST_ACTIONLINT to actionlint's path");
    let sandbox = Sandbox::empty().in_git();
    sandbox.write("action.yml", ACTION);
    let lint = |workflow: &str| {
        sandbox.write(".github/workflows/debate.yml", workflow);
        Ran::from(sandbox.program(&actionlint).output().unwrap())
    };
    lint(WORKFLOW).exits(0);
    lint(include_str!("../../../.github/workflows/release.yml")).exits(0);
    lint(include_str!("../../../.github/workflows/test.yml")).exits(0);
    // actionlint checks an action's inputs only if the action is local.
    let local = WORKFLOW.replace("OWNER/debate@main", "./");
    lint(&format!("{local}        with:\n          fail-on: major\n")).exits(0);
    lint(&format!("{local}        with:\n          no-such-input: x\n")).exits(1).says("no-such-input");
}
