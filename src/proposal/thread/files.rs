//! The list of a thread's other files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Tag};
use walkdir::{DirEntry, WalkDir};

use crate::text::one_line;
use crate::workspace::Thread;
use crate::workspace::debate_file::{date_in_name, has_debate_name, is_debate_file, is_markdown};
use crate::workspace::outline;
use crate::workspace::roots::Roots;

/// Past this, folders are listed with a count in place of their files.
const MAX_LISTED: usize = 500;

/// The thread's files that are not `included` in the brief already, nor debates, nor indexes.
pub fn other_files(roots: &Roots, thread: &Thread, included: &[String]) -> Vec<PathBuf> {
    let is_content = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(name.starts_with('.') || name == "node_modules" || (entry.depth() == 1 && is_index(&name)))
    };
    let walk = WalkDir::new(&thread.dir).sort_by_file_name().into_iter().filter_entry(is_content).flatten();
    let files = walk.map(DirEntry::into_path).filter(|file| roots.resolve(file).is_ok_and(|real| real.is_file()));
    files.filter(|file| !included.contains(&roots.relative(file)) && !is_debate(roots, file)).collect()
}

/// A list item for each file.
pub fn listing(roots: &Roots, thread: &Thread, files: &[PathBuf]) -> Vec<String> {
    if files.len() <= MAX_LISTED {
        return files.iter().map(|file| format!("- {}", one_line(&roots.relative(file)))).collect();
    }
    let mut counts = BTreeMap::new();
    for file in files {
        let top = file.ancestors().skip(1).find(|folder| folder.parent() == Some(&thread.dir)).unwrap_or(&thread.dir);
        *counts.entry(roots.relative(top)).or_insert(0) += 1;
    }
    counts.iter().map(|(folder, count)| format!("- {folder}/ (files: {count})")).collect()
}

/// Whether a list item only registers a debate: it opens with a link to one.
pub fn links_to_debate(item: &str) -> bool {
    let is_named_like_one = |target: &Path| has_debate_name(target) || date_in_name(target).is_some();
    let mut inline = outline::parser(item)
        .skip_while(|event| matches!(event, Event::Start(Tag::List(_) | Tag::Item | Tag::Paragraph)));
    matches!(inline.next(), Some(Event::Start(Tag::Link { dest_url, .. }))
        if !dest_url.contains("://") && is_named_like_one(Path::new(&*dest_url)))
}

fn is_index(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_listing = |(kind, role)| {
        matches!(kind, "sessions" | "decisions" | "artifacts" | "todos")
            && matches!(role, "index" | "retired" | "starred")
    };
    name == "schema-version" || stem.split_once('-').is_some_and(is_listing)
}

/// A debate, or the web page that `show --html` wrote beside it.
fn is_debate(roots: &Roots, file: &Path) -> bool {
    has_debate_name(&file.with_extension("md")) || (is_markdown(file) && is_debate_file(roots, file))
}
