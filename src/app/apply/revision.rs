//! A designed revision: its diff, and writing it into the author's files.

use std::path::Path;

use crate::engine::concern::ConcernId;
use crate::engine::run_log::Spent;
use crate::engine::subject::InputKind;
use crate::engine::turns::{Edit, OneOff, SourceFile};
use crate::error::{Error, Result};
use crate::project::Project;
use crate::project::subject::Assembled;
use crate::run::OneOffResult;
use crate::text::edits::{self, Replacement};
use crate::text::line::Line;
use crate::text::patch;
use crate::workspace::roots::git_root;

/// Stands for the file of a proposal that has none in the repository.
const KEPT_TEXT: &str = "proposal";

#[derive(Debug, Clone)]
pub struct Revision {
    edits: Vec<Edit>,
    concerns: Vec<ConcernId>,
    /// What the designer says to the author.
    notes: Line,
    /// Only those that change.
    files: Vec<RevisedFile>,
    /// False for typed text, a URL or an outside file.
    is_in_repository: bool,
    on_disk: OnDisk,
    /// On designing it. No artifact counts this until the recheck.
    spent: Spent,
}

#[derive(Debug, Clone)]
struct RevisedFile {
    path: String,
    before: String,
    after: String,
}

/// What the proposal's files held when the revision was loaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum OnDisk {
    Original,
    /// An earlier run stopped between two files.
    PartlyRevised,
    Revised,
    /// Someone has changed one in another way.
    Edited,
}

/// The texts that a revision may edit.
pub(super) fn source_files(project: &Project, now: &Assembled) -> Result<Vec<SourceFile>> {
    if now.brief.files.is_empty() {
        let kept = now.inputs.iter().rfind(|input| input.kind == InputKind::Proposal);
        let text = format!("{}\n", kept.map_or("", |input| &input.text));
        return Ok(vec![SourceFile { path: KEPT_TEXT.into(), text, encoding: None }]);
    }
    let read = |path: &String| {
        let exact = project.workspace.roots.read_exact(Path::new(path))?;
        Ok(SourceFile {
            path: path.clone(),
            text: plain(&exact.text),
            encoding: exact.legacy_encoding().map(String::from),
        })
    };
    now.brief.files.iter().map(read).collect()
}

/// As a model is shown it: with LF line endings and no byte order mark.
fn plain(exact: &str) -> String {
    edits::with_lf(exact.trim_start_matches('\u{feff}'))
}

impl Revision {
    /// `None` for the result of another kind of turn.
    pub(super) fn of(project: &Project, result: &OneOffResult) -> Option<Self> {
        let OneOff::Revision(turn) = &result.task else { return None };
        let reply = &result.completed.spoken.reply;
        let mut revision = Self {
            edits: turn.edits(reply).ok()?,
            concerns: turn.concerns.clone(),
            notes: reply.prose().plain(),
            files: Vec::new(),
            is_in_repository: turn.files.iter().all(|file| result.subject.sources.contains(&file.path)),
            on_disk: OnDisk::Original,
            spent: result.spent,
        };
        for SourceFile { path, text, .. } in &turn.files {
            let after = edits::apply(text, &revision.replacements(path)).ok()?;
            if after != *text {
                revision.files.push(RevisedFile { path: path.clone(), before: text.clone(), after });
            }
        }
        if revision.is_in_repository {
            revision.on_disk = revision.look_at_disk(project);
        }
        Some(revision)
    }

    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    pub fn concerns(&self) -> &[ConcernId] {
        &self.concerns
    }

    pub fn notes(&self) -> &Line {
        &self.notes
    }

    pub fn paths(&self) -> Vec<&str> {
        self.files.iter().map(|file| file.path.as_str()).collect()
    }

    /// Whether the edits are in the files already, so that there is nothing left to agree to.
    pub fn is_written(&self) -> bool {
        self.on_disk == OnDisk::Revised
    }

    /// The whole revised text, for a proposal that has no file to write to.
    pub fn text_to_print(&self) -> Option<&str> {
        self.files.first().filter(|_| !self.is_in_repository).map(|file| file.after.as_str())
    }

