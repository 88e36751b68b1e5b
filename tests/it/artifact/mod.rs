//! The layout of version 2, and what happens to it in git.

mod hand_edits;
mod layout;
mod merging;

use serde_json::json;

use crate::support::sandbox::Sandbox;
use crate::support::speakers::{Speakers, concern, ruling};

const SHARED_FIX: &str = "Give the queue its own server, with `maxmemory-policy noeviction`.";

/// Ends with C1 (minor) and C2 (major) open, C3 and C4 (blockers) sharing a fix, C5 resolved, and C6 to C8 minor.
fn crowded_speakers() -> Speakers {
    Speakers::start(|asked| {
        asked.reply(match asked.turn.as_str() {
            "Skeptic, round 1" => json!({"concerns": [
                concern("The worker has no owner", "minor"),
                concern("A retry mails twice", "major"),
                concern("The cache drops receipts", "blocker"),
                concern("A restart empties the queue", "blocker"),
                concern("The queue is too slow", "major"),
            ]}),
            "Proponent (refined), round 1" => json!({"changes": [{"concerns": ["C3", "C4"], "change": SHARED_FIX}]}),
            "Skeptic, round 2" => json!({
                "rulings": [ruling("C3", "addressed"), ruling("C4", "addressed"), ruling("C5", "resolved")],
                "concerns": [concern("No dashboard", "minor"), concern("No runbook", "minor"), concern("No name", "minor")],
            }),
            "moderator" if asked.wants("priority") => json!({"priority": ["C1", "C4", "C2", "C3", "C6", "C7", "C8"]}),
            _ => json!({}),
        })
    })
}

fn crowded() -> Sandbox {
    let sandbox = Sandbox::new().with(&crowded_speakers());
    sandbox.run(&["2"]).exits(0);
    sandbox
}

/// Types `status` on the Status line of the concern `id`.
fn type_status(sandbox: &Sandbox, id: &str, status: &str) {
    let text = sandbox.artifact();
    let title = text.find(&format!("### {id}: ")).unwrap();
    let start = title + text[title..].find("- **Status**: ").unwrap();
    let end = start + text[start..].find('\n').unwrap();
    sandbox.write(&sandbox.artifact_path(), format!("{}- **Status**: {status}{}", &text[..start], &text[end..]));
}

/// What a reader sees before opening any fold.
fn outside_folds(artifact: &str) -> String {
    let visible = artifact.split("<!-- debate").next().unwrap();
    visible.split("</details>").map(|piece| piece.split("</summary>").next().unwrap()).collect()
}
