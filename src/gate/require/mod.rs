//! The `require` setting: a proposal that a branch adds or changes must have a debate.

mod matching;
mod patterns;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use self::matching::Required;
use self::patterns::Patterns;
use super::branch::Branch;
use super::lookup::absolute;
use super::report::{ArtifactReport, FilePath, Finding, Level, Rule, State};
use super::select::Selection;
use crate::error::Result;
use crate::project::Project;
use crate::proposal::{Brief, counted_text};
use crate::workspace::debate_file::is_debate_file;

/// An error for each selected proposal that needs a debate, and a warning if the branch eases the setting.
///
/// `artifacts` are the debates that were checked. One that is stale or unfinished has failed there already.
pub fn check(
    project: &Project,
    selection: &Selection,
    branch: &mut Branch,
    artifacts: &[ArtifactReport],
) -> Result<Vec<Finding>> {
    let files: Vec<PathBuf> = branch.changed_files().map(Path::to_owned).collect();
    let patterns = Patterns::load(project, branch, &files)?;
    let matched: Vec<(&PathBuf, Required)> =
        files.iter().filter_map(|file| Some((file, patterns.proposal_of(file)?))).collect();

    let roots = &project.workspace.roots;
    let mut text_at_base = |file: &Path| -> Result<Option<String>> {
        Ok(branch.text_before(file)?.and_then(|text| counted_text(roots, file, &text)))
    };
    // A proposal that only moved from one required place to another is not new.
    let mut moved_texts = HashSet::new();
    for (file, _) in matched.iter().filter(|(file, _)| !file.exists()) {
        moved_texts.extend(text_at_base(file)?);
    }

    let mut undebated = BTreeSet::new();
    for (file, required) in &matched {
        let is_selected = selection.includes(file) || selection.sources.contains(file);
        if !is_selected || undebated.contains(required) || !is_part_of(project, file, required) {
            continue;
        }
        let text = roots.read(file).ok().and_then(|read| counted_text(roots, file, &read.text));
        let is_unchanged = match text {
            Some(text) => moved_texts.contains(&text) || text_at_base(file)? == Some(text),
            None => false,
        };
        if !is_unchanged && !debates_on(artifacts, file, required).any(|debate| debate.state != State::Skipped) {
            undebated.insert(required.clone());
        }
    }
    let missing = undebated.iter().map(|required| missing_debate(project, required, artifacts));
    Ok(missing.chain(patterns.warnings).collect())
}

/// Whether a change to `file` is a change to the proposal.
fn is_part_of(project: &Project, file: &Path, required: &Required) -> bool {
    let roots = &project.workspace.roots;
    if is_debate_file(roots, file) {
        return false;
    }
    if required.path == file {
        return file.is_file();
    }
    match folder_brief(project, &required.path) {
        Ok(brief) if file.exists() => brief.files.contains(&roots.relative(file)),
        // Deleting one of a folder's documents changes the proposal that is left.
        Ok(_) => matching::is_document(file),
        Err(_) => file.exists() && matching::is_document(file),
    }
}

fn folder_brief(project: &Project, folder: &Path) -> Result<Brief> {
    match project.thread_containing(folder)?.filter(|thread| thread.dir == folder) {
        Some(thread) => Brief::from_thread(&project.workspace, &thread),
        None => Brief::from_folder(&project.workspace.roots, folder),
    }
}

/// The debates whose proposal includes `file`. For a deleted file, those on what is left of its folder.
fn debates_on<'a>(
    artifacts: &'a [ArtifactReport],
    file: &'a Path,
    required: &'a Required,
) -> impl Iterator<Item = &'a ArtifactReport> {
    let wanted = if file.exists() { file } else { &required.path };
    artifacts.iter().filter(move |artifact| artifact.proposal_files.iter().any(|covered| covered.starts_with(wanted)))
}

fn missing_debate(project: &Project, required: &Required, artifacts: &[ArtifactReport]) -> Finding {
    let proposal = FilePath::new(&project.start, &required.path);
    let mut related = debates_on(artifacts, &required.path, required);
    let cause = match related.next() {
        None => "has no debate",
        Some(debate) if debate.state == State::Skipped => "has no debate that is not closed",
        Some(_) => "has no debate that covers all that changed",
    };
    let message =
        format!("{} is new or changed and {cause}, but `require` lists `{}`", proposal.path, required.pattern);
    let path = proposal.argument();
    let mut next =
        format!("Run `debate {path}`, or `debate review {path}` for a single call, and commit the artifact.");

    let mut file = proposal.clone();
    if required.path.is_dir() {
        match folder_brief(project, &required.path) {
            // GitHub can annotate only a file, so a folder's finding goes on its main document.
            Ok(brief) => {
                if let Some(document) = brief.files.first() {
                    file = FilePath::new(&project.start, &absolute(project, document));
                }
            }
            Err(error) => next = format!("It cannot be debated yet: {error}. {} {next}", error.hint),
        }
    }
    file.finding(1, Level::Error, Rule::Required, &message, &next)
}
