//! Finding the commit at which the current branch left its base.

use super::Repository;
use crate::error::{Error, Result};

const ACTIONS_HINT: &str = "In GitHub Actions, give actions/checkout `fetch-depth: 0`.";
/// A remote's branch comes before the local one, which people often forget to update.
const USUAL_BASES: [&str; 4] = ["origin/main", "origin/master", "main", "master"];

impl Repository {
    /// The branch that work here is merged into: origin's default branch, else `main` or `master`.
    pub fn default_base(&self) -> Result<String> {
        let is_shallow = self.is_shallow()?;
        let origin_default = self.line(&["symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"]);
        let mut candidates = origin_default.into_iter().chain(USUAL_BASES.map(String::from));
        if let Some(base) = candidates.find(|name| self.commit(name).is_some()) {
            return Ok(base);
        }
        if self.commit("HEAD").is_none() {
            return Err(Error::input("this repository has no commits yet", "Commit the code as it was, then retry."));
        }
        if is_shallow {
            let hint = format!("Fetch that branch with its history, then name it with --base. {ACTIONS_HINT}");
            return Err(Error::input("this shallow clone lacks the branch that this one started from", hint));
        }
        Err(Error::input(
            "cannot tell which branch this one started from: there is no origin/HEAD, main or master",
            "Name it with --base, as in `--base develop`.",
        ))
    }

    /// The id of the commit at which the current branch left `base`.
    pub fn merge_base(&self, base: &str) -> Result<String> {
        let is_shallow = self.is_shallow()?;
        let Some(commit) = self.commit(base) else {
            let remote = format!("origin/{base}");
            let hint = if self.commit(&remote).is_some() {
                format!("Use --base {remote}.")
            } else {
                let branch = base.strip_prefix("origin/").unwrap_or(base);
                let depth = if is_shallow { " --unshallow" } else { "" };
                let fetch = format!("git fetch{depth} origin {branch}:refs/remotes/origin/{branch}");
                format!("Check the name, or run `{fetch}`. {ACTIONS_HINT}")
            };
            return Err(Error::input(format!("this clone has no commit named {base}"), hint));
        };
        match self.line(&["merge-base", &commit, "HEAD"]) {
            Some(merge_base) => Ok(merge_base),
            None if is_shallow => Err(Error::input(
                format!("this clone is too shallow to show where the branch left {base}"),
                format!("Run `git fetch --unshallow`. {ACTIONS_HINT}"),
            )),
            None => Err(Error::input(
                format!("{base} and HEAD have no commit in common"),
                "Name the branch that this one is to be merged into.",
            )),
        }
    }
}
