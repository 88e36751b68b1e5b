//! Starting git in a repository that may be a stranger's.

use std::path::Path;
use std::process::Command;

/// It takes no lock, fetches nothing, and starts no monitor or pager that the repository's config names.
pub fn command(repository: &Path) -> Command {
    let mut git = Command::new("git");
    // Git sets these for its hooks, where they would point at another repository.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"] {
        git.env_remove(name);
    }
    git.envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "")]);
    git.arg("-C").arg(repository).args(["-c", "core.fsmonitor=", "--no-pager"]);
    git
}
