//! One workspace as a check sees it. Whatever several artifacts share is looked up once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::commitments;
use super::report::{FilePath, Location};
use super::select::PathSet;
use crate::artifact;
use crate::engine::debate::Debate;
use crate::engine::evidence::{Evidence, Mark, Source};
use crate::engine::plan::FailOn;
use crate::engine::subject::Origin;
use crate::error::Result;
use crate::project::Project;
use crate::proposal::{Brief, Given, Syntax, beside};
use crate::research::find_stored_quote;
use crate::workspace::Thread;
use crate::workspace::debate_file::has_debate_name;
use crate::workspace::roots::Refusal;

pub struct Lookup {
    pub project: Project,
    pub fail_on: FailOn,
    /// Where the command was run, which paths in the report start from. It may be outside this workspace.
    working_directory: PathBuf,
    /// By the thread's folder, or else by the artifact's path.
    proposals: HashMap<PathBuf, Rc<Result<Brief>>>,
    /// By the thread's folder, or the proposal's file or folder.
    newest_artifacts: HashMap<PathBuf, Option<PathBuf>>,
    /// By file and quote.
    gone_quotes: HashMap<(String, String), bool>,
}

/// How much of an artifact must be checked after some files have changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Nothing,
    Quotes,
    All,
}

impl Lookup {
    pub fn new(project: Project, working_directory: &Path, fail_on: FailOn) -> Self {
        Self {
            project,
            fail_on,
            working_directory: working_directory.to_owned(),
            proposals: HashMap::new(),
            newest_artifacts: HashMap::new(),
            gone_quotes: HashMap::new(),
        }
    }

    pub fn file_path(&self, absolute: &Path) -> FilePath {
        FilePath::new(&self.working_directory, absolute)
    }

    fn absolute(&self, source: &str) -> PathBuf {
        absolute(&self.project, source)
    }

    /// The files that the proposal is now in. Empty if it was typed, or cannot be read.
    pub fn proposal_files(&mut self, path: &Path, debate: &Debate) -> Vec<FilePath> {
        let proposal = self.proposal(path, debate);
        let files = proposal.iter().flat_map(|brief| &brief.files);
        files.map(|file| self.file_path(&self.absolute(file))).collect()
    }

    /// Whether the artifact at `path` was moved under `archive/` along with its thread.
    pub fn is_archived(&self, path: &Path, debate: &Debate) -> bool {
        let inner = path.strip_prefix(&self.project.workspace.root).unwrap_or(path);
        debate.subject.origin == Origin::Holder
            && inner.iter().any(|folder| folder == "archive")
            && self.containing_thread(path).is_none()
    }

    pub fn proposal(&mut self, path: &Path, debate: &Debate) -> Rc<Result<Brief>> {
        let thread = self.debated_thread(path, debate);
        let key = thread.as_ref().map_or(path, |thread| &thread.dir).to_owned();
        let read = || {
            let brief = match &thread {
                Some(thread) => Brief::from_thread(&self.project.workspace, thread),
                None => self.project.current_brief(path, debate),
            };
            Rc::new(brief)
        };
        self.proposals.entry(key).or_insert_with(read).clone()
    }

    /// Where the proposal now has the first of these quotes that was taken from it.
    pub fn line_in_proposal(&mut self, path: &Path, debate: &Debate, quotes: &[Evidence]) -> Option<Location> {
        let proposal = self.proposal(path, debate);
        let files = &proposal.as_ref().as_ref().ok()?.sources;
        for evidence in quotes.iter().filter(|evidence| evidence.mark == Mark::Found) {
            let candidates = match &evidence.source {
                Source::File { path, .. } if files.contains(path) => std::slice::from_ref(path),
                // The file may be one of the proposal's, under the name that it had before a move.
                Source::File { path, .. } if !self.absolute(path).exists() => files,
                Source::Named(_) => files,
                Source::File { .. } | Source::Page { .. } => continue,
            };
            if let Some(location) = candidates.iter().find_map(|file| self.line_of_quote(file, evidence)) {
                return Some(location);
            }
        }
        None
    }

    pub fn line_of_quote(&self, source: &str, evidence: &Evidence) -> Option<Location> {
        let file = self.project.workspace.roots.read(Path::new(source)).ok()?;
        let line = find_stored_quote(Path::new(source), &file.text, &evidence.quote)?;
        Some(self.file_path(&self.absolute(source)).at(line as usize))
    }

    /// Whether a quote that was once found in the code is no longer there.
    /// Quotes of the proposal never count, since revising it is the aim and the `stale` rule covers that.
    pub fn quote_is_gone(&mut self, artifact: &Path, debate: &Debate, evidence: &Evidence) -> bool {
        let (Source::File { path, .. }, Mark::Found) = (&evidence.source, &evidence.mark) else { return false };
        if is_proposal_file(debate, path) {
            return false;
        }
        let look = || match self.project.workspace.roots.read(Path::new(path)) {
            Ok(file) => find_stored_quote(Path::new(path), &file.text, &evidence.quote).is_none(),
            Err(Refusal::NotFound(_)) => true,
            Err(_) => false,
        };
        let is_gone = *self.gone_quotes.entry((path.clone(), evidence.quote.to_string())).or_insert_with(look);
        // A document may be the proposal itself, under the name that it had before a move.
        let has_moved = is_gone
            && Syntax::of(Path::new(path)) != Syntax::Code
            && self.proposal_files(artifact, debate).iter().any(|file| self.has_quote(file, evidence));
        is_gone && !has_moved
    }

