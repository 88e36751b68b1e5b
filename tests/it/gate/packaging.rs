//! Installing without Rust: the wheel, the release archive, and the script that downloads it.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{debated, revise};
use crate::support::sandbox::{Ran, Sandbox, THREAD_README, assert_has};
use crate::support::server::{Answer, Server};
use crate::support::speakers::Speakers;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const VERSION: &str = env!("CARGO_PKG_VERSION");
/// What the scripts may run. `cargo` is not among them.
const SYSTEM_TOOLS: &str =
    "sh awk cp curl cut dirname git gzip head mkdir mktemp mv rm sed sha256sum shasum tar tr uname";

/// A copy of this project's scripts, as the Action or pre-commit would have it, on a machine with no Rust.
struct Machine {
    sandbox: Sandbox,
    checkout: PathBuf,
    tools: PathBuf,
}

/// The files of a release, made by `scripts/archive`.
struct Release {
    archive_name: String,
    archive: Vec<u8>,
    checksums: String,
}

impl Machine {
    fn new(sandbox: Sandbox) -> Self {
        let checkout = sandbox.base.join("checkout");
        std::fs::create_dir_all(checkout.join("scripts")).unwrap();
        for file in ["Cargo.toml", "LICENSE", "README.md", "scripts"] {
            Ran::from(
                Command::new("cp").arg("-R").arg(Path::new(CHECKOUT).join(file)).arg(&checkout).output().unwrap(),
            )
            .exits(0);
        }
        let tools = sandbox.base.join("tools");
        std::fs::create_dir(&tools).unwrap();
        let search_path = std::env::var_os("PATH").unwrap();
        for name in SYSTEM_TOOLS.split(' ') {
            if let Some(tool) = std::env::split_paths(&search_path).map(|dir| dir.join(name)).find(|it| it.is_file()) {
                symlink(tool, tools.join(name)).unwrap();
            }
        }
        Self { sandbox, checkout, tools }
    }

    fn command(&self, program: impl AsRef<Path>, releases: &Server) -> Command {
        let mut command = self.sandbox.program(self.checkout.join(program));
        command.env("PATH", &self.tools).env("DEBATE_RELEASES_URL", format!("{}/releases/download", releases.url()));
        command
    }

    fn install(&self, releases: &Server) -> Ran {
        self.command("scripts/install", releases).arg("../prefix").output().unwrap().into()
    }

    fn installed(&self) -> PathBuf {
        self.sandbox.base.join("prefix/bin/debate")
    }

    /// Adds a `cargo` that only prints how it was called.
    fn with_cargo(self) -> Self {
        write_script(&self.tools.join("cargo"), "echo \"cargo $* in $PWD\"");
        self
    }

    /// The packed program is a script that starts the real one, which would take seconds to compress.
    fn release(&self) -> Release {
        self.release_of(&format!("exec '{}' \"$@\"", env!("CARGO_BIN_EXE_debate")))
    }

    fn release_of(&self, script: &str) -> Release {
        let program = self.sandbox.base.join("debate");
        write_script(&program, script);
        let mut pack = self.sandbox.program(self.checkout.join("scripts/archive"));
        pack.env("PATH", &self.tools).arg(program).args([&target(), &format!("v{VERSION}"), "../dist"]);
        Ran::from(pack.output().unwrap()).exits(0);
        let file = std::fs::read_dir(self.sandbox.base.join("dist")).unwrap().next().unwrap().unwrap();
        let archive_name = file.file_name().into_string().unwrap();
        let archive = std::fs::read(file.path()).unwrap();
        let checksum: String = Sha256::digest(&archive).iter().map(|byte| format!("{byte:02x}")).collect();
        let checksums = format!("{}  debate_cli-{VERSION}.whl\n{checksum}  {archive_name}\n", "0".repeat(64));
        Release { archive_name, archive, checksums }
    }
}

impl Release {
    fn serve(self) -> Server {
        Server::start(move |request| match request.path.strip_prefix(&format!("/releases/download/v{VERSION}/")) {
            Some("SHA256SUMS") => Answer::new(200, "text/plain", self.checksums.clone()),
            Some(name) if name == self.archive_name => Answer::new(200, "application/gzip", self.archive.clone()),
            _ => not_found(),
        })
    }
}

fn not_found() -> Answer {
    Answer::new(404, "text/plain", "Not Found")
}

fn target() -> String {
    let system = if cfg!(target_os = "macos") { "apple-darwin" } else { "unknown-linux-gnu" };
    format!("{}-{system}", std::env::consts::ARCH)
}

