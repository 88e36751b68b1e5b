//! The many ways in which speakers write a source.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;
use url::Url;

use crate::research::excerpt::{clip, one_line};
use crate::research::web::seen;
use crate::text::line::pattern;

const MAX_SOURCE_BYTES: usize = 4_000;
const MAX_SHOWN_BYTES: usize = 200;
const BRIEF_WORDS: [&str; 2] = ["brief", "proposal"];

/// What may follow a path: `:12`, `:12-14`, `#L12`, `, line 12`, `#heading`, `::function` or ` (a remark)`.
static POSITION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?:(?::\s?L?|(?:\?plain=1)?#L|,?\s+\(?(?:lines?\s+|L))([0-9]+)\b.*|#.*|::.*|\s+\(.*\))$")
});
/// The folders of an absolute path, at the start of a word.
static ABSOLUTE_FOLDERS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)(^|[\s("'`\[<=:,;])(?:file:|[a-z]:|~)?[/\\](?:.*[/\\])?"#));

/// The source of a citation, taken apart.
#[derive(Debug, Clone)]
pub struct Cited {
    /// As it was written, in case a file's own name looks like a position.
    pub written: String,
    /// Without the position. For a Markdown link it is the target.
    pub name: String,
    pub line: Option<u32>,
    pub url: Option<Url>,
}

impl Cited {
    pub fn new(source: &str) -> Self {
        let source = clip(source.trim(), MAX_SOURCE_BYTES);
        let url = seen::urls_in(&source).into_iter().find_map(|url| seen::parse(seen::without_punctuation(url)));
        let written = unwrapped(&source).to_owned();
        let target = link_target(&written).unwrap_or_else(|| written.clone());
        // A bare path needs no pattern, which takes milliseconds to compile.
        let may_have_position =
            target.contains(|c: char| c.is_whitespace() || ":#".contains(c)) && !target.starts_with('#');
        let position = if may_have_position { POSITION.captures(&target) } else { None };
        let line = position.as_ref().and_then(|position| position.get(1)?.as_str().parse().ok());
        let end = position.map_or(target.len(), |position| position.get_match().start());
        let name = unwrapped(target[..end].trim_start_matches('#')).to_owned();
        Self { written, name, line, url }
    }

    /// Every relative path that the source may name, as `a.py` in `pay() in a.py` or `src/a.py` in `b/src/a.py`.
    pub fn partial_paths(&self) -> Vec<String> {
        let words = self.written.split(|c: char| c.is_whitespace() || "`\"'“”<>*,;:#@()[]".contains(c));
        let words = words.map(|word| word.trim_end_matches('.')).filter(|word| looks_like_path(word));
        let mut paths = Vec::new();
        for path in [self.name.as_str()].into_iter().chain(words) {
            let path = path.replace('\\', "/");
            let path = path.trim_start_matches("../").trim_start_matches("./").trim_start_matches('/');
            // A diff puts `a/` or `b/` before each path.
            let undiffed = path.strip_prefix("a/").or_else(|| path.strip_prefix("b/"));
            paths.extend([path].into_iter().chain(undiffed).filter(|path| !path.is_empty()).map(String::from));
        }
        paths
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
        looks_like_path(&self.name)
    }

    /// The name on one short line, with any absolute path cut down to its last part.
    pub fn shown(&self) -> String {
        let name = one_line(self.name.trim_end_matches(['/', '\\']));
        let name = ABSOLUTE_FOLDERS.replace(&name, "$1");
        if name.is_empty() { "no source".into() } else { clip(&name, MAX_SHOWN_BYTES) }
    }
}

fn looks_like_path(name: &str) -> bool {
    let has_extension = name.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.starts_with(|c: char| c.is_ascii_alphabetic()) && extension.chars().all(char::is_alphanumeric)
    });
    has_extension || name.contains(['/', '\\']) && !name.contains(' ')
}

/// The target of `[label](target)`.
fn link_target(source: &str) -> Option<String> {
    let (_, rest) = source.strip_prefix('[')?.split_once("](")?;
    let (target, _) = rest.rsplit_once(')')?;
    Some(percent_decode_str(unwrapped(target)).decode_utf8_lossy().into_owned())
}

fn unwrapped(name: &str) -> &str {
    let name = name.trim_matches(|c: char| c.is_whitespace() || "`\"'“”<>*".contains(c));
    name.strip_prefix("file://").unwrap_or(name)
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
