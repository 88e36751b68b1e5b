//! Finding the thread and the artifact that a command means. Never a silent guess.

use std::path::Path;

use crate::artifact::{self, ArtifactFile, Document};
use crate::engine::debate::Debate;
use crate::error::{Error, Remedy, Result};
use crate::project::Project;
use crate::run::event::Frontend;
use crate::text::line::{Line, joined};
use crate::workspace::{Thread, ThreadChoice};

impl Project {
    /// The thread named, the one we are in, the only one, or the one that the user picks.
    pub fn thread(&self, name: Option<&str>, frontend: &dyn Frontend) -> Result<Option<Thread>> {
        let threads = match self.workspace.choose_thread(name, &self.start)? {
            ThreadChoice::One(thread) => return Ok(Some(thread)),
            ThreadChoice::None => return Ok(None),
            ThreadChoice::Several(threads) => threads,
        };
        let names: Vec<String> = threads.iter().map(|thread| Line::new(&thread.name).to_string()).collect();
        let picked = if frontend.is_interactive() { frontend.choose("Which thread?", &names)? } else { None };
        picked.and_then(|index| threads.into_iter().nth(index)).map(Some).ok_or_else(|| {
            let more = if names.len() > 8 { ", ..." } else { "" };
            let message = format!("this workspace has {} threads: {}{more}", names.len(), joined(names.iter().take(8)));
            Error::input(message, "Name one.").with_remedy(Remedy::NameThread)
        })
    }
}

/// The artifact at `path`, else the thread's newest that is not closed, else its newest.
pub fn locate(
    project: &Project,
    path: Option<&Path>,
    thread: Option<&str>,
    frontend: &dyn Frontend,
) -> Result<(ArtifactFile, Document)> {
    if let Some(path) = path {
        let file = project.named_artifact(path)?;
        return file.require().map(|document| (file, document));
    }
    let none = |message: String| Error::input(message, "Run `debate` to start one, or give an artifact's path.");
    let thread =
        project.thread(thread, frontend)?.ok_or_else(|| none("there is no thread here, so no debate".into()))?;
    match newest(project, &thread, |debate| debate.closed.is_none())? {
        Some(found) => Ok(found),
        None => {
            newest(project, &thread, |_| true)?.ok_or_else(|| none(format!("the thread {} has no debate", thread.name)))
        }
    }
}

/// An unreadable artifact on the way is an error: it might be the one that is meant.
pub fn newest(
    project: &Project,
    thread: &Thread,
    wanted: impl Fn(&Debate) -> bool,
) -> Result<Option<(ArtifactFile, Document)>> {
    for path in artifact::in_thread(thread) {
        let file = project.artifact(&path);
        if let Some(document) = file.load()?.filter(|document| wanted(&document.debate)) {
            return Ok(Some((file, document)));
        }
    }
    Ok(None)
}