    /// For people to read. Paths start at the workspace.
    pub fn diff(&self) -> String {
        let diff = |file: &RevisedFile| patch::unified(&file.path, file.before.as_bytes(), file.after.as_bytes());
        String::from_utf8_lossy(&self.files.iter().flat_map(diff).collect::<Vec<u8>>()).into_owned()
    }

    /// For `git apply`: in each file's own encoding, with paths from the root of the repository.
    /// Files that are revised already are left out.
    pub fn patch(&self, project: &Project) -> Result<Vec<u8>> {
        let root = &project.workspace.root;
        let folder = git_root(root).and_then(|repository| root.strip_prefix(repository).ok()).unwrap_or(Path::new(""));
        let folder: String = folder.iter().map(|name| format!("{}/", name.to_string_lossy())).collect();
        let mut patch = Vec::new();
        for file in &self.files {
            if let Some(Rewrite { before, after }) = self.rewrite(project, file)? {
                patch.extend(patch::unified(&format!("{folder}{}", file.path), &before, &after));
            }
        }
        Ok(patch)
    }

    pub(super) fn spent(&self) -> Spent {
        self.spent
    }

    pub(super) fn on_disk(&self) -> OnDisk {
        self.on_disk
    }

    /// Replaces each file in one step. False if one has been edited since the revision was designed.
    pub(super) fn write(&self, project: &Project) -> Result<bool> {
        let roots = &project.workspace.roots;
        if !self.is_in_repository || self.look_at_disk(project) == OnDisk::Edited {
            return Ok(false);
        }
        // Whatever can fail is tried for every file before the first is written.
        let mut rewrites = Vec::new();
        for file in &self.files {
            if let Some(rewrite) = self.rewrite(project, file)? {
                roots.check_writable(Path::new(&file.path))?;
                rewrites.push((file, rewrite));
            }
        }
        for (file, rewrite) in rewrites {
            let is_untouched = || text_on_disk(project, file).as_ref() == Some(&file.before);
            if !roots.write_if(Path::new(&file.path), &rewrite.after, &is_untouched)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn replacements(&self, path: &str) -> Vec<Replacement<'_>> {
        self.edits.iter().filter(|edit| edit.file == path).map(Edit::replacement).collect()
    }

    fn look_at_disk(&self, project: &Project) -> OnDisk {
        let mut revised = 0;
        for file in &self.files {
            match text_on_disk(project, file) {
                Some(text) if text == file.after => revised += 1,
                Some(text) if text == file.before => {}
                Some(_) | None => return OnDisk::Edited,
            }
        }
        match revised {
            0 => OnDisk::Original,
            count if count == self.files.len() => OnDisk::Revised,
            _ => OnDisk::PartlyRevised,
        }
    }

    /// `None` if the file is revised already.
    fn rewrite(&self, project: &Project, file: &RevisedFile) -> Result<Option<Rewrite>> {
        let path = &file.path;
        let exact = project.workspace.roots.read_exact(Path::new(path))?;
        if plain(&exact.text) == file.after {
            return Ok(None);
        }
        let edited = edits::apply(&exact.text, &self.replacements(path)).ok().filter(|text| plain(text) == file.after);
        let edited = edited.ok_or_else(|| {
            Error::input(format!("{path} has changed since its revision was designed"), "Run `debate recheck` first.")
        })?;
        let encode = |text: &str| {
            exact.encode(text).map_err(|cause| {
                Error::input(format!("cannot revise {path}: {cause}"), "Save it as UTF-8, then run the same command.")
            })
        };
        Ok(Some(Rewrite { before: encode(&exact.text)?, after: encode(&edited)? }))
    }
}

/// A file's bytes, before and after its edits.
struct Rewrite {
    before: Vec<u8>,
    after: Vec<u8>,
}

fn text_on_disk(project: &Project, file: &RevisedFile) -> Option<String> {
    project.workspace.roots.read_exact(Path::new(&file.path)).ok().map(|exact| plain(&exact.text))
}
