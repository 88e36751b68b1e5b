//! Finding a quote in a text. Layout and markup may differ; the words may not.

use std::sync::LazyLock;

use regex::Regex;

/// Shorter quotes occur almost anywhere, so finding one shows nothing. Counted without spaces.
const MIN_QUOTE_BYTES: usize = 8;

/// `12: `, `12| `, `path:12: ` and the like, as tools put them before a line.
static LINE_NUMBER: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?m)^[ \t]*(?:[^\s:]+:)?L?[0-9]{1,7}(?::| ?\||\t|→) ?").ok());
/// Comment, quotation, heading and list markers, which interrupt a sentence that wraps.
static LINE_MARKER: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?m)^(?:[ \t]*(?://[/!]?|#+|>|--|;+|[-+*•])(?:[ \t]|$))+").ok());
static BULLET: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"(?m)^[ \t]*[-+*•>] ").ok());
static LINK: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"!?\[([^\[\]]*)\]\((?:[^()\n]|\([^()\n]*\))*\)").ok());

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Lookup {
    /// `quote` is what matched: the speaker's quote, less any line numbers that had to go.
    Found {
        line: u32,
        quote: String,
    },
    /// Every piece is there, but what the ellipses hide may reverse the sense.
    Elided,
    TooShort,
    Absent,
}

/// The line of `text`, counted from 1, on which `quote` starts.
pub fn find_quote(text: &str, quote: &str) -> Option<u32> {
    match look_up(text, quote, None) {
        Lookup::Found { line, .. } => Some(line),
        _ => None,
    }
}

/// Of several occurrences, takes the one closest to the line `near`, else the first.
pub fn look_up(text: &str, quote: &str, near: Option<u32>) -> Lookup {
    let quote = quote.trim();
    let unnumbered = replace(&LINE_NUMBER, quote, "");
    let mut outcome = Lookup::TooShort;
    for is_prose in [false, true] {
        let haystack = if is_prose { Folded::new(&as_prose(text)) } else { Folded::new(text) };
        for reading in [quote, &unnumbered] {
            // A quote may leave out a comment marker or a link's target, but not add one.
            let needle = if is_prose { needle(&replace(&BULLET, reading, "")) } else { needle(reading) };
            if !is_substantial(&needle) {
                continue;
            }
            let lines = haystack.occurrences(&needle).into_iter().map(|start| haystack.line_at(start));
            if let Some(line) = lines.min_by_key(|line| line.abs_diff(near.unwrap_or(0))) {
                return Lookup::Found { line, quote: reading.to_owned() };
            }
            if haystack.holds_pieces_of(&needle) {
                outcome = Lookup::Elided;
            } else if outcome == Lookup::TooShort {
                outcome = Lookup::Absent;
            }
        }
    }
    outcome
}

fn replace(pattern: &Option<Regex>, text: &str, with: &str) -> String {
    pattern.as_ref().map_or_else(|| text.to_owned(), |pattern| pattern.replace_all(text, with).into_owned())
}

/// The text as a reader takes it in. Every line break stays.
fn as_prose(text: &str) -> String {
    replace(&LINK, &replace(&LINE_MARKER, &text.replace("\r\n", "\n"), ""), "$1")
}

/// The folded quote, without the punctuation that people put around one.
fn needle(quote: &str) -> String {
    let folded = Folded::new(quote).text;
    let folded = folded.trim_start_matches('"').trim_start_matches("...");
    folded.trim_end_matches(['"', '.', ',', ';']).to_owned()
}

fn is_substantial(needle: &str) -> bool {
    needle.replace(' ', "").len() >= MIN_QUOTE_BYTES && needle.chars().filter(|c| c.is_alphanumeric()).count() >= 4
}

/// Text with one spelling for each mark, no emphasis, and a space only where it parts two words.
struct Folded {
    text: String,
    /// The offset in `text` of each line break of the original.
    breaks: Vec<usize>,
}

