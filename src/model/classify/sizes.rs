//! Reads token counts out of a server's complaint about size.

use crate::model::ModelError;

/// The limit is the first number after one of these.
const BEFORE_LIMIT: [&str; 4] = ["context length is", "context length of", ": limit", "context size ("];
/// With these, the size that was too large includes the reply cap.
const INCLUDES_CAP: [&str; 4] = ["requested", "max_tokens", "max_completion_tokens", "max_new_tokens"];
/// Smaller numbers are statuses and versions.
const SMALLEST_SIZE: u64 = 1_000;

pub fn overflow(words: &str) -> ModelError {
    let words = words.to_lowercase();
    let sizes = numbers(&words);
    let labelled = BEFORE_LIMIT.iter().find_map(|phrase| numbers(words.split_once(phrase)?.1).first().copied());
    // Without a label, a message gives the limit alone, or two sizes in either order, or "prompt + cap > limit".
    let limit = labelled.or(match sizes[..] {
        [one, other] => Some(one.min(other)),
        _ => sizes.last().copied(),
    });
    let larger = sizes.iter().copied().filter(|&size| Some(size) > limit).max().unwrap_or(0);
    match limit {
        Some(limit) if INCLUDES_CAP.iter().any(|sign| words.contains(sign)) => {
            ModelError::NoRoomForReply { requested: stated_sum(&words).unwrap_or(larger), limit }
        }
        _ => ModelError::Overflow { prompt_tokens: larger, limit },
    }
}

/// The prompt and the cap together, from "(CAP > LIMIT - PROMPT)" as vLLM writes it, or "PROMPT + CAP > LIMIT".
fn stated_sum(words: &str) -> Option<u64> {
    let (left, right) = words.rsplit_once(" > ")?;
    let mut terms = numbers(left).into_iter().rev();
    let other = if right.contains(" - ") { numbers(right).get(1).copied() } else { terms.clone().nth(1) };
    terms.next()?.checked_add(other?)
}

/// The largest reply cap that the server takes. Its complaint may also repeat ours, which is larger.
pub fn stated_cap(words: &str) -> Option<u64> {
    numbers(words).into_iter().min()
}

/// Whole words only, so that the date in a model's name is not taken for a size.
fn numbers(words: &str) -> Vec<u64> {
    let words = words.replace(',', "");
    let words = words.split(|character: char| !character.is_ascii_alphanumeric() && !matches!(character, '-' | '_'));
    words.filter_map(|word| word.parse().ok()).filter(|&number| number >= SMALLEST_SIZE).collect()
}
