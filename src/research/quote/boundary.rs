//! Where a quote may start and end. It may not cut a word, a number or an operator, since that can reverse its sense.

use unicode_normalization::char::is_combining_mark;

/// Signs that belong to the name or number straight after them, as in `!valid`, `*ptr` and `#verify`.
const PREFIX_SIGNS: &str = "!*&~^#$@-+\\";
const OPERATOR_SIGNS: &str = "!*&~^#%-+=<>|/?:";

/// Whether a quote of prose may start or end at `offset`.
pub fn in_prose(text: &str, offset: usize) -> bool {
    let (before, after) = text.split_at(offset);
    // Once markup is out of the way, such a sign before a name is code that was not marked as such.
    let drops_sign = before.ends_with(['!', '*', '&', '#']) && after.starts_with(is_word_character);
    !splits_word(before, after) && !splits_number(before, after) && !drops_sign
}

/// Whether a quote of code may start at `offset`.
pub fn starts_code(text: &str, offset: usize) -> bool {
    let (before, after) = text.split_at(offset);
    let drops_sign = before.ends_with(|sign| PREFIX_SIGNS.contains(sign));
    in_prose(text, offset) && !splits_operator(before, after) && !drops_sign
}

/// Whether a quote of code may end at `offset`.
pub fn ends_code(text: &str, offset: usize) -> bool {
    let (before, after) = text.split_at(offset);
    let drops_sign = ["++", "--", "*"].iter().any(|sign| after.starts_with(sign)) && !after.starts_with("*/");
    let cuts_sign_from_name = before.ends_with(['-', '_']) && after.starts_with(is_word_character);
    in_prose(text, offset) && !splits_operator(before, after) && !drops_sign && !cuts_sign_from_name
}

/// Scripts from CJK on put no spaces between words, and wrap anywhere.
pub fn is_word_character(character: char) -> bool {
    character == '_' || (character.is_alphanumeric() || is_combining_mark(character)) && character < '\u{2E80}'
}

/// `safe` is not in `unsafe`, nor `blocking` in `non-blocking`, nor `can` in `can't`.
fn splits_word(before: &str, after: &str) -> bool {
    let ends_word = |text: &str| text.ends_with(is_word_character);
    let starts_word = |text: &str| text.starts_with(is_word_character);
    let is_hyphen = |character| matches!(character, '-' | '\u{2010}' | '\u{2011}');
    // A line may wrap after a hyphen.
    let follows_hyphen = before.strip_suffix('\n').unwrap_or(before).strip_suffix(is_hyphen).is_some_and(ends_word);
    let precedes_hyphen = after.strip_prefix(is_hyphen).is_some_and(starts_word);
    let cuts_negation = before.ends_with('n')
        && after
            .strip_prefix(['\'', '’', '"'])
            .and_then(|rest| rest.strip_prefix('t'))
            .is_some_and(|rest| !starts_word(rest));
    starts_word(after) && (ends_word(before) || follows_hyphen) || ends_word(before) && precedes_hyphen || cuts_negation
}

/// `30` is not in `30.5`, `1,030` or `-30`.
fn splits_number(before: &str, after: &str) -> bool {
    let ends_number = |text: &str| text.ends_with(|character: char| character.is_ascii_digit());
    let starts_number = |text: &str| text.starts_with(|character: char| character.is_ascii_digit());
    let follows_separator = before.strip_suffix(['.', ',']).is_some_and(ends_number);
    let precedes_separator = after.strip_prefix(['.', ',']).is_some_and(starts_number);
    starts_number(after) && (follows_separator || before.ends_with(['-', '−']))
        || ends_number(before) && precedes_separator
}

fn splits_operator(before: &str, after: &str) -> bool {
    let is_operator = |sign| OPERATOR_SIGNS.contains(sign);
    before.ends_with(is_operator) && after.starts_with(is_operator)
}

/// Whether white space between the two characters matters, as it does in `not able`, `2 000` and `1. 5`.
pub fn space_matters(before: &str, next: char) -> bool {
    let ends_number = |text: &str| text.ends_with(|character: char| character.is_ascii_digit());
    is_word_character(next) && before.ends_with(is_word_character)
        || next.is_ascii_digit() && before.strip_suffix('.').is_some_and(ends_number)
}
