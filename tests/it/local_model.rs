//! A debate on a real Ollama. The tiny model proves the wiring, and nothing about quality.

use crate::support::sandbox::{Sandbox, assert_has};

/// A sandbox that can find Ollama, and download the tiny model unless DEBATE_DATA_DIR has it.
pub fn with_ollama() -> Sandbox {
    let passed_on = ["DEBATE_OLLAMA", "DEBATE_DATA_DIR", "SSL_CERT_FILE", "SSL_CERT_DIR", "HTTPS_PROXY"];
    let set = passed_on.into_iter().filter_map(|name| Some((name, std::env::var(name).ok()?)));
    set.fold(Sandbox::new(), |sandbox, (name, value)| sandbox.env(name, &value))
}

#[test]
#[ignore = "needs DEBATE_OLLAMA, and downloads the tiny model unless DEBATE_DATA_DIR has it"]
fn the_tiny_model_completes_a_debate() {
    let sandbox = with_ollama();
    sandbox.run(&["1", "--yes", "--no-specialists", "--model", "local:tiny"]).exits(0).on_stderr("wiring");
    let artifact = sandbox.artifact();
    for part in ["**Skeptic**:", "## Refined Proposal", "wiring", "\"concluded\":true"] {
        assert_has(&artifact, part);
    }
}
