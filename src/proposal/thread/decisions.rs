//! A thread's decisions that still apply.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use walkdir::WalkDir;

use super::front_matter_fields;
use crate::error::{Error, Result};
use crate::proposal::blocks::{Block, Vocabulary, blocks};
use crate::proposal::decision_status::Standing;
use crate::proposal::document::read_text;
use crate::proposal::fingerprint::is_status;
use crate::proposal::limits::check_source;
use crate::proposal::references::{Gaps, link_target};
use crate::workspace::front_matter::{FrontMatter, body_of};
use crate::workspace::roots::{Refusal, Roots};
use crate::workspace::{Schema, Thread, outline};

/// The decisions that the thread's index lists, or without an index all those in `decisions/`, in name order.
pub struct Decisions {
    pub all: Vec<Decision>,
    pub is_indexed: bool,
}

pub struct Decision {
    pub path: PathBuf,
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

impl Decisions {
    /// A file that cannot be read is added to `gaps`.
    pub fn read(roots: &Roots, thread: &Thread, gaps: &mut Gaps) -> Result<Decisions> {
        let indexed = if thread.schema == Schema::Two { live_index(roots, thread)? } else { None };
        let mut decisions = Decisions { all: Vec::new(), is_indexed: indexed.is_some() };
        for path in indexed.unwrap_or_else(|| files_in(&thread.dir.join("decisions"))) {
            match read_text(roots, &path) {
                Ok(text) if text.trim().is_empty() => {}
                Ok(text) => {
                    check_source(&text, &roots.relative(&path))?;
                    decisions.all.push(Decision { path, text });
                }
                Err(refusal) => gaps.add(roots, &path, refusal),
            }
        }
        Ok(decisions)
    }

    pub fn in_force(&self) -> Vec<&Decision> {
        let applies =
            |decision: &&Decision| self.is_indexed || Standing::of_record(&decision.text) != Standing::Retired;
        self.all.iter().filter(applies).collect()
    }
}

impl Decision {
    /// What its front matter says, then its body with headings from level 4 down.
    pub fn markdown(&self) -> String {
        let fields = FrontMatter::of(&self.text).map(|front| front.fields()).unwrap_or_default();
        let mut paragraphs = front_matter_fields(&self.text);
        if let Some(status) = fields.get("state").or(fields.get("status")).filter(|status| is_status(status)) {
            let after_title = paragraphs.iter().take_while(|field| field.starts_with("**Title**")).count();
            paragraphs.insert(after_title, format!("**Status**: {status}"));
        }
        let mut text: String = paragraphs.iter().flat_map(|field| [field, "\n\n"]).collect();
        let body = body_of(&self.text);
        let mut copied = 0;
        for heading in outline::headings(body) {
            text += &body[copied..heading.range.start];
            text += &format!("{} {}\n", "#".repeat(usize::from(heading.level + 3).min(6)), heading.title);
            copied = heading.range.end;
        }
        (text + &body[copied..]).trim().to_owned()
    }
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
        blocks(&text, &Vocabulary::NONE).iter().filter_map(markdown_entry).collect()
    } else {
        let has_retired =
            ["decisions-retired.md", "decisions-retired.json"].iter().any(|name| thread.dir.join(name).exists());
        return Ok(has_retired.then(BTreeSet::new));
    };
    let live = entries.iter().filter(|entry| Standing::of_status(&entry.state) != Some(Standing::Retired));
    Ok(Some(live.filter_map(|entry| link_target(&thread.readme, &entry.link)).collect()))
}

/// `- ID:STATE [Title](LINK) -- summary`
fn markdown_entry(block: &Block) -> Option<IndexEntry> {
    let Block::Item(item) = block else { return None };
    let (head, rest) = item.split_once('[')?;
    let link = rest.split_once("](")?.1.split_once(')')?.0.trim_matches(['<', '>']);
    Some(IndexEntry { link: link.into(), state: head.rsplit(':').next()?.into() })
}