impl Folded {
    fn new(original: &str) -> Self {
        let mut folded = Self { text: String::with_capacity(original.len()), breaks: Vec::new() };
        let mut characters = original.chars().peekable();
        let (mut before, mut after_space) = (' ', false);
        while let Some(character) = characters.next() {
            let mut run = 1;
            while matches!(character, '*' | '_' | '-') && characters.next_if_eq(&character).is_some() {
                run += 1;
            }
            let after = characters.peek().copied().unwrap_or(' ');
            if character.is_whitespace() {
                after_space = true;
                if character == '\n' {
                    folded.breaks.push(folded.text.len());
                }
            } else if !is_markup(before, character, run, after) {
                if std::mem::take(&mut after_space) && joins(&folded.text, character) {
                    folded.text.push(' ');
                }
                folded.push(character);
            }
            before = character;
        }
        folded
    }

    fn push(&mut self, character: char) {
        match character {
            '\'' | '‘' | '’' | '‚' | '‛' | '′' | '“' | '”' | '„' | '‟' | '″' | '«' | '»' => {
                self.text.push('"')
            }
            '\u{2010}'..='\u{2015}' | '−' => self.text.push('-'),
            '…' => self.text.push_str("..."),
            _ => self.text.push(character),
        }
    }

    fn line_at(&self, offset: usize) -> u32 {
        u32::try_from(self.breaks.partition_point(|&at| at <= offset) + 1).unwrap_or(u32::MAX)
    }

    /// Where `needle` starts, as whole words. Its first letter may have changed case to fit a sentence.
    fn occurrences(&self, needle: &str) -> Vec<usize> {
        let mut rest = needle.chars();
        let Some(first) = rest.next() else { return Vec::new() };
        let recased: String = if first.is_lowercase() {
            first.to_uppercase().chain(rest).collect()
        } else {
            first.to_lowercase().chain(rest).collect()
        };
        let found = self.text.match_indices(needle).chain(self.text.match_indices(&recased));
        let whole = found.filter(|(start, found)| self.is_boundary(*start) && self.is_boundary(start + found.len()));
        whole.map(|(start, _)| start).collect()
    }

