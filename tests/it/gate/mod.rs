//! Debates in pull requests.

mod annotations;
mod base;
mod check;
mod ci;
mod comment;
mod hidden_blockers;
mod implementation;
#[cfg(unix)]
mod packaging;
mod proposals;
mod recheck;
mod require;
mod story;
mod update;

use crate::support::sandbox::{Ran, Sandbox, THREAD_README};
use crate::support::speakers::Speakers;

const OPEN: &str = "- **Status**: open";
const ACCEPTED: &str = "- **Status**: accepted: receipts can be resent by hand";

/// One round, which leaves C1 (blocker) open, C2 (major) addressed and C3 (minor) resolved. Also the artifact's path.
fn debated() -> (Sandbox, String) {
    debated_by(&Speakers::typical())
}

fn debated_by(speakers: &Speakers) -> (Sandbox, String) {
    let sandbox = Sandbox::new().with(speakers);
    sandbox.run(&["1"]).exits(0);
    let path = sandbox.artifact_path();
    (sandbox, path)
}

fn revise(sandbox: &Sandbox) {
    sandbox.edit(THREAD_README, "in the cache server", "on a server of its own");
}

/// `PATH:LINE: ` for the first line that holds `text`.
fn place_of(sandbox: &Sandbox, path: &str, text: &str) -> String {
    format!("{path}:{}: ", sandbox.read(path).lines().position(|line| line.contains(text)).unwrap() + 1)
}

impl Ran {
    #[track_caller]
    fn never_says(self, text: &str) -> Self {
        crate::support::sandbox::assert_lacks(&format!("{}\n{}", self.stdout, self.stderr), text);
        self
    }
}
