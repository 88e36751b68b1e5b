//! Front matter as people write it, which is often not valid YAML.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

/// Where the YAML is broken, only these keys end a value: prose has lines such as `Context: ...` too.
const KNOWN_KEYS: &[&str] = &[
    "name",
    "description",
    "tools",
    "disallowedTools",
    "model",
    "color",
    "emoji",
    "vibe",
    "memory",
    "skills",
    "hooks",
    "permission",
    "permissionMode",
    "mcpServers",
    "mcp-servers",
    "mode",
    "kind",
    "disable",
    "temperature",
    "max_turns",
    "maxTurns",
    "argument-hint",
    "handoffs",
    "target",
    "category",
    "version",
    "author",
    "tags",
    "title",
    "status",
    "state",
    "summary",
    "supersedes",
    "date",
];
/// Example dialogue in a description, which can pass for valid YAML.
const DIALOGUE_KEYS: &[&str] = &["user", "assistant", "context"];
/// The YAML scanner takes quadratic time on deep nesting.
const MAX_BRACKETS: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FrontMatter<'a> {
    /// The text between the fences.
    pub raw: &'a str,
    /// The text after the closing fence.
    pub body: &'a str,
    is_toml: bool,
}

impl<'a> FrontMatter<'a> {
    /// The block between `---` or `+++` lines that opens the text. A rule with prose after it is not one.
    pub fn of(text: &'a str) -> Option<Self> {
        let (opening, rest) = text.trim_start().split_once('\n')?;
        let is_toml = opening.trim_end() == "+++";
        if !is_toml && !is_dashes(opening) {
            return None;
        }
        let mut length = 0;
        for line in rest.split_inclusive('\n') {
            let closes = if is_toml { line.trim_end() == "+++" } else { is_dashes(line) || line.trim_end() == "..." };
            if closes {
                let raw = &rest[..length];
                let first = raw.trim_start().lines().find(|line| !line.starts_with('#'));
                let is_data = is_toml || raw.is_empty() || first.and_then(key_of).is_some();
                return is_data.then_some(FrontMatter { raw, body: &rest[length + line.len()..], is_toml });
            }
            length += line.len();
        }
        None
    }

    /// The top-level text values by lowercase key. Of a repeated key, the first counts.
    pub fn fields(&self) -> BTreeMap<String, String> {
        let mut fields = BTreeMap::new();
        if self.is_toml {
            for (key, value) in self.raw.parse::<toml::Table>().unwrap_or_default() {
                fields.extend(value.as_str().map(|text| (key.to_lowercase(), text.to_owned())));
            }
            return fields;
        }
        for (key, source) in self.entries() {
            let key = key.to_lowercase();
            let value = scalar(&source, matches!(key.as_str(), "description" | "summary" | "title"));
            if !value.is_empty() {
                fields.entry(key).or_insert(value);
            }
        }
        fields
    }

    /// Each top-level entry as it is written, with the indented lines and list items under it.
    pub fn raw_entries(&self) -> Vec<&'a str> {
        let mut entries = Vec::new();
        let mut start = 0;
        for (line_end, _) in self.raw.match_indices('\n') {
            if !self.raw[line_end + 1..].starts_with([' ', '\t', '-', ']', '}', '\n']) {
                entries.push(self.raw[start..line_end].trim());
                start = line_end + 1;
            }
        }
        entries.retain(|entry| !entry.is_empty());
        entries
    }

    /// Each key with the source text of its value.
    fn entries(&self) -> Vec<(&'a str, String)> {
        let is_valid = self.raw.matches(['[', '{']).count() <= MAX_BRACKETS
            && serde_yaml::from_str::<BTreeMap<String, IgnoredAny>>(self.raw).is_ok();
        let is_among = |keys: &[&str], key: &str| keys.iter().any(|known| known.eq_ignore_ascii_case(key));
        let mut entries: Vec<(&str, String)> = Vec::new();
        for line in self.raw.lines().filter(|line| !line.starts_with('#')) {
            let in_description = entries.last().is_some_and(|(key, _)| key.eq_ignore_ascii_case("description"));
            let starts_entry = |(key, _): &(&str, &str)| {
                !in_description || is_among(KNOWN_KEYS, key) || (is_valid && !is_among(DIALOGUE_KEYS, key))
            };
            match (key_of(line).filter(starts_entry), entries.last_mut()) {
                (Some((key, value)), _) => entries.push((key, value.to_owned())),
                (None, Some((_, value))) => value.extend(["\n", line]),
                (None, None) => {}
            }
        }
        entries
    }
}

