//! Child processes that do not outlive us.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::process::{Child, Command};

use super::{Environment, ModelError};

const PROBE_TIMEOUT: Duration = Duration::from_secs(60);
const LOG_TAIL: i64 = 400;

/// A command that sees exactly the variables of `environment`.
pub fn command(program: &Path, environment: &Environment) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(environment.variables()).stdin(Stdio::null()).stdout(Stdio::null());
    command
}

/// Dropping it kills the process and all that it started.
pub struct Tethered {
    // Declared first, so that the whole tree is killed while its root is still known.
    _tether: Tether,
    pub process: Child,
    /// A file rather than a pipe, which would fill up and block the child.
    log: std::fs::File,
}

impl Tethered {
    pub fn spawn(mut command: Command) -> Result<Self, ModelError> {
        let program = Path::new(command.as_std().get_program()).display().to_string();
        let mut spawn = || {
            let log = tempfile::tempfile()?;
            let (tether, process) = Tether::spawn(command.stderr(log.try_clone()?).kill_on_drop(true))?;
            Ok(Self { _tether: tether, process, log })
        };
        spawn().map_err(|cause: io::Error| {
            ModelError::setup(
                format!("cannot start {program}: {cause}"),
                "Install it again, or choose another --model.",
            )
        })
    }

    /// The error for a process that ended when it should not have, with the last that it said.
    /// `printed` is what it wrote to standard output.
    pub async fn failure(&mut self, name: &str, printed: &str) -> ModelError {
        let status = self.process.wait().await.map_or_else(|cause| cause.to_string(), |status| status.to_string());
        let mut tail = Vec::new();
        let cut = self.log.seek(SeekFrom::End(-LOG_TAIL)).is_ok_and(|start| start > 0);
        let read = if cut { Ok(()) } else { self.log.rewind() }.and_then(|()| self.log.read_to_end(&mut tail));
        let said = read.map(|_| String::from_utf8_lossy(&tail)).unwrap_or_default();
        // Half a word may be half a key, which scrubbing would miss.
        let said = if cut { said.trim_start_matches(|character: char| !character.is_whitespace()) } else { &said };
        ModelError::Program(format!("{name} stopped ({status}): {}", format!("{printed} {said}").trim()))
    }
}

/// What a short command prints, if it succeeds.
pub async fn probe(name: &str, mut command: Command) -> Result<Vec<u8>, ModelError> {
    command.stdout(Stdio::piped());
    let mut child = Tethered::spawn(command)?;
    let mut printed = Vec::new();
    let run = async {
        child.process.stdout.take()?.read_to_end(&mut printed).await.ok()?;
        child.process.wait().await.ok()?.success().then_some(())
    };
    match tokio::time::timeout(PROBE_TIMEOUT, run).await.map_err(|_| ModelError::TimedOut)? {
        Some(()) => Ok(printed),
        None => Err(child.failure(name, &String::from_utf8_lossy(&printed)).await),
    }
}

/// A shell that leads the child's process group and reads a pipe from us.
/// However we end, even by `kill -9`, the pipe closes and the shell kills the group.
#[cfg(unix)]
struct Tether(std::process::Child);

#[cfg(unix)]
impl Tether {
    fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        use std::os::unix::process::CommandExt;

        let mut shell = std::process::Command::new("/bin/sh");
        shell.args(["-c", "read -r line; kill -s KILL 0"]).env_clear().process_group(0);
        let tether = Self(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
        let process = command.process_group(tether.0.id().cast_signed()).spawn()?;
        Ok((tether, process))
    }
}

#[cfg(unix)]
impl Drop for Tether {
    fn drop(&mut self) {
        // `wait` closes the pipe first.
        self.0.wait().ok();
    }
}

/// The child's process id. Windows has no process groups, so this works only while we are alive to drop it.
#[cfg(not(unix))]
struct Tether(Option<u32>);

#[cfg(not(unix))]
impl Tether {
    fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let process = command.spawn()?;
        Ok((Self(process.id()), process))
    }
}

#[cfg(not(unix))]
impl Drop for Tether {
    fn drop(&mut self) {
        if let Some(id) = self.0 {
            std::process::Command::new("taskkill").args(["/T", "/F", "/PID", &id.to_string()]).output().ok();
        }
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use tokio::io::{AsyncBufReadExt, BufReader};

    use super::*;

    fn shell(script: &str) -> Tethered {
        let mut command = command(Path::new("/bin/sh"), &Environment::from_iter([("PATH", "/usr/bin:/bin")]));
        command.args(["-c", script]).stdout(Stdio::piped());
        Tethered::spawn(command).unwrap()
    }

    #[tokio::test]
    async fn closing_the_pipe_alone_kills_the_child_and_its_children() {
        let mut child = shell("(sleep 30; echo survived) & echo started; wait");
        let mut lines = BufReader::new(child.process.stdout.take().unwrap()).lines();
        assert_eq!(lines.next_line().await.unwrap().as_deref(), Some("started"));
        // This is all that the system does for a process that is killed outright.
        drop(child._tether.0.stdin.take());
        assert_eq!(lines.next_line().await.unwrap(), None);
    }

    #[tokio::test]
    async fn a_failure_carries_the_end_of_the_log() {
        for script in ["echo no such flag >&2; exit 3", "seq 5000 >&2; echo no such flag >&2; exit 3"] {
            let error = shell(script).failure("tool", "").await.to_string();
            assert!(error.starts_with("tool stopped (exit status: 3)") && error.ends_with("no such flag"), "{error}");
        }
    }
}
