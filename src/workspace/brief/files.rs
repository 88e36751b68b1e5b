//! The list of a thread's other files.

use std::collections::BTreeMap;
use std::path::Path;

use pulldown_cmark::{Event, Tag};
use walkdir::{DirEntry, WalkDir};

use crate::text::heading_key;
use crate::workspace::Thread;
use crate::workspace::outline;
use crate::workspace::roots::Roots;

/// Past this, folders are listed with a count in place of their files.
const MAX_LISTED: usize = 500;

/// A line for each readable file that is not `included` in the brief already, nor a debate, nor an index.
pub fn listing(roots: &Roots, thread: &Thread, included: &[String]) -> Vec<String> {
    let is_content = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(name.starts_with('.') || name == "node_modules" || (entry.depth() == 1 && is_index(&name)))
    };
    let walk = WalkDir::new(&thread.dir).sort_by_file_name().into_iter().filter_entry(is_content).flatten();
    let files = walk.map(DirEntry::into_path).filter(|file| roots.resolve(file).is_ok_and(|real| real.is_file()));
    let files: Vec<_> =
        files.filter(|file| !included.contains(&roots.relative(file)) && !is_debate(roots, file)).collect();
    if files.len() <= MAX_LISTED {
        return files.iter().map(|file| format!("- {}", crate::text::one_line(&roots.relative(file)))).collect();
    }
    let mut counts = BTreeMap::new();
    for file in &files {
        let top = file.ancestors().skip(1).find(|folder| folder.parent() == Some(&thread.dir)).unwrap_or(&thread.dir);
        *counts.entry(roots.relative(top)).or_insert(0) += 1;
    }
    counts.iter().map(|(folder, count)| format!("- {folder}/ (files: {count})")).collect()
}

/// Whether a list item only registers a debate: it opens with a link to one.
pub fn links_to_debate(item: &str) -> bool {
    let mut inline = outline::parser(item)
        .skip_while(|event| matches!(event, Event::Start(Tag::List(_) | Tag::Item | Tag::Paragraph)));
    matches!(inline.next(), Some(Event::Start(Tag::Link { dest_url, .. }))
        if !dest_url.contains("://") && dest_url.rsplit('/').next().is_some_and(is_debate_name))
}

fn is_index(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_listing = |(kind, role)| {
        matches!(kind, "sessions" | "decisions" | "artifacts" | "todos")
            && matches!(role, "index" | "retired" | "starred")
    };
    name == "schema-version" || stem.split_once('-').is_some_and(is_listing)
}

/// `--output` can give a debate any name, so the title is checked too.
fn is_debate(roots: &Roots, file: &Path) -> bool {
    let is_titled_debate = || {
        let Ok(decoded) = roots.read(file) else { return false };
        let start = &decoded.text[..decoded.text.floor_char_boundary(2000)];
        let title = outline::headings(start).into_iter().next().map(|heading| heading.title).unwrap_or_default();
        title.split_once(':').is_some_and(|(kind, _)| heading_key(kind) == "debate")
    };
    is_debate_name(&file.file_name().unwrap_or_default().to_string_lossy())
        || (file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md")) && is_titled_debate())
}

/// `debate-20260307.md`, `20260307-debate-cache.md` or `0042.debate.md`, with any extension.
fn is_debate_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let undated = name.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    name.strip_prefix("debate-").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        || (undated.len() < name.len() && undated.starts_with("debate-"))
        || undated.starts_with("debate.")
        || name.contains(".debate.")
}
