//! A scratch workspace and home, and the `debate` binary run there with a cleared environment.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

use super::speakers::Speakers;

pub const THREAD_README: &str = "threads/queue/README.md";
pub const PROPOSAL: &str = "\
# Thread: queue

## Quick Resume

**Current focus**: Sizing the queue

**Next steps**:
- [ ] Write the consumer

## Problem

Receipts are mailed inside the request, so a slow mail server slows checkout.

## Desired State

Checkout puts receipts on a queue in the cache server, and a worker mails them.
";
pub const CACHE_CONF: &str = "port 6379\nmaxmemory 256mb\nmaxmemory-policy allkeys-lru\n";

pub struct Sandbox {
    _folder: tempfile::TempDir,
    /// Holds the workspace, `home` and `tmp`.
    pub base: PathBuf,
    pub root: PathBuf,
    variables: Vec<(String, String)>,
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let base = folder.path().canonicalize().unwrap();
        for name in ["work", "home", "tmp"] {
            std::fs::create_dir(base.join(name)).unwrap();
        }
        Self { _folder: folder, root: base.join("work"), base, variables: Vec::new() }
    }

    /// With one thread, and a file that reveals a flaw in its proposal.
    pub fn new() -> Self {
        let sandbox = Self::empty();
        sandbox.write(THREAD_README, PROPOSAL);
        sandbox.write("cache.conf", CACHE_CONF);
        sandbox
    }

    /// Sets the scripted model as the one to use.
    pub fn with(self, speakers: &Speakers) -> Self {
        self.env("DEBATE_MODEL", "compatible:scripted").env("DEBATE_BASE_URL", &speakers.url())
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// The same files, with a home that has seen none of it.
    pub fn fresh_clone(&self) -> Self {
        let clone = Self { variables: self.variables.clone(), ..Self::empty() };
        copy_tree(&self.root, &clone.root);
        clone
    }

    /// Paths start at the workspace. `../home` is the home folder.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Changes the first `from`, which must be there.
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "no {from:?} in:\n{text}");
        self.write(path, text.replacen(from, to, 1));
    }

    /// The paths of the thread's artifacts, by name.
    pub fn artifacts(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.root.join("threads/queue/artifacts")).into_iter().flatten();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut paths: Vec<String> =
            names.filter(|name| name.ends_with(".md")).map(|name| format!("threads/queue/artifacts/{name}")).collect();
        paths.sort_by_key(|path| (path.len(), path.clone()));
        paths
    }

    /// The path of the thread's one artifact.
    pub fn artifact_path(&self) -> String {
        let paths = self.artifacts();
        assert_eq!(paths.len(), 1, "{paths:?}");
        paths[0].clone()
    }

    pub fn artifact(&self) -> String {
        self.read(&self.artifact_path())
    }

    /// Any program, in the workspace, with nothing of this machine's environment.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(&self.root).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
            .env("HOME", self.base.join("home"))
            .env("TMPDIR", self.base.join("tmp"))
            .env("PATH", self.base.join("bin"));
        command.env("DEBATE_RETRY_BASE_MS", "1").envs(self.variables.iter().cloned());
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_debate"));
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.command(args).output().unwrap().into()
    }

    pub fn run_with_input(&self, args: &[&str], input: &str) -> Ran {
        let mut child = self.command(args).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }
}

pub fn copy_tree(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from).into_iter().map(Result::unwrap) {
        let target = to.join(entry.path().strip_prefix(from).unwrap());
        match entry.file_type().is_dir() {
            true => std::fs::create_dir_all(target).unwrap(),
            false => drop(std::fs::copy(entry.path(), target).unwrap()),
        }
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// The command's answer holds `text`: its error on standard error if it failed, else its result on standard output.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let failed = matches!(self.code, Some(2 | 4 | 130));
        if failed { self.on_stderr(text) } else { self.on_stdout(text) }
    }

    #[track_caller]
    pub fn on_stdout(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} on stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// For progress and warnings.
    #[track_caller]
    pub fn on_stderr(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} on stderr:\n{}\nstdout:\n{}", self.stderr, self.stdout);
        self
    }

    pub fn events(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The one document, or a run's last event.
    pub fn json(&self) -> Value {
        self.events().pop().unwrap()
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

/// Each part is there, and first occurs after the one before it.
#[track_caller]
pub fn assert_in_order(text: &str, parts: &[&str]) {
    let places = parts.iter().map(|part| text.find(part).unwrap_or_else(|| panic!("no {part:?} in:\n{text}")));
    assert!(places.collect::<Vec<_>>().is_sorted(), "{parts:?} are out of order in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} in:\n{text}");
}
