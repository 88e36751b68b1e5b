//! The check as a whole: which artifacts, in which workspace, against which base.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use super::branch::Branch;
use super::changes::{self, Change, with_standing};
use super::commitments;
use super::lookup::{Lookup, Scope};
use super::one_artifact::{self, Unreadable};
use super::report::{ArtifactReport, FilePath, Finding, Level, Report, Rule};
use super::select::{PathSet, Selection};
use super::{require, threshold};
use crate::engine::debate::Debate;
use crate::engine::plan::FailOn;
use crate::error::Result;
use crate::project::Project;
use crate::workspace::settings::WORKSPACE_FILE;
use crate::workspace::{ThreadChoice, Workspace};

#[derive(Debug, Clone, Default)]
pub struct Request {
    /// Artifacts, proposals, folders, or files that debates cite. Empty for the whole workspace.
    pub paths: Vec<PathBuf>,
    pub thread: Option<String>,
    /// With a base, only what the branch changed since it left that ref is checked.
    pub base: Option<String>,
    /// Overrides the settings.
    pub fail_on: Option<FailOn>,
}

/// Checks the debates that `request` selects. It calls no model, writes nothing and prints nothing.
///
/// A failed check is a report whose `passed` is false. An error means that the check could not be made.
pub fn check(project: &Project, request: &Request) -> Result<Report> {
    let mut paths = request.paths.clone();
    if request.thread.is_some()
        && let ThreadChoice::One(thread) = project.workspace.choose_thread(request.thread.as_deref(), &project.start)?
    {
        paths.push(thread.dir);
    }
    let mut selection = Selection::new(project, &paths)?;
    let branch = request.base.as_deref().map(|base| Branch::against(&project.workspace.root, base)).transpose()?;
    // A file that was an artifact at the base is still checked as one, whatever has been cut out of it.
    for path in branch.iter().flat_map(|branch| branch.debates_at_base.keys()) {
        if selection.includes(path) && exists(path) {
            selection.artifacts.insert(path.clone());
        }
    }
    let findings = selection.warning.take().into_iter().collect();
    let mut checker =
        Checker { project, selection: &selection, fail_on: request.fail_on, branch, lookups: HashMap::new(), findings };
    checker.open_workspace(&project.workspace.root)?;
    let mut artifacts = Vec::new();
    for path in &selection.artifacts {
        artifacts.extend(checker.check_artifact(path)?);
    }
    if let Some(branch) = &mut checker.branch {
        checker.findings.extend(require::check(project, &selection, branch, &artifacts)?);
    }
    checker.report_deleted_debates();
    Ok(Report::new(request.base.clone(), artifacts, checker.findings))
}

struct Checker<'a> {
    project: &'a Project,
    selection: &'a Selection,
    fail_on: Option<FailOn>,
    branch: Option<Branch>,
    /// By the root of each workspace, since one repository may hold several.
    lookups: HashMap<PathBuf, Lookup>,
    findings: Vec<Finding>,
}

