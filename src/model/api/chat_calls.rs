//! Puts Chat Completions' tool calls together from streamed pieces.
//!
//! By the specification, `index` tells which call a piece belongs to. Real servers leave it out, repeat it, or
//! advance it within one call, so the id, the name and the arguments so far are all taken into account.

use serde_json::{Map, Value, json};

use super::codec::{parse_arguments, text};
use crate::engine::tool::ToolCall;
use crate::model::Request;

#[derive(Default)]
pub struct StreamedCalls {
    calls: Vec<Call>,
}

/// A call so far, or one piece of it.
struct Call {
    index: Option<u64>,
    id: String,
    name: String,
    arguments: String,
    /// Fields of the server's own, such as Gemini's `extra_content`. They go back as they came.
    extra: Map<String, Value>,
}

impl Call {
    fn from_piece(piece: &Value) -> Self {
        let is_extra = |(field, value): &(&String, &Value)| {
            !value.is_null() && !["index", "id", "type", "function"].contains(&field.as_str())
        };
        let extra = piece.as_object().into_iter().flatten().filter(is_extra);
        Self {
            index: piece["index"].as_u64(),
            id: text(&piece["id"]).into(),
            name: text(&piece["function"]["name"]).into(),
            arguments: match &piece["function"]["arguments"] {
                Value::String(text) => text.clone(),
                Value::Null => String::new(),
                whole => whole.to_string(),
            },
            extra: extra.map(|(field, value)| (field.clone(), value.clone())).collect(),
        }
    }

    fn has_whole_arguments(&self) -> bool {
        serde_json::from_str::<Map<String, Value>>(&self.arguments).is_ok()
    }

    fn is_continued_by(&self, piece: &Call) -> bool {
        let has_other_id = !piece.id.is_empty() && !self.id.is_empty() && piece.id != self.id;
        if piece.name.is_empty() {
            return self.index == piece.index || !has_other_id;
        }
        let is_same_call = self.index == piece.index || (!piece.id.is_empty() && piece.id == self.id);
        is_same_call
            && (self.name.is_empty() || (self.name == piece.name && !has_other_id && !self.has_whole_arguments()))
    }

    fn extend(&mut self, piece: Call) {
        if self.id.is_empty() {
            self.id = piece.id;
        }
        if self.name.is_empty() {
            self.name = piece.name;
        }
        // Some servers close a call by sending all of its arguments once more.
        if piece.arguments != self.arguments || !self.has_whole_arguments() {
            self.arguments.push_str(&piece.arguments);
        }
        self.extra.extend(piece.extra);
    }

    fn repeats(&self, earlier: &Call) -> bool {
        let is_same_call = self.id == earlier.id && (!self.id.is_empty() || self.index == earlier.index);
        is_same_call && self.name == earlier.name && (self.arguments.is_empty() || self.arguments == earlier.arguments)
    }
}

impl StreamedCalls {
    /// Returns how many bytes the piece added.
    pub fn take(&mut self, piece: &Value) -> usize {
        let piece = Call::from_piece(piece);
        let bytes = 1 + piece.name.len() + piece.arguments.len();
        let has_id = |call: &Call| !piece.id.is_empty() && call.id == piece.id;
        let has_index = |call: &Call| call.index == piece.index;
        let likeliest = (self.calls.iter().rposition(|call| has_id(call) && has_index(call)))
            .or_else(|| self.calls.iter().rposition(has_id))
            .or_else(|| self.calls.iter().rposition(has_index))
            .or(self.calls.len().checked_sub(1));
        match likeliest.map(|position| &mut self.calls[position]).filter(|call| call.is_continued_by(&piece)) {
            Some(call) => call.extend(piece),
            None => self.calls.push(piece),
        }
        bytes
    }

