//! What a branch changed since it left its base, and what the changed files held there.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::git::{Blobs, Git};
use super::report::relative;
use super::select::PathSet;
use crate::artifact::Document;
use crate::engine::debate::Debate;
use crate::error::{Error, Result};
use crate::text::line::Line;
use crate::workspace::debate_file::{is_debate, is_markdown};
use crate::workspace::text::decode;

pub struct Branch {
    pub base: String,
    pub touched: PathSet,
    /// The artifacts that the branch changed or deleted, as the base has them. `None` for a malformed one.
    pub earlier: BTreeMap<PathBuf, Option<Debate>>,
    /// Where each deleted debate lay, to know it again under a new name.
    departed: HashMap<Identity, Vec<PathBuf>>,
    top: PathBuf,
    ids: HashMap<PathBuf, Option<String>>,
    blobs: Blobs,
}

/// A debate's date and its first words, which no later round changes.
type Identity = (String, Line);

fn identity(debate: &Debate) -> Identity {
    (debate.date.clone(), debate.speeches.first().map_or(&debate.proposal, |speech| &speech.prose).plain())
}

impl Branch {
    pub fn against(folder: &Path, base: &str) -> Result<Self> {
        let git = Git::around(folder)?;
        let differences = git.differences(&git.fork_point(base)?)?;
        let paths: Vec<PathBuf> = differences.iter().map(|difference| difference.path.clone()).collect();
        let mut branch = Self {
            base: base.to_owned(),
            touched: paths.iter().cloned().collect(),
            earlier: BTreeMap::new(),
            departed: HashMap::new(),
            ids: differences.into_iter().map(|difference| (difference.path, difference.blob)).collect(),
            blobs: git.blobs()?,
            top: git.top,
        };
        for path in paths.into_iter().filter(|path| is_markdown(path)) {
            let text = branch.text_before(&path)?;
            let Some(text) = text.filter(|text| is_debate(&path, text)) else { continue };
            let debate = Document::parse(text).ok().map(|document| document.debate);
            if let Some(debate) = debate.as_ref().filter(|_| path.symlink_metadata().is_err()) {
                branch.departed.entry(identity(debate)).or_default().push(path.clone());
            }
            branch.earlier.insert(path, debate);
        }
        Ok(branch)
    }

    /// What a file that the branch touched held at the base. `None` if it was not there, or not text.
    pub fn text_before(&mut self, path: &Path) -> Result<Option<String>> {
        let Some(Some(id)) = self.ids.get(path) else { return Ok(None) };
        let bytes = self.blobs.read(id).map_err(|_| {
            Error::input(
                format!("this clone lacks {} as it is in {}", relative(&self.top, path), self.base),
                format!("In a partial clone, `git diff {}...` fetches it. Or clone with no --filter.", self.base),
            )
        })?;
        Ok(bytes.and_then(|bytes| decode(&bytes).ok()).map(|decoded| decoded.text))
    }

    /// The artifact at `path` as the base has it, and where it lay there. It then no longer counts as deleted.
    pub fn take_earlier(&mut self, path: &Path, now: &Debate) -> Option<(PathBuf, Option<Debate>)> {
        self.earlier.remove_entry(path).or_else(|| {
            let moved = self.departed.get_mut(&identity(now))?.pop()?;
            self.earlier.remove_entry(&moved)
        })
    }
}