impl Checker<'_> {
    /// `None` if neither the named paths nor the branch affect this artifact.
    fn check_artifact(&mut self, path: &Path) -> Result<Option<ArtifactReport>> {
        let root = self.workspace_of(path);
        self.open_workspace(&root)?;
        let Some(lookup) = self.lookups.get_mut(&root) else { return Ok(None) };
        let document = one_artifact::read(lookup, path);

        let mut scope_for = |changed: &PathSet| match &document {
            Ok(document) => lookup.scope(changed, path, &document.debate),
            Err(_) => lookup.scope_of_unreadable(changed, path),
        };
        let mut scope = if self.selection.includes(path) { Scope::All } else { scope_for(&self.selection.sources) };
        if let Some(branch) = &self.branch {
            scope = scope.min(scope_for(&branch.changed));
        }

        let file = FilePath::new(&self.project.start, path);
        Ok(match (document, scope) {
            (_, Scope::Nothing) => None,
            (Err(unreadable), _) => Some(Unreadable::report(unreadable, file)),
            (Ok(document), Scope::Quotes) => one_artifact::check_quotes(lookup, file, &document),
            (Ok(document), Scope::All) => {
                let changes = match &mut self.branch {
                    Some(branch) => changes_in_branch(branch, lookup, path, &document.debate),
                    None => Vec::new(),
                };
                Some(one_artifact::check(lookup, file, &document, changes))
            }
        })
    }

    /// The root of the workspace that `debate` would find from the artifact's own folder.
    fn workspace_of(&self, path: &Path) -> PathBuf {
        let ours = &self.project.workspace;
        if ours.thread_containing(path).is_ok_and(|thread| thread.is_some()) {
            return ours.root.clone();
        }
        match path.parent().and_then(|folder| Workspace::find(folder, &[]).ok()) {
            Some(Workspace { root, .. }) if root.join("threads").is_dir() || root.join(".git").exists() => root,
            _ => ours.root.clone(),
        }
    }

    fn open_workspace(&mut self, root: &Path) -> Result<()> {
        let Entry::Vacant(vacant) = self.lookups.entry(root.to_owned()) else { return Ok(()) };
        let settings_file = FilePath::new(&self.project.start, &root.join(WORKSPACE_FILE));
        let project = Project::open(root, self.project.options.clone()).map_err(|mut error| {
            // Says which workspace's settings are at fault.
            error.message = error.message.replacen(WORKSPACE_FILE, &settings_file.path, 1);
            error
        })?;
        let threshold = threshold::in_force(&project, self.fail_on, self.branch.as_mut(), &settings_file)?;
        self.findings.extend(threshold.warning);
        vacant.insert(Lookup::new(project, &self.project.start, threshold.fail_on));
        Ok(())
    }

    fn report_deleted_debates(&mut self) {
        let Some(branch) = &self.branch else { return };
        for (path, debate) in &branch.debates_at_base {
            if !self.selection.includes(path) || exists(path) {
                continue;
            }
            let file = FilePath::new(&self.project.start, path);
            self.findings.push(if debate.as_ref().is_some_and(|debate| debate.closed.is_some()) {
                file.finding(1, Level::Note, Rule::Deleted, "this branch deletes the debate, which was closed", "")
            } else {
                let standing = debate.as_ref().map(with_standing).unwrap_or_default();
                let next = "To keep the record, restore it and run `debate close REASON PATH`.";
                file.finding(
                    1,
                    Level::Warning,
                    Rule::Deleted,
                    &format!("this branch deletes the debate{standing}"),
                    next,
                )
            });
        }
    }
}

fn changes_in_branch(branch: &mut Branch, lookup: &Lookup, path: &Path, now: &Debate) -> Vec<Change> {
    if !branch.changed.contains(path) {
        return Vec::new();
    }
    let mut changes = Vec::new();
    let mut before = None;
    let mut was_archived = false;
    match branch.take_debate_at_base(path, now) {
        None => changes.push(Change::routine("New in this branch")),
        Some((_, None)) => changes.push(Change::routine("It was malformed at the base")),
        Some((old_path, Some(debate))) => {
            if old_path != path {
                changes.push(Change::routine(&format!("Moved from {}", lookup.file_path(&old_path).path)));
            }
            was_archived = lookup.is_archived(&old_path, &debate);
            before = Some(debate);
        }
    }
    // Archiving takes a debate out of the check, as closing it does.
    if lookup.is_archived(path, now) && !was_archived && now.closed.is_none() {
        changes.push(Change::by_hand(&format!("The debate was archived{}", with_standing(now))));
    }
    changes.extend(changes::between(before.as_ref(), now));
    let committed = branch.broken_in_commits.get(path).into_iter().flatten();
    changes.extend(commitments::cleared_since(committed.chain(&before), now));
    changes
}

/// Unlike `Path::exists`, true of a dangling symlink.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
