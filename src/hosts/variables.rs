//! The environment variables that a coding agent must be told to pass to the MCP server.
//!
//! A provider's key always travels with its address. A server that got a gateway's key without the gateway's address
//! would send that key, and the proposal, to the vendor.

use super::entry::forwarded_variables;
use super::{Places, Scope};
use crate::error::{Error, Result};
use crate::model::{ModelSpec, Provider};
use crate::project::Project;
use crate::workspace::roots::read_own;

const ADDRESSES: [(Provider, &str); 6] = [
    (Provider::Anthropic, "ANTHROPIC_BASE_URL"),
    (Provider::OpenAi, "OPENAI_BASE_URL"),
    (Provider::Gemini, "GOOGLE_GEMINI_BASE_URL"),
    (Provider::DeepSeek, "DEEPSEEK_BASE_URL"),
    (Provider::OpenRouter, "OPENROUTER_BASE_URL"),
    (Provider::Compatible, "DEBATE_BASE_URL"),
];

/// Gemini CLI takes each of these for a secret, by its name.
const SECRET_LOOKING: &[&str] =
    &["BRAVE_API_KEY", "TAVILY_API_KEY", "DEBATE_MAX_TOKENS", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"];

const SETTINGS: &[&str] = &[
    "DEBATE_MODEL",
    "DEBATE_EFFORT",
    "DEBATE_ROUNDS",
    "DEBATE_FORMAT",
    "DEBATE_SPECIALISTS",
    "DEBATE_FAIL_ON",
    "DEBATE_MAX_COST",
    "DEBATE_PRICES",
    "DEBATE_WEB",
    "DEBATE_ALLOW_HOSTS",
    "DEBATE_SEARXNG_URL",
    "DEBATE_TIMEOUT",
    "DEBATE_MCP_WAIT",
    "DEBATE_OLLAMA",
    "OLLAMA_HOST",
    "HF_ENDPOINT",
    "ANTHROPIC_WORKSPACE_ID",
    "ANTHROPIC_CUSTOM_HEADERS",
];

const FOLDERS: &[&str] = &[
    "DEBATE_CONFIG",
    "DEBATE_STATE_DIR",
    "DEBATE_DATA_DIR",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
    "XDG_DATA_HOME",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
];

const NETWORK: &[&str] = &[
    "HTTPS_PROXY",
    "https_proxy",
    "HTTP_PROXY",
    "http_proxy",
    "ALL_PROXY",
    "all_proxy",
    "NO_PROXY",
    "no_proxy",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
];

/// Gemini CLI passes on everything but what looks like a secret, which an address with a password in it does too.
pub fn for_gemini() -> Vec<&'static str> {
    let with_keys = |(provider, address): (Provider, _)| provider.key_variables().iter().copied().chain([address]);
    ADDRESSES.into_iter().flat_map(with_keys).chain(SECRET_LOOKING.iter().copied()).collect()
}

/// Codex passes on only what the server's entry names.
pub fn for_codex() -> Vec<&'static str> {
    [&for_gemini(), SETTINGS, FOLDERS, NETWORK].concat()
}

/// Fails if the server is about to call a vendor with a key whose address Codex may have withheld.
/// The entry that version 0.1.0 installed forwards keys alone, and stays until `debate install` is run again.
pub fn check_key_comes_with_address(project: &Project) -> Result<()> {
    let settings = &project.settings;
    if settings.base_url.is_some() {
        return Ok(());
    }
    let models = settings.model.iter().chain(settings.role_models.values());
    let in_use: Vec<Provider> = models.filter_map(|model| Some(model.parse::<ModelSpec>().ok()?.provider)).collect();
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    // The `claude` and `codex` back ends inherit their vendor's key.
    let is_used = |provider| match provider {
        Provider::Anthropic if in_use.contains(&Provider::Claude) => true,
        Provider::OpenAi if in_use.contains(&Provider::Codex) => true,
        provider => in_use.contains(&provider),
    };
    let places =
        Places { scope: Scope::User, project: project.workspace.root.clone(), home: project.dirs.home.clone() };
    let entries = [(Scope::Project, "debate install codex"), (Scope::User, "debate install codex --user")];
    // The project's entry overrides the user's.
    let in_force = entries.into_iter().find_map(|(scope, command)| {
        let forwarded = forwarded_variables(&read_own(&places.codex_config(scope)).ok()?.text);
        (!forwarded.is_empty()).then_some((forwarded, command))
    });
    let Some((forwarded, command)) = in_force else { return Ok(()) };
    let is_forwarded = |name: &str| forwarded.iter().any(|known| known == name);
    for (provider, address) in ADDRESSES.into_iter().filter(|(provider, _)| is_used(*provider)) {
        let key = provider.key_variables().iter().find(|key| is_set(key) && is_forwarded(key));
        if let Some(key) = key.filter(|_| !is_set(address) && !is_forwarded(address)) {
            return Err(Error::input(
                format!("Codex's settings pass {key} to this server but not {address}, so the key could go astray"),
                format!("Nothing was sent. Ask the user to run `{command}` and restart the agent."),
            ));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// They only tune tests, or are set by us for a child process.
    const INTERNAL: [&str; 2] = ["DEBATE_RETRY_BASE_MS", "DEBATE_TOOLS_TOKEN"];

    #[test]
    fn every_key_and_address_that_the_back_ends_read_is_forwarded() {
        let name = crate::text::line::pattern(r#""(DEBATE_[A-Z_]+|[A-Z_]+_BASE_URL|[A-Z]+_API_KEY)""#);
        let source = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let files = ["model", "research/web"].into_iter().flat_map(|folder| walkdir::WalkDir::new(source.join(folder)));
        let paths = files.map(|file| file.unwrap().into_path());
        let is_test = |path: &std::path::Path| path.strip_prefix(&source).unwrap().to_string_lossy().contains("tests");
        let texts = paths.filter(|path| !is_test(path)).filter_map(|path| std::fs::read_to_string(path).ok());
        let code: String = texts.map(|text| text.split("mod tests {").next().unwrap().to_owned()).collect();
        assert!(code.contains("\"OPENAI_BASE_URL\""));
        for found in name.captures_iter(&code).filter(|found| !INTERNAL.contains(&&found[1])) {
            assert!(for_codex().contains(&&found[1]), "{} is not forwarded", &found[1]);
        }
    }

    #[test]
    fn the_plugin_has_the_packages_version_and_forwards_the_same_variables() {
        let manifest: Value = serde_json::from_str(include_str!("../../.claude-plugin/plugin.json")).unwrap();
        assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
        assert_eq!(manifest["mcpServers"]["debate"]["env_vars"], json!(for_codex()));
    }
}
