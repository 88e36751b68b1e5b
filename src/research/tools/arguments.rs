//! Reading a model's call to a tool. Every error is advice for the model.

use serde_json::Value;

use super::Tool;
use crate::engine::tool::ToolCall;
use crate::research::excerpt::LineRange;
use crate::research::files::Search;
use crate::text::line::joined;

const MAX_ARGUMENT_BYTES: usize = 4_000;
const MAX_REPEATED_NAME_BYTES: usize = 40;

pub enum Request {
    Read { path: String, range: LineRange },
    List { path: Option<String>, range: LineRange },
    Glob { pattern: String },
    Grep(Search),
    Log { path: Option<String>, search: Option<String>, skip: usize },
    Blame { path: String, range: LineRange },
    Show { commit: String, path: Option<String>, range: LineRange },
    Diff { path: Option<String>, range: LineRange },
    WebSearch { query: String },
    WebFetch { url: String },
}

impl Request {
    pub fn parse(call: &ToolCall, offered: &[Tool]) -> Result<Self, String> {
        let Some(&tool) = offered.iter().find(|tool| tool.name() == call.name) else {
            return Err(format!(
                "There is no such tool. Use one of: {}.",
                joined(offered.iter().map(|tool| tool.name()))
            ));
        };
        Self::read(tool, &Arguments(&call.arguments)).map_err(|fault| format!("{fault} {}", usage(tool)))
    }

    fn read(tool: Tool, given: &Arguments<'_>) -> Result<Self, String> {
        given.check_names(tool)?;
        Ok(match tool {
            Tool::Read => Self::Read { path: given.required("path")?, range: given.range()? },
            Tool::List => Self::List { path: given.text("path")?, range: given.range()? },
            Tool::Glob => Self::Glob { pattern: given.required("pattern")? },
            Tool::Grep => Self::Grep(Search {
                pattern: given.required("pattern")?,
                glob: given.text("glob")?,
                path: given.text("path")?,
                context: given.number("context")?,
                files_only: given.flag("files_only")?,
            }),
            Tool::Log => {
                Self::Log { path: given.text("path")?, search: given.text("search")?, skip: given.number("skip")? }
            }
            Tool::Blame => Self::Blame { path: given.required("path")?, range: given.range()? },
            Tool::Show => {
                Self::Show { commit: given.required("commit")?, path: given.text("path")?, range: given.range()? }
            }
            Tool::Diff => Self::Diff { path: given.text("path")?, range: given.range()? },
            Tool::WebSearch => Self::WebSearch { query: given.required("query")? },
            Tool::WebFetch => Self::WebFetch { url: given.required("url")? },
        })
    }
}

fn usage(tool: Tool) -> String {
    let parameters = tool.parameters();
    let described = parameters.iter().map(|parameter| {
        let need = if parameter.is_required { "required" } else { "optional" };
        format!("`{}` ({}, {need})", parameter.name, parameter.kind)
    });
    format!("The arguments of {} are: {}.", tool.name(), joined(described))
}

/// A null or blank value counts as left out, since some models fill in every argument.
struct Arguments<'a>(&'a Value);

impl Arguments<'_> {
    /// An unknown argument is refused rather than ignored: the model would take the result for what it asked for.
    fn check_names(&self, tool: Tool) -> Result<(), String> {
        let known = tool.parameters();
        let mut given = self.0.as_object().into_iter().flatten();
        let unknown = given.find(|(name, value)| !value.is_null() && !known.iter().any(|known| known.name == *name));
        let Some((name, _)) = unknown else { return Ok(()) };
        // Only a plain name is repeated. A URL in a result would become fetchable.
        let is_plain = name.len() <= MAX_REPEATED_NAME_BYTES
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
        Err(if is_plain { format!("There is no argument `{name}`.") } else { "There is no such argument.".into() })
    }

    fn value(&self, name: &str) -> Option<&Value> {
        self.0.get(name).filter(|value| !value.is_null() && value.as_str().is_none_or(|text| !text.trim().is_empty()))
    }

    fn text(&self, name: &str) -> Result<Option<String>, String> {
        match self.value(name) {
            None => Ok(None),
            Some(Value::String(text)) if text.len() > MAX_ARGUMENT_BYTES => Err(format!("`{name}` is too long.")),
            Some(Value::String(text)) => Ok(Some(text.clone())),
            Some(_) => Err(format!("`{name}` must be a string.")),
        }
    }

    fn required(&self, name: &str) -> Result<String, String> {
        self.text(name)?.ok_or_else(|| format!("Call it again with `{name}`, a non-empty string."))
    }

    /// 0 if it is left out. Models also write numbers as `"12"` and `12.0`.
    fn number(&self, name: &str) -> Result<usize, String> {
        let number = match self.value(name) {
            None => Some(0.0),
            Some(Value::String(text)) => text.trim().parse().ok(),
            Some(value) => value.as_f64(),
        };
        let number = number.filter(|&number| number >= 0.0).map(|number| number as usize);
        number.ok_or_else(|| format!("`{name}` must be a whole number."))
    }

    fn flag(&self, name: &str) -> Result<bool, String> {
        let flag = match self.value(name) {
            None => Some(false),
            Some(Value::String(text)) => text.trim().to_lowercase().parse().ok(),
            Some(value) => value.as_bool(),
        };
        flag.ok_or_else(|| format!("`{name}` must be true or false."))
    }

    fn range(&self) -> Result<LineRange, String> {
        let range = LineRange::starting_at(self.number("from_line")?);
        match self.number("to_line")? {
            0 => Ok(range),
            last if last < range.first => Err("`to_line` must not come before `from_line`.".into()),
            last => Ok(LineRange { last, ..range }),
        }
    }
}
