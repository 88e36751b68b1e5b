//! Which quoted files a reviewer's clone will lack.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::workspace::roots::{Roots, git_root};

/// Keeps a command line within the limit on Windows.
const PATHS_PER_CALL: usize = 50;

/// Those of the workspace-relative `paths` that git does not track. Each is asked of the repository that holds it.
/// Empty when the workspace is in no repository, or git cannot run.
pub fn untracked(roots: &Roots, paths: &[String]) -> Vec<String> {
    if roots.dirs().first().and_then(|workspace| git_root(workspace)).is_none() {
        return Vec::new();
    }
    let mut by_repository: BTreeMap<PathBuf, Vec<(&String, String)>> = BTreeMap::new();
    let mut lacking = HashSet::new();
    for path in paths {
        let Ok(real) = roots.resolve(Path::new(path)) else { continue };
        match git_root(&real).and_then(|top| Some((top, real.strip_prefix(top).ok()?))) {
            Some((top, inner)) => {
                let parts: Vec<_> = inner.iter().map(|part| part.to_string_lossy()).collect();
                by_repository.entry(top.into()).or_default().push((path, parts.join("/")));
            }
            None => _ = lacking.insert(path),
        }
    }
    if !lacking.is_empty() && Command::new("git").arg("--version").output().is_err() {
        return Vec::new();
    }
    for (repository, files) in &by_repository {
        for files in files.chunks(PATHS_PER_CALL) {
            let Some(tracked) = tracked_among(repository, files.iter().map(|(_, inner)| inner.as_str())) else {
                continue;
            };
            lacking.extend(files.iter().filter(|(_, inner)| !tracked.contains(inner)).map(|(path, _)| *path));
        }
    }
    paths.iter().filter(|path| lacking.remove(path)).cloned().collect()
}

/// `ls-files` only reads the index. That could still start a file-system monitor or a fetch
/// that the repository's config names, so those are turned off.
fn tracked_among<'a>(repository: &Path, paths: impl Iterator<Item = &'a str>) -> Option<HashSet<String>> {
    let mut git = crate::workspace::git::command(repository);
    git.arg("--literal-pathspecs");
    let output = git.args(["ls-files", "-z", "--"]).args(paths).stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).split('\0').map(String::from).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::research::fixture::Tree;

    fn git(dir: &Path, arguments: &[&str]) {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(dir);
        assert!(git.args(arguments).output().unwrap().status.success());
    }

    #[test]
    fn nothing_is_untracked_outside_a_repository() {
        let tree = Tree::new(&[("ws/a.md", "a")]);
        assert_eq!(untracked(&tree.roots(), &["a.md".into()]), [""; 0]);
    }

    #[test]
    #[ignore = "needs git"]
    fn names_untracked_files_and_runs_nothing_from_the_config() {
        let names = ["top.md", "ws/é b.md", "ws/new.md", "ws/[t].md", "ws/t.md", "extra/a.md", "extra/b.md"];
        let tree = Tree::new(&names.map(|name| (name, "text")));
        git(&tree.path(""), &["init"]);
        git(&tree.path(""), &["add", "top.md", "ws/é b.md", "ws/t.md"]);
        git(&tree.path("extra"), &["init"]);
        git(&tree.path("extra"), &["add", "a.md"]);
        git(&tree.path(""), &["config", "core.fsmonitor", "touch monitor-ran"]);

        let asked = ["../top.md", "new.md", "é b.md", "[t].md", "new.md", "../extra/a.md", "../extra/b.md"];
        assert_eq!(untracked(&tree.roots(), &asked.map(String::from)), ["new.md", "[t].md", "../extra/b.md"]);
        assert!(!tree.path("monitor-ran").exists());
    }
}
