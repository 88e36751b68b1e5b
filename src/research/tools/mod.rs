//! What models are told about the tools.

mod arguments;
#[cfg(test)]
mod tests;

use serde_json::{Map, json};

pub use self::arguments::Request;
use crate::engine::tool::ToolSpec;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Read,
    List,
    Glob,
    Grep,
    Log,
    Blame,
    Show,
    Diff,
    WebSearch,
    WebFetch,
}

struct Parameter {
    name: &'static str,
    /// A JSON Schema type.
    kind: &'static str,
    is_required: bool,
}

const fn required(name: &'static str, kind: &'static str) -> Parameter {
    Parameter { name, kind, is_required: true }
}

const fn optional(name: &'static str, kind: &'static str) -> Parameter {
    Parameter { name, kind, is_required: false }
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Tool::Read => "read",
            Tool::List => "list",
            Tool::Glob => "glob",
            Tool::Grep => "grep",
            Tool::Log => "log",
            Tool::Blame => "blame",
            Tool::Show => "show",
            Tool::Diff => "diff",
            Tool::WebSearch => "web_search",
            Tool::WebFetch => "web_fetch",
        }
    }

    /// Kept short, since every call carries it and some models have a small context.
    fn description(self) -> &'static str {
        match self {
            Tool::Read => "Read a file, by its path from the workspace, or only from_line to to_line.",
            Tool::List => "List a folder; the workspace by default.",
            Tool::Glob => "Find files by pattern, such as src/**/*.rs.",
            Tool::Grep => {
                "Find lines by regex; (?i) ignores case. path (a file or folder) and glob narrow the search. context \
                 adds that many lines around each match. files_only lists just the files."
            }
            Tool::Log => {
                "List the commits that changed a file or folder, with their messages, which often say why code is as \
                 it is. search keeps the messages that hold that text."
            }
            Tool::Blame => "Show which commit last changed each line of a file.",
            Tool::Show => "Show a commit's message and diff, or only its diff of path.",
            Tool::Diff => "Show what this branch changes in a file or folder; everything by default.",
            Tool::WebSearch => "Search the web.",
            Tool::WebFetch => "Read a web page. Only URLs from the brief or a tool result work.",
        }
    }

    fn parameters(self) -> Vec<Parameter> {
        let path = optional("path", "string");
        let from_line = optional("from_line", "integer");
        match self {
            Tool::Read | Tool::Blame => vec![required("path", "string"), from_line, optional("to_line", "integer")],
            Tool::List | Tool::Diff => vec![path, from_line],
            Tool::Glob => vec![required("pattern", "string")],
            Tool::Grep => vec![
                required("pattern", "string"),
                path,
                optional("glob", "string"),
                optional("context", "integer"),
                optional("files_only", "boolean"),
            ],
            Tool::Log => vec![path, optional("search", "string"), optional("skip", "integer")],
            Tool::Show => vec![required("commit", "string"), path, from_line],
            Tool::WebSearch => vec![required("query", "string")],
            Tool::WebFetch => vec![required("url", "string")],
        }
    }

    pub fn spec(self) -> ToolSpec {
        let parameters = self.parameters();
        let properties: Map<_, _> =
            parameters.iter().map(|parameter| (parameter.name.into(), json!({ "type": parameter.kind }))).collect();
        let required: Vec<_> =
            parameters.iter().filter(|parameter| parameter.is_required).map(|parameter| parameter.name).collect();
        let parameters =
            json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false });
        ToolSpec { name: self.name(), description: self.description(), parameters }
    }
}
