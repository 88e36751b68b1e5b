//! Which files a check looks at.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use crate::artifact;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::research::Areas;
use crate::workspace::debate_file::{has_debate_name, is_debate_file, is_markdown};
use crate::workspace::roots::Roots;

/// Some files, and every folder that holds one of them.
#[derive(Default)]
pub struct PathSet(HashSet<PathBuf>);

impl PathSet {
    pub fn has(&self, path: &Path) -> bool {
        self.0.contains(path)
    }
}

impl FromIterator<PathBuf> for PathSet {
    fn from_iter<I: IntoIterator<Item = PathBuf>>(files: I) -> Self {
        let mut all = HashSet::new();
        for file in files {
            let _already_known = file.ancestors().find(|place| !all.insert(place.to_path_buf()));
        }
        Self(all)
    }
}

pub struct Selection {
    /// Every artifact that may be meant, by its absolute path.
    pub artifacts: BTreeSet<PathBuf>,
    /// The files and folders that were named, or else the workspace.
    named: HashSet<PathBuf>,
    /// Named files that are no artifacts. Each stands for the debates that rest on it.
    pub sources: PathSet,
}

impl Selection {
    pub fn new(project: &Project, paths: &[PathBuf]) -> Result<Self> {
        let workspace = &project.workspace;
        let (mut artifacts, mut folders, mut sources) = (BTreeSet::new(), Vec::new(), Vec::new());
        for given in paths {
            let path = dunce::simplified(&project.start).join(given);
            path.symlink_metadata().map_err(|cause| Error::io("open", given.display(), &cause))?;
            let roots = workspace.roots.with_file(&path);
            match roots.resolve(&path) {
                Ok(real) if real.is_dir() => folders.push(real),
                Ok(real) if is_debate_file(&roots, &real) => drop(artifacts.insert(real)),
                Ok(real) => sources.push(real),
                Err(refusal) if path.is_dir() || has_debate_name(&path) => return Err(refusal.into()),
                // A hook passes every changed file, those that we may not read among them.
                Err(_) => {}
            }
        }
        folders.extend(paths.is_empty().then(|| workspace.root.clone()));
        let named: HashSet<PathBuf> = artifacts.iter().chain(&folders).cloned().collect();
        if !folders.is_empty() || !sources.is_empty() {
            let wanted = |path: &Path| !sources.is_empty() || path.ancestors().any(|place| named.contains(place));
            artifacts.extend(search(project, &folders, &wanted)?);
        }
        Ok(Self { artifacts, named, sources: sources.into_iter().collect() })
    }

    pub fn names(&self, path: &Path) -> bool {
        path.ancestors().any(|place| self.named.contains(place))
    }
}

/// A thread's artifacts count even where .gitignore lists them, and so does a folder that was named.
fn search(project: &Project, folders: &[PathBuf], wanted: &(dyn Fn(&Path) -> bool + Sync)) -> Result<Vec<PathBuf>> {
    let workspace = &project.workspace;
    let usual = Areas::new(&workspace.roots, None);
    let is_hidden = |folder: &&PathBuf| !usual.dirs().any(|dir| folder.starts_with(dir)) || usual.ignores(folder);
    let is_thread = |folder: &&PathBuf| workspace.holder(folder).is_ok_and(|thread| thread.is_some());
    let extra: Vec<PathBuf> =
        folders.iter().filter(|folder| !is_thread(folder) && is_hidden(folder)).cloned().collect();
    let roots = Roots::new(&workspace.root, &extra)?;
    let accepts = |path: &Path| is_markdown(path) && wanted(path) && is_debate_file(&roots, path);
    let mut found = Areas::new(&roots, None).walk(|| &accepts);
    found.extend(workspace.threads()?.iter().flat_map(artifact::named_like_debates).filter(|path| wanted(path)));
    Ok(found)
}
