//! Asking git about the repository. It only reads, and never fetches.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::error::{Error, Result};
use crate::text::line::Line;
use crate::workspace::roots::{MAX_FILE_BYTES, git_root};

const IN_ACTIONS: &str = "In GitHub Actions, give actions/checkout `fetch-depth: 0`.";

pub struct Git {
    pub top: PathBuf,
}

/// A file that differs between a commit and the working tree.
pub struct Difference {
    pub path: PathBuf,
    /// The id of its blob in the commit, if it was a regular file there.
    pub blob: Option<String>,
}

impl Git {
    pub fn around(folder: &Path) -> Result<Self> {
        let top = git_root(folder)
            .ok_or_else(|| Error::input("this is not a git repository", "Run it in a clone, or leave out --base."))?;
        Ok(Self { top: top.to_owned() })
    }

    /// The one line that git prints. `None` if it fails.
    pub fn ask(&self, arguments: &[&str]) -> Option<String> {
        self.output(arguments).ok().map(|text| text.trim().to_owned())
    }

    pub fn commit(&self, name: &str) -> Option<String> {
        self.ask(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")])
    }

    /// The commit at which this branch left `base`.
    pub fn fork_point(&self, base: &str) -> Result<String> {
        let is_shallow = self.output(&["rev-parse", "--is-shallow-repository"])?.trim() == "true";
        let Some(commit) = self.commit(base) else {
            let (remote, branch) = (format!("origin/{base}"), base.strip_prefix("origin/").unwrap_or(base));
            let depth = if is_shallow { " --unshallow" } else { "" };
            let hint = match self.commit(&remote) {
                Some(_) => format!("Use --base {remote}."),
                None => format!(
                    "Check the name, or run `git fetch{depth} origin {branch}:refs/remotes/origin/{branch}`. {IN_ACTIONS}"
                ),
            };
            return Err(Error::input(format!("this clone has no commit named {base}"), hint));
        };
        self.ask(&["merge-base", &commit, "HEAD"]).ok_or_else(|| match is_shallow {
            true => Error::input(
                format!("this clone is too shallow to show where the branch left {base}"),
                format!("Run `git fetch --unshallow`. {IN_ACTIONS}"),
            ),
            false => Error::input(
                format!("{base} and HEAD have no commit in common"),
                "Name the branch that this one is to be merged into.",
            ),
        })
    }

    /// Uncommitted and untracked files count too. A rename is a deletion and an addition.
    pub fn differences(&self, commit: &str) -> Result<Vec<Difference>> {
        let raw =
            self.output(&["diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules", commit, "--"])?;
        let fields: Vec<&str> = raw.split('\0').collect();
        let changed = fields.chunks_exact(2).map(|entry| {
            // `:OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS`
            let blob = entry[0].split(' ').nth(2).filter(|_| entry[0].starts_with(":100"));
            Difference { path: self.top.join(entry[1]), blob: blob.map(str::to_owned) }
        });
        let untracked = self.output(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        let untracked =
            untracked.split_terminator('\0').map(|path| Difference { path: self.top.join(path), blob: None });
        Ok(untracked.chain(changed).collect())
    }

    pub fn tracked_but_ignored(&self) -> Result<Vec<PathBuf>> {
        let names = self.output(&["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"])?;
        Ok(names.split_terminator('\0').map(|name| self.top.join(name)).collect())
    }

    pub fn blobs(&self) -> Result<Blobs> {
        let mut command = self.command(&["cat-file", "--batch"]);
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut child = spawned.map_err(|cause| cannot_run(&cause))?;
        let output = child.stdout.take().ok_or_else(|| cannot_run(&io::ErrorKind::BrokenPipe.into()))?;
        Ok(Blobs { child, output: BufReader::new(output) })
    }

    fn output(&self, arguments: &[&str]) -> Result<String> {
        let output = self.command(arguments).stdin(Stdio::null()).output().map_err(|cause| cannot_run(&cause))?;
        if !output.status.success() {
            let complaint = Line::new(&String::from_utf8_lossy(&output.stderr));
            return Err(Error::input(format!("git failed: {complaint}"), "Mend that, then run the same command."));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut git = crate::workspace::git::command(&self.top);
        git.args(["-c", "diff.autoRefreshIndex=true"]).args(arguments);
        git
    }
}

fn cannot_run(cause: &io::Error) -> Error {
    Error::input(format!("cannot run git: {cause}"), "Install git, or leave out --base.")
}

/// One git process that hands over any number of files.
pub struct Blobs {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Blobs {
    /// `None` for a file that is too large to be read.
    pub fn read(&mut self, id: &str) -> io::Result<Option<Vec<u8>>> {
        writeln!(self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?, "{id}")?;
        let mut header = String::new();
        self.output.read_line(&mut header)?;
        // `ID blob SIZE`, or `ID missing`
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
        let size = size.ok_or(io::ErrorKind::NotFound)?;
        let mut bytes = Vec::new();
        let kept = if size <= MAX_FILE_BYTES { size } else { 0 };
        self.output.by_ref().take(kept).read_to_end(&mut bytes)?;
        io::copy(&mut self.output.by_ref().take(size - kept + 1), &mut io::sink())?;
        Ok((kept == size).then_some(bytes))
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}
