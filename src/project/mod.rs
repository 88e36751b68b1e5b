//! Where a command runs: the workspace, the user's folders and the settings in force.

mod debates;
pub mod naming;
mod options;
pub mod redact;
pub mod subject;

use std::path::{Path, PathBuf};

pub use self::options::{Options, WhenDesigned};
use crate::artifact::ArtifactFile;
use crate::error::{Error, Result};
use crate::research::{Changes, Research, SearchProvider, Setup, WebSetup};
use crate::workspace::settings::{Layer, Settings, UserDirs};
use crate::workspace::{Thread, Workspace};

pub struct Project {
    /// The working directory, or that of `-C`. Absolute.
    pub start: PathBuf,
    pub workspace: Workspace,
    pub dirs: UserDirs,
    pub settings: Settings,
    pub options: Options,
}

impl Project {
    pub fn open(start: &Path, options: Options) -> Result<Self> {
        let workspace = Workspace::find(start, &options.roots)?;
        let start = dunce::canonicalize(start).map_err(|cause| Error::io("open", start.display(), &cause))?;
        let dirs = UserDirs::from_env();
        let mut flags = Layer {
            base_url: options.base_url.clone(),
            max_cost: options.max_cost,
            max_tokens: options.max_tokens,
            web: options.no_web.then_some(false),
            ..Layer::default()
        };
        options.models.iter().try_for_each(|model| flags.add_model(model))?;
        options.efforts.iter().try_for_each(|effort| flags.add_effort(effort))?;
        let settings = Settings::load(flags, &workspace, &dirs)?;
        Ok(Self { start, workspace, dirs, settings, options })
    }

    /// An artifact that we found by ourselves, which must lie inside the roots.
    pub fn artifact(&self, path: &Path) -> ArtifactFile {
        ArtifactFile::new(&self.workspace.roots, &self.workspace.root, path)
    }

    /// An artifact that the user named, which may lie anywhere.
    pub fn named_artifact(&self, path: &Path) -> Result<ArtifactFile> {
        let path = self.start.join(path);
        let roots = self.workspace.roots.with_file(&path);
        Ok(ArtifactFile::new(&roots, &self.workspace.root, &roots.resolve(&path)?))
    }

    /// The thread in whose folder `path` lies.
    pub fn thread_containing(&self, path: &Path) -> Result<Option<Thread>> {
        self.workspace.thread_containing(path)
    }

    /// The user's own default models and prices. It need not exist.
    pub fn prices_file(&self) -> PathBuf {
        self.settings.prices.clone().unwrap_or_else(|| self.dirs.config_file.with_file_name("models.toml"))
    }

    pub fn research(&self, brief: &str, thread_dir: Option<PathBuf>) -> Research {
        let research = Research::new(Setup {
            roots: self.workspace.roots.clone(),
            thread_dir,
            brief: brief.to_owned(),
            web: self.web(),
        });
        // If the diff has gone since the prompt was written, the speaker still has the files themselves.
        match self.options.diff_base.as_deref().map(|base| Changes::since(&self.workspace.roots, Some(base))) {
            Some(Ok(changes)) => research.with_changes(changes),
            Some(Err(_)) | None => research,
        }
    }

    /// `None` when the web is turned off.
    pub fn web(&self) -> Option<WebSetup> {
        self.settings.web.unwrap_or(true).then(|| WebSetup {
            allow_hosts: self.settings.allow_hosts.clone().unwrap_or_default(),
            search: SearchProvider::from_env(self.settings.searxng_url.as_deref()),
        })
    }
}
