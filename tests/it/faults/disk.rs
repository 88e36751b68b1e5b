//! Folders that cannot be written, disks that fill, and damaged state.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Gate, finish, kill, start, times_asked};
use crate::support::sandbox::{Ran, Sandbox, assert_has, assert_lacks};
use crate::support::speakers::{Speakers, streamed, tool_calls, typical};

const NOBODY: u32 = 65_534;

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path())
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

/// Root may write anywhere, so root hands the sandbox to another user and runs as that one.
fn run_unprivileged(sandbox: &Sandbox, args: &[&str]) -> Ran {
    if tempfile::tempfile().unwrap().metadata().unwrap().uid() != 0 {
        return sandbox.run(args);
    }
    entries(&sandbox.base).for_each(|path| chown(path, Some(NOBODY), Some(NOBODY)).unwrap());
    // The build folder may be closed to that user. `cp` keeps the open copy away from other tests' children.
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("debate");
    let copy = sandbox.program("/bin/cp").arg(env!("CARGO_BIN_EXE_debate")).arg(&program).status().unwrap();
    assert!(copy.success());
    [folder.path(), &program].iter().for_each(|path| set_mode(path, 0o755));
    finish(sandbox.program(program).args(args).uid(NOBODY).gid(NOBODY).spawn().unwrap())
}

/// No file can grow past `blocks` of 512 bytes (1024 in some shells), so a write stops partway as on a full disk.
fn run_with_room_for(sandbox: &Sandbox, blocks: u32, args: &[&str]) -> Ran {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\"");
    let shell = ["-c", &script, "sh", env!("CARGO_BIN_EXE_debate")];
    finish(sandbox.program("/bin/sh").args(shell).args(args).spawn().unwrap())
}

#[test]
fn a_read_only_folder_is_found_before_any_call() {
    let speakers = Speakers::typical();
    let sandbox = Sandbox::new().with(&speakers);
    let thread = sandbox.root.join("threads/queue");
    set_mode(&thread, 0o555);
    let ran = run_unprivileged(&sandbox, &["1"]);
    set_mode(&thread, 0o755);
    ran.exits(2).says("cannot write threads/queue/artifacts/debate-").says("permissions");
    assert!(speakers.turns().is_empty());
}

#[test]
fn a_read_only_artifact_is_found_before_any_call() {
    let speakers = Speakers::typical();
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1"]).exits(0);
    set_mode(&sandbox.root.join(sandbox.artifact_path()), 0o444);
    sandbox.run(&["1"]).exits(2).says("read-only");
    assert_eq!(speakers.turns().len(), 5);
}

#[test]
fn a_full_disk_is_found_before_any_call() {
    let speakers = Speakers::typical();
    let sandbox = Sandbox::new().with(&speakers);
    for blocks in [0, 16] {
        run_with_room_for(&sandbox, blocks, &["1"]).exits(2).says("Free some space");
    }
    assert!(speakers.turns().is_empty());
    assert_eq!(fs::read_dir(sandbox.root.join("threads/queue")).unwrap().count(), 1);
}

#[test]
fn a_disk_that_fills_leaves_a_whole_artifact_and_costs_no_call() {
    // Each speech fits in 64 KB, and the three together do not fit in 128 KB.
    let speakers = Speakers::start(|asked| match asked.turn.contains("round") {
        true => streamed(&asked.reply_text(&"Many words. ".repeat(3_800), typical(asked))),
        false => asked.reply(typical(asked)),
    });
    let sandbox = Sandbox::new().with(&speakers);
    run_with_room_for(&sandbox, 128, &["1"]).exits(2).says("cannot write threads/queue/").says("Free some space");
    assert!(sandbox.artifact().ends_with("-->\n"));
    assert_has(&sandbox.artifact(), "**Unfinished**");
    assert_eq!(fs::read_dir(sandbox.root.join("threads/queue/artifacts")).unwrap().count(), 1);
    sandbox.run(&["1"]).exits(0).says("**Rework**");
    assert_eq!(speakers.turns().len(), 5);
}

#[test]
fn damaged_state_costs_no_saved_turn() {
    let damages: [fn(&Path); 4] = [
        |file| fs::remove_file(file).unwrap(),
        |file| fs::write(file, "").unwrap(),
        |file| fs::write(file, fs::read(file).map(|bytes| bytes[..bytes.len() / 2].to_vec()).unwrap()).unwrap(),
        |file| fs::write(file, "{\"other\": 1}").unwrap(),
    ];
    let held = "Architect (consulted by the skeptic), round 1";
    for (damage, part) in damages.into_iter().flat_map(|damage| [(damage, "journal"), (damage, "session.json")]) {
        let (speakers, gate) = Gate::scripted(&[held], |asked| match (asked.turn.as_str(), asked.tool_results.len()) {
            ("Skeptic, round 1", 0) => tool_calls(&[("read", json!({"path": "cache.conf"}))]),
            ("Skeptic, round 1", 1) => {
                tool_calls(&[("consult", json!({"specialist": "architect", "question": "Why?"}))])
            }
            _ => asked.reply(typical(asked)),
        });
        let sandbox = Sandbox::new().with(&speakers);
        let run = start(&sandbox, &["1"]);
        gate.during(|| kill(run));
        let is_hit = |path: &PathBuf| path.is_file() && path.iter().any(|name| name == part);
        let files: Vec<PathBuf> = entries(&sandbox.base.join("home")).filter(is_hit).collect();
        assert!(!files.is_empty());
        files.iter().for_each(|file| damage(file));
        sandbox.run(&["1"]).exits(0).says("**Rework**");
        assert_eq!(times_asked(&speakers, "Proponent, round 1"), 1);
        assert_has(&speakers.request("Skeptic, round 1").tool_results[0], "allkeys-lru");
        assert_lacks(&sandbox.artifact(), "Round 2");
    }
}

#[test]
fn state_deleted_during_a_run_does_not_stop_it() {
    let (speakers, gate) = Gate::before(&["Skeptic, round 1"]);
    let sandbox = Sandbox::new().with(&speakers);
    let run = start(&sandbox, &["1"]);
    gate.during(|| fs::remove_dir_all(sandbox.base.join("home")).unwrap());
    finish(run).exits(0).says("**Rework**");
}
