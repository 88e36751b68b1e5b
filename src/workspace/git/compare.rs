//! Listing the files that differ between two versions of a repository, and reading their stored content.

use std::collections::HashSet;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Stdio};

use super::{GitError, Repository, command};
use crate::workspace::roots::MAX_FILE_BYTES;

/// Names and ids only. Git never prints content, so the caller can apply its own rules to every byte.
const RAW: [&str; 6] = ["--raw", "-z", "--no-abbrev", "--find-renames", "--no-textconv", "--ignore-submodules=dirty"];

/// A file in two versions. It has no old side if it was added, and no new side if it was deleted.
#[derive(Debug, Clone)]
pub struct Comparison {
    pub old: Option<Side>,
    pub new: Option<Side>,
}

#[derive(Debug, Clone)]
pub struct Side {
    /// Absolute.
    pub path: PathBuf,
    pub content: Content,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    /// With its id.
    Blob(String),
    WorkingTree,
    /// A symlink or a submodule.
    NotAFile,
}

impl Comparison {
    pub fn sides(&self) -> impl DoubleEndedIterator<Item = &Side> {
        self.old.iter().chain(&self.new)
    }
}

impl Repository {
    /// What `commit` changed, compared with its first parent.
    pub fn changes_in(&self, commit: &str) -> Result<Vec<Comparison>, GitError> {
        let parent = self.commit(&format!("{commit}^"));
        let from = parent.as_deref().unwrap_or("--root");
        let arguments = [&["diff-tree", "-r", "--no-commit-id"], &RAW[..], &[from, commit, "--"]].concat();
        Ok(self.parse_raw(&self.output(&arguments)?))
    }

    /// What differs between `commit` and the working tree, untracked files included.
    pub fn changes_since(&self, commit: &str) -> Result<Vec<Comparison>, GitError> {
        let mut changes = self.parse_raw(&self.output(&[&["diff-index"], &RAW[..], &[commit, "--"]].concat())?);

        // `diff-index` also lists files whose timestamp alone changed. `git diff` would not, but it rewrites the index.
        let staged = self.output(&["diff-index", "--cached", "--name-only", "-z", commit, "--"])?;
        let status = ["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules"];
        let status = self.output(&status)?;
        let status: Vec<_> = status.split_terminator('\0').filter_map(|entry| entry.split_at_checked(3)).collect();
        let names = staged.split_terminator('\0').chain(status.iter().map(|(_, name)| *name));
        let changed: HashSet<PathBuf> = names.map(|name| self.top.join(name)).collect();
        changes.retain(|change| change.sides().any(|side| changed.contains(&side.path)));

        let untracked = status.iter().filter(|(state, _)| *state == "?? ").map(|(_, name)| self.top.join(name));
        let tracked_count = changes.len();
        for path in untracked {
            // After `git rm --cached` a file is both deleted and untracked.
            let was_deleted =
                |change: &&mut Comparison| change.new.is_none() && change.sides().any(|old| old.path == path);
            let deleted = changes[..tracked_count].iter_mut().find(was_deleted);
            let content = if path.is_symlink() { Content::NotAFile } else { Content::WorkingTree };
            let new = Some(Side { path, content });
            match deleted {
                Some(change) => change.new = new,
                None => changes.push(Comparison { old: None, new }),
            }
        }
        Ok(changes)
    }

    /// Each entry is `:OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS`, then a path, and for a rename a second path.
    fn parse_raw(&self, raw: &str) -> Vec<Comparison> {
        let mut fields = raw.split_terminator('\0');
        let mut comparisons = Vec::new();
        while let (Some(header), Some(old_name)) = (fields.next(), fields.next()) {
            let header: Vec<&str> = header.trim_start_matches(':').split(' ').collect();
            let [old_mode, new_mode, old_id, new_id, status] = header[..] else { break };
            let new_name = if status.starts_with(['R', 'C']) { fields.next().unwrap_or(old_name) } else { old_name };
            let old = self.side(old_name, old_mode, old_id);
            comparisons.push(Comparison { old, new: self.side(new_name, new_mode, new_id) });
        }
        comparisons
    }

    fn side(&self, name: &str, mode: &str, id: &str) -> Option<Side> {
        let is_zero = |digits: &str| digits.bytes().all(|digit| digit == b'0');
        let content = if is_zero(mode) {
            return None;
        } else if !mode.starts_with("100") {
            Content::NotAFile
        } else if is_zero(id) {
            Content::WorkingTree
        } else {
            Content::Blob(id.to_owned())
        };
        Some(Side { path: self.top.join(name), content })
    }

    pub fn blobs(&self) -> Result<Blobs, GitError> {
        let mut git = command(&self.top);
        git.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = git.spawn()?;
        let output = child.stdout.take().ok_or(io::Error::from(io::ErrorKind::BrokenPipe))?;
        Ok(Blobs { child, output: BufReader::new(output) })
    }
}

/// One git process that hands over the content of any number of files.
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
        // Skips the rest, and the line break that ends each answer.
        io::copy(&mut self.output.by_ref().take(size - kept + 1), &mut io::sink())?;
        Ok((kept == size).then_some(bytes))
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
