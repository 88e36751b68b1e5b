//! Reading a reply: prose, then a record that fits the turn's schema.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::plan::Format;
use super::record::{FramingRecord, Record};
use super::turn::Kind;
use crate::text::line::{Line, joined};
use crate::text::prose::Prose;

pub const MAX_REPLY_BYTES: usize = 512 * 1024;
const MAX_LIST_ITEMS: usize = 100;

/// Why a reply cannot be used, in words that also tell the model what to mend.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadReply(String);

/// A reply whose record fits its schema.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    prose: String,
    record: Value,
}

impl Reply {
    /// `clean` takes secrets and private paths out of a text. Quotes stay exact until looked up.
    pub fn parse(text: &str, kind: &Kind, schema: &Value, clean: &dyn Fn(&str) -> String) -> Result<Self, BadReply> {
        let (prose, record) = split(text)?;
        let reply = Self { prose: clean(&prose), record: conform(record, schema, "record", clean)? };
        if kind.is_speech() && reply.prose().is_empty() {
            return Err(BadReply("there is no prose before the record".into()));
        }
        if let Record::Framing(framing) = reply.record(kind)? {
            check_sides(&framing, schema)?;
        }
        Ok(reply)
    }

    pub fn prose(&self) -> Prose {
        Prose::new(&self.prose)
    }

    pub fn record(&self, kind: &Kind) -> Result<Record, BadReply> {
        match kind {
            Kind::Framing { .. } => self.typed().map(Record::Framing),
            Kind::FactCheck => self.typed().map(Record::FactCheck),
            Kind::Judgement => self.typed().map(Record::Judgement),
            Kind::Synthesis => self.typed().map(Record::Synthesis),
            Kind::Verdict => self.typed().map(Record::Verdict),
            _ => self.typed().map(Record::Points),
        }
    }

    fn typed<T: DeserializeOwned>(&self) -> Result<T, BadReply> {
        T::deserialize(&self.record).map_err(|error| BadReply(format!("the record does not fit: {error}")))
    }
}

/// The prose and the record, from a closing `json` fence or from one `{prose, record}` object.
pub fn split(text: &str) -> Result<(String, Value), BadReply> {
    if text.len() > MAX_REPLY_BYTES {
        return Err(BadReply(format!("it has {} bytes, and the limit is {MAX_REPLY_BYTES}", text.len())));
    }
    let text = text.trim_start_matches('\u{feff}').trim();
    // Some local models think aloud before they answer.
    let text =
        text.strip_prefix("<think>").and_then(|rest| rest.split_once("</think>")).map_or(text, |(_, rest)| rest.trim());
    if text.is_empty() {
        return Err(BadReply("it is empty".into()));
    }
    let (prose, mut value) = match serde_json::from_str::<Value>(text) {
        Ok(value) => (String::new(), value),
        Err(error) => split_fence(text).unwrap_or_else(|| {
            Err(BadReply(match text.starts_with('{') {
                true => format!("it is not valid JSON: {error}"),
                false => "it does not end with a record in a ```json fence".into(),
            }))
        })?,
    };
    match (value["prose"].as_str().map(str::to_owned), value.get_mut("record")) {
        (Some(inner), Some(record)) => Ok((if inner.trim().is_empty() { prose } else { inner }, record.take())),
        _ => Ok((prose, value)),
    }
}

fn split_fence(text: &str) -> Option<Result<(String, Value), BadReply>> {
    let (start, body) = text.rmatch_indices("```").find_map(|(at, _)| {
        // A JSON string has no line break, so a fence quoted inside the record never matches.
        let rest = &text[at + 3..];
        let label = rest.get(..4).filter(|label| label.eq_ignore_ascii_case("json")).map_or(0, str::len);
        let body = rest[label..].trim_start_matches([' ', '\r']).strip_prefix('\n')?.trim_start();
        (label > 0 || body.starts_with('{')).then_some((at, body))
    })?;
    let mut values = serde_json::Deserializer::from_str(body).into_iter::<Value>();
    Some(match values.next() {
        Some(Ok(value)) => {
            let after = body[values.byte_offset()..].trim_start().trim_start_matches('`');
            Ok((format!("{}\n\n{after}", text[..start].trim_end_matches('`')).trim().to_owned(), value))
        }
        Some(Err(error)) if !error.is_eof() => Err(BadReply(format!("the record is not valid JSON: {error}"))),
        _ => Err(BadReply("the record is cut off".into())),
    })
}

/// Checks `value` against the schema, and drops every field that the schema does not grant.
fn conform(value: Value, schema: &Value, path: &str, clean: &dyn Fn(&str) -> String) -> Result<Value, BadReply> {
    let bad = |what: &str| Err(BadReply(format!("`{path}` {what}")));
    let nullable = schema["type"].is_array();
    let blank = value.as_str().is_some_and(|text| ["", "null", "none", "n/a"].contains(&&*text.trim().to_lowercase()));
    if nullable && (value.is_null() || blank) {
        return Ok(Value::Null);
    }
    if let Some(allowed) = schema["enum"].as_array() {
        let name = |value: &Value| value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_lowercase());
        return match allowed.iter().find(|candidate| name(candidate) == name(&value)) {
            Some(exact) => Ok(exact.clone()),
            None => bad(&format!("must be one of {}", joined(allowed))),
        };
    }
    match (schema["type"].as_str().unwrap_or("string"), value) {
        ("object", Value::Object(mut given)) => {
            let mut fields = Map::new();
            for (name, field) in schema["properties"].as_object().into_iter().flatten() {
                let value = match given.remove(name).filter(|value| !value.is_null()) {
                    Some(value) => value,
                    None if field["type"].is_array() => Value::Null,
                    // A record whose only substance is its evidence must say so, or `{}` would pass.
                    None if name == "evidence" && !(given.is_empty() && fields.is_empty()) => Value::Array(Vec::new()),
                    None => return bad(&format!("lacks `{name}`")),
                };
                fields.insert(name.clone(), conform(value, field, &format!("{path}.{name}"), clean)?);
            }
            Ok(Value::Object(fields))
        }
        ("array", Value::Array(items)) if items.len() > MAX_LIST_ITEMS => {
            bad(&format!("has over {MAX_LIST_ITEMS} items"))
        }
        ("array", Value::Array(items)) => {
            let item = |(index, item)| conform(item, &schema["items"], &format!("{path}[{index}]"), clean);
            items.into_iter().enumerate().map(item).collect()
        }
        ("string", text @ Value::String(_)) if path.ends_with(".quote") || path.ends_with(".source") => Ok(text),
        ("string", Value::String(text)) if says_nothing(&text, path) => bad("is empty"),
        ("string", Value::String(text)) => Ok(Value::String(clean(&text))),
        ("boolean", flag @ Value::Bool(_)) => Ok(flag),
        (kind, _) => bad(&format!("must be of type {kind}")),
    }
}

/// Markup alone leaves nothing once it is made safe.
fn says_nothing(text: &str, path: &str) -> bool {
    let is_prose = path.ends_with(".summary") || path.ends_with(".refined_proposal");
    if is_prose { Prose::new(text).is_empty() } else { Line::new(text).is_empty() }
}

fn check_sides(framing: &FramingRecord, schema: &Value) -> Result<(), BadReply> {
    let asks = framing.question.is_some();
    match Format::Panel.sides() {
        Some(range)
            if schema["properties"].get("sides").is_some() && !asks && !range.contains(&framing.sides.len()) =>
        {
            Err(BadReply(format!("`record.sides` must list {} to {} sides", range.start(), range.end())))
        }
        _ => Ok(()),
    }
}
