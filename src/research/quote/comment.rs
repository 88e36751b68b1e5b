//! Quotes that start inside a line comment. Without its marker, code that is commented out would pass for code that runs.

/// Longest first, since one may start another.
const MARKERS: [&str; 11] = ["<!--", "///", "//!", "//", "/**", "/*", "--", "#", ";", "%", "*"];
const MIN_SENTENCE_WORDS: usize = 3;
/// So many plain words in a row make a sentence, even if it also mentions code.
const PLAIN_RUN_WORDS: usize = 5;

/// Where the evidence starts for a match at `start`, or `None` if the match drops the marker of commented-out code.
///
/// The words of a sentence may be quoted without the marker. The evidence then shows it, if it comes right before them.
pub fn evidence_start(source: &str, start: usize) -> Option<usize> {
    let line_start = source[..start].rfind('\n').map_or(0, |line_break| line_break + 1);
    let line = source[line_start..].lines().next().unwrap_or_default();
    let before = &source[line_start..start];
    let Some(marker_start) = marker_before(before, line) else { return Some(start) };
    let comment = without_marker(&line[marker_start..])?;
    if !is_sentence(comment) {
        return None;
    }
    let follows_marker = line.len() - comment.len() >= before.len();
    Some(if follows_marker { line_start + marker_start } else { start })
}

/// The offset of a marker in `before`, the start of `line`: one that opens the line, or one that ends `before`.
fn marker_before(before: &str, line: &str) -> Option<usize> {
    let indent = line.len() - line.trim_start().len();
    if indent < before.len() && without_marker(&line[indent..]).is_some() {
        return Some(indent);
    }
    let before = before.trim_end();
    [" #", " //", " /*"].iter().find_map(|marker| Some(before.strip_suffix(marker)?.len() + 1))
}

/// The text after the comment marker that `line` starts with. `#include`, `--flag` and `*ptr` start with none.
pub fn without_marker(line: &str) -> Option<&str> {
    let marker = MARKERS.iter().find(|marker| line.starts_with(**marker))?;
    let rest = line[marker.len()..].trim_start_matches(['#', ';']);
    let needs_no_space = marker.starts_with(['/', '<']);
    (needs_no_space || rest.is_empty() || rest.starts_with(char::is_whitespace)).then(|| rest.trim_start())
}

/// Whether a comment reads as words rather than as code or a setting.
pub fn is_sentence(comment: &str) -> bool {
    let is_plain = |word: &&str| {
        let word = word.trim_start_matches(['(', '"', '`']).trim_end_matches(['.', ',', ':', '!', '?', ')', '"', '`']);
        word.starts_with(char::is_alphanumeric) && word.chars().all(|c| c.is_alphanumeric() || "-'’".contains(c))
    };
    let words: Vec<&str> = comment.trim_end_matches("*/").trim_end_matches("-->").split_whitespace().collect();
    let is_unspaced_script =
        comment.chars().filter(|character| *character >= '\u{2E80}').count() * 2 > comment.chars().count();
    words.len() >= MIN_SENTENCE_WORDS && words.iter().all(is_plain)
        || words.windows(PLAIN_RUN_WORDS).any(|run| run.iter().all(is_plain))
        || is_unspaced_script
}
