//! Which quoted files a reviewer's clone will lack.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::workspace::git::Repository;
use crate::workspace::roots::Roots;

/// Keeps a command line within the limit on Windows.
const PATHS_PER_CALL: usize = 50;

/// Those of the workspace-relative `paths` that git does not track. Each is asked of the repository that holds it.
/// Empty when the workspace is in no repository, or git cannot run.
pub fn untracked(roots: &Roots, paths: &[String]) -> Vec<String> {
    let Some(own_repository) = roots.dirs().first().and_then(|workspace| Repository::around(workspace)) else {
        return Vec::new();
    };
    let mut by_repository: BTreeMap<PathBuf, Vec<(&String, String)>> = BTreeMap::new();
    let mut lacking = HashSet::new();
    for path in paths {
        let Ok(real) = roots.resolve(Path::new(path)) else { continue };
        if let Some(repository) = Repository::around(&real) {
            let pathspec = repository.pathspec(&real);
            by_repository.entry(repository.top).or_default().push((path, pathspec));
        } else {
            lacking.insert(path);
        }
    }
    if !lacking.is_empty() && own_repository.line(&["version"]).is_none() {
        return Vec::new();
    }
    for (top, files) in by_repository {
        let repository = Repository { top };
        for files in files.chunks(PATHS_PER_CALL) {
            let mut arguments = vec!["ls-files", "-z", "--"];
            arguments.extend(files.iter().map(|(_, pathspec)| pathspec.as_str()));
            let Ok(tracked) = repository.output(&arguments) else { continue };
            let tracked: HashSet<&str> = tracked.split('\0').collect();
            lacking.extend(files.iter().filter(|(_, pathspec)| !tracked.contains(&**pathspec)).map(|(path, _)| *path));
        }
    }
    paths.iter().filter(|path| lacking.remove(path)).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::research::fixture::Tree;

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
        tree.git("", &["init"]);
        tree.git("", &["add", "top.md", "ws/é b.md", "ws/t.md"]);
        tree.git("extra", &["init"]);
        tree.git("extra", &["add", "a.md"]);
        tree.git("", &["config", "core.fsmonitor", "touch monitor-ran"]);

        let asked = ["../top.md", "new.md", "é b.md", "[t].md", "new.md", "../extra/a.md", "../extra/b.md"];
        assert_eq!(untracked(&tree.roots(), &asked.map(String::from)), ["new.md", "[t].md", "../extra/b.md"]);
        assert!(!tree.path("monitor-ran").exists());
    }
}
