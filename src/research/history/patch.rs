//! Diffs as speakers may see them. They are made here rather than by git, so that both sides of each are screened.

use std::fmt;
use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::research::excerpt;
use crate::research::files::{Denial, Files};
use crate::workspace::git::{Blobs, Comparison, Content, GitError, Repository, Side};
use crate::workspace::roots::keys;
use crate::workspace::text::decode;

/// After this long, the diff of one file settles for being correct but not the shortest.
const DIFF_TIME_LIMIT: Duration = Duration::from_secs(2);

/// The diffs of some files, sorted by path.
#[derive(Debug, Clone, Default)]
pub struct Patches {
    pub files: Vec<FilePatch>,
    pub left_out: Vec<LeftOut>,
}

/// The changes to one file. Paths start at the workspace, as those of evidence do.
#[derive(Debug, Clone)]
pub struct FilePatch {
    pub path: String,
    pub kind: ChangeKind,
    pub lines_added: usize,
    pub lines_removed: usize,
    /// In unified format, with its header.
    pub diff: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ChangeKind {
    Added,
    Modified,
    Deleted,
    Renamed { from: String },
}

/// A changed file whose diff is withheld.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LeftOut {
    pub path: String,
    pub reason: Denial,
}

impl Patches {
    pub fn new(files: &Files, repository: &Repository, comparisons: &[Comparison]) -> Result<Self, GitError> {
        let mut blobs = repository.blobs()?;
        let mut patches = Self::default();
        for comparison in comparisons {
            let Some(newest) = comparison.sides().last() else { continue };
            let path = files.name(&newest.path);
            match FilePatch::new(files, &mut blobs, comparison, path.clone()) {
                Ok(Some(patch)) => patches.files.push(patch),
                // Not even the names of files outside the readable folders are shown.
                Ok(None) | Err(Denial::Outside) => {}
                Err(reason) => patches.left_out.push(LeftOut { path, reason }),
            }
        }
        patches.files.sort_by(|a, b| a.path.cmp(&b.path));
        patches.left_out.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(patches)
    }

    pub fn diff(&self) -> String {
        self.files.iter().map(|file| file.diff.as_str()).collect()
    }

    pub fn left_out_lines(&self) -> String {
        self.left_out.iter().map(|file| format!("Left out: {file}\n")).collect()
    }
}

impl FilePatch {
    /// `None` if the text is the same on both sides, as when only a file's mode or line endings changed.
    fn new(files: &Files, blobs: &mut Blobs, comparison: &Comparison, path: String) -> Result<Option<Self>, Denial> {
        let mut text_of = |side: &Option<Side>| side.as_ref().map(|side| read_side(files, blobs, side)).transpose();
        let old_text = text_of(&comparison.old)?;
        let new_text = text_of(&comparison.new)?;
        let old_path = comparison.old.as_ref().map(|old| files.name(&old.path));
        let kind = match &old_path {
            None => ChangeKind::Added,
            Some(_) if new_text.is_none() => ChangeKind::Deleted,
            Some(from) if *from != path => ChangeKind::Renamed { from: from.clone() },
            Some(_) if old_text == new_text => return Ok(None),
            Some(_) => ChangeKind::Modified,
        };

        let old_name = old_path.as_deref().unwrap_or("/dev/null");
        let new_name = if new_text.is_some() { &path } else { "/dev/null" };
        let mut diff = format!("--- {old_name}\n+++ {new_name}\n");
        let lines = TextDiff::configure()
            .timeout(DIFF_TIME_LIMIT)
            .diff_lines(old_text.as_deref().unwrap_or_default(), new_text.as_deref().unwrap_or_default());
        diff += &lines.unified_diff().to_string();
        let count = |tag| lines.iter_all_changes().filter(|change| change.tag() == tag).count();
        Ok(Some(Self {
            path,
            kind,
            lines_added: count(ChangeTag::Insert),
            lines_removed: count(ChangeTag::Delete),
            diff,
        }))
    }
}

fn read_side(files: &Files, blobs: &mut Blobs, side: &Side) -> Result<String, Denial> {
    files.check_name(&side.path)?;
    match &side.content {
        Content::NotAFile => Err(Denial::NotAFile),
        Content::WorkingTree => files.text(&side.path),
        Content::Blob(id) => {
            let bytes = blobs.read(id).map_err(|_| Denial::Unreadable)?.ok_or(Denial::TooLarge)?;
            let text = decode(&bytes).map_err(|_| Denial::NotText)?.text;
            Files::screen(&side.path, &text)?;
            Ok(keys::mask_file(&side.path, &text))
        }
    }
}

/// One line of a list of changed files.
impl fmt::Display for FilePatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match &self.kind {
            ChangeKind::Added => "added".to_owned(),
            ChangeKind::Modified => "modified".to_owned(),
            ChangeKind::Deleted => "deleted".to_owned(),
            ChangeKind::Renamed { from } => format!("renamed from {from}"),
        };
        let size = excerpt::size(self.diff.len() as u64);
        write!(f, "{} ({kind}, +{} -{}, {size} of diff)", self.path, self.lines_added, self.lines_removed)
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.path, self.reason)
    }
}
