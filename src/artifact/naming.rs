//! Artifacts' file names.

use std::path::{Path, PathBuf};

use crate::workspace::Thread;
use crate::workspace::debate_file::{date_in_name, has_debate_name, is_debate_file};
use crate::workspace::roots::Roots;

/// The thread's artifacts, newest first. Notes that are only named like one are left out.
pub fn in_thread(thread: &Thread) -> Vec<PathBuf> {
    let is_debate = |path: &Path| {
        has_debate_name(path) || Roots::new(&thread.dir, &[]).is_ok_and(|roots| is_debate_file(&roots, path))
    };
    named_like_debates(thread).into_iter().filter(|path| is_debate(path)).collect()
}

/// The thread's artifacts, and any notes that are named like one, newest first.
pub fn named_like_debates(thread: &Thread) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(thread.artifacts_dir()).into_iter().flatten().flatten();
    let mut dated: Vec<_> = entries.filter_map(|entry| Some((date_in_name(&entry.path())?, entry.path()))).collect();
    dated.sort_by(|a, b| b.cmp(a));
    dated.into_iter().map(|(_, path)| path).collect()
}

/// `folder/STEM.md`, else with `-2`, `-3` and so on before `ending`.
pub fn free_path(folder: &Path, stem: &str, ending: &str) -> PathBuf {
    let numbered = (2..).map(|number| folder.join(format!("{stem}-{number}{ending}")));
    let first = folder.join(format!("{stem}{ending}"));
    std::iter::once(first.clone()).chain(numbered).find(|path| path.symlink_metadata().is_err()).unwrap_or(first)
}