    fn has_quote(&self, file: &FilePath, evidence: &Evidence) -> bool {
        self.line_of_quote(&self.project.workspace.roots.relative(&file.absolute), evidence).is_some()
    }

    /// The newest artifact on the same proposal, unless that is the one at `path`.
    pub fn newer_artifact(&mut self, path: &Path, debate: &Debate) -> Option<PathBuf> {
        let key = match self.project.current_origin(path, &debate.subject) {
            Origin::Folder(folder) => self.absolute(&folder),
            origin if origin.is_thread() => self.containing_thread(path)?.dir,
            origin => self.absolute(origin.main_file()?),
        };
        let find = || artifacts_on_same_proposal(&self.project, path, debate).into_iter().next();
        self.newest_artifacts.entry(key).or_insert_with(find).clone().filter(|newest| newest != path)
    }

    pub fn scope(&mut self, changed: &PathSet, path: &Path, debate: &Debate) -> Scope {
        if changed.contains(path) || self.any_changed(changed, &debate.subject.sources) {
            return Scope::All;
        }
        // A thread or folder may have gained a document, or have been moved, since its sources were recorded.
        let folder = match self.project.current_origin(path, &debate.subject) {
            Origin::Folder(folder) => Some(self.absolute(&folder)),
            moved if moved != debate.subject.origin => path.parent().map(Path::to_owned),
            _ => self.debated_thread(path, debate).map(|thread| thread.dir),
        };
        if folder.is_some_and(|folder| changed.contains(&folder)) {
            let is_affected = match self.proposal(path, debate).as_ref() {
                Ok(now) => self.any_changed(changed, &now.sources) || !now.is_debated_text(&debate.subject),
                Err(_) => true,
            };
            if is_affected {
                return Scope::All;
            }
        }
        let cites_a_changed_file = |evidence: &Evidence| match &evidence.source {
            Source::File { path, .. } => changed.contains(&self.absolute(path)),
            Source::Page { .. } | Source::Named(_) => false,
        };
        let verified = commitments::binding(debate).flat_map(|(_, commitment)| &commitment.evidence);
        if debate.evidence().chain(verified).any(cites_a_changed_file) { Scope::Quotes } else { Scope::Nothing }
    }

    /// A malformed artifact cannot say what its proposal is, so that is inferred from where the artifact is.
    pub fn scope_of_unreadable(&self, changed: &PathSet, path: &Path) -> Scope {
        let folder = path.parent().unwrap_or(path);
        let proposal_changed = if let Some(thread) = self.containing_thread(path) {
            changed.contains(&thread.readme)
        } else if path.to_string_lossy().ends_with(beside::FILE_ENDING) {
            let mut siblings = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            changed.contains(folder)
                && siblings.any(|file| changed.contains(&file) && beside::is_named_after(path, &file))
        } else {
            has_debate_name(path) && changed.contains(folder)
        };
        if changed.contains(path) || proposal_changed { Scope::All } else { Scope::Nothing }
    }

    fn any_changed(&self, changed: &PathSet, sources: &[String]) -> bool {
        sources.iter().any(|source| changed.contains(&self.absolute(source)))
    }

    fn containing_thread(&self, path: &Path) -> Option<Thread> {
        self.project.thread_containing(path).ok().flatten()
    }

    fn debated_thread(&self, path: &Path, debate: &Debate) -> Option<Thread> {
        match &debate.subject.origin {
            Origin::Holder => self.containing_thread(path),
            Origin::Thread(name) => self.project.workspace.thread(name).ok().flatten(),
            Origin::File(_) | Origin::Files(_) | Origin::Folder(_) | Origin::Typed => None,
        }
    }
}

/// `source` is a path as an artifact records it: from the workspace, and perhaps starting with `../`.
pub fn absolute(project: &Project, source: &str) -> PathBuf {
    let root = &project.workspace.root;
    let inner = source.trim_start_matches("../");
    let levels_up = (source.len() - inner.len()) / "../".len();
    root.ancestors().nth(levels_up).unwrap_or(root).join(inner)
}

pub fn is_proposal_file(debate: &Debate, source: &String) -> bool {
    debate.subject.sources.contains(source) && !debate.subject.context.contains(source)
}

/// The artifacts that are kept with the one at `path` and are about its proposal, newest first.
/// Empty if that one is not in the usual place.
pub fn artifacts_on_same_proposal(project: &Project, path: &Path, debate: &Debate) -> Vec<PathBuf> {
    let file = |source: &String| absolute(project, source);
    let artifacts = match project.current_origin(path, &debate.subject) {
        Origin::File(source) => project.debates_on(&Given::File(file(&source))),
        Origin::Files(sources) => project.debates_on(&Given::Files(sources.iter().map(file).collect())),
        Origin::Folder(source) => project.debates_on(&Given::Folder(file(&source))),
        Origin::Holder | Origin::Thread(_) | Origin::Typed => Vec::new(),
    };
    if artifacts.iter().any(|artifact| artifact == path) {
        return artifacts;
    }
    let thread =
        project.thread_containing(path).ok().flatten().filter(|thread| path.parent() == Some(&thread.artifacts_dir()));
    thread.map(|thread| artifact::in_thread(&thread)).unwrap_or_default()
}