/// The text without its front matter.
pub fn body_of(text: &str) -> &str {
    FrontMatter::of(text).map_or(text, |front| front.body)
}

fn is_dashes(line: &str) -> bool {
    let line = line.trim_end();
    line.len() >= 3 && line.bytes().all(|byte| byte == b'-')
}

fn key_of(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_key = key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    (is_key && !value.starts_with("//")).then_some((key, value))
}

/// In `prose`, ` #` is kept: "fixes issue #12" holds no comment.
fn scalar(source: &str, prose: bool) -> String {
    let mut source = source.trim();
    if source.starts_with(['"', '\'', '|', '>']) && source.matches(['[', '{']).count() <= MAX_BRACKETS {
        let parsed = serde_yaml::from_str::<BTreeMap<String, String>>(&format!("value: {source}\n"));
        if let Some(text) = parsed.ok().filter(|map| map.len() == 1).and_then(|mut map| map.remove("value")) {
            return text.trim().to_owned();
        }
    }
    if let Some((_, block)) =
        source.split_once('\n').filter(|(first, _)| first.starts_with(['|', '>']) && first.len() <= 3)
    {
        source = block;
    } else if let Some(inner) = ['"', '\''].iter().find_map(|&quote| source.strip_prefix(quote)?.strip_suffix(quote)) {
        source = inner;
    } else if !prose {
        source = source.split(" #").next().unwrap_or(source);
    }
    crate::text::one_line(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn description(front: &str) -> String {
        let text = format!("---\nname: a # short\n{front}\nmodel: big\n---\nBody\n");
        let fields = FrontMatter::of(&text).unwrap().fields();
        assert_eq!((fields["name"].as_str(), fields["model"].as_str()), ("a", "big"));
        fields["description"].clone()
    }

    #[test]
    fn descriptions_are_read_whole() {
        let cases = [
            ("description: Use for: queues, issue #12", "Use for: queues, issue #12"),
            ("description: \"Tab\\there\" # note", "Tab\there"),
            ("description: 'It''s fine'", "It's fine"),
            ("description: \"Says \"no\" a lot\"", "Says \"no\" a lot"),
            ("description: >-\n  One\n  two", "One two"),
            ("description: |\n  One\n  two", "One\ntwo"),
            ("description: One\n# note\nflavour: mint", "One"),
            ("description: One\nuser: \"two\"\nassistant: \"three\"", "One user: \"two\" assistant: \"three\""),
            ("description: See: this\nWhy: that\ntools: *", "See: this Why: that"),
            ("Description:\n  On the next line", "On the next line"),
        ];
        for (front, expected) in cases {
            assert_eq!(description(front), expected);
        }
    }

    #[test]
    fn fences_vary() {
        for text in ["---\n\nname: a\n----------\nBody", "\n--- \nname: a\n...\nBody", "+++\nname = 'a'\n+++\nBody"] {
            let front = FrontMatter::of(text).unwrap();
            assert_eq!((front.fields()["name"].as_str(), front.body), ("a", "Body"));
        }
    }

    #[test]
    fn rules_and_unclosed_blocks_are_not_front_matter() {
        for text in ["---\n# Title\n\nNote: prose\n\n---\n", "---\nSome prose.\n---\n", "---\nname: a\n", "Hi\n---\n"] {
            assert_eq!(FrontMatter::of(text), None, "{text}");
        }
    }

    #[test]
    fn deep_nesting_does_not_hide_other_fields() {
        assert_eq!(description(&format!("description: Deep\ntools: {}", "[".repeat(100_000))), "Deep");
    }
}
