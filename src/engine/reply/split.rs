//! Separating a reply's prose from its record.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::{BadReply, MAX_REPLY_BYTES, json, without_thinking};

/// JSON that only a record would hold: a graded concern, or one of the lists that decide an outcome.
static RECORD_PART: LazyLock<Regex> = LazyLock::new(|| {
    let graded = r#"["']severity["']\s*:\s*["'](?:blocker|major|minor)["']"#;
    let listed = r#"["'](?:concerns|rulings|commitments|departures|edits)["']\s*:\s*\[\s*\{"#;
    #[expect(clippy::expect_used, reason = "the pattern is fixed, and the tests compile it")]
    Regex::new(&format!("(?i-u){graded}|{listed}")).expect("the pattern is valid")
});

/// The prose and the record, from a closing `json` fence or from one `{prose, record}` object.
pub fn split(text: &str) -> Result<(String, Value), BadReply> {
    if text.len() > MAX_REPLY_BYTES {
        return Err(BadReply(format!("it has {} bytes, and the limit is {MAX_REPLY_BYTES}", text.len())));
    }
    let text = without_thinking(text.trim_start_matches('\u{feff}'));
    if text.is_empty() {
        return Err(BadReply("it is empty".into()));
    }
    let (prose, value) = match (json::parse(text), last_fence(text)) {
        (Ok(value), _) => (String::new(), value),
        (Err(_), Some(fence)) => fence.read()?,
        (Err(error), None) if text.starts_with('{') => return Err(BadReply(format!("it is not valid JSON: {error}"))),
        (Err(_), None) => return Err(BadReply("it does not end with a record in a ```json fence".into())),
    };
    let (prose, record) = unwrapped(prose, value)?;
    if prose.contains(':') && prose.contains(['{', '[']) && RECORD_PART.is_match(&prose) {
        return Err(BadReply("it holds more than one record. Put everything into one `json` fence".into()));
    }
    Ok((prose, record))
}

/// Takes the two parts out of a `{prose, record}` object. Any other value is the record itself.
fn unwrapped(outer_prose: String, value: Value) -> Result<(String, Value), BadReply> {
    let mut fields = match value {
        Value::Object(fields) if fields.get("prose").is_some_and(Value::is_string) && fields.contains_key("record") => {
            fields
        }
        record => return Ok((outer_prose, record)),
    };
    let record = fields.remove("record").unwrap_or_default();
    let inner_prose = fields.remove("prose").unwrap_or_default();
    if let Some((name, _)) = fields.iter().find(|(_, field)| super::conform::has_content(field)) {
        return Err(BadReply(format!("`{name}` stands beside `record`. Put it inside, as the schema says")));
    }
    let inner_prose = without_thinking(inner_prose.as_str().unwrap_or_default());
    let prose = if outer_prose == inner_prose { outer_prose } else { format!("{outer_prose}\n\n{inner_prose}") };
    Ok((prose.trim().to_owned(), record))
}

/// A reply, cut at the opening line of a fence.
struct Fence<'a> {
    before: &'a str,
    /// The fence's content, and everything after it.
    rest: &'a str,
}

fn last_fence(text: &str) -> Option<Fence<'_>> {
    text.rmatch_indices("```").find_map(|(at, marks)| {
        // A JSON string holds no line break, so a fence that is quoted inside the record never matches.
        let (label, rest) = text[at + marks.len()..].split_once('\n')?;
        let rest = rest.trim_start();
        let holds_json = match label.trim().to_ascii_lowercase().as_str() {
            "json" | "jsonc" | "json5" => true,
            "" => rest.starts_with('{'),
            _ => false,
        };
        holds_json.then(|| Fence { before: text[..at].trim_end_matches('`'), rest })
    })
}

impl Fence<'_> {
    /// The prose around the fence, and the value in it.
    fn read(&self) -> Result<(String, Value), BadReply> {
        let end = self.closing_marks();
        let (content, after) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        match json::parse(content) {
            Ok(value) => Ok((format!("{}\n\n{}", self.before, after.trim_start_matches('`')).trim().to_owned(), value)),
            Err(_) if !content.trim_end().ends_with('}') && end.is_none() => {
                Err(BadReply("the record is cut off".into()))
            }
            Err(error) => Err(BadReply(format!("the record is not valid JSON: {error}"))),
        }
    }

    /// Where the fence closes: at marks that start a line, or that end the record's last line.
    fn closing_marks(&self) -> Option<usize> {
        self.rest.match_indices("```").map(|(at, _)| at).find(|at| {
            let line_before = self.rest[..*at].rsplit('\n').next().unwrap_or_default().trim();
            let line_after = self.rest[*at..].lines().next().unwrap_or_default().trim_matches(['`', ' ']);
            line_before.is_empty() || (line_before.ends_with('}') && line_after.is_empty())
        })
    }
}
