//! The debates that a proposal has had, and where its next one goes.

use std::path::{Path, PathBuf};

use super::Project;
use crate::artifact::{self, free_path};
use crate::clock;
use crate::engine::concern::Status;
use crate::engine::debate::Debate;
use crate::engine::subject::Origin;
use crate::proposal::{Given, beside};
use crate::workspace::Thread;

/// How many of a proposal's newest debates are searched for accepted risks.
const MAX_EARLIER_DEBATES: usize = 20;

impl Project {
    /// A free path for a new debate: `NAME.debate.md` beside a file, or `debate-YYYYMMDD.md` in a folder.
    /// `None` for a proposal that is not in the repository, whose debate is printed instead.
    pub fn new_artifact_path(&self, given: &Given) -> Option<PathBuf> {
        self.origin_of(given)?;
        let path = self.workspace.root.join(self.workspace.roots.relative(given.paths().first()?));
        if let Given::Folder(_) = given {
            return Some(free_path(&path, &format!("debate-{}", clock::today().replace('-', "")), ".md"));
        }
        Some(free_path(path.parent()?, &path.file_stem()?.to_string_lossy(), beside::FILE_ENDING))
    }

    /// The artifacts that were saved for this proposal in the usual place, newest first.
    /// A damaged one is included if its name fits, since it may be the one that is meant.
    pub fn debates_on(&self, given: &Given) -> Vec<PathBuf> {
        self.origin_of(given).map(|origin| self.debates_from(&origin)).unwrap_or_default()
    }

    /// The artifacts whose proposal is the file or folder at the absolute `path`, or includes it.
    /// Those nearest to it come first, and among them the newest.
    pub fn debates_covering(&self, path: &Path) -> Vec<PathBuf> {
        let roots = &self.workspace.roots;
        let Ok(path) = roots.resolve(path) else { return Vec::new() };
        let name = roots.relative(&path);
        let given = if path.is_dir() { Given::Folder(path.clone()) } else { Given::File(path.clone()) };
        let covers = |origin: Origin| match origin {
            Origin::File(file) => file == name,
            Origin::Files(files) => files.contains(&name),
            Origin::Folder(folder) => folder == "." || Path::new(&name).starts_with(folder),
            Origin::Holder | Origin::Thread(_) => true,
            Origin::Typed => false,
        };
        let mut found = self.debates_on(&given);
        let folders = path.ancestors().take_while(|folder| roots.resolve(folder).is_ok());
        let nearby = folders
            .flat_map(beside::artifacts_in)
            .filter(|artifact| self.origin_in(artifact).is_some_and(|origin| !origin.is_thread() && covers(origin)));
        let in_thread =
            self.thread_containing(&path).ok().flatten().map(|thread| artifact::in_thread(&thread)).unwrap_or_default();
        for artifact in
            nearby.chain(in_thread.into_iter().filter(|artifact| self.origin_in(artifact).is_none_or(covers)))
        {
            if !found.contains(&artifact) {
                found.push(artifact);
            }
        }
        found
    }

    /// Markdown that lists the risks that people accepted in the proposal's debates, apart from the `current` one.
    pub(super) fn accepted_risks(&self, origin: &Origin, thread: Option<&Thread>, current: Option<&Path>) -> String {
        let artifacts = match thread {
            Some(thread) if origin.is_thread() => artifact::in_thread(thread),
            _ => self.debates_from(origin),
        };
        let earlier = artifacts.iter().filter(|path| Some(path.as_path()) != current).take(MAX_EARLIER_DEBATES);
        let mut lines: Vec<String> = Vec::new();
        for debate in earlier.filter_map(|path| self.debate_in(path)) {
            if debate.subject.origin.is_thread() != origin.is_thread() {
                continue;
            }
            for concern in debate.ledger.concerns.iter().filter(|concern| concern.status() == Status::Accepted) {
                let Some(ruling) = concern.ruling().filter(|ruling| ruling.by_person()) else { continue };
                // A model wrote the title, and a URL in the brief may be fetched.
                let title = concern.title.to_string().replace("://", " ");
                let line = format!("- {title} (accepted because: {})", ruling.reason);
                if !lines.contains(&line) {
                    lines.push(line);
                }
            }
        }
        if lines.is_empty() {
            return String::new();
        }
        format!(
            "People have accepted these risks. Raise one again only if its reason no longer holds.\n\n{}",
            lines.join("\n")
        )
    }

    /// Where the proposal of the artifact at `path` is now. `None` if the artifact cannot be read.
    pub(super) fn origin_in(&self, path: &Path) -> Option<Origin> {
        Some(self.current_origin(path, &self.debate_in(path)?.subject))
    }

    fn debate_in(&self, path: &Path) -> Option<Debate> {
        Some(self.artifact(path).load().ok()??.debate)
    }

    fn debates_from(&self, origin: &Origin) -> Vec<PathBuf> {
        let root = &self.workspace.root;
        if let Origin::Folder(folder) = origin {
            let mut found = beside::artifacts_in(&root.join(folder).components().collect::<PathBuf>());
            found.retain(|path| match self.origin_in(path) {
                Some(other) => other == *origin,
                None => !path.to_string_lossy().ends_with(beside::FILE_ENDING),
            });
            return found;
        }
        let Some(main) = origin.main_file() else { return Vec::new() };
        let file = root.join(main);
        let mut found = file.parent().map(beside::artifacts_in).unwrap_or_default();
        found.retain(|path| {
            beside::is_named_after(path, &file)
                && match self.origin_in(path) {
                    // An artifact written by hand records no proposal, so only its name tells.
                    Some(Origin::Holder) | None => *path == file.with_extension("debate.md"),
                    Some(other) => other.main_file() == Some(main),
                }
        });
        found
    }
}