    /// "safe" is not in "unsafe", nor "30" in "300" or "30.5", nor "can" in "can't".
    fn is_boundary(&self, offset: usize) -> bool {
        let (before, after) = self.text.split_at(offset);
        let Some(next) = after.chars().next() else { return true };
        let in_number = before.ends_with(|c: char| c.is_ascii_digit())
            && after.strip_prefix(['.', ',']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let in_negation =
            before.ends_with('n') && after.strip_prefix("\"t").is_some_and(|rest| !rest.starts_with(is_word));
        !(joins(before, next) || in_number || in_negation)
    }

    fn holds_pieces_of(&self, needle: &str) -> bool {
        let needle = needle.replace("[...]", "...");
        needle.contains("...")
            && needle
                .split("...")
                .map(|piece| piece.trim_matches('.'))
                .try_fold(0, |from, piece| {
                    let start = self.occurrences(piece).into_iter().filter(|&start| start >= from).min()?;
                    Some(start + piece.len())
                })
                .is_some()
    }
}

/// Whether `next`, put straight after `text`, would go on with its last word or number.
fn joins(text: &str, next: char) -> bool {
    let ends_in_number = || text.strip_suffix(['.', ',']).is_some_and(|t| t.ends_with(|c: char| c.is_ascii_digit()));
    is_word(next) && text.ends_with(is_word) || next.is_ascii_digit() && ends_in_number()
}

/// Scripts from CJK on put no spaces between words, and wrap anywhere.
fn is_word(character: char) -> bool {
    character == '_' || character.is_alphanumeric() && character < '\u{2E80}'
}

/// Whether `run` times `character` is markup. The marks in `a * b`, `2**8` and `max_size` are not.
fn is_markup(before: char, character: char, run: usize, after: char) -> bool {
    match character {
        '`' | '\u{AD}' | '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}' => true,
        '\\' => after.is_ascii_punctuation(),
        '_' => !((before.is_alphanumeric() || before == '\\') && after.is_alphanumeric()),
        '*' => {
            let spaced = before.is_whitespace() && after.is_whitespace() && run == 1;
            !(spaced || before.is_ascii_alphanumeric() && after.is_ascii_alphanumeric())
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layout_and_markup_may_differ() {
        for (text, quote, line) in [
            ("one\r\ntwo\r\nThe cache\r\n   can drop\tevents.\r\n", "The cache can drop events", 3),
            ("\nIt’s “never” evicted — by design…", "It's \"never\" evicted -- by design", 2),
            ("It's \"never\" evicted - ever", "“It’s ‘never’ evicted—ever.”", 1),
            ("a\n\nWe **must not** lose `queued` _events_", "We must not lose queued events", 3),
            ("We must not lose events", "we **must not** lose events,", 1),
            ("x\n/// Retries are\n/// not bounded.", "Retries are not bounded", 2),
            ("> Retries are\n> not bounded.", "...Retries are not bounded...", 1),
            ("\nSee [the\nguide](https://a.test/x_(y)) for limits\nand more of them", "See the guide for limits", 2),
            ("[a\nb](c)\nand more of them", "and more of them", 3),
            ("set max\\_size to\u{a0}ten", "set max_size to ten", 1),
            ("call(\n  first,\n  second\n)", "call(first, second)", 1),
            ("序\n缓存可能**丢失**\n排队的事件。", "缓存可能丢失排队的事件", 2),
            ("Steps:\n- drain the queue\n- stop it", "* drain the queue\n* stop it", 2),
        ] {
            assert_eq!(find_quote(text, quote), Some(line), "{quote}");
        }
    }

    #[test]
    fn words_may_not_differ() {
        for (text, quote) in [
            ("it is unsafe to retry", "safe to retry"),
            ("timeout = 300", "timeout = 30"),
            ("the limit is 1,000", "the limit is 1"),
            ("it takes 1.5 seconds each", "5 seconds each"),
            ("the workers can't", "the workers can"),
            ("it is not able to run", "it is notable to run"),
            ("the size is 2*3 blocks", "the size is 23 blocks"),
            ("total = price * count", "total = price count"),
            ("set max_size to ten", "set maxsize to ten"),
            ("set max_size to ten", "size to ten"),
            ("the offset is -10 here", "the offset is 10 here"),
            ("check_access(user);", "// check_access(user);"),
            ("see [the guide](a.md)", "see [the guide](b.md)"),
            ("events are not dropped", "events are dropped"),
        ] {
            assert_eq!(look_up(text, quote, None), Lookup::Absent, "{quote}");
        }
    }

    #[test]
    fn a_trivial_quote_is_never_found() {
        for quote in ["", "  \n", "the", "12: the", "** ** **", "-----------", "\"...\"", "{ } ( ) ; = + [ ]"] {
            assert_eq!(find_quote(&format!("the {quote} end"), quote), None, "{quote}");
        }
    }

    #[test]
    fn line_numbers_from_tools_leave_the_quote() {
        let text = "port 6379\nmaxmemory 1gb\npolicy lru\n404: page missing";
        for quote in ["2: maxmemory 1gb\n3: policy lru", "a/r.conf:9: maxmemory 1gb\n  10| policy lru"] {
            assert_eq!(
                look_up(text, quote, None),
                Lookup::Found { line: 2, quote: "maxmemory 1gb\npolicy lru".into() }
            );
        }
        assert_eq!(
            look_up(text, "404: page missing", None),
            Lookup::Found { line: 4, quote: "404: page missing".into() }
        );
    }

    #[test]
    fn a_claimed_line_only_chooses_among_occurrences() {
        let text = "retry forever\n\n\n\nretry forever\n";
        let line = |near| match look_up(text, "retry forever", near) {
            Lookup::Found { line, .. } => line,
            other => panic!("{other:?}"),
        };
        assert_eq!([line(None), line(Some(2)), line(Some(90))], [1, 1, 5]);
    }

    #[test]
    fn an_ellipsis_cannot_hide_a_word() {
        let text = "Queued events are never dropped on restart.";
        assert_eq!(look_up(text, "Queued events are … dropped on restart", None), Lookup::Elided);
        assert_eq!(look_up(text, "Queued events [...] on restart", None), Lookup::Elided);
        assert_eq!(look_up(text, "on restart ... Queued events", None), Lookup::Absent);
    }
}
