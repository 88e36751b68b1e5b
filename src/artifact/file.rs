//! An artifact on disk: reading it, and changing it without losing an edit made meanwhile.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::format::meta::VERSION;
use super::{Document, Links, Problem};
use crate::engine::debate::Debate;
use crate::error::{Error, Result};
use crate::workspace::roots::{MAX_FILE_BYTES, Refusal, Roots};
use crate::workspace::text::{Decoded, TextStyle};

/// How often a save starts over because someone else has just saved.
const SAVE_ATTEMPTS: usize = 20;
/// Many editors empty a file before they write it.
const EDITORS_GRACE: Duration = Duration::from_millis(200);

/// Every command that writes comes through [`ArtifactFile::change`], from whichever layer. So the files that it migrates
/// are noted here, for the front end to report.
static MIGRATED: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// A notice for each artifact that this process has migrated since the last call.
pub fn take_migration_notices() -> Vec<String> {
    let notice = |path| {
        format!(
            "{path} was migrated to artifact version {VERSION}. Older copies of `debate`, as in CI, must be upgraded to read it."
        )
    };
    std::mem::take(&mut *MIGRATED.lock().unwrap_or_else(PoisonError::into_inner)).into_iter().map(notice).collect()
}

#[derive(Debug, Clone)]
pub struct ArtifactFile {
    roots: Roots,
    path: PathBuf,
    links: Links,
    shown: String,
}

impl ArtifactFile {
    /// `path` is absolute, and `roots` must allow it. Evidence paths start at `workspace`.
    pub fn new(roots: &Roots, workspace: &Path, path: &Path) -> Self {
        let relative = roots.relative(path);
        let shown = if relative.starts_with("../") { relative } else { format!("./{relative}") };
        Self { roots: roots.clone(), path: path.to_owned(), links: Links::new(workspace, path), shown }
    }

    /// For a draft that lies elsewhere than where it will be read.
    pub fn with_links(self, links: Links) -> Self {
        Self { links, ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// From the workspace: `./threads/...`.
    pub fn shown(&self) -> &str {
        &self.shown
    }

    pub fn check_writable(&self) -> Result<()> {
        self.roots.check_writable(&self.path)
    }

    /// `None` when there is no such file.
    pub fn load(&self) -> Result<Option<Document>> {
        self.read()?.map(|decoded| self.parse(decoded.text)).transpose()
    }

    /// Applies `change` to the debate as the file holds it now. `otherwise` is what it held last, and
    /// makes up for a file that is gone, or that an editor has set back by some turns.
    /// `before_write` sees the result first, so that a full disk cannot keep it from the user.
    pub fn change<T>(
        &self,
        otherwise: &Document,
        mut change: impl FnMut(&mut Debate) -> Result<T>,
        mut before_write: impl FnMut(&Document, &T),
    ) -> Result<(Document, T)> {
        for _ in 0..SAVE_ATTEMPTS {
            let found = self.read()?;
            let edited = found.as_ref().filter(|decoded| decoded.text != otherwise.text());
            let parsed = match edited.map(|decoded| self.parse(decoded.text.clone())).transpose() {
                Err(_) if self.is_being_written(&found) => continue,
                parsed => parsed?,
            };
            let base = parsed.as_ref().unwrap_or(otherwise);
            let mut debate = base.caught_up_with(otherwise);
            let result = change(&mut debate)?;
            let saved = self.updated(base, &debate)?;
            before_write(&saved, &result);
            if found.as_ref().is_some_and(|decoded| decoded.text == saved.text()) {
                return Ok((saved, result));
            }
            let style = found.as_ref().map_or_else(TextStyle::default, |decoded| decoded.style);
            let bytes = style.encode(saved.text());
            if bytes.len() as u64 > MAX_FILE_BYTES {
                let message = format!("{} would grow past the limit of {} MB", self.shown, MAX_FILE_BYTES >> 20);
                return Err(Error::input(message, "Start another debate with --new."));
            }
            let untouched = || self.read().is_ok_and(|now| now == found);
            if self.roots.write_if(&self.path, &bytes, &untouched)? {
                if base.needs_migration() {
                    MIGRATED.lock().unwrap_or_else(PoisonError::into_inner).push(self.shown.clone());
                }
                return Ok((saved, result));
            }
        }
        Err(Error::input(
            format!("{} keeps changing", self.shown),
            "Stop what is writing to it, then run the same command.",
        ))
    }

    /// `debate` as this file would hold it, without writing anything.
    pub fn preview(&self, debate: &Debate) -> Result<Document> {
        self.parse(Document::render(debate, &self.links))
    }

    /// Changes an artifact that exists.
    pub fn edit<T>(&self, change: impl FnMut(&mut Debate) -> Result<T>) -> Result<(Document, T)> {
        self.change(&self.require()?, change, |_, _| {})
    }

    pub fn require(&self) -> Result<Document> {
        self.load()?.ok_or_else(|| Error::input(format!("there is no {}", self.shown), "Check the path."))
    }

    /// Never writes what would not be read back.
    fn updated(&self, base: &Document, debate: &Debate) -> Result<Document> {
        Document::check_limits(debate)?;
        base.holding(debate, &self.links).map_err(|cause| {
            let hint = if base.has_usual_headings() {
                "Undo the last edits to it, then run the same command."
            } else {
                "Give its sections `##` headings and its rounds and concerns `###`, then run the same command."
            };
            let message = format!("{} could not be read back once changed: {cause}", self.shown);
            Error::input(message, format!("{hint} The file was left as it is."))
        })
    }

    fn is_being_written(&self, found: &Option<Decoded>) -> bool {
        std::thread::sleep(EDITORS_GRACE);
        self.read().is_ok_and(|now| now != *found)
    }

    fn read(&self) -> Result<Option<Decoded>> {
        match self.roots.read(&self.path) {
            Ok(decoded) => Ok(Some(decoded)),
            Err(Refusal::NotFound(_)) => Ok(None),
            Err(refusal) => Err(refusal.into()),
        }
    }

    fn parse(&self, text: String) -> Result<Document> {
        Document::parse(text).map_err(|problems| Problem::error(&self.shown, &problems))
    }
}
