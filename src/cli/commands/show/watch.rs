//! Writing the page again whenever the artifact changes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::page::{self, Destination, Found};
use crate::app;
use crate::artifact::{self, ArtifactFile};
use crate::cli::ui::screen::Screen;
use crate::cli::{block_on, output};
use crate::engine::headline::Headline;
use crate::error::{Error, ErrorKind, Result};
use crate::project::Project;
use crate::report::html::Page;
use crate::text::line::Line;
use crate::workspace::Thread;

/// Polling, unlike file events, also works for a folder that is yet to be made and on network drives.
const INTERVAL: Duration = Duration::from_millis(400);

pub enum Watched {
    Artifact(ArtifactFile),
    /// Whichever of its debates is the newest.
    Thread(Thread),
    /// The same, for a file or folder.
    Proposal(PathBuf),
}

impl Watched {
    pub fn choose(project: &Project, path: Option<&Path>, thread: Option<&str>, screen: &Screen) -> Result<Self> {
        if let Some(path) = path {
            let absolute = project.start.join(path);
            if app::is_proposal(project, &absolute) {
                return Ok(Self::Proposal(absolute));
            }
            return project.named_artifact(path).map(Self::Artifact);
        }
        match project.thread(thread, screen)? {
            Some(thread) => Ok(Self::Thread(thread)),
            None => app::locate(project, None, None, screen).map(|(file, _)| Self::Artifact(file)),
        }
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Artifact(file) => file.path(),
            Self::Thread(thread) => &thread.dir,
            Self::Proposal(path) => path,
        }
    }

    fn load(&self, project: &Project, screen: &Screen) -> Result<Option<Found>> {
        let (file, document) = match self {
            Self::Artifact(file) => {
                return Ok(file.load()?.map(|document| Found::new(project, file.clone(), document)));
            }
            Self::Thread(thread) if artifact::in_thread(thread).is_empty() => return Ok(None),
            Self::Thread(thread) => app::locate(project, None, Some(&thread.name), screen)?,
            Self::Proposal(path) if app::is_proposal(project, path) && project.debates_covering(path).is_empty() => {
                return Ok(None);
            }
            Self::Proposal(path) => app::locate(project, Some(path), None, screen)?,
        };
        Ok(Some(Found::new(project, file, document)))
    }
}

/// The last artifact that could be read, and what is wrong with the present one.
#[derive(Default)]
struct Seen {
    found: Option<Found>,
    trouble: Option<Error>,
}

impl Seen {
    /// Returns whether the page has to change.
    fn take(&mut self, loaded: Result<Option<Found>>) -> bool {
        let trouble = match loaded {
            Ok(Some(new)) => {
                let same =
                    |old: &Found| old.file.path() == new.file.path() && old.document.text() == new.document.text();
                if self.trouble.take().is_none() && self.found.as_ref().is_some_and(same) {
                    return false;
                }
                output::progress(&status(&new));
                self.found = Some(new);
                return true;
            }
            Ok(None) => self.found.as_ref().map(|Found { file, .. }| {
                Error::input(format!("{} is gone", file.shown()), "Restore it, or start another debate.")
            }),
            Err(error) => Some(error),
        };
        let changed = trouble != self.trouble;
        if let Some(error) = trouble.as_ref().filter(|_| changed) {
            output::warn(&format!("{error}\n{} Still watching.", error.hint));
        }
        self.trouble = trouble;
        changed
    }
}

fn status(found: &Found) -> String {
    let headline = Headline::of(&found.document.debate);
    format!("{}: {}: {}\n", Line::new(found.file.shown()), headline.label, headline.detail)
}

/// Ctrl-C is how a watch ends, so it is no error.
pub fn run(project: &Project, watched: &Watched, destination: &Destination, as_json: bool) -> Result<()> {
    let (screen, mut seen) = (Screen::new(as_json), Seen::default());
    let write = |seen: &Seen, live| {
        let page = page::of(destination.path(), seen.found.as_ref());
        destination.write(&Page { live, trouble: seen.trouble.as_ref(), ..page })
    };
    let ended = block_on(async {
        if !seen.take(watched.load(project, &screen)) {
            output::progress("No turn is saved yet. Waiting for the first.\n");
        }
        write(&seen, true)?;
        destination.announce(as_json);
        output::progress("It updates itself until you press Ctrl-C.\n");
        loop {
            tokio::time::sleep(INTERVAL).await;
            if seen.take(watched.load(project, &screen)) {
                write(&seen, true)?;
            }
        }
    });
    match ended {
        Err(error) if error.kind == ErrorKind::Interrupted => {
            seen.take(watched.load(project, &screen));
            write(&seen, false)
        }
        ended => ended,
    }
}
