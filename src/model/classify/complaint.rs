//! Picks a server's own words and codes out of an error body, which may also quote our request.

use std::time::Duration;

use serde_json::Value;

const CODE_FIELDS: [&str; 5] = ["type", "code", "status", "reason", "quotaId"];
/// A phrase is a quote of our request if this many bytes on one side of it are in the request too.
const ECHO_CONTEXT: usize = 12;

pub struct Complaint {
    pub words: String,
    /// The HTTP status that the body names.
    pub status: Option<u16>,
    pub wait: Option<Duration>,
    /// In lower case, like the next two.
    codes: String,
    lowered_words: String,
    sent: String,
}

impl Complaint {
    pub fn read(body: &str, sent: &str) -> Self {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let json = json.get(0).unwrap_or(&json);
        let error = json.get("error").filter(|error| !error.is_null()).unwrap_or(json);
        let mut words = words_of(error).unwrap_or_else(|| body.trim().to_owned());
        // OpenRouter passes on what the provider behind it said.
        if let Some(upstream) = error["metadata"]["raw"].as_str() {
            words = format!("{words}: {}", Self::read(upstream, "").words);
        }
        let mut codes = String::new();
        collect_codes(error, &mut codes);
        let stated_status = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        // Gemini puts the wait in the body.
        let mut details = error["details"].as_array().into_iter().flatten();
        Self {
            status: stated_status.filter(|code| (400..600).contains(code)),
            wait: details.find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?)),
            codes: codes.to_lowercase(),
            lowered_words: words.to_lowercase(),
            sent: sent.to_lowercase(),
            words,
        }
    }

    /// Whether the server itself uses one of these lower-case phrases.
    pub fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| {
            let mut places = self.lowered_words.match_indices(phrase);
            self.codes.contains(phrase) || places.any(|(start, _)| !self.is_echo(start, start + phrase.len()))
        })
    }

    fn is_echo(&self, start: usize, end: usize) -> bool {
        let words = &self.lowered_words;
        let with_before = start.checked_sub(ECHO_CONTEXT).map(|from| &words[words.floor_char_boundary(from)..end]);
        let with_after = words.get(start..words.ceil_char_boundary(end + ECHO_CONTEXT));
        let with_after = with_after.filter(|_| end + ECHO_CONTEXT <= words.len());
        [with_before, with_after].into_iter().flatten().any(|passage| self.sent.contains(passage))
    }
}

fn words_of(error: &Value) -> Option<String> {
    if let Some(words) = [&error["message"], error, &error["detail"]].into_iter().find_map(Value::as_str) {
        return Some(words.trim().to_owned());
    }
    // Python servers list each invalid field, with the value that was sent.
    let problems = error["detail"].as_array().or(error["message"]["detail"].as_array())?;
    let described = problems.iter().map(|problem| format!("{} {}", problem["loc"], problem["msg"]));
    Some(described.collect::<Vec<_>>().join("; "))
}

fn collect_codes(value: &Value, codes: &mut String) {
    for field in CODE_FIELDS {
        if let Some(code) = value[field].as_str() {
            codes.push_str(code);
            codes.push(' ');
        }
    }
    for nested in ["details", "violations"].into_iter().filter_map(|field| value[field].as_array()).flatten() {
        collect_codes(nested, codes);
    }
}

pub fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}
