//! A quote with its link and mark, as a list item.

use std::fmt::Write;
use std::path::{Component, Path};

use super::block::Block;
use crate::engine::evidence::{Evidence, Mark, Source};
use crate::text::line::Line;

/// The way from an artifact's folder to the workspace, where evidence paths start.
#[derive(Debug, Clone, Default)]
pub struct Links {
    to_workspace: String,
}

impl Links {
    /// Both paths are absolute.
    pub fn new(workspace: &Path, artifact: &Path) -> Self {
        let folder: Vec<Component<'_>> = artifact.parent().unwrap_or(artifact).components().collect();
        let shared = folder.iter().zip(workspace.components()).take_while(|(a, b)| **a == *b).count();
        let down = workspace.components().skip(shared).map(|name| format!("{}/", name.as_os_str().to_string_lossy()));
        Self { to_workspace: std::iter::repeat_n("../".to_owned(), folder.len() - shared).chain(down).collect() }
    }

    /// A relative URL for a line of a file.
    pub fn to(&self, path: &str, line: Option<u32>) -> String {
        let mut url = String::new();
        for byte in self.to_workspace.bytes().chain(path.bytes()) {
            let _ = match byte.is_ascii_alphanumeric() || b"/.-_".contains(&byte) {
                true => url.write_char(byte.into()),
                false => write!(url, "%{byte:02X}"),
            };
        }
        // GitHub has no line anchors in the files that it renders.
        let rendered =
            [".md", ".markdown", ".mdx", ".rst", ".adoc", ".csv"].iter().any(|end| url.to_lowercase().ends_with(end));
        match line {
            Some(line) => format!("{url}{}#L{line}", if rendered { "?plain=1" } else { "" }),
            None => url,
        }
    }
}

pub fn item(evidence: &Evidence, links: &Links) -> String {
    let text = |text: &str| Line::new(text).markdown();
    let source = match &evidence.source {
        Source::File { path, line } => format!("[{}]({})", text(&evidence.source.to_string()), links.to(path, *line)),
        Source::Page { url } => format!("<{url}>"),
        Source::Named(name) => text(name),
    };
    let mark = match &evidence.mark {
        Mark::NotChecked(why) => format!("quote not checked: {}", text(why)),
        mark => mark.to_string(),
    };
    format!("- **Evidence**: {source} \"{}\" ({mark})", text(&evidence.quote))
}

/// `None` for an item that does not have the shape that the program writes.
pub fn read(item: &Block) -> Option<Evidence> {
    let (_, value) = item.field().filter(|(label, _)| label == "evidence")?;
    let line = |text: &str| Line::new(text).to_string();
    let (source, rest) = match item.opening_link() {
        Some((name, target)) => (linked(&line(name), target), value.get(name.len()..)?.trim_start().strip_prefix('"')?),
        None => value.split_once(" \"").map(|(name, rest)| (Source::Named(line(name)), rest))?,
    };
    let (quote, mark) = rest.strip_suffix(')')?.rsplit_once("\" (quote ")?;
    let mark = match mark {
        "found" => Mark::Found,
        "not found" => Mark::NotFound,
        other => Mark::NotChecked(line(other.strip_prefix("not checked")?.trim_start_matches(':'))),
    };
    Some(Evidence { source, quote: line(quote), mark })
}

fn linked(name: &str, target: &str) -> Source {
    if target.starts_with("http://") || target.starts_with("https://") {
        return Source::Page { url: target.to_owned() };
    }
    let numbered = name.rsplit_once(':').filter(|_| target.contains("#L"));
    match numbered.and_then(|(path, line)| Some((path, line.parse().ok()?))) {
        Some((path, line)) => Source::File { path: path.to_owned(), line: Some(line) },
        None => Source::File { path: name.to_owned(), line: None },
    }
}
