//! Where the web page goes.

use std::path::{Path, PathBuf};

use serde_json::json;
use url::Url;

use crate::artifact::{ArtifactFile, Document};
use crate::cli::ui::output;
use crate::engine::evidence::Source;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::report::html::{Page, SIGNATURE, Shown};
use crate::run;
use crate::workspace::roots::{Refusal, Roots};

/// An artifact that was read.
pub struct Found {
    pub file: ArtifactFile,
    pub document: Document,
    /// The folder in which the paths of its quoted files start.
    quoted_files: PathBuf,
}

impl Found {
    /// The artifact may belong to another workspace than the one in which `show` runs, so its own links say where its
    /// quoted files are. Only if those lead nowhere, as after a move, does this workspace count.
    pub fn new(project: &Project, file: ArtifactFile, document: Document) -> Self {
        let holds_quoted_file = |folder: &PathBuf| {
            let mut sources = document.debate.evidence().map(|quote| &quote.source);
            sources.any(|source| matches!(source, Source::File { path, .. } if folder.join(path).exists()))
        };
        let linked = document.own_links().and_then(|links| dunce::canonicalize(links.workspace_from(file.path())).ok());
        let quoted_files = linked.filter(holds_quoted_file).unwrap_or_else(|| project.workspace.root.clone());
        Self { file, document, quoted_files }
    }
}

pub struct Destination {
    roots: Roots,
    path: PathBuf,
}

/// The page as it is when nothing watches it.
pub fn of<'a>(path: &'a Path, found: Option<&'a Found>) -> Page<'a> {
    let artifact = found.map(|Found { file, document, quoted_files }| Shown {
        path: file.path(),
        name: file.shown(),
        document,
        quoted_files,
    });
    Page { path, artifact, live: false, trouble: None }
}

impl Destination {
    /// Refuses to replace anything but an earlier page.
    pub fn named(project: &Project, path: &Path) -> Result<Self> {
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md")) {
            return Err(Error::input(
                format!("the page cannot be written to {}, which is a Markdown file", path.display()),
                format!("To show that artifact, put it first: debate show {} --html", path.display()),
            ));
        }
        let destination = Self::at(project, &project.start.join(path))?;
        match destination.roots.read(&destination.path) {
            Ok(old) if old.text.is_empty() || old.text.contains(SIGNATURE) => Ok(destination),
            Err(Refusal::NotFound(_)) => Ok(destination),
            _ => Err(Error::input(
                format!("{} exists, and is not a page that `debate show` wrote", path.display()),
                "Give --html another file name.",
            )),
        }
    }

    /// Outside the working tree, and the same each time for one `subject`: a thread's folder or an artifact.
    pub fn default_for(project: &Project, subject: &Path) -> Result<Self> {
        let stem = subject.file_stem().unwrap_or_default().to_string_lossy();
        let stem: String = stem.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '-').take(40).collect();
        let name = format!("{}-{stem}.html", run::digest(&subject.to_string_lossy(), 8));
        Self::at(project, &run::state_folder(&project.dirs, &project.start)?.join("pages").join(name))
    }

    fn at(project: &Project, path: &Path) -> Result<Self> {
        let roots = project.workspace.roots.with_file(path);
        Ok(Self { path: roots.resolve(path)?, roots })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, page: &Page<'_>) -> Result<()> {
        self.roots.write(&self.path, page.render()?.as_bytes())
    }

    /// The address alone goes to standard output, ready for a browser's command line.
    pub fn announce(&self, as_json: bool) {
        let path = self.path.display().to_string();
        let url = Url::from_file_path(&self.path).map_or_else(|()| path.clone(), String::from);
        if as_json {
            output::json(&json!({"page": path, "url": url}));
        } else {
            output::progress("Wrote the page. Open it in a browser:\n");
            output::say(&url);
        }
    }
}
