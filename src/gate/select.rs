//! Which files a check looks at.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::report::{FilePath, Finding, Level, Rule};
use crate::artifact;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::research::Areas;
use crate::workspace::debate_file::{has_debate_name, is_debate_file, is_markdown};
use crate::workspace::git::Repository;
use crate::workspace::roots::Roots;

/// Some files, and every folder that holds one of them.
#[derive(Default)]
pub struct PathSet(HashSet<PathBuf>);

impl PathSet {
    pub fn contains(&self, path: &Path) -> bool {
        self.0.contains(path)
    }
}

impl FromIterator<PathBuf> for PathSet {
    fn from_iter<I: IntoIterator<Item = PathBuf>>(files: I) -> Self {
        let mut paths = HashSet::new();
        for file in files {
            for path in file.ancestors() {
                // If a folder is in the set already, so are its parents.
                if !paths.insert(path.to_owned()) {
                    break;
                }
            }
        }
        Self(paths)
    }
}

pub struct Selection {
    /// The absolute path of every artifact that may need checking.
    pub artifacts: BTreeSet<PathBuf>,
    /// Named files that are not artifacts. Each selects the debates that are about it or that cite it.
    pub sources: PathSet,
    /// Set if some artifacts may have been missed.
    pub warning: Option<Finding>,
    /// The artifacts and folders that were named, or else the workspace.
    named: HashSet<PathBuf>,
}

impl Selection {
    pub fn new(project: &Project, paths: &[PathBuf]) -> Result<Self> {
        let workspace = &project.workspace;
        let mut artifacts = BTreeSet::new();
        let mut folders = Vec::new();
        let mut sources = Vec::new();
        for given in paths {
            let path = dunce::simplified(&project.start).join(given);
            path.symlink_metadata().map_err(|cause| Error::io("open", given.display(), &cause))?;
            let roots = workspace.roots.with_file(&path);
            match roots.resolve(&path) {
                Ok(real) if real.is_dir() => folders.push(real),
                Ok(real) if is_debate_file(&roots, &real) => {
                    artifacts.insert(real);
                }
                Ok(real) => sources.push(real),
                Err(refusal) if path.is_dir() || has_debate_name(&path) => return Err(refusal.into()),
                // A pre-commit hook passes every changed file, including secret ones that we may not read.
                Err(_) => {}
            }
        }
        if paths.is_empty() {
            folders.push(workspace.root.clone());
        }
        let named: HashSet<PathBuf> = artifacts.iter().chain(&folders).cloned().collect();
        let mut warning = None;
        if !folders.is_empty() || !sources.is_empty() {
            let is_wanted = |path: &Path| !sources.is_empty() || path.ancestors().any(|folder| named.contains(folder));
            artifacts.extend(search(project, &folders, &is_wanted)?);
            match tracked_but_ignored(project) {
                Ok(files) => {
                    let files = files.into_iter().filter(|path| is_markdown(path) && is_wanted(path));
                    artifacts.extend(files.filter(|path| path.is_file() && is_debate_file(&workspace.roots, path)));
                }
                Err(error) => warning = Some(git_warning(project, &error)),
            }
        }
        Ok(Self { artifacts, named, warning, sources: sources.into_iter().collect() })
    }

    /// Whether `path` was named, or is inside a folder that was.
    pub fn includes(&self, path: &Path) -> bool {
        path.ancestors().any(|folder| self.named.contains(folder))
    }
}

/// The path of every debate that a check of the whole workspace would look at.
pub fn all_artifacts(project: &Project) -> Result<Vec<PathBuf>> {
    let selected = Selection::new(project, &[])?.artifacts.into_iter();
    Ok(selected.filter(|path| is_debate_file(&project.workspace.roots, path)).collect())
}

/// Finds the artifacts that git does not ignore. A thread's artifacts and a named folder are searched even if it does.
fn search(project: &Project, folders: &[PathBuf], is_wanted: &(dyn Fn(&Path) -> bool + Sync)) -> Result<Vec<PathBuf>> {
    let workspace = &project.workspace;
    let usual = Areas::new(&workspace.roots, None);
    let is_hidden = |folder: &&PathBuf| !usual.dirs().any(|dir| folder.starts_with(dir)) || usual.ignores(folder);
    let is_thread = |folder: &&PathBuf| workspace.thread_containing(folder).is_ok_and(|thread| thread.is_some());
    let extra: Vec<PathBuf> =
        folders.iter().filter(|folder| !is_thread(folder) && is_hidden(folder)).cloned().collect();
    let roots = Roots::new(&workspace.root, &extra)?;
    let accepts = |path: &Path| is_markdown(path) && is_wanted(path) && is_debate_file(&roots, path);
    let mut found = Areas::new(&roots, None).walk(|| &accepts);
    found.extend(workspace.threads()?.iter().flat_map(artifact::named_like_debates).filter(|path| is_wanted(path)));
    Ok(found)
}

/// Many repositories ignore `artifacts/` for their build output, and commit debates there with `git add --force`.
fn tracked_but_ignored(project: &Project) -> Result<Vec<PathBuf>> {
    let Some(git) = Repository::around(&project.workspace.root) else { return Ok(Vec::new()) };
    let git_folder = git.top.join(".git");
    let tracks_nothing = git_folder.is_dir() && !git_folder.join("index").exists();
    if tracks_nothing { Ok(Vec::new()) } else { Ok(git.tracked_but_ignored()?) }
}

fn git_warning(project: &Project, error: &Error) -> Finding {
    let file = FilePath::new(&project.start, &project.workspace.root.join(".gitignore"));
    let message = format!("debates that are committed inside ignored folders were not looked for: {error}");
    file.finding(1, Level::Warning, Rule::Git, &message, "Check that `git status` works here, then run this again.")
}
