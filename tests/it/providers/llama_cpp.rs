//! `compatible` against a real llama.cpp server. The tiny model proves the wiring, and nothing about quality.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::local_model::with_ollama;
use crate::support::sandbox::{PROPOSAL, Sandbox, THREAD_README};

/// Dropping it stops the server.
struct LlamaServer {
    process: Child,
    url: String,
}

impl LlamaServer {
    fn start(sandbox: &Sandbox) -> Self {
        let program = std::env::var("DEBATE_TEST_LLAMA_CPP").expect("set it to what scripts/ensure-llama-cpp prints");
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
        let mut command = sandbox.program(program);
        command.arg("--model").arg(tiny_model(sandbox)).args(["--host", "127.0.0.1", "--port", &port]);
        command.args(["--alias", "tiny", "--ctx-size", "2048", "--parallel", "1", "--threads", "1", "--seed", "1"]);
        command.args(["--chat-template", "chatml"]).stdout(Stdio::null());
        let mut process = command.spawn().unwrap();
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let server = Self { process, url: format!("http://127.0.0.1:{port}/v1") };
        assert!(log.any(|line| line.contains("server is listening")), "llama-server did not start");
        // The server would block on a full pipe.
        std::thread::spawn(move || log.count());
        server
    }
}

impl Drop for LlamaServer {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

/// llama.cpp reads only GGUF. Importing the tiny model into Ollama converts it to that.
fn tiny_model(sandbox: &Sandbox) -> PathBuf {
    let store = PathBuf::from(std::env::var("DEBATE_DATA_DIR").unwrap()).join("local/models");
    let manifest = store.join("manifests/registry.ollama.ai/library/tiny/latest");
    if !manifest.exists() {
        sandbox.run(&["doctor", "--yes", "--model", "local:tiny"]).exits(0);
    }
    let manifest: Value = serde_json::from_slice(&std::fs::read(manifest).unwrap()).unwrap();
    let mut layers = manifest["layers"].as_array().unwrap().iter();
    let weights = layers.find(|layer| layer["mediaType"] == "application/vnd.ollama.image.model").unwrap();
    store.join("blobs").join(weights["digest"].as_str().unwrap().replace(':', "-"))
}

#[test]
#[ignore = "needs DEBATE_TEST_LLAMA_CPP, DEBATE_OLLAMA and DEBATE_DATA_DIR"]
fn llama_cpp_answers_under_a_schema_and_refuses_a_long_proposal() {
    let sandbox = with_ollama();
    let server = LlamaServer::start(&sandbox);
    // One call of a turn's shape. A whole debate takes this server minutes on a small machine.
    sandbox.run(&["doctor", "--base-url", &server.url]).exits(0).says("compatible:tiny answered");

    // `debate` is not told the context's size, so it is the server that must refuse this.
    sandbox.write(THREAD_README, format!("{PROPOSAL}\n{}", "1234567890 ".repeat(300)));
    sandbox.run(&["1", "--base-url", &server.url]).exits(4).says("does not fit the model's context of 2048 tokens");
}
