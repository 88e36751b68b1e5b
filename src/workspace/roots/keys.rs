//! Recognising keys inside a text: private keys, and access tokens of well-known shapes.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::text::line::pattern;

/// What stands in a text where a key was.
pub const KEY_REMOVED: &str = "[key removed]";

/// The shortest private key in PEM form, for Ed25519, has 64 characters.
const MIN_KEY_CHARACTERS: usize = 60;
/// A sample that is cut short with `...` shows a line or two of a key.
const MAX_SAMPLE_CHARACTERS: usize = 160;
/// Enough of a key's body to tell it from a placeholder.
const MAX_BODY_BYTES: usize = 1_000;

/// Each shape is narrow enough that no ordinary name, such as `npm_config_registry_timeout`, has it.
const TOKEN_SHAPES: &[(&str, &[&str])] = &[
    ("[A-Za-z0-9]{20,}", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "sk_live_", "rk_live_", "whsec_", "shpat_"]),
    ("[A-Za-z0-9]{30,}", &["hf_", "npm_", "gsk_", "xai-", "dop_v1_"]),
    ("[A-Za-z0-9]{20,}", &["sk-", "tvly-"]),
    ("[0-9][A-Za-z0-9_-]{19,}", &["xoxa-", "xoxb-", "xoxp-", "xoxr-", "xoxs-", "xapp-"]),
    ("[A-Za-z0-9_-]{20,}", &["sk-ant-", "sk-proj-", "sk-svcacct-", "sk-admin-", "sk-or-v1-", "github_pat_"]),
    ("[A-Za-z0-9_-]{20,}", &["glpat-", "tvly-dev-", "tvly-prod-", "GOCSPX-", "pypi-AgE"]),
    ("[A-Za-z0-9_-]{30,}", &["AIza"]),
    (r"[A-Z0-9]{16}\b", &["AKIA", "ASIA"]),
    (r"[A-Za-z0-9_-]{20,}\.[A-Za-z0-9_-]{30,}", &["SG."]),
    (r"[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}", &["eyJ"]),
    ("T[A-Z0-9]+/B[A-Z0-9]+/[A-Za-z0-9]{20,}", &["hooks.slack.com/services/"]),
];

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let shapes = TOKEN_SHAPES
        .iter()
        .flat_map(|(rest, prefixes)| prefixes.iter().map(move |prefix| format!("{}{rest}", regex::escape(prefix))));
    pattern(&format!(r"(?-u)\b(?:{})", shapes.collect::<Vec<_>>().join("|")))
});

/// The files in which coding agents keep the environment and headers of their MCP servers.
const AGENT_SETTINGS: &[&str] =
    &[".mcp.json", "mcp.json", "mcp_config.json", "claude_desktop_config.json", "settings.local.json"];

/// In JSON, a credential's name and then its value. A value that refers to a variable, as `${TOKEN}` does, is no key.
static NAMED_CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
    let word = "(?:token|key|secret|password|authorization)";
    pattern(&format!(r#"(?i)("[\w-]*{word}[\w-]*"\s*:\s*"|"--[\w-]*{word}(?:=|"\s*,\s*"))[^"$\n]{{8,}}""#))
});

/// The text with every token of a well-known shape masked. Lines keep their numbers.
pub fn mask_tokens(text: &str) -> Cow<'_, str> {
    if may_hold_token(text) { TOKEN.replace_all(text, KEY_REMOVED) } else { text.into() }
}

/// A file's text as speakers read it: with tokens masked, and in an agent's settings every named credential too.
pub fn mask_file(path: &Path, text: &str) -> String {
    mask_named_credentials(path, &mask_tokens(text))
}

/// Masks the values with names such as `API_TOKEN`, if `text` is from the settings of a coding agent.
pub fn mask_named_credentials(path: &Path, text: &str) -> String {
    if path.file_name().is_some_and(|name| AGENT_SETTINGS.iter().any(|known| name == *known)) {
        return NAMED_CREDENTIAL.replace_all(text, format!("${{1}}{KEY_REMOVED}\"")).into_owned();
    }
    text.to_owned()
}

/// The text without private keys and tokens. Placeholders from documentation, such as `ghp_xxxx…`, stay.
pub fn remove_keys(text: &str) -> String {
    let mut text = text.to_owned();
    for body in private_key_bodies(&text).into_iter().rev() {
        text.replace_range(body, KEY_REMOVED);
    }
    if !may_hold_token(&text) {
        return text;
    }
    let unless_placeholder = |token: &Captures<'_>| {
        let lowercase = token[0].to_ascii_lowercase();
        let is_placeholder = ["example", "xxxxxxxx", "your"].iter().any(|word| lowercase.contains(word));
        if is_placeholder { token[0].to_owned() } else { KEY_REMOVED.to_owned() }
    };
    TOKEN.replace_all(&text, unless_placeholder).into_owned()
}

/// Spares most texts the milliseconds that it takes to compile the pattern.
fn may_hold_token(text: &str) -> bool {
    TOKEN_SHAPES.iter().flat_map(|(_, prefixes)| *prefixes).any(|prefix| text.contains(prefix))
}

/// Whether a private key is in the text. A key's header with a placeholder or nothing after it does not count.
pub fn holds_private_key(text: &str) -> bool {
    let is_age_key = |rest: &str| rest.bytes().take(50).filter(u8::is_ascii_alphanumeric).count() == 50;
    !private_key_bodies(text).is_empty()
        || text.contains("PuTTY-User-Key-File-") && text.contains("\nPrivate-Lines:")
        || text.split("AGE-SECRET-KEY-1").skip(1).any(is_age_key)
}