    /// The calls, each with an id of its own, and the same in the form in which they go back.
    pub fn finish(self, request: &Request) -> (Vec<ToolCall>, Vec<Value>) {
        let mut calls = Vec::<ToolCall>::new();
        let mut native = Vec::new();
        for (position, call) in self.calls.iter().enumerate() {
            if self.calls[..position].iter().any(|earlier| call.repeats(earlier)) {
                continue;
            }
            let id = match call.id.as_str() {
                "" => request.new_call_id(position),
                id if calls.iter().any(|earlier| earlier.id == id) => format!("{id}_{position}"),
                id => id.to_owned(),
            };
            // Servers refuse their own malformed arguments when these come back.
            let written = if call.has_whole_arguments() { call.arguments.as_str() } else { "{}" };
            let function = json!({ "name": call.name, "arguments": written });
            let mut sent = json!({ "id": id, "type": "function", "function": function });
            for (field, value) in &call.extra {
                sent[field] = value.clone();
            }
            native.push(sent);
            calls.push(ToolCall { id, name: call.name.clone(), arguments: parse_arguments(&call.arguments) });
        }
        (calls, native)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Index, id, name and arguments. An empty id or name is left out.
    type Piece = (Option<u64>, &'static str, &'static str, &'static str);

    fn assemble(pieces: &[Piece]) -> Vec<String> {
        let mut calls = StreamedCalls::default();
        for (index, id, name, arguments) in pieces {
            calls.take(&json!({ "index": index, "id": id, "function": { "name": name, "arguments": arguments } }));
        }
        let (calls, _) = calls.finish(&Request::default());
        calls.iter().map(|call| format!("{} {} {}", call.id, call.name, call.arguments)).collect()
    }

    #[test]
    fn one_call_stays_one_however_it_is_streamed() {
        let (start, end, whole) = (r#"{"path":"#, r#""a"}"#, r#"{"path":"a"}"#);
        let streams: [(&str, &[Piece]); 9] = [
            ("as specified", &[(Some(0), "x", "read", start), (Some(0), "", "", end)]),
            ("under the next index", &[(Some(0), "x", "read", ""), (Some(1), "", "", start), (Some(2), "", "", end)]),
            ("the id later", &[(Some(0), "", "read", start), (Some(0), "x", "", end)]),
            ("the id later, with the name", &[(Some(0), "", "read", ""), (Some(0), "x", "read", whole)]),
            ("the name later", &[(Some(0), "x", "", ""), (Some(0), "", "read", whole)]),
            ("one id at two indexes", &[(Some(0), "x", "read", start), (Some(1), "x", "read", end)]),
            ("repeated at two indexes", &[(Some(0), "x", "read", whole), (Some(1), "x", "read", whole)]),
            ("repeated at the end", &[(Some(0), "x", "read", whole), (Some(0), "", "", whole)]),
            ("a new id on each piece", &[(Some(0), "x", "read", start), (Some(0), "y", "", end)]),
        ];
        for (case, pieces) in streams {
            assert_eq!(assemble(pieces), [format!("x read {whole}")], "{case}");
        }
    }

    #[test]
    fn two_calls_stay_two() {
        let (a, b) = (r#"{"path":"a"}"#, r#"{"path":"b"}"#);
        let streams: [(&[Piece], [&str; 2]); 4] = [
            (
                &[(Some(0), "x", "read", ""), (Some(1), "y", "read", ""), (Some(0), "", "", a), (Some(1), "", "", b)],
                ["x", "y"],
            ),
            (&[(Some(0), "x", "read", a), (Some(0), "y", "read", ""), (Some(0), "", "", b)], ["x", "y"]),
            (&[(Some(0), "x", "read", a), (Some(1), "x", "read", b)], ["x", "x_1"]),
            (&[(None, "", "read", a), (None, "", "read", b)], ["call_0", "call_1"]),
        ];
        for (pieces, [first, second]) in streams {
            assert_eq!(assemble(pieces), [format!("{first} read {a}"), format!("{second} read {b}")]);
        }
    }

    #[test]
    fn malformed_arguments_reach_the_tool_as_text() {
        assert_eq!(assemble(&[(Some(0), "x", "read", "{broken")]), [r#"x read "{broken""#]);
    }
}
