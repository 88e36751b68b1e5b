//! The model of last resort, fetched from Hugging Face and imported into Ollama.

use std::collections::BTreeMap;
use std::time::Duration;

use reqwest::RequestBuilder;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::Api;
use crate::model::{ModelError, Provider, Setup, http};

pub const NAME: &str = "tiny";
pub const REPOSITORY: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";
pub const CAVEAT: &str = "SmolLM2-135M-Instruct is far too small to judge a proposal: this run only proves the wiring.";

const WEIGHTS: &str = "model.safetensors";
const FILES: [&str; 6] = [
    "config.json",
    "generation_config.json",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
    WEIGHTS,
];
/// Files are held in memory, and the largest is about half of this.
const LARGEST_FILE: usize = 512 << 20;
const CHATML: &str =
    "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n";

/// The model appears in Ollama only once all of it is there.
pub async fn import(api: &Api, setup: &Setup<'_>, stall: Duration) -> Result<(), ModelError> {
    let hub = http::parse_base(setup.environment.get("HF_ENDPOINT").unwrap_or("https://huggingface.co"))?;
    let client = http::download_client(&hub, stall)?;
    let mut digests = BTreeMap::new();
    for file in FILES {
        let request = client.get(http::join(&hub, &format!("{REPOSITORY}/resolve/main/{file}")));
        let progress = |done, total| {
            if file == WEIGHTS {
                setup.console.progress(REPOSITORY, done, total);
            }
        };
        let (bytes, digest) = download(request, progress)
            .await
            .map_err(|why| ModelError::Unreachable(format!("downloading {file} of {REPOSITORY}: {why}")))?;
        http::send(api.post(&format!("blobs/{digest}")).body(bytes), Provider::Ollama).await?;
        digests.insert(file, digest);
    }
    let model =
        json!({ "model": NAME, "files": digests, "template": CHATML, "parameters": { "stop": ["<|im_end|>"] } });
    api.stream("create", &model, |event| Ok((event["status"] == "success").then_some(()))).await
}

/// The file, and its digest as Ollama writes it.
async fn download(request: RequestBuilder, progress: impl Fn(u64, Option<u64>)) -> Result<(Vec<u8>, String), String> {
    let failed = |error: reqwest::Error| match http::transport_error(&error) {
        ModelError::Unreachable(why) | ModelError::Broken(why) => why,
        other => other.to_string(),
    };
    let mut response = request.send().await.map_err(failed)?;
    if !response.status().is_success() {
        return Err(format!("HTTP {}", response.status()));
    }
    let (total, mut bytes, mut hash) = (response.content_length(), Vec::new(), Sha256::new());
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        progress(bytes.len() as u64, total);
        hash.update(&chunk);
        bytes.extend_from_slice(&chunk);
        if bytes.len() > LARGEST_FILE {
            return Err("it is larger than it should be".into());
        }
    }
    progress(bytes.len() as u64, Some(bytes.len() as u64));
    let hex: String = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    Ok((bytes, format!("sha256:{hex}")))
}
