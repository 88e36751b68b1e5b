//! Which files ignore rules leave visible. One set of rules serves both walks and single paths.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use ignore::{DirEntry, IncrementalIgnore, WalkBuilder, WalkState};

use crate::workspace::git::Repository;
use crate::workspace::roots::{Roots, git_root};
use crate::workspace::settings::UserDirs;

/// The folders that are searched, each with its own ignore rules.
pub struct Areas {
    /// The workspace, the thread and the other roots, in that order. A file belongs to the deepest that holds it,
    /// so a root that the user named is open even if the repository around it ignores it.
    areas: Vec<Area>,
    /// Our own state folder, if it lies inside a root. It holds the turns of running debates.
    state_folder: Option<PathBuf>,
    /// Files that an ignore rule matches but git tracks. Every clone has them, so they are visible.
    tracked_but_ignored: OnceLock<BTreeSet<PathBuf>>,
}

struct Area {
    dir: PathBuf,
    honours_gitignore: bool,
    /// Built on first use. It keeps each folder's parsed rules.
    rules: Mutex<Option<Vec<IncrementalIgnore>>>,
}

impl Areas {
    pub fn new(roots: &Roots, thread_dir: Option<&Path>) -> Self {
        let holds_no_root = |dir: &PathBuf| !roots.dirs().iter().any(|root| root.starts_with(dir));
        let mut areas: Vec<_> = roots.dirs().iter().map(|dir| Area::new(dir.clone(), true)).collect();
        // A thread that is a link to a whole root must not lift that root's rules.
        if let Some(dir) = thread_dir.and_then(|dir| roots.resolve(dir).ok()).filter(holds_no_root) {
            areas.insert(1, Area::new(dir, false));
        }
        let state_folder = roots.resolve(&UserDirs::from_env().state).ok().filter(holds_no_root);
        Self { areas, state_folder, tracked_but_ignored: OnceLock::new() }
    }

    pub fn dirs(&self) -> impl Iterator<Item = &Path> {
        self.areas.iter().map(|area| area.dir.as_path())
    }

    pub fn is_in_state_folder(&self, path: &Path) -> bool {
        self.state_folder.as_ref().is_some_and(|state| path.starts_with(state))
    }

    /// Whether ignore rules hide the file or folder. They never hide a tracked file.
    pub fn ignores(&self, path: &Path) -> bool {
        let holders = self.areas.iter().filter(|area| path.starts_with(&area.dir));
        let Some(area) = holders.max_by_key(|area| area.dir.as_os_str().len()) else { return false };
        if !area.honours_gitignore {
            return false;
        }
        path.ancestors().skip(1).any(has_unsafe_rules)
            || area.has_rule_against(path) && !self.tracked_but_ignored().contains(path)
    }

    /// Whether something in the folder is visible, although the folder as a whole may be ignored.
    pub fn may_enter(&self, folder: &Path) -> bool {
        !self.ignores(folder)
            || self.dirs().any(|dir| dir.starts_with(folder))
            || self.tracked_but_ignored().iter().any(|file| file.starts_with(folder))
    }

    /// The regular files that a filter accepts: those in the workspace first, and sorted.
    /// Each thread gets a filter of its own, which can reuse its buffers. Symlinks are not followed.
    pub fn walk<F: FnMut(&Path) -> bool + Send>(&self, new_filter: impl Fn() -> F) -> Vec<PathBuf> {
        self.walk_within(None, new_filter)
    }

    /// As [`walk`](Self::walk), but only in the file or folder `scope`, if there is one.
    pub fn walk_within<F: FnMut(&Path) -> bool + Send>(
        &self,
        scope: Option<&Path>,
        new_filter: impl Fn() -> F,
    ) -> Vec<PathBuf> {
        let found = Mutex::new(Vec::new());
        let is_in_scope = |path: &Path| scope.is_none_or(|scope| path.starts_with(scope));
        for area in &self.areas {
            if area.honours_gitignore && area.dir.ancestors().any(has_unsafe_rules) {
                continue;
            }
            area.walker().filter_entry(self.entry_filter(area, scope)).build_parallel().run(|| {
                let found = &found;
                let mut accepts = new_filter();
                Box::new(move |entry| {
                    if let Ok(entry) = entry
                        && entry.file_type().is_some_and(|kind| kind.is_file())
                        && is_in_scope(entry.path())
                        && accepts(entry.path())
                    {
                        found.lock().unwrap_or_else(PoisonError::into_inner).push(entry.into_path());
                    }
                    WalkState::Continue
                })
            });
        }
        let mut found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut accepts = new_filter();
        found.extend(self.tracked_but_ignored().iter().filter(|path| is_in_scope(path) && accepts(path)).cloned());
        found.sort_by_cached_key(|path| (!path.starts_with(&self.areas[0].dir), path.as_os_str().to_owned()));
        found.dedup();
        found
    }

    /// Keeps a walk of `area` out of `.git`, the other areas, the state folder and folders that are off the scope.
    fn entry_filter(&self, area: &Area, scope: Option<&Path>) -> impl Fn(&DirEntry) -> bool + Send + Sync + use<> {
        let skipped: Vec<PathBuf> = self.dirs().map(Path::to_path_buf).chain(self.state_folder.clone()).collect();
        let scope = scope.map(Path::to_path_buf);
        let honours_gitignore = area.honours_gitignore;
        move |entry| {
            if entry.file_name() == ".git" {
                return false;
            }
            if entry.file_type().is_some_and(|kind| !kind.is_dir()) {
                return true;
            }
            let folder = entry.path();
            let is_off_scope =
                scope.as_ref().is_some_and(|scope| !folder.starts_with(scope) && !scope.starts_with(folder));
            let is_skipped = skipped.iter().any(|other| other == folder);
            !(is_off_scope || is_skipped || honours_gitignore && has_unsafe_rules(folder))
        }
    }

    /// Empty without git. A tracked symlink is left out, as it is from walks.
    fn tracked_but_ignored(&self) -> &BTreeSet<PathBuf> {
        self.tracked_but_ignored.get_or_init(|| {
            let repositories: BTreeMap<_, _> =
                self.dirs().filter_map(Repository::around).map(|found| (found.top.clone(), found)).collect();
            let tracked = repositories.values().flat_map(|found| found.tracked_but_ignored().unwrap_or_default());
            let is_regular =
                |path: &PathBuf| path.is_file() && dunce::canonicalize(path).is_ok_and(|real| real == *path);
            tracked.filter(|path| self.dirs().any(|dir| path.starts_with(dir))).filter(is_regular).collect()
        })
    }
}

impl Area {
    fn new(dir: PathBuf, honours_gitignore: bool) -> Self {
        Self { dir, honours_gitignore, rules: Mutex::new(None) }
    }

    fn has_rule_against(&self, path: &Path) -> bool {
        let Ok(inner) = path.strip_prefix(&self.dir) else { return false };
        let mut rules = self.rules.lock().unwrap_or_else(PoisonError::into_inner);
        let rules = rules.get_or_insert_with(|| self.walker().build_matchers());
        rules.iter_mut().any(|rules| rules.matched(inner, path.is_dir()).is_ignore())
    }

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
