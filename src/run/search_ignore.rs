//! Keeping the artifact out of a relayed speaker's searches while that speaker must not see the debate.
//!
//! Coding agents search with ripgrep, which skips what a `.rgignore` file names. Git does not read that file.

use std::path::PathBuf;

use crate::artifact::ArtifactFile;
use crate::project::Project;

const HEADER: &str = "# Written by debate while a speaker must not see this file. It is removed when that turn ends.\n";

fn ignore_file(artifact: &ArtifactFile) -> PathBuf {
    artifact.path().with_file_name(".rgignore")
}

/// A `.rgignore` of the user's own is left alone. The prompt file also tells the speaker not to open artifacts.
pub fn hide(project: &Project, artifact: &ArtifactFile) {
    let path = ignore_file(artifact);
    if path.symlink_metadata().is_err() {
        let name = globset::escape(&artifact.path().file_name().unwrap_or_default().to_string_lossy());
        let _ = project.workspace.roots.write(&path, format!("{HEADER}/.rgignore\n/{name}\n").as_bytes());
    }
}

pub fn reveal(project: &Project, artifact: &ArtifactFile) {
    let path = ignore_file(artifact);
    if project.workspace.roots.read(&path).is_ok_and(|file| file.text.starts_with(HEADER)) {
        let _ = std::fs::remove_file(path);
    }
}