/// Written by a child process: a file that any thread of ours still holds open for writing cannot be run.
fn write_script(path: &Path, script: &str) {
    let mut write = Command::new("sh");
    write.args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" > "$2""#, "sh", script]).arg(path);
    assert!(write.status().unwrap().success());
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_release_with_the_right_checksum_is_installed_without_cargo() {
    let machine = Machine::new(Sandbox::empty());
    machine.install(&machine.release().serve()).exits(0);
    let version = machine.sandbox.program(machine.installed()).arg("--version").output().unwrap();
    assert_eq!(Ran::from(version).stdout, format!("debate {VERSION}\n"));
}

#[test]
fn a_wrong_checksum_is_refused_and_nothing_is_compiled_in_its_place() {
    let machine = Machine::new(Sandbox::empty()).with_cargo();
    let mut release = machine.release();
    release.archive.push(0);
    machine.install(&release.serve()).exits(1).on_stderr("Nothing was installed").never_says("cargo install");
    assert!(!machine.installed().exists());
}

#[test]
fn without_a_usable_release_it_compiles_with_the_lock_file() {
    let machine = Machine::new(Sandbox::empty());
    let no_release = Server::start(|_| not_found());
    machine.install(&no_release).exits(1).on_stderr("Compiling it needs Rust");

    let machine = machine.with_cargo();
    let not_listed = Release { checksums: String::new(), ..machine.release() }.serve();
    let runs_only_where_built = format!("case $0 in */download.*) exit 126;; esac; echo debate {VERSION}");
    let does_not_run = machine.release_of(&runs_only_where_built).serve();
    for (releases, cause) in [(no_release, "checksums"), (not_listed, "does not list"), (does_not_run, "does not run")]
    {
        let ran = machine.install(&releases).exits(0).on_stderr(cause).on_stderr("cargo install --locked");
        ran.on_stderr(&format!("in {}", machine.checkout.display()));
        assert!(!machine.installed().exists());
    }
}

#[test]
fn the_action_builds_only_when_there_is_no_release() {
    let action: Value = serde_yaml::from_str(include_str!("../../../action.yml")).unwrap();
    let script = action["runs"]["steps"][0]["run"].as_str().unwrap();
    let machine = Machine::new(Sandbox::empty()).with_cargo();
    let download = |releases: &Server| {
        machine.sandbox.write("outputs", "");
        let mut bash = machine.command("/bin/bash", releases);
        bash.args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script]);
        bash.env("GITHUB_ACTION_PATH", &machine.checkout).env("RUNNER_TEMP", &machine.sandbox.root);
        let ran = Ran::from(bash.env("GITHUB_OUTPUT", "outputs").output().unwrap()).never_says("cargo install");
        (ran.code, machine.sandbox.read("outputs"))
    };
    assert_eq!(download(&Server::start(|_| not_found())), (Some(0), "missing=true\n".into()));
    assert_eq!(download(&Release { archive: Vec::new(), ..machine.release() }.serve()), (Some(1), String::new()));
    assert_eq!(download(&machine.release().serve()), (Some(0), String::new()));
    assert!(machine.sandbox.root.join("debate/bin/debate").exists());
}

#[test]
fn the_hooks_let_a_blocker_be_committed_but_not_a_stale_debate() {
    let hooks: Vec<Value> = serde_yaml::from_str(include_str!("../../../.pre-commit-hooks.yaml")).unwrap();
    for hook in hooks {
        let (sandbox, path) = debated();
        let machine = Machine::new(sandbox);
        let releases = machine.release().serve();
        let (program, subcommand) = hook["entry"].as_str().unwrap().split_once(' ').unwrap();
        let is_installed = hook["language"] == "system";
        let run_hook = |file: &str| {
            let mut command =
                machine.command(if is_installed { env!("CARGO_BIN_EXE_debate") } else { program }, &releases);
            command.arg(subcommand).args(hook["args"].as_array().unwrap().iter().filter_map(Value::as_str));
            Ran::from(command.arg(file).output().unwrap())
        };
        run_hook(&path).exits(0).says("1 passed");
        revise(&machine.sandbox);
        run_hook(THREAD_README).exits(1).says("has changed since");
        assert_eq!(releases.received().len(), if is_installed { 0 } else { 2 }, "only the first run downloads");
    }
}

#[test]
fn cargo_binstall_is_pointed_at_the_program_in_the_archive() {
    let manifest: toml::Table = toml::from_str(include_str!("../../../Cargo.toml")).unwrap();
    let expand = |key: &str| {
        let template = manifest["package"]["metadata"]["binstall"][key].as_str().unwrap();
        let values = [("version", VERSION), ("target", &target()), ("bin", "debate"), ("binary-ext", ""), ("repo", "")];
        values.iter().fold(template.to_owned(), |text, (name, value)| text.replace(&format!("{{ {name} }}"), value))
    };
    let machine = Machine::new(Sandbox::empty());
    let name = machine.release().archive_name;
    assert_eq!(expand("pkg-url"), format!("/releases/download/v{VERSION}/{name}"));
    let listing = Command::new("tar").arg("-tzf").arg(machine.sandbox.base.join("dist").join(name)).output().unwrap();
    assert!(Ran::from(listing).stdout.lines().any(|entry| entry == expand("bin-dir")));
}

#[test]
#[ignore = "needs DEBATE_TEST_WHEEL"]
fn the_wheel_runs_a_debate_in_a_clean_environment_with_no_cargo() {
    let wheel = std::env::var("DEBATE_TEST_WHEEL").expect("set DEBATE_TEST_WHEEL to what scripts/ensure-wheel prints");
    let speakers = Speakers::typical();
    let sandbox = Sandbox::new().with(&speakers);
    let environment = sandbox.base.join("venv");
    Ran::from(Command::new("python3").args(["-m", "venv"]).arg(&environment).output().unwrap()).exits(0);
    let bin = environment.join("bin");
    let sandbox = sandbox.env("PATH", bin.to_str().unwrap());
    let run = |program: &str, args: &[&str]| Ran::from(sandbox.program(bin.join(program)).args(args).output().unwrap());

    run("pip", &["install", "--no-index", "--disable-pip-version-check", &wheel]).exits(0);
    run("debate", &["1"]).exits(0);
    assert_has(&sandbox.artifact(), "The cache can drop queued receipts");
    run("debate", &["check"]).exits(1).says("C1 (blocker)");
}
