//! Picks the prose out of a reply as it streams in, leaving the record and any thinking unseen.

use crate::engine::reply::without_thinking;

const FENCE: &str = "```json";
/// A reply that opens with `<` is held back until this many bytes show whether that begins a tag for thinking.
const LONGEST_TAG: usize = 12;

#[derive(Default)]
pub struct ProseFilter {
    /// What has arrived and cannot be judged yet.
    held: String,
    place: Place,
    is_thinking: bool,
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Place {
    #[default]
    Start,
    Prose,
    /// In a `{prose, record}` object, before the prose.
    Object,
    JsonString,
    Record,
}

impl ProseFilter {
    /// Returns the prose that `piece` adds.
    pub fn push(&mut self, piece: &str) -> String {
        if self.place == Place::Record {
            return String::new();
        }
        self.held.push_str(piece);
        if self.place == Place::Start {
            self.held = self.held.trim_start().to_owned();
            // Only the end of a tag can end the thinking, so other pieces need no search.
            let may_be_thinking = self.held.starts_with('<') && (self.is_thinking || self.held.len() >= LONGEST_TAG);
            if may_be_thinking && (!self.is_thinking || piece.contains('>')) {
                self.skip_thinking();
            }
            self.place = match self.held.chars().next() {
                None => Place::Start,
                Some('<') if self.is_thinking || self.held.len() < LONGEST_TAG => Place::Start,
                Some('{') => Place::Object,
                Some(_) => Place::Prose,
            };
        }
        if self.place == Place::Object {
            self.find_prose_field();
        }
        match self.place {
            Place::Prose => self.take_prose(),
            Place::JsonString => self.take_string(),
            _ => String::new(),
        }
    }

    fn skip_thinking(&mut self) {
        // A mark at the end tells thinking that has just closed from thinking that is still open.
        let marked = format!("{}.", self.held);
        match without_thinking(&marked).strip_suffix('.') {
            Some(answer) => {
                self.held = answer.to_owned();
                self.is_thinking = false;
            }
            None => self.is_thinking = true,
        }
    }

    fn find_prose_field(&mut self) {
        match self.held.splitn(4, '"').collect::<Vec<_>>()[..] {
            [_, "prose", _, rest] => {
                self.held = rest.to_owned();
                self.place = Place::JsonString;
            }
            [_, _, _, _] => self.place = Place::Record,
            _ => {}
        }
    }

    fn take_prose(&mut self) -> String {
        let end = match self.held.find(FENCE) {
            Some(fence) => {
                self.place = Place::Record;
                fence
            }
            None => {
                let begun = (1..FENCE.len()).rev().find(|length| self.held.ends_with(&FENCE[..*length]));
                self.held.len() - begun.unwrap_or(0)
            }
        };
        // White space is held back too, so that the prose does not end in blank lines.
        self.held.drain(..self.held[..end].trim_end().len()).collect()
    }

    fn take_string(&mut self) -> String {
        let bytes = self.held.as_bytes();
        let mut end = 0;
        while let Some(byte) = bytes.get(end) {
            let width = match (byte, bytes.get(end + 1), bytes.get(end + 2..end + 4)) {
                (b'"', ..) => {
                    self.place = Place::Record;
                    break;
                }
                (b'\\', Some(b'u'), Some([b'd' | b'D', b'8'..=b'9' | b'a'..=b'b' | b'A'..=b'B'])) => 12,
                (b'\\', Some(b'u') | None, _) => 6,
                (b'\\', ..) => 2,
                _ => 1,
            };
            if end + width > bytes.len() {
                break;
            }
            end += width;
        }
        let complete: String = self.held.drain(..self.held.floor_char_boundary(end)).collect();
        serde_json::from_str(&format!("\"{complete}\"")).unwrap_or(complete)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_record_is_hidden_wherever_the_stream_is_cut() {
        let replies = [
            "<think>Is `x` > 1?</think>\nUse `x`,\n\"é\" 😀\n```json\n{}\n```",
            "\nUse `x`,\n\"é\" 😀\n\n```json\n{\"concerns\": []}\n```",
            r#"{ "prose": "Use `x`,\n\"\u00e9\" \ud83d\ude00", "record": {"title": "hidden"}}"#,
        ];
        for reply in replies {
            for size in 1..12 {
                let mut filter = ProseFilter::default();
                let chars: Vec<char> = reply.chars().collect();
                let shown: String = chars.chunks(size).map(|piece| filter.push(&String::from_iter(piece))).collect();
                assert_eq!(shown, "Use `x`,\n\"é\" 😀");
            }
        }
    }
}
