//! Asking git about a repository that may be a stranger's. Nothing is written or fetched, and no program that the
//! repository's config names is started.

mod base;
mod compare;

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

/// Settings that would start a program. Diffs and blame also need `--no-textconv`, which has no setting.
const OVERRIDES: [(&str, &str); 4] = [
    ("core.fsmonitor", ""),
    ("core.hooksPath", "/dev/null"),
    ("log.showSignature", "false"),
    ("status.submoduleSummary", "false"),
];

/// A git command that takes no lock, fetches nothing, and starts no monitor, hook, filter, pager or signature check.
pub fn command(repository: &Path) -> Command {
    let mut settings: Vec<_> = OVERRIDES.iter().map(|&(key, value)| (key.to_owned(), value)).collect();
    // Git runs a file's filter to compare the file with the index, and has no switch that turns all filters off.
    for filter in filter_names(repository) {
        let disabled = [("clean", ""), ("smudge", ""), ("process", ""), ("required", "false")];
        settings.extend(disabled.map(|(key, value)| (format!("filter.{filter}.{key}"), value)));
    }
    let mut git = bare_command(repository);
    for (number, (key, value)) in settings.iter().enumerate() {
        // Unlike `-c`, this form takes a key with `=` in it. It needs a variable, even for an empty value.
        let variable = format!("DEBATE_GIT_SETTING_{number}");
        git.arg(format!("--config-env={key}={variable}")).env(variable, value);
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

fn filter_names(repository: &Path) -> Vec<String> {
    let listed = bare_command(repository).args(["config", "-z", "--name-only", "--get-regexp", r"^filter\."]).output();
    let keys = listed.map(|output| output.stdout).unwrap_or_default();
    let keys = String::from_utf8_lossy(&keys);
    let names = keys.split('\0').filter_map(|key| Some(key.strip_prefix("filter.")?.rsplit_once('.')?.0.to_owned()));
    let mut names: Vec<String> = names.collect();
    names.dedup();
    names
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
            GitError::CannotRun(_) => "Install git 2.31 or later, and put it on the PATH.",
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
