//! Small helpers for plain strings.

use unicode_normalization::UnicodeNormalization;

/// A title's words in lowercase, for comparing: `🎯 Next Steps:` gives `next steps`, `Author’s` gives `author's`.
///
/// Stored fingerprints depend on the result, so it must not change.
pub fn heading_key(title: &str) -> String {
    let is_shortcode = |word: &&str| word.len() > 2 && word.starts_with(':') && word.ends_with(':');
    let title = title.nfc().collect::<String>().to_lowercase().replace('’', "'");
    // U+2139, the information emoji, counts as a letter. A keycap emoji starts with a digit.
    let is_separator = |c: char| !(c.is_alphanumeric() || c == '\'') || c == 'ℹ';
    let words = title.split_whitespace().filter(|word| !is_shortcode(word) && !word.ends_with('\u{20e3}'));
    words.flat_map(|word| word.split(is_separator)).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The line, counted from 1, that holds the byte at `offset`.
pub fn line_of(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The text with each run of white space as one space.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_fold_case_emoji_and_colons() {
        let titles = ["Next Steps", "🎯 NEXT  STEPS:", ":rocket: Next steps", "ℹ️ Next-steps", "1️⃣ Next steps ✅"];
        for title in titles {
            assert_eq!(heading_key(title), "next steps");
        }
        assert_eq!(heading_key("Author’s Notes"), "author's notes");
        assert_eq!(heading_key("Round 12"), "round 12");
    }

    #[test]
    fn lines_count_from_one() {
        assert_eq!([0, 1, 2, 99].map(|offset| line_of("a\nb", offset)), [1, 1, 2, 2]);
    }
}
