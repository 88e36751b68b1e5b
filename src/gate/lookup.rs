//! One workspace as a check sees it. Whatever several artifacts share is looked up once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::select::PathSet;
use crate::artifact;
use crate::engine::debate::Debate;
use crate::engine::evidence::{Evidence, Mark, Source};
use crate::engine::plan::FailOn;
use crate::engine::subject::Origin;
use crate::error::Result;
use crate::project::Project;
use crate::project::subject::current_brief;
use crate::research::find_quote;
use crate::workspace::Thread;
use crate::workspace::brief::Brief;
use crate::workspace::roots::Refusal;

pub struct Lookup {
    pub project: Project,
    pub fail_on: FailOn,
    /// By the thread's folder, or the proposal's file.
    proposals: HashMap<PathBuf, Rc<Result<Proposal>>>,
    /// By the thread's folder.
    newest: HashMap<PathBuf, Option<PathBuf>>,
    /// By file and quote.
    lost: HashMap<(String, String), bool>,
}

/// A proposal as it stands now.
pub struct Proposal {
    pub fingerprint: String,
    pub sources: Vec<String>,
}

/// How much of an artifact some changed files put in question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Nothing,
    Quotes,
    Whole,
}

impl Lookup {
    pub fn new(project: Project, fail_on: FailOn) -> Self {
        Self { project, fail_on, proposals: HashMap::new(), newest: HashMap::new(), lost: HashMap::new() }
    }

    pub fn holder(&self, path: &Path) -> Option<Thread> {
        self.project.holder(path).ok().flatten()
    }

    pub fn proposal(&mut self, path: &Path, debate: &Debate) -> Rc<Result<Proposal>> {
        let thread = self.thread_debated(path, debate);
        let key = match (&thread, &debate.subject.origin) {
            (Some(thread), _) => thread.dir.clone(),
            (None, Origin::File(file)) => self.project.workspace.root.join(file),
            (None, Origin::Thread(name)) => name.into(),
            (None, _) => path.to_owned(),
        };
        let read = || {
            let brief = match &thread {
                Some(thread) => Brief::from_thread(&self.project.workspace, thread),
                None => current_brief(&self.project, path, debate),
            };
            Rc::new(brief.map(|brief| Proposal { fingerprint: brief.fingerprint, sources: brief.sources }))
        };
        self.proposals.entry(key).or_insert_with(read).clone()
    }

    /// The newest artifact in the thread, unless that is the one at `path`.
    pub fn newer_than(&mut self, path: &Path) -> Option<PathBuf> {
        let thread = self.holder(path).filter(|thread| path.parent() == Some(&thread.artifacts_dir()))?;
        let newest = self.newest.entry(thread.dir.clone());
        newest
            .or_insert_with(|| artifact::in_thread(&thread).into_iter().next())
            .clone()
            .filter(|newest| newest != path)
    }

    /// Whether a quote that was once found in a file is no longer there.
    pub fn has_lost(&mut self, evidence: &Evidence) -> bool {
        let (Source::File { path, .. }, Mark::Found) = (&evidence.source, &evidence.mark) else { return false };
        let look = || match self.project.workspace.roots.read(Path::new(path)) {
            // A key was taken out of the quote after it had been found.
            Ok(file) => !evidence.quote.contains("[key") && find_quote(&file.text, &evidence.quote).is_none(),
            Err(Refusal::NotFound(_)) => true,
            Err(_) => false,
        };
        *self.lost.entry((path.clone(), evidence.quote.clone())).or_insert_with(look)
    }

    pub fn reach(&mut self, touched: &PathSet, path: &Path, debate: &Debate) -> Scope {
        let root = self.project.workspace.root.clone();
        let is_touched = |source: &String| touched.has(&joined(&root, source));
        if touched.has(path) || debate.subject.sources.iter().any(is_touched) {
            return Scope::Whole;
        }
        // A thread may have gained a decision, or have been renamed, since its sources were recorded.
        let in_thread = self.thread_debated(path, debate).is_some_and(|thread| touched.has(&thread.dir));
        let changed = |proposal: &Proposal| {
            proposal.sources.iter().any(is_touched)
                || debate.subject.fingerprint.as_ref().is_some_and(|debated| *debated != proposal.fingerprint)
        };
        if in_thread && self.proposal(path, debate).as_ref().as_ref().map_or(true, changed) {
            return Scope::Whole;
        }
        let cites = |evidence: &Evidence| matches!(&evidence.source, Source::File { path, .. } if is_touched(path));
        if debate.evidence().any(cites) { Scope::Quotes } else { Scope::Nothing }
    }

    /// For an artifact that cannot say what its sources are.
    pub fn guess_reach(&self, touched: &PathSet, path: &Path) -> Scope {
        let beside = path.with_extension("").with_extension("md");
        let proposal = self.holder(path).map_or(beside, |thread| thread.readme);
        if touched.has(path) || touched.has(&proposal) { Scope::Whole } else { Scope::Nothing }
    }

    fn thread_debated(&self, path: &Path, debate: &Debate) -> Option<Thread> {
        match &debate.subject.origin {
            Origin::Holder => self.holder(path),
            Origin::Thread(name) => self.project.workspace.thread(name).ok().flatten(),
            Origin::File(_) | Origin::Typed => None,
        }
    }
}

/// `source` may start with `../`.
fn joined(root: &Path, source: &str) -> PathBuf {
    let inner = source.trim_start_matches("../");
    root.ancestors().nth((source.len() - inner.len()) / "../".len()).unwrap_or(root).join(inner)
}
