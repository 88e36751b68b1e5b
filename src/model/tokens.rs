//! Estimating tokens from the length of a text.

use super::Request;

/// The size of a prompt. It runs a little high on prose.
pub fn estimate_tokens(request: &Request) -> u64 {
    let opening = [&request.system, &request.task].into_iter().chain(&request.shared);
    let mut tokens: u64 = opening.map(|part| estimate_text(part)).sum();
    for tool in &request.tools {
        tokens += estimate_text(&format!("{} {} {}", tool.name, tool.description, tool.parameters));
    }
    for exchange in &request.exchanges {
        // The native form also holds the reasoning that is sent back.
        tokens += estimate_text(&exchange.message.native.to_string()).max(estimate_text(&exchange.message.text));
        tokens += exchange.feedback.texts().iter().map(|text| estimate_text(text)).sum::<u64>();
    }
    tokens + request.schema.as_ref().map_or(0, |schema| estimate_text(&schema.to_string()))
}

/// Three and a half ASCII characters make a token, and so does each other character.
pub fn estimate_text(text: &str) -> u64 {
    let sevenths: u64 = text.chars().map(|character| if character.is_ascii() { 2 } else { 7 }).sum();
    sevenths.div_ceil(7)
}

/// For output of which only the length was kept. It runs high, since it stands in for a bill.
pub fn estimate_bytes(bytes: u64) -> u64 {
    bytes.div_ceil(3)
}
