//! A thread's decisions that still apply.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use walkdir::WalkDir;

use super::blocks::{Block, blocks};
use super::{check_source, references};
use crate::error::{Error, Result};
use crate::text::{heading_key, loose_words};
use crate::workspace::front_matter::FrontMatter;
use crate::workspace::outline;
use crate::workspace::roots::{Refusal, Roots};
use crate::workspace::{Schema, Thread};

const RETIRED: &[&str] = &[
    "superseded",
    "superceded",
    "withdrawn",
    "rejected",
    "deprecated",
    "obsolete",
    "reversed",
    "reverted",
    "replaced",
    "abandoned",
    "cancelled",
    "canceled",
    "retired",
    "dropped",
];

pub struct Decision {
    pub path: PathBuf,
    /// What its front matter says, then its body with headings from level 4 down.
    pub text: String,
}

#[derive(Deserialize)]
struct JsonIndex {
    entries: Vec<IndexEntry>,
}

#[derive(Deserialize)]
struct IndexEntry {
    link: String,
    #[serde(default)]
    state: String,
}

/// In name order. A file that cannot be read is added to `unread`.
pub fn in_force(roots: &Roots, thread: &Thread, unread: &mut Vec<(PathBuf, Refusal)>) -> Result<Vec<Decision>> {
    let indexed = if thread.schema == Schema::Two { live_index(roots, thread)? } else { None };
    let is_indexed = indexed.is_some();
    let mut decisions = Vec::new();
    for path in indexed.unwrap_or_else(|| files_in(&thread.dir.join("decisions"))) {
        match super::read(roots, &path) {
            Ok(file) if file.trim().is_empty() => {}
            Ok(file) => {
                check_source(&file, &roots.relative(&path))?;
                let (text, status) = text_and_status(&file);
                if is_indexed || !is_retired(&status) {
                    decisions.push(Decision { path, text });
                }
            }
            Err(refusal) => unread.push((path, refusal)),
        }
    }
    Ok(decisions)
}

fn files_in(folder: &Path) -> BTreeSet<PathBuf> {
    let is_decision = |name: String| name.ends_with(".md") && !name.starts_with('.') && name != "readme.md";
    let entries = WalkDir::new(folder).min_depth(1).max_depth(1).into_iter().flatten();
    entries
        .filter(|entry| is_decision(entry.file_name().to_string_lossy().to_lowercase()))
        .map(|entry| entry.into_path())
        .collect()
}

/// `None` when the thread has never had an index of decisions, so that each file must speak for itself.
fn live_index(roots: &Roots, thread: &Thread) -> Result<Option<BTreeSet<PathBuf>>> {
    let read = |path: &Path| match roots.read(path) {
        Err(Refusal::NotFound(_)) => Ok(None),
        file => file.map(|file| Some(file.text)),
    };
    let json = thread.dir.join("decisions-index.json");
    let entries = if let Some(text) = read(&json)? {
        let index: JsonIndex = serde_json::from_str(&text).map_err(|cause| {
            let message = format!("{}:{}: the index cannot be read: {cause}", roots.relative(&json), cause.line());
            Error::input(message, "Restore it from git. It says which decisions still apply.")
        })?;
        index.entries
    } else if let Some(text) = read(&thread.dir.join("decisions-index.md"))? {
        blocks(&text).iter().filter_map(markdown_entry).collect()
    } else {
        let has_retired =
            ["decisions-retired.md", "decisions-retired.json"].iter().any(|name| thread.dir.join(name).exists());
        return Ok(has_retired.then(BTreeSet::new));
    };
    let live = entries.iter().filter(|entry| !is_retired(&entry.state));
    Ok(Some(live.filter_map(|entry| references::link_target(&thread.readme, &entry.link)).collect()))
}

/// `- ID:STATE [Title](LINK) -- summary`
fn markdown_entry(block: &Block) -> Option<IndexEntry> {
    let Block::Item(item) = block else { return None };
    let (head, rest) = item.split_once('[')?;
    let link = rest.split_once("](")?.1.split_once(')')?.0.trim_matches(['<', '>']);
    Some(IndexEntry { link: link.into(), state: head.rsplit(':').next()?.into() })
}

fn is_retired(status: &str) -> bool {
    heading_key(status).split(' ').next().is_some_and(|word| RETIRED.contains(&word))
}

fn text_and_status(file: &str) -> (String, String) {
    let front = FrontMatter::of(file);
    let fields = front.map(|front| front.fields()).unwrap_or_default();
    let body = front.map_or(file, |front| front.body);
    let status = fields.get("state").or(fields.get("status"));
    let mut text = String::new();
    for (label, value) in [("Title", fields.get("title")), ("Status", status), ("Summary", fields.get("summary"))] {
        text.extend(value.map(|value| format!("**{label}**: {value}\n\n")));
    }
    let mut copied = 0;
    for heading in outline::headings(body) {
        text += &body[copied..heading.range.start];
        text += &format!("{} {}\n", "#".repeat(usize::from(heading.level + 3).min(6)), heading.title);
        copied = heading.range.end;
    }
    text += &body[copied..];
    (text.trim().to_owned(), status.cloned().or_else(|| status_in(body)).unwrap_or_default())
}

/// From a `**Status**:` or `Status:` line, or a Status section.
fn status_in(body: &str) -> Option<String> {
    let mut under_heading = false;
    blocks(body).into_iter().find_map(|block| match block {
        Block::Heading { title, .. } => {
            under_heading = heading_key(&title) == "status";
            None
        }
        Block::Field { key, value, .. } if key == "status" => Some(loose_words(value)),
        Block::Text(source) | Block::Item(source) if under_heading => Some(loose_words(source)),
        Block::Text(source) | Block::Item(source) => source.lines().find_map(|line| {
            let (label, value) = line.split_once(':')?;
            (heading_key(label) == "status").then(|| value.to_owned())
        }),
        _ => None,
    })
}
