//! What models are told about the tools, and how their calls are read.

use serde_json::{Map, Value, json};

use crate::engine::tool::{ToolCall, ToolSpec};

const MAX_ARGUMENT_BYTES: usize = 4_000;

pub fn read() -> ToolSpec {
    let description = "Read a file, by its path from the workspace. from_line is 1 for the start.";
    spec("read", description, &[("path", "string"), ("from_line", "integer")])
}

pub fn glob() -> ToolSpec {
    spec("glob", "List files by pattern, such as src/**/*.rs.", &[("pattern", "string")])
}

pub fn grep() -> ToolSpec {
    let description = "Find lines by regex; (?i) ignores case. glob picks the files, * for all.";
    spec("grep", description, &[("pattern", "string"), ("glob", "string")])
}

pub fn web_search() -> ToolSpec {
    spec("web_search", "Search the web.", &[("query", "string")])
}

pub fn web_fetch() -> ToolSpec {
    spec("web_fetch", "Read a web page. Only URLs from the brief or a tool result work.", &[("url", "string")])
}

/// Strict providers want every field required. `Request::parse` does without the optional ones.
fn spec(name: &'static str, description: &'static str, fields: &[(&str, &str)]) -> ToolSpec {
    let properties: Map<_, _> = fields.iter().map(|&(name, kind)| (name.into(), json!({ "type": kind }))).collect();
    let required: Vec<_> = properties.keys().collect();
    let parameters =
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false });
    ToolSpec { name, description, parameters }
}

pub enum Request {
    Read { path: String, from_line: usize },
    Glob { pattern: String },
    Grep { pattern: String, glob: Option<String> },
    WebSearch { query: String },
    WebFetch { url: String },
}

impl Request {
    /// The error is advice for the model.
    pub fn parse(call: &ToolCall) -> Result<Self, String> {
        let optional = |name: &str| match &call.arguments[name] {
            Value::Null => Ok(None),
            Value::String(text) if text.len() > MAX_ARGUMENT_BYTES => Err(format!("`{name}` is too long.")),
            Value::String(text) => Ok(Some(text.clone()).filter(|text| !text.trim().is_empty())),
            _ => Err(format!("`{name}` must be a string.")),
        };
        let required = |name: &str| optional(name)?.ok_or(format!("Call it again with `{name}`, a non-empty string."));
        Ok(match call.name.as_str() {
            "read" => Self::Read { path: required("path")?, from_line: from_line(&call.arguments["from_line"])? },
            "glob" => Self::Glob { pattern: required("pattern")? },
            "grep" => Self::Grep { pattern: required("pattern")?, glob: optional("glob")? },
            "web_search" => Self::WebSearch { query: required("query")? },
            "web_fetch" => Self::WebFetch { url: required("url")? },
            _ => return Err("There is no such tool. Use one of those listed.".into()),
        })
    }
}

/// Models also write numbers as `"12"` and `12.0`.
fn from_line(value: &Value) -> Result<usize, String> {
    let number = match value {
        Value::Null => Some(1.0),
        Value::String(text) if text.is_empty() => Some(1.0),
        Value::String(text) => text.trim().parse().ok(),
        _ => value.as_f64(),
    };
    let line = number.filter(|&number| number >= 0.0).map(|number| number as usize);
    line.ok_or_else(|| "`from_line` must be a line number, counted from 1.".into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::research::WebSetup;
    use crate::research::fixture::{Tree, run};

    #[test]
    fn dropped_tools_are_named() {
        let tree = Tree::new(&[]);
        let search = crate::research::SearchProvider::from_env(Some("http://search.test"));
        for (web, names, left_out) in [
            (None, "read glob grep", &["No web_search: the web is off.", "No web_fetch: the web is off."][..]),
            (Some(WebSetup::default()), "read glob grep web_fetch", &["No web_search: it needs"]),
            (Some(WebSetup { search, allow_hosts: vec![] }), "read glob grep web_search web_fetch", &[]),
        ] {
            let research = tree.with("", web);
            assert_eq!(research.tools().iter().map(|tool| tool.name).collect::<Vec<_>>().join(" "), names);
            assert_eq!(research.left_out().len(), left_out.len());
            assert!(research.left_out().iter().zip(left_out).all(|(said, start)| said.starts_with(start)));
        }
    }

    #[tokio::test]
    async fn bad_calls_get_advice() {
        let tree = Tree::new(&[("ws/a.txt", "one\ntwo\n")]);
        let research = tree.research();
        for (name, arguments, advice) in [
            ("write", json!({}), "There is no such tool"),
            ("read", json!("a.txt"), "Call it again with `path`"),
            ("read", json!({ "path": 3 }), "`path` must be a string"),
            ("read", json!({ "path": "a.txt", "from_line": "top" }), "`from_line` must be"),
            ("read", json!({ "path": "a.txt", "from_line": "2" }), "a.txt, lines 2-2 of 2"),
            ("read", json!({ "path": "a\0b" }), "Not read"),
            ("grep", json!({ "pattern": "x".repeat(5000) }), "`pattern` is too long"),
            ("grep", json!({ "pattern": "(" }), "Bad regex: unclosed group"),
            ("glob", json!({ "pattern": "{a" }), "Bad glob"),
            ("web_search", json!({ "query": "x" }), "That tool is not available"),
        ] {
            let result = run(&research, name, arguments).await;
            assert!(result.starts_with(advice), "{result}");
        }
    }
}