/// Where the text has key material after a `BEGIN … PRIVATE KEY` marker. A body ends at the next marker of any kind.
fn private_key_bodies(text: &str) -> Vec<std::ops::Range<usize>> {
    let mut bodies = Vec::new();
    for (marker_start, opening) in text.match_indices("-----BEGIN ") {
        let label_start = marker_start + opening.len();
        let Some((label, rest)) = text[label_start..].split_once("-----") else { break };
        if !label.contains("PRIVATE KEY") || label.contains('\n') {
            continue;
        }
        let body = match rest.split_once("-----") {
            Some((body, next_marker)) if next_marker.starts_with("END") => body,
            // With no closing marker, the key ends with its paragraph.
            Some((body, _)) => body.split("\n\n").next().unwrap_or(body),
            None => rest.split("\n\n").next().unwrap_or(rest),
        };
        if is_key_material(&body[..body.floor_char_boundary(MAX_BODY_BYTES)]) {
            let start = text.len() - rest.len();
            bodies.push(start..start + body.len());
        }
    }
    bodies
}

/// Whether `body` holds a key's worth of Base64, however it is wrapped, indented or put in string literals.
fn is_key_material(body: &str) -> bool {
    let is_base64 = |character: char| character.is_ascii_alphanumeric() || "+/=".contains(character);
    let body = body.replace("\\n", "\n");
    let is_encoded_line = |run: &&str| run.len() >= 16 && run.bytes().collect::<HashSet<_>>().len() > 2;
    let runs: Vec<&str> = body.split(|character| !is_base64(character)).filter(is_encoded_line).collect();
    let encoded: usize = runs.iter().map(|run| run.len()).sum();
    if body.contains("...") || body.contains('…') {
        return encoded > MAX_SAMPLE_CHARACTERS;
    }
    // Long names in code add up too, but they are a small part of it.
    let is_mostly_encoded = encoded * 2 > body.split_whitespace().map(str::len).sum();
    runs.iter().any(|run| run.len() >= MIN_KEY_CHARACTERS) || encoded >= MIN_KEY_CHARACTERS && is_mostly_encoded
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(label: &str, body: &str) -> String {
        format!("-----BEGIN {label}-----\n{body}\n-----END {label}-----\n")
    }

    fn private_key(body: &str) -> String {
        block(&format!("RSA {} KEY", "PRIVATE"), body)
    }

    #[test]
    fn a_placeholder_between_key_markers_is_no_key_even_before_a_certificate() {
        let line = "QUJD".repeat(16);
        let certificate = block("CERTIFICATE", &format!("{line}\n{line}"));
        for placeholder in
            ["<your key here>", "YOUR_PRIVATE_KEY", "REDACTED", "...", &"X".repeat(64), &format!("{line}\n...")]
        {
            let text = format!("{}{certificate}", private_key(placeholder));
            assert!(!holds_private_key(&text), "{placeholder}");
            assert_eq!(remove_keys(&text), text);
        }
    }

    #[test]
    fn a_key_is_recognised_however_it_is_laid_out() {
        let line = "QUJD".repeat(16);
        for body in [
            line.clone(),
            format!("Proc-Type: 4,ENCRYPTED\n\n{line}"),
            format!("    {0}\n    {0}\n    {0}", &line[..32]),
            format!("\" +\n\"{line}\\n\" +\n\""),
        ] {
            let text = format!("Before.\n{}After.", private_key(&body));
            assert!(holds_private_key(&text), "{body}");
            let cleaned = remove_keys(&text);
            assert!(!cleaned.contains("QUJD") && cleaned.ends_with("After."), "{cleaned}");
        }
    }

    #[test]
    fn tokens_are_masked_and_names_that_start_like_them_are_not() {
        let random = "a1B2c3D4e5".repeat(4);
        for prefix in ["ghp_", "github_pat_", "sk-", "sk-ant-api03-", "xoxb-1-", "npm_", "hf_", "AIza", "glpat-"] {
            assert_eq!(mask_tokens(&format!("key = \"{prefix}{random}\"")), "key = \"[key removed]\"");
        }
        let names = "npm_config_registry_timeout_value sk-learn-compatible-estimators hf_hub_download_with_retries \
                     task-a1B2c3D4e5a1B2c3D4e5a1B2c3D4e5 xoxb-your-bot-token-goes-right-here";
        assert_eq!(mask_tokens(names), names);
    }

    #[test]
    fn a_placeholder_token_stays_in_what_is_written() {
        let text = format!("ghp_{} and AKIA{}EXAMPLE", "x".repeat(36), "IOSFODNN7");
        assert_eq!(remove_keys(&text), text);
    }

    #[test]
    fn an_agents_settings_lose_credentials_of_any_shape() {
        let text =
            r#"{"env": {"WIKI_TOKEN": "opensesame1", "API_KEY": "${API_KEY}"}, "args": ["--token", "opensesame2"]}"#;
        let masked = text.replace("opensesame1", KEY_REMOVED).replace("opensesame2", KEY_REMOVED);
        assert_eq!(mask_file(Path::new("app/.mcp.json"), text), masked);
        assert_eq!(mask_file(Path::new("app/labels.json"), text), text);
    }
}
