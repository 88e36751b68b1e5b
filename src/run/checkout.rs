//! Noticing that the working tree was changed under a run, so that the artifact is not written where it no longer belongs.

use std::path::{Path, PathBuf};

use crate::artifact::{ArtifactFile, Document};
use crate::error::{Error, Result};
use crate::project::Project;
use crate::run::session::Session;
use crate::workspace::roots::git_root;

/// The working tree as it was when this process took up the session.
pub struct Checkout {
    /// Paths that must still exist, each with its name for messages.
    anchors: Vec<(PathBuf, String)>,
    head_file: Option<PathBuf>,
    branch: Option<String>,
    /// The proposal's files and their bytes.
    sources: Vec<(PathBuf, Option<Vec<u8>>)>,
}

impl Checkout {
    pub fn observe(project: &Project, session: &Session) -> Self {
        // A draft is outside the working tree, so nothing there can misplace it.
        let anchors = session.anchors().filter(|_| !session.is_draft());
        let head_file = head_file(&project.workspace.root).filter(|_| !session.is_draft());
        let sources = session.work().opening.subject.sources.iter().map(|source| project.workspace.root.join(source));
        Self {
            anchors: anchors.map(|path| (path.clone(), project.workspace.roots.relative(&path))).collect(),
            branch: head_file.as_deref().and_then(branch),
            head_file,
            sources: sources.map(|path| (path.clone(), std::fs::read(path).ok())).collect(),
        }
    }

    /// `saved` is what the run last read from `file` or wrote to it. A new branch with the same files is harmless.
    pub fn check_unchanged(&self, file: &ArtifactFile, saved: Option<&Document>) -> Result<()> {
        let branch_now = self.head_file.as_deref().and_then(branch);
        if branch_now != self.branch && !self.has_same_files(file, saved) {
            let name = |branch: &Option<String>| branch.clone().unwrap_or_else(|| "a detached HEAD".into());
            let before = name(&self.branch);
            let now = name(&branch_now);
            return Err(Error::input(
                format!("the branch was switched from {before} to {now} during the run"),
                format!("Finished turns are kept. Switch back to {before}, then run the same command."),
            ));
        }
        match self.anchors.iter().find(|(path, _)| !path.exists()) {
            Some((_, name)) => Err(Error::input(
                format!("{name} was moved or deleted during the run"),
                "Finished turns are kept. Run the debate again at its new place, or put it back.",
            )),
            None => Ok(()),
        }
    }

    fn has_same_files(&self, file: &ArtifactFile, saved: Option<&Document>) -> bool {
        let same_artifact = file.load().is_ok_and(|now| now.as_ref().map(Document::text) == saved.map(Document::text));
        same_artifact && self.sources.iter().all(|(path, bytes)| std::fs::read(path).ok() == *bytes)
    }
}

/// HEAD is read as a file, because starting git before every save would be slow.
fn head_file(workspace: &Path) -> Option<PathBuf> {
    let root = git_root(workspace)?;
    let git = root.join(".git");
    // In a linked work tree or a submodule, `.git` is a file that names the real folder.
    let Ok(pointer) = std::fs::read_to_string(&git) else { return Some(git.join("HEAD")) };
    Some(root.join(pointer.strip_prefix("gitdir:")?.trim()).join("HEAD"))
}

fn branch(head_file: &Path) -> Option<String> {
    let head = std::fs::read_to_string(head_file).ok()?;
    head.trim().strip_prefix("ref: refs/heads/").map(str::to_owned)
}
