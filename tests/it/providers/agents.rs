//! Claude Code and Codex as back ends, played by shell scripts.

use std::os::unix::fs::PermissionsExt;

use crate::support::sandbox::{Sandbox, assert_has, assert_lacks};

/// `program` records its arguments and variables in the home folder, then runs `script`.
fn with_program(program: &str, script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let listing = r#"[ "$1" = debug ] && echo '{"models":[]}' && exit"#;
    let recording = r#"echo "$@" > "$HOME/arguments"; /usr/bin/env > "$HOME/variables""#;
    sandbox.write(&format!("../bin/{program}"), format!("#!/bin/sh\n{listing}\n{recording}\n{script}\n"));
    std::fs::set_permissions(sandbox.base.join("bin").join(program), PermissionsExt::from_mode(0o755)).unwrap();
    sandbox
}

#[test]
fn a_failure_that_is_explained_on_standard_output_is_shown() {
    for program in ["claude", "codex"] {
        for printed in ["Your plan has ended", r#"{"type":"error","message":"Your plan has ended"}"#] {
            let sandbox = with_program(program, &format!("echo '{printed}'; exit 1"));
            sandbox.run(&["1", "--model", program]).exits(4).says("(exit status: 1): Your plan has ended");
        }
    }
}

#[test]
fn a_nested_claude_keeps_its_login_and_loses_the_outer_sessions_markers() {
    let markers = ["CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT", "CLAUDE_CODE_SESSION_ID"];
    let settings = ["CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_USE_BEDROCK"];
    let sandbox =
        markers.iter().chain(&settings).fold(with_program("claude", "exit 1"), |sandbox, name| sandbox.env(name, "1"));
    sandbox.run(&["1", "--model", "claude", "--effort", "high"]).exits(4);
    let variables = sandbox.read("../home/variables");
    markers.iter().for_each(|name| assert_lacks(&variables, name));
    settings.iter().for_each(|name| assert_has(&variables, name));
    assert_has(&sandbox.read("../home/arguments"), "--effort high");
}

#[test]
fn codex_is_told_where_its_login_is_and_nothing_else_of_the_users_config() {
    let sandbox = with_program("codex", "exit 1");
    sandbox.write("../home/.codex/config.toml", "cli_auth_credentials_store = \"keyring\"\nmodel = \"private\"\n");
    sandbox.run(&["1", "--model", "codex", "--effort", "low"]).exits(4);
    let arguments = sandbox.read("../home/arguments");
    assert_has(&arguments, "-c cli_auth_credentials_store=\"keyring\" -c model_reasoning_effort='low'");
    assert_lacks(&arguments, "private");
}

#[test]
fn a_file_that_cannot_be_run_is_not_taken_for_the_program() {
    let sandbox = Sandbox::new();
    sandbox.write("../bin/claude", "Notes on Claude.");
    sandbox.run(&["1", "--model", "claude"]).exits(2).says("claude is not on PATH");
}
