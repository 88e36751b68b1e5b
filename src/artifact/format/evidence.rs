//! A quote with its link and mark, as a list item.

use crate::artifact::links::Links;
use crate::artifact::markdown::block::Block;
use crate::engine::evidence::{Evidence, Mark, Source};
use crate::text::line::{Line, code_span};

/// The item without its bullet.
pub fn field(evidence: &Evidence, links: &Links) -> String {
    let target = match &evidence.source {
        Source::File { path, line } => links.to(path, *line),
        Source::Page { .. } | Source::Named(_) => String::new(),
    };
    field_linking_to(evidence, &target)
}

/// An item of version 1, with its quote as a code span and its link as it was.
pub fn migrated(item: &Block) -> Option<String> {
    let target = item.opening_link().map_or("", |(_, target)| target);
    let is_plain_target = !target.contains([' ', '(', ')', '<', '>', '\\']);
    let evidence = read(item).filter(|quote| is_plain_target || !matches!(quote.source, Source::File { .. }))?;
    Some(field_linking_to(&evidence, target))
}

fn field_linking_to(evidence: &Evidence, target: &str) -> String {
    let markdown = |text: &str| Line::new(text).markdown();
    let source = match &evidence.source {
        Source::File { .. } => format!("[{}]({target})", markdown(&evidence.source.to_string())),
        Source::Page { url } => format!("<{url}>"),
        Source::Named(name) => markdown(name),
    };
    let mark = match &evidence.mark {
        Mark::NotChecked(why) => format!("quote not checked: {}", markdown(why)),
        mark => mark.to_string(),
    };
    let quote = Line::new(&evidence.quote);
    let quote = if quote.is_empty() { "\"\"".to_owned() } else { code_span(quote.as_str()) };
    format!("**Evidence**: {source} {quote} ({mark})")
}

/// `None` for an item that does not have the shape that the program writes. Version 1 put quotes in quotation marks.
pub fn read(item: &Block) -> Option<Evidence> {
    let (_, value) = item.field().filter(|(label, _)| label == "evidence")?;
    let line = |text: &str| Line::new(text).to_string();
    let (source, rest) = match item.opening_link() {
        Some((name, target)) => (linked(&line(name), target), value.get(name.len()..)?.trim_start()),
        None => {
            let quote_start = [" \"", " `"].iter().filter_map(|opening| value.find(opening)).min()?;
            (Source::Named(line(&value[..quote_start])), &value[quote_start + 1..])
        }
    };
    let marks = [" (quote found)", " (quote not found)", " (quote not checked"];
    let (quoted, mark) = rest.split_at(marks.iter().filter_map(|mark| rest.rfind(mark)).max()?);
    let quote = ['`', '"'].iter().find_map(|delimiter| quoted.strip_prefix(*delimiter)?.strip_suffix(*delimiter))?;
    let mark = match mark.strip_prefix(" (quote ")?.strip_suffix(')')? {
        "found" => Mark::Found,
        "not found" => Mark::NotFound,
        other => Mark::NotChecked(line(other.strip_prefix("not checked")?.trim_start_matches(':'))),
    };
    Some(Evidence { source, quote: line(quote).into(), mark })
}

/// The quotes that are listed under `item`.
pub fn read_nested(item: &Block) -> Vec<Evidence> {
    item.children.iter().filter_map(read).collect()
}

/// Lines to follow a list item, with a nested item for each quote.
pub fn nested(evidence: &[Evidence], links: &Links) -> String {
    evidence.iter().map(|quote| format!("\n  - {}", field(quote, links))).collect()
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
