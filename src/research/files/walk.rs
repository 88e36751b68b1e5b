//! Which files the tools can see. One set of ignore rules serves walks and single paths.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ignore::{DirEntry, WalkBuilder, WalkState};

use crate::workspace::roots::{Roots, git_root};

/// The workspace, the thread and the other roots, in that order. A file belongs to the deepest
/// that holds it, so a root that the user named is open even if the repository around it ignores it.
pub struct Areas(Vec<Area>);

struct Area {
    dir: PathBuf,
    honours_gitignore: bool,
}

impl Areas {
    pub fn new(roots: &Roots, thread_dir: Option<&Path>) -> Self {
        let mut areas: Vec<_> =
            roots.dirs().iter().map(|dir| Area { dir: dir.clone(), honours_gitignore: true }).collect();
        // A thread that is a link to a whole root must not lift that root's rules.
        let thread = thread_dir.and_then(|dir| roots.resolve(dir).ok());
        if let Some(dir) = thread.filter(|dir| !roots.dirs().iter().any(|root| root.starts_with(dir))) {
            areas.insert(1, Area { dir, honours_gitignore: false });
        }
        Self(areas)
    }

    pub fn dirs(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|area| area.dir.as_path())
    }

    pub fn ignores(&self, path: &Path) -> bool {
        let holders = self.0.iter().filter_map(|area| Some((area, path.strip_prefix(&area.dir).ok()?)));
        let Some((area, inner)) = holders.min_by_key(|(_, inner)| inner.as_os_str().len()) else { return false };
        area.honours_gitignore
            && (path.ancestors().skip(1).any(has_unsafe_rules)
                || area
                    .walker()
                    .build_matchers()
                    .iter_mut()
                    .any(|rules| rules.matched(inner, path.is_dir()).is_ignore()))
    }

    /// The regular files that a filter accepts: those in the workspace first, and sorted.
    /// Each thread gets a filter of its own, which can reuse its buffers. Symlinks are not followed.
    pub fn walk<F: FnMut(&Path) -> bool + Send>(&self, new_filter: impl Fn() -> F) -> Vec<PathBuf> {
        let found = Mutex::new(Vec::new());
        for area in self.0.iter().filter(|area| !(area.honours_gitignore && area.dir.ancestors().any(has_unsafe_rules)))
        {
            let others: Vec<_> = self.dirs().map(Path::to_path_buf).collect();
            let honours_gitignore = area.honours_gitignore;
            let may_enter = move |entry: &DirEntry| {
                let path = entry.path();
                entry.file_name() != ".git"
                    && (entry.file_type().is_some_and(|kind| !kind.is_dir())
                        || !(others.iter().any(|other| other == path) || honours_gitignore && has_unsafe_rules(path)))
            };
            area.walker().filter_entry(may_enter).build_parallel().run(|| {
                let (found, mut accepts) = (&found, new_filter());
                Box::new(move |entry| {
                    if let Ok(entry) = entry
                        && entry.file_type().is_some_and(|kind| kind.is_file())
                        && accepts(entry.path())
                    {
                        found.lock().unwrap_or_else(PoisonError::into_inner).push(entry.into_path());
                    }
                    WalkState::Continue
                })
            });
        }
        let found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (mut near, mut far): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|path| path.starts_with(&self.0[0].dir));
        for paths in [&mut near, &mut far] {
            paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        }
        near.append(&mut far);
        near
    }
}

impl Area {
    fn walker(&self) -> WalkBuilder {
        let mut builder = WalkBuilder::new(&self.dir);
        builder.standard_filters(false);
        if self.honours_gitignore {
            // In a repository the rules reach up to its top and no further. Elsewhere they start here.
            let repository = git_root(&self.dir);
            builder.git_ignore(true).git_exclude(true).git_global(repository.is_some());
            builder.require_git(repository.is_some()).parents(repository.is_some());
            builder.current_dir(repository.unwrap_or(&self.dir));
        }
        builder
    }
}

/// A .gitignore that leads to a device or a pipe would be read for ever. Its folder counts as ignored.
fn has_unsafe_rules(dir: &Path) -> bool {
    let path = dir.join(".gitignore");
    // The endless files in /proc pass for empty regular ones.
    path.metadata().is_ok_and(|rules| !rules.is_file() && !rules.is_dir() || rules.len() == 0 && path.is_symlink())
}
