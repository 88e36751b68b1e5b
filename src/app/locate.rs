//! Finding the debate that a command means. When several could be meant, it asks or fails, and never guesses.

use std::path::{Path, PathBuf};

use crate::artifact::{self, ArtifactFile, Document};
use crate::error::{Error, Result};
use crate::gate;
use crate::project::Project;
use crate::run::Frontend;
use crate::run::start::newest;
use crate::text::line::joined;
use crate::workspace::debate_file::{has_debate_name, is_debate_file};
use crate::workspace::{Thread, ThreadChoice};

/// How many artifacts an error names.
const MAX_NAMED: usize = 8;

type Located = (ArtifactFile, Document);

/// `path` is an artifact or its proposal. Without it, the debate is that of the thread or proposal folder that the
/// user is in, or else the only one.
pub fn locate(
    project: &Project,
    path: Option<&Path>,
    thread: Option<&str>,
    frontend: &dyn Frontend,
) -> Result<Located> {
    if let Some(path) = path {
        return at_path(project, path);
    }
    let choice = project.workspace.choose_thread(thread, &project.start)?;
    if let ThreadChoice::One(only) = &choice {
        let is_meant = thread.is_some() || project.start.starts_with(&only.dir);
        if is_meant || !artifact::in_thread(only).is_empty() {
            return in_thread(project, only);
        }
    }
    let in_folder = project.enclosing_proposal().map(|folder| project.debates_on(&folder)).unwrap_or_default();
    if let Some(found) = newest_preferring_open(project, &in_folder)? {
        return Ok(found);
    }
    let paths = current_debates(project)?;
    let is_in_a_thread = |path: &PathBuf| project.thread_containing(path).is_ok_and(|thread| thread.is_some());
    match &paths[..] {
        [only] => load(project.artifact(only)),
        _ if paths.iter().all(is_in_a_thread) => match project.thread(None, frontend)? {
            Some(thread) => in_thread(project, &thread),
            None => Err(no_debate("there is no debate here".into())),
        },
        _ => pick(project, &paths, frontend),
    }
}

/// The workspace's debates that are not closed, or all of them if every one is.
pub(super) fn current_debates(project: &Project) -> Result<Vec<PathBuf>> {
    let all = gate::all_artifacts(project)?;
    let is_closed = |path: &PathBuf| project.artifact(path).require().is_ok_and(|found| found.debate.closed.is_some());
    let open: Vec<PathBuf> = all.iter().filter(|path| !is_closed(path)).cloned().collect();
    Ok(if open.is_empty() { all } else { open })
}

/// Whether `path` names a proposal. Otherwise it names an artifact, which may not exist yet.
pub fn is_proposal(project: &Project, path: &Path) -> bool {
    let is_artifact = || has_debate_name(path) || is_debate_file(&project.workspace.roots.with_file(path), path);
    path.is_dir() || (path.exists() && !is_artifact())
}

fn at_path(project: &Project, given: &Path) -> Result<Located> {
    let path = project.start.join(given);
    let roots = &project.workspace.roots;
    if !is_proposal(project, &path) {
        return load(project.named_artifact(given)?);
    }
    let mut paths = project.debates_covering(&path);
    if paths.is_empty() {
        // `--output` can put a debate anywhere.
        let name = roots.relative(&roots.resolve(&path).unwrap_or(path));
        let is_about_it = |found: Document| found.debate.subject.sources.first() == Some(&name);
        paths = gate::all_artifacts(project)?;
        paths.retain(|artifact| project.artifact(artifact).require().is_ok_and(is_about_it));
        paths.reverse();
    }
    newest_preferring_open(project, &paths)?.ok_or_else(|| {
        let name = given.display();
        Error::input(
            format!("{name} is not a debate artifact, and no debate is about it"),
            format!("Start one with `debate review {name}`, or see what there is with `debate list`."),
        )
    })
}

fn in_thread(project: &Project, thread: &Thread) -> Result<Located> {
    newest_preferring_open(project, &artifact::in_thread(thread))?
        .ok_or_else(|| no_debate(format!("the thread {} has no debate", thread.name)))
}

fn newest_preferring_open(project: &Project, paths: &[PathBuf]) -> Result<Option<Located>> {
    match newest(project, paths, |debate| debate.closed.is_none())? {
        Some(open) => Ok(Some(open)),
        None => newest(project, paths, |_| true),
    }
}

fn pick(project: &Project, paths: &[PathBuf], frontend: &dyn Frontend) -> Result<Located> {
    let files: Vec<ArtifactFile> = paths.iter().map(|path| project.artifact(path)).collect();
    let names: Vec<String> = files.iter().map(|file| file.shown().to_owned()).collect();
    let picked = if frontend.is_interactive() { frontend.choose("Which debate?", &names)? } else { None };
    let file = picked.and_then(|index| files.into_iter().nth(index)).ok_or_else(|| {
        let more = if names.len() > MAX_NAMED { ", ..." } else { "" };
        Error::input(
            format!("there are {} debates here: {}{more}", names.len(), joined(names.iter().take(MAX_NAMED))),
            "Name the artifact or its proposal. `debate list` shows them all.",
        )
    })?;
    load(file)
}

fn load(file: ArtifactFile) -> Result<Located> {
    file.require().map(|document| (file, document))
}

fn no_debate(message: String) -> Error {
    Error::input(message, "Start one with `debate review PROPOSAL` or `debate PROPOSAL`, or give an artifact's path.")
}
