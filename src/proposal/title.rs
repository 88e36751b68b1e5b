//! The title of a proposal, in any syntax.

use std::path::Path;

use super::layout::has_generic_name;
use crate::text::{heading_key, one_line};
use crate::workspace::front_matter::{FrontMatter, body_of};
use crate::workspace::outline;

const MAX_TITLE_BYTES: usize = 100;
/// Headings that open a section, or name a kind of document, and so say nothing of the subject.
const GENERIC_HEADINGS: &[&str] = &[
    "why",
    "what",
    "what changes",
    "intent",
    "summary",
    "abstract",
    "overview",
    "introduction",
    "background",
    "context",
    "context and problem statement",
    "motivation",
    "problem",
    "problem statement",
    "purpose",
    "goal",
    "goals",
    "about",
    "status",
    "proposal",
    "design",
    "design document",
    "requirements",
    "requirements document",
    "added requirements",
    "modified requirements",
    "implementation plan",
    "plan",
    "tasks",
    "quick resume",
    "table of contents",
];
/// Header lines that give the title: those of a PEP, a Rust RFC and an AsciiDoc file.
const TITLE_LABELS: [&str; 3] = ["title", "feature name", "doctitle"];

/// What a document is called when its text has no title.
pub struct Fallback {
    name: String,
    /// The name is a folder's, which people choose to describe the change. A file's name may be only a number.
    is_folder: bool,
}

/// The name of a file or folder. For a file such as `spec.md`, that of the folder that holds it.
pub fn from_path(path: &Path) -> Fallback {
    let is_folder = path.is_dir() || has_generic_name(path);
    let name = if path.is_dir() {
        path.file_name()
    } else if is_folder {
        path.parent().and_then(Path::file_name)
    } else {
        path.file_stem()
    };
    Fallback { name: name.unwrap_or_default().to_string_lossy().into_owned(), is_folder }
}

/// The title that the text declares, else its opening heading, else the fallback or its first words.
pub fn of(text: &str, fallback: Option<&Fallback>) -> String {
    let body = body_of(text);
    let opening = without_preamble(body);
    let heading = opening_heading(opening);
    let is_specific = |title: &String| {
        let key = heading_key(title);
        let unnumbered = key.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ');
        !key.is_empty() && !GENERIC_HEADINGS.contains(&unnumbered)
    };
    let opens_with_prose = heading.is_none() && !opening.starts_with("- ") && !opening.starts_with("* ");
    let top_heading = || outline::headings(body).into_iter().next().filter(|heading| heading.level == 1);
    let title = FrontMatter::of(text)
        .and_then(|front| front.fields().remove("title"))
        .or_else(|| labelled_title(body))
        .or_else(|| heading.clone().or_else(|| Some(top_heading()?.title)).filter(is_specific))
        .or_else(|| Some(fallback.filter(|fallback| fallback.is_folder || !opens_with_prose)?.name.clone()))
        .unwrap_or_else(|| first_words(opening));
    shortened(&one_line(if title.trim().is_empty() { body } else { &title }))
}

fn labelled_title(body: &str) -> Option<String> {
    let mut header = body.trim_start().lines().take_while(|line| !line.trim().is_empty() && !line.starts_with('#'));
    header.find_map(|line| {
        let (label, value) = line.trim_start_matches([':', '-', '*', ' ']).split_once(':')?;
        let value = value.trim().trim_matches('`');
        (TITLE_LABELS.contains(&heading_key(label).as_str()) && !value.is_empty()).then(|| value.to_owned())
    })
}

/// The text from its first line of content, after comments, badges, reST directives and AsciiDoc attributes.
fn without_preamble(body: &str) -> &str {
    const PREAMBLE_STARTS: [&str; 10] = [".. ", "..\n", ":", "//", "[[", "[#", "[![", "![", "ifdef::", "endif::"];
    let mut rest = body;
    let mut in_directive = false;
    loop {
        let comment = [("<!--", "-->"), ("////", "////")].into_iter().find_map(|(open, close)| {
            let (_, after) = rest.trim_start().strip_prefix(open)?.split_once(close)?;
            Some(after)
        });
        if let Some(after) = comment {
            rest = after;
            continue;
        }
        let Some(line) = rest.split_inclusive('\n').next() else { return rest };
        let is_continuation = line.trim().is_empty() || (in_directive && line.starts_with([' ', '\t']));
        if !is_continuation {
            in_directive = PREAMBLE_STARTS.iter().any(|start| line.starts_with(start));
            if !in_directive && !is_underline(line) {
                return rest;
            }
        }
        rest = &rest[line.len()..];
    }
}

/// The title on the first line, if that line is a heading in Markdown, reST or AsciiDoc.
fn opening_heading(opening: &str) -> Option<String> {
    let mut lines = opening.lines().map(str::trim);
    let line = lines.next()?;
    let is_bold = line.len() > 4 && line.starts_with("**") && line.ends_with("**");
    if !line.starts_with(['#', '=']) && !is_bold && !lines.next().is_some_and(is_underline) {
        return None;
    }
    let as_markdown = format!("# {}", line.trim_matches(['=', ' ']).trim_start_matches('#'));
    outline::headings(&as_markdown).pop().map(|heading| heading.title)
}

/// A line such as `=====`, which goes under a heading, and in reST also above one.
pub fn is_underline(line: &str) -> bool {
    let line = line.trim_end();
    line.len() >= 3 && "=-~^*#+\"'".chars().any(|mark| line.chars().all(|c| c == mark))
}

fn first_words(opening: &str) -> String {
    let mut paragraphs = opening.split("\n\n").map(str::trim);
    let paragraph = paragraphs.find(|text| !text.is_empty() && opening_heading(text).is_none()).unwrap_or(opening);
    let words = one_line(paragraph);
    words.split(". ").next().unwrap_or_default().trim_end_matches('.').trim_matches(['=', '#', ' ']).to_owned()
}

fn shortened(title: &str) -> String {
    if title.len() <= MAX_TITLE_BYTES {
        return title.to_owned();
    }
    let start = &title[..title.floor_char_boundary(MAX_TITLE_BYTES)];
    format!("{}…", start.rsplit_once(' ').map_or(start, |(whole_words, _)| whole_words))
}
