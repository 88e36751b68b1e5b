//! A script for the sandbox's proposal that covers every step up to `apply`.

use serde_json::{Value, json};

use super::sandbox::THREAD_README;
use super::speakers::{Asked, concern, ruling, typical};

/// What the revision writes into the proposal.
pub const REVISED: &str = "on a queue in a server of its own";

/// Fields for any turn of a review, a debate, and the revision that follows either.
pub fn whole_loop(asked: &Asked) -> Value {
    if asked.wants("edits") {
        let old = "on a queue in the cache server";
        json!({"edits": [{"file": THREAD_README, "old": old, "new": REVISED, "concerns": ["C1", "C2"]}]})
    } else if asked.wants("rulings") && asked.prompt.contains(REVISED) {
        let mut fixed = ruling("C1", "resolved");
        fixed["evidence"] = json!([{"source": "brief", "quote": REVISED}]);
        json!({"rulings": [fixed, ruling("C2", "resolved")]})
    } else if asked.wants("title") && asked.wants("concerns") && !asked.wants("rulings") {
        json!({"concerns": [
            concern("The cache can drop queued receipts", "blocker"),
            concern("A retry mails the receipt twice", "major"),
        ]})
    } else {
        typical(asked)
    }
}
