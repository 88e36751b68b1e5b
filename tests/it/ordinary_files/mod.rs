//! Artifacts as people, their editors and their formatters save them.

#[cfg(unix)]
mod formatters;
mod refused;
mod styles;
mod typing;

use serde_json::{Value, json};

use crate::support::sandbox::Sandbox;
use crate::support::speakers::{Speakers, typical};

const OPEN: &str = "- **Status**: open";

/// A typical debate of one round, in which the skeptic's question was passed over.
fn debated() -> (Speakers, Sandbox) {
    let speakers = Speakers::start(|asked| {
        let mut fields = typical(asked);
        if asked.turn.starts_with("Skeptic") {
            fields["question"] = json!(format!("Is the café’s mail in scope, asks the {}?", asked.turn));
        }
        asked.reply(fields)
    });
    let sandbox = Sandbox::new().with(&speakers);
    sandbox.run(&["1", "--no-questions"]).exits(0);
    (speakers, sandbox)
}

/// The debate as the program reads it.
fn shown(sandbox: &Sandbox) -> Value {
    sandbox.run(&["show", "--json"]).exits(0).json()
}

/// A clone in which the first `from` of the artifact has become `to`.
fn edited(sandbox: &Sandbox, from: &str, to: &str) -> Sandbox {
    let clone = sandbox.fresh_clone();
    clone.edit(&clone.artifact_path(), from, to);
    clone
}
