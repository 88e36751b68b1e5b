//! Asking git about a repository that may be a stranger's. Nothing is written or fetched, and no program that the
//! repository's config names is started.

mod base;
mod compare;

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

pub use self::compare::{Blobs, Comparison, Content, Side};
use super::roots::git_root;
use crate::error::Error;
use crate::text::line::Line;

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// Turns off the settings that would start a program. Diffs and blame also need `--no-textconv`, which has no setting.
const OVERRIDES: [&str; 4] =
    ["core.fsmonitor=", "core.hooksPath=/dev/null", "log.showSignature=false", "status.submoduleSummary=false"];
/// An empty value means "no program" for a filter's commands, and "false" for its `required`.
const EMPTY_VARIABLE: &str = "DEBATE_GIT_EMPTY";

/// A git command that takes no lock, fetches nothing, and starts no monitor, hook, filter, pager or signature check.
pub fn command(repository: &Path) -> Command {
    let mut git = bare_command(repository);
    for setting in OVERRIDES {
        git.args(["-c", setting]);
    }
    // Git runs a file's filter to compare the file with the index, and has no switch that turns all filters off.
    for key in filter_keys(repository) {
        if key.contains(&b'=') {
            // `-c` would split such a key at its first `=`.
            git.arg(os_string([b"--config-env=", &key[..], b"=", EMPTY_VARIABLE.as_bytes()].concat()));
            git.env(EMPTY_VARIABLE, "");
        } else {
            git.arg("-c").arg(os_string([&key[..], b"="].concat()));
        }
    }
    git
}

fn bare_command(repository: &Path) -> Command {
    let mut git = Command::new("git");
    // Git sets these for its hooks, where they would point at another repository.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_CONFIG"] {
        git.env_remove(name);
    }
    git.envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "")]);
    git.arg("-C").arg(repository).arg("--no-pager").stdin(Stdio::null());
    git
}

/// Every key of the config that sets up a filter, such as `filter.lfs.clean`. A filter's name need not be UTF-8.
fn filter_keys(repository: &Path) -> Vec<Vec<u8>> {
    let listed = bare_command(repository).args(["config", "-z", "--list", "--name-only"]).output();
    let keys = listed.map(|output| output.stdout).unwrap_or_default();
    keys.split(|byte| *byte == 0).filter(|key| key.starts_with(b"filter.")).map(<[u8]>::to_vec).collect()
}

#[cfg(unix)]
fn os_string(bytes: Vec<u8>) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes)
}

#[cfg(not(unix))]
fn os_string(bytes: Vec<u8>) -> OsString {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("cannot run git: {0}")]
    CannotRun(#[from] io::Error),
    #[error("git failed: {0}")]
    Failed(Line),
    #[error("git took too long")]
    TooSlow,
}

impl From<GitError> for Error {
    fn from(error: GitError) -> Self {
        let hint = match error {
            GitError::CannotRun(_) => "Install git, and put it on the PATH.",
            GitError::Failed(_) | GitError::TooSlow => "Check that `git status` works here, then try again.",
        };
        Error::input(error.to_string(), hint)
    }
}

#[derive(Debug, Clone)]
pub struct Repository {
    /// The top folder of the working tree.
    pub top: PathBuf,
}

impl Repository {
    /// The innermost repository that holds `path`.
    pub fn around(path: &Path) -> Option<Self> {
        git_root(path).map(|top| Self { top: top.to_owned() })
    }

    /// How git names `path`, which lies in this repository.
    pub fn pathspec(&self, path: &Path) -> String {
        let inner = path.strip_prefix(&self.top).unwrap_or(path);
        let parts: Vec<_> = inner.iter().map(|part| part.to_string_lossy()).collect();
        if parts.is_empty() { ".".into() } else { parts.join("/") }
    }

    /// What git prints. Paths among the arguments are taken literally, not as patterns.
    pub fn output(&self, arguments: &[&str]) -> Result<String, GitError> {
        let mut git = command(&self.top);
        git.arg("--literal-pathspecs").args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = git.spawn()?;
        let stdout = read_in_background(child.stdout.take());
        let stderr = read_in_background(child.stderr.take());
        let Ok(text) = stdout.recv_timeout(TIME_LIMIT) else {
            child.kill()?;
            child.wait()?;
            return Err(GitError::TooSlow);
        };
        if !child.wait()?.success() {
            return Err(GitError::Failed(Line::new(&stderr.recv().unwrap_or_default())));
        }
        Ok(text)
    }

    /// The single line that git prints, or `None` if it fails.
    pub fn line(&self, arguments: &[&str]) -> Option<String> {
        self.output(arguments).ok().map(|text| text.trim().to_owned())
    }

    /// The full id of the commit that `name` refers to.
    pub fn commit(&self, name: &str) -> Option<String> {
        self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")])
    }

    pub fn is_shallow(&self) -> Result<bool, GitError> {
        Ok(self.output(&["rev-parse", "--is-shallow-repository"])?.trim() == "true")
    }

    /// The files that are tracked although an ignore rule matches them.
    pub fn tracked_but_ignored(&self) -> Result<Vec<PathBuf>, GitError> {
        let names = self.output(&["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"])?;
        Ok(names.split_terminator('\0').map(|name| self.top.join(name)).collect())
    }
}

/// Each pipe needs a reader of its own, or git would block once the other one is full.
fn read_in_background(pipe: Option<impl Read + Send + 'static>) -> mpsc::Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        if let Some(mut pipe) = pipe {
            // A broken pipe shows in git's exit status.
            let _ = pipe.read_to_end(&mut bytes);
        }
        sender.send(String::from_utf8_lossy(&bytes).into_owned())
    });
    receiver
}
