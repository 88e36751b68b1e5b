//! What the user asked for, from flags or from an MCP call.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::artifact::free_path;
use crate::clock;
use crate::engine::debate::Debate;
use crate::engine::plan::{Format, Rounds};
use crate::project::subject::SubjectRequest;
pub use crate::proposal::Given;
use crate::workspace::Thread;

/// Paths are absolute.
#[derive(Debug, Clone, Default)]
pub struct Job {
    pub thread: Option<String>,
    pub proposal: Option<Given>,
    /// Set for a proposal that was named by an argument. `--file` saves nothing unasked.
    pub saves_beside_proposal: bool,
    pub context: Vec<Given>,
    pub rounds: Option<Rounds>,
    /// `debate 0`: take no more speeches, and conclude.
    pub conclude_now: bool,
    pub format: Option<Format>,
    pub sides: Vec<String>,
    pub sequential: bool,
    /// Applies only if the job starts a `versus`.
    pub new_versus_is_sequential: bool,
    pub fact_check: bool,
    pub judge: bool,
    /// An empty list is `--no-specialists`.
    pub specialists: Option<Vec<String>>,
    pub which: Which,
    pub output: Option<PathBuf>,
    /// Accept the framing unseen.
    pub yes: bool,
    /// Take no lock and write nothing.
    pub dry_run: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Which {
    /// The newest debate of the format that is not closed, else a new one.
    #[default]
    Newest,
    New,
    /// Continue even if the proposal has changed.
    Continue(Option<PathBuf>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    Quick,
    Deep,
}

impl Job {
    /// Where a debate with no file might be saved: `docs/0042.debate.md` for `docs/0042.md`.
    pub fn suggested_path(&self, start: &Path) -> PathBuf {
        match &self.proposal {
            Some(Given::File(path)) => {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                free_path(path.parent().unwrap_or(start), &stem, ".debate.md")
            }
            _ => todays_path(start),
        }
    }

    /// `earlier` is the debate that the job continues, with the path of its artifact.
    pub fn subject<'a>(
        &'a self,
        thread: Option<&'a Thread>,
        earlier: Option<(&'a Path, &'a Debate)>,
    ) -> SubjectRequest<'a> {
        let has_output = self.output.is_some();
        SubjectRequest { proposal: self.proposal.as_ref(), context: &self.context, thread, has_output, earlier }
    }

    /// Whether the job says in any way that it wants rounds run. A bare `debate` does not.
    pub fn asks_for_rounds(&self) -> bool {
        let adds_options = self.specialists.is_some() || self.fact_check || self.judge || !self.context.is_empty();
        self.rounds.is_some() || self.which != Which::Newest || self.yes || self.dry_run || adds_options
    }

    /// A preset fills in only what the user left unsaid.
    pub fn with_preset(mut self, preset: Option<Preset>) -> Self {
        match preset {
            Some(Preset::Quick) => {
                self.rounds.get_or_insert(Rounds::Fixed(1));
                self.specialists.get_or_insert_default();
                self.format = self.format.or(self.sides.is_empty().then_some(Format::Versus));
            }
            Some(Preset::Deep) => {
                self.rounds.get_or_insert(Rounds::Fixed(3));
                self.judge = true;
                self.fact_check = true;
            }
            None => {}
        }
        self
    }
}

/// A name for a new artifact in `folder`, such as `debate-20260307.md`.
pub(super) fn todays_path(folder: &Path) -> PathBuf {
    free_path(folder, &format!("debate-{}", clock::today().replace('-', "")), ".md")
}
