//! Choosing among threads, and among the artifacts of one proposal.

use std::path::PathBuf;

use crate::artifact::{ArtifactFile, Document};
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

/// The first of `paths` that is wanted. An unreadable artifact on the way is an error: it might be the one that is meant.
pub fn newest(
    project: &Project,
    paths: &[PathBuf],
    wanted: impl Fn(&Debate) -> bool,
) -> Result<Option<(ArtifactFile, Document)>> {
    for path in paths {
        let file = project.artifact(path);
        if let Some(document) = file.load()?.filter(|document| wanted(&document.debate)) {
            return Ok(Some((file, document)));
        }
    }
    Ok(None)
}
