//! What someone probably meant by a model's name that has no provider before it.

use super::Provider;
use crate::workspace::names::nearest;

/// How the names of models begin, and who serves them.
const FAMILIES: [(&str, Provider); 7] = [
    ("claude-", Provider::Anthropic),
    ("gpt", Provider::OpenAi),
    ("o3", Provider::OpenAi),
    ("o4", Provider::OpenAi),
    ("gemini-", Provider::Gemini),
    ("deepseek-", Provider::DeepSeek),
    ("codex-", Provider::OpenAi),
];
const OPEN_FAMILIES: [&str; 6] = ["llama", "qwen", "gemma", "mistral", "phi", "gpt-oss"];
const OTHER_NAMES: [(&str, Provider); 9] = [
    ("google", Provider::Gemini),
    ("gpt", Provider::OpenAi),
    ("chatgpt", Provider::OpenAi),
    ("claude-code", Provider::Claude),
    ("vllm", Provider::Compatible),
    ("groq", Provider::Compatible),
    ("lmstudio", Provider::Compatible),
    ("llama.cpp", Provider::Compatible),
    ("azure", Provider::OpenAi),
];
pub const CLAUDE_FAMILIES: [&str; 3] = ["sonnet", "opus", "haiku"];

/// Values for `--model`, the likeliest first. They are only ever suggested: a guess must not decide where data goes.
pub fn models_like(written: &str) -> Vec<String> {
    let lowered = written.to_lowercase();
    let (head, name) = written.split_once([':', '/', ' ']).unwrap_or((written, ""));
    let head = head.to_lowercase();
    let with_name =
        |provider: Provider| if name.is_empty() { provider.to_string() } else { format!("{provider}:{name}") };

    if let Some(family) = CLAUDE_FAMILIES.into_iter().find(|family| head.starts_with(family)) {
        return vec![format!("anthropic:{family}"), format!("claude:{family}")];
    }
    let other_name = OTHER_NAMES.into_iter().find(|(other, _)| *other == head).map(|(_, provider)| provider);
    let misspelt = nearest(&head, Provider::all().map(Provider::name)).and_then(Provider::named);
    let is_open_model = OPEN_FAMILIES.iter().any(|family| lowered.starts_with(family));
    let mut models = Vec::new();
    if let Some(provider) = other_name.or(misspelt.filter(|_| !is_open_model)) {
        models.push(with_name(provider));
    } else if is_open_model {
        models.push(format!("ollama:{written}"));
    } else if let Some((_, provider)) = FAMILIES.into_iter().find(|(start, _)| lowered.starts_with(start)) {
        models.push(format!("{provider}:{written}"));
    }
    if written.contains('/') {
        models.push(format!("openrouter:{written}"));
    }
    models
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_slips_get_a_suggestion() {
        for (written, meant) in [
            ("sonnet", "anthropic:sonnet claude:sonnet"),
            ("Opus-5.5", "anthropic:opus claude:opus"),
            ("claude-sonnet-5-5", "anthropic:claude-sonnet-5-5"),
            ("gpt-6-luna", "openai:gpt-6-luna"),
            ("antropic", "anthropic"),
            ("opneai:gpt-6-luna", "openai:gpt-6-luna"),
            ("google", "gemini"),
            ("llama3:8b", "ollama:llama3:8b"),
            ("openai/gpt-6-luna", "openai:gpt-6-luna openrouter:openai/gpt-6-luna"),
            ("anything", ""),
        ] {
            assert_eq!(models_like(written).join(" "), meant);
        }
    }
}
