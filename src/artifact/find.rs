//! Artifacts' file names.

use std::path::{Path, PathBuf};

use crate::workspace::Thread;

/// The thread's artifacts, newest first.
pub fn in_thread(thread: &Thread) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(thread.artifacts_dir()).into_iter().flatten().flatten();
    let mut dated: Vec<_> =
        entries.filter_map(|entry| Some((age(entry.file_name().to_str()?)?, entry.path()))).collect();
    dated.sort_by(|a, b| b.cmp(a));
    dated.into_iter().map(|(_, path)| path).collect()
}

/// `folder/STEM.md`, else with `-2`, `-3` and so on before `ending`.
pub fn free_path(folder: &Path, stem: &str, ending: &str) -> PathBuf {
    let numbered = (2..).map(|number| folder.join(format!("{stem}-{number}{ending}")));
    let first = folder.join(format!("{stem}{ending}"));
    std::iter::once(first.clone()).chain(numbered).find(|path| path.symlink_metadata().is_err()).unwrap_or(first)
}

/// The date and number in `debate-YYYYMMDD[-N].md`, or the date in a chat skill's `YYYYMMDD-debate[-SLUG].md`.
fn age(name: &str) -> Option<(u32, u32)> {
    let name = name.to_lowercase();
    let date = |text: &str| text.parse().ok().filter(|_| text.len() == 8);
    match name.strip_suffix(".md")?.split('-').collect::<Vec<_>>()[..] {
        ["debate", day] | [day, "debate", ..] => Some((date(day)?, 1)),
        ["debate", day, number, ..] => Some((date(day)?, number.parse().unwrap_or(1))),
        _ => None,
    }
}
