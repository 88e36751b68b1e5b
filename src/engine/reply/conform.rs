//! Checking a record against its schema. Small slips are repaired, and fields that the turn may not use are dropped.

use serde_json::{Map, Value};

use super::BadReply;
use crate::engine::plan::Reviewer;
use crate::engine::schema::{Field, TextKind};
use crate::text::line::{Line, joined};
use crate::text::prose::Prose;

const MAX_LIST_ITEMS: usize = 100;
/// How models write "nothing" in a field that may be null.
const BLANKS: [&str; 9] = ["", "null", "none", "n/a", "na", "nil", "nothing", "no question", "no questions"];
/// Parts of the names under which a model might list concerns by mistake.
const CONCERN_WORDS: [&str; 9] =
    ["concern", "blocker", "issue", "risk", "flaw", "finding", "problem", "weakness", "objection"];

pub fn record(value: Value, schema: &Field, redact: &dyn Fn(&str) -> String) -> Result<Value, BadReply> {
    let may_raise = matches!(schema, Field::Object(fields) if fields.iter().any(|(name, _)| name == "concerns"));
    Checker { redact, may_raise }.field(value, schema, "record")
}

/// Whether a value says anything.
pub fn has_content(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_content),
        Value::Object(fields) => fields.values().any(has_content),
        Value::String(text) => !is_blank(text),
        Value::Null | Value::Bool(_) | Value::Number(_) => false,
    }
}

fn is_blank(text: &str) -> bool {
    BLANKS.contains(&text.trim_matches(|c: char| c.is_whitespace() || ".-–—()".contains(c)).to_lowercase().as_str())
}

struct Checker<'a> {
    redact: &'a dyn Fn(&str) -> String,
    /// Whether this turn can raise concerns, so that one in the wrong place would be lost.
    may_raise: bool,
}

impl Checker<'_> {
    fn field(&self, value: Value, schema: &Field, path: &str) -> Result<Value, BadReply> {
        let bad = |what: &str| Err(BadReply(format!("`{path}` {what}")));
        match (schema, value) {
            (Field::Optional(_), Value::Null) => Ok(Value::Null),
            (Field::Optional(_), Value::String(text)) if is_blank(&text) => Ok(Value::Null),
            (Field::Optional(inner), value) => self.field(value, inner, path),
            // Two paths may differ only in case, so an exact match comes first.
            (Field::OneOf(names), Value::String(text)) if names.contains(&text) => Ok(text.into()),
            (Field::OneOf(names), value) => match names.iter().find(|name| name.to_lowercase() == word(&value)) {
                Some(name) => Ok(name.as_str().into()),
                None => bad(&format!("must be one of {}", joined(names.iter().map(|name| Value::from(name.as_str()))))),
            },
            (Field::Specialist(names), Value::String(text)) => {
                match names.iter().find(|name| name.eq_ignore_ascii_case(text.trim())) {
                    Some(name) => Ok(name.as_str().into()),
                    None if Reviewer::described(&text, 1).is_some() => Ok((self.redact)(&text).into()),
                    None => bad(&format!("must be one of {}, or \"title: what to check\"", joined(names))),
                }
            }
            (Field::Score, value) => match word(&value).parse::<u8>() {
                Ok(score @ 1..=5) => Ok(score.into()),
                _ => bad("must be one of 1, 2, 3, 4, 5"),
            },
            (Field::Object(fields), Value::Object(given)) => self.object(given, fields, path),
            (Field::List(_), Value::Array(items)) if items.len() > MAX_LIST_ITEMS => {
                bad(&format!("has over {MAX_LIST_ITEMS} items"))
            }
            (Field::List(list), Value::Array(items)) => {
                let item = |(index, item)| self.field(item, &list.item, &format!("{path}[{index}]"));
                items.into_iter().enumerate().map(item).collect()
            }
            (Field::Text(kind), Value::String(text)) => match self.text(*kind, text) {
                Some(text) => Ok(text.into()),
                None => bad("is empty"),
            },
            (Field::Boolean, flag @ Value::Bool(_)) => Ok(flag),
            (Field::Boolean, _) => bad("must be of type boolean"),
            (Field::Text(_) | Field::Specialist(_), _) => bad("must be of type string"),
            (Field::List(_), _) => bad("must be of type array"),
            (Field::Object(_), _) => bad("must be of type object"),
        }
    }

    /// `None` for a text of which nothing is left once its markup is removed.
    fn text(&self, kind: TextKind, text: String) -> Option<String> {
        let is_empty = match kind {
            TextKind::Source | TextKind::Verbatim => return Some(text),
            TextKind::Prose => Prose::new(&text).is_empty(),
            TextKind::Name | TextKind::Title | TextKind::Line | TextKind::Question => Line::new(&text).is_empty(),
        };
        (!is_empty).then(|| (self.redact)(&text))
    }

    fn object(&self, mut given: Map<String, Value>, fields: &[(String, Field)], path: &str) -> Result<Value, BadReply> {
        // `{}` is never a record, even where every field may be left out.
        let is_empty = given.is_empty();
        let mut kept = Map::new();
        for (name, field) in fields {
            let value = match (given.remove(name).filter(|value| !value.is_null()), field) {
                (Some(value), _) => value,
                (None, Field::Optional(_)) => Value::Null,
                (None, Field::List(list)) if list.may_be_missing && !is_empty => Value::Array(Vec::new()),
                (None, _) => return Err(BadReply(format!("`{path}` lacks `{name}`"))),
            };
            kept.insert(name.clone(), self.field(value, field, &format!("{path}.{name}"))?);
        }
        match given.iter().find(|(name, value)| self.may_raise && may_hold_concern(name, value)) {
            Some((name, _)) => Err(BadReply(format!(
                "`{path}.{name}` is not in the schema. Put every concern in `record.concerns`, and leave the rest out"
            ))),
            None => Ok(Value::Object(kept)),
        }
    }
}

/// A name or a number, however it was capitalised, spaced or quoted.
fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_lowercase())
}

/// Whether dropping this unknown field could drop a concern.
fn may_hold_concern(name: &str, value: &Value) -> bool {
    let name = name.to_lowercase();
    // These are the fields of other turns, which this one has no right to.
    if ["rulings", "changes", "evidence", "priority"].contains(&name.as_str()) || !has_content(value) {
        return false;
    }
    let is_named_so = CONCERN_WORDS.iter().any(|word| name.contains(word));
    is_named_so || holds_object(value)
}

fn holds_object(value: &Value) -> bool {
    value.is_object() || value.as_array().is_some_and(|items| items.iter().any(holds_object))
}
