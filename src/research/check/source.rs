//! The many ways in which speakers write a source.

use std::sync::LazyLock;

use regex::Regex;
use url::Url;

use crate::research::excerpt::{clip, one_line};
use crate::research::web::seen;

const MAX_SOURCE_BYTES: usize = 4_000;
const MAX_SHOWN_BYTES: usize = 200;
const BRIEF_WORDS: [&str; 2] = ["brief", "proposal"];

/// What may follow a path: `:12`, `:12-14`, `#L12`, `, line 12`, `#heading` or ` (a remark)`.
static PLACE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:(?::\s?L?|(?:\?plain=1)?#L|,?\s+\(?(?:lines?\s+|L))([0-9]+)\b.*|#.*|\s+\(.*\))$").ok()
});
/// The folders of an absolute path, at the start of a word.
static ABSOLUTE_FOLDERS: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"(?i)(^|[\s("'`\[<=:,;])(?:file:|[a-z]:|~)?[/\\](?:.*[/\\])?"#).ok());

#[derive(Debug, Clone)]
pub struct Cited {
    /// As it was written, in case a file's own name looks like a place.
    pub written: String,
    /// Without the place.
    pub name: String,
    pub line: Option<u32>,
    pub url: Option<Url>,
}

impl Cited {
    pub fn new(source: &str) -> Self {
        let source = clip(source.trim(), MAX_SOURCE_BYTES);
        let url = seen::urls_in(&source).into_iter().find_map(|url| seen::parse(seen::without_punctuation(url)));
        let written = unwrapped(&source).to_owned();
        // A bare path needs no pattern, which takes milliseconds to compile.
        let has_more = written.contains(|c: char| c.is_whitespace() || ":#".contains(c)) && !written.starts_with('#');
        let place = has_more.then(|| PLACE.as_ref()?.captures(&written)).flatten();
        let line = place.as_ref().and_then(|place| place.get(1)?.as_str().parse().ok());
        let end = place.map_or(written.len(), |place| place.get_match().start());
        let name = unwrapped(written[..end].trim_start_matches('#')).to_owned();
        Self { written, name, line, url }
    }

    pub fn is_brief_by_name(&self) -> bool {
        let name = self.name.to_lowercase();
        BRIEF_WORDS.contains(&name.trim_start_matches("the "))
    }

    /// Whether the name speaks of the brief, or is one of its lines, such as its title or a heading.
    pub fn may_mean(&self, brief: &str) -> bool {
        let name = words(&self.name);
        name.iter().any(|word| BRIEF_WORDS.contains(&word.as_str()))
            || !name.is_empty() && brief.lines().any(|line| words(line) == name)
    }

    /// Whether the name can only be meant as a path.
    pub fn is_path(&self) -> bool {
        let has_extension = self.name.rsplit_once('.').is_some_and(|(_, extension)| {
            extension.starts_with(|c: char| c.is_ascii_alphabetic()) && extension.chars().all(char::is_alphanumeric)
        });
        has_extension || self.name.contains(['/', '\\']) && !self.name.contains(' ')
    }

    /// The name on one short line, with any absolute path cut down to its last part.
    pub fn shown(&self) -> String {
        let name = one_line(self.name.trim_end_matches(['/', '\\']));
        let name = ABSOLUTE_FOLDERS.as_ref().map(|folders| folders.replace(&name, "$1")).unwrap_or_default();
        if name.is_empty() { "no source".into() } else { clip(&name, MAX_SHOWN_BYTES) }
    }
}

fn unwrapped(name: &str) -> &str {
    let name = name.trim_matches(|c: char| c.is_whitespace() || "`\"'“”<>*".contains(c));
    name.strip_prefix("file://").unwrap_or(name)
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
