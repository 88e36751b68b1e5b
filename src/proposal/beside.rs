//! Finding an artifact from its proposal, and a proposal that has moved from its artifact.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::document::Syntax;
use crate::engine::subject::{Origin, Subject};
use crate::workspace::debate_file::{date_in_name, has_debate_name};
use crate::workspace::roots::Roots;

/// How the name of a file's artifact ends: `0042.md` is debated in `0042.debate.md`.
pub const FILE_ENDING: &str = ".debate.md";

/// The files in `folder` that are named as artifacts. Those on one proposal are in order, newest first.
pub fn artifacts_in(folder: &Path) -> Vec<PathBuf> {
    let mut artifacts: Vec<PathBuf> = entries(folder).filter(|path| has_debate_name(path)).collect();
    // Of `x.debate.md`, `x-9.debate.md` and `x-10.debate.md`, the longer name is the newer.
    artifacts.sort_by_cached_key(|path| Reverse((date_in_name(path), path.as_os_str().len(), path.clone())));
    artifacts
}

/// Whether `artifact` has a name that a debate on the file `proposal` gets.
pub fn is_named_after(artifact: &Path, proposal: &Path) -> bool {
    let stem = proposal.file_stem().unwrap_or_default().to_string_lossy();
    proposal_stems(artifact).iter().any(|candidate| *candidate == stem)
}

/// Where the proposal of the debate in `artifact` is now. If it is gone from the place on record, it is looked for
/// beside the artifact, since the two are usually moved or renamed together.
pub fn current_origin(roots: &Roots, artifact: &Path, subject: &Subject) -> Origin {
    let exists = |path: &Path| roots.resolve(path).is_ok_and(|real| real.exists());
    let here = artifact.parent().unwrap_or(artifact);
    match &subject.origin {
        Origin::File(file) if !exists(Path::new(file)) => {
            Origin::File(moved_file(artifact, file).map_or_else(|| file.clone(), |path| roots.relative(&path)))
        }
        Origin::Files(files) => {
            let old_folder = files.first().and_then(|main| Path::new(main).parent()).unwrap_or(Path::new(""));
            let follow = |(index, file): (usize, &String)| {
                let moved = match index {
                    _ if exists(Path::new(file)) => None,
                    0 => moved_file(artifact, file),
                    _ => pathdiff::diff_paths(file, old_folder).map(|inner| here.join(inner)),
                };
                moved.filter(|path| exists(path)).map_or_else(|| file.clone(), |path| roots.relative(&path))
            };
            Origin::Files(files.iter().enumerate().map(follow).collect())
        }
        Origin::Folder(folder) => {
            // `git mv` may leave the old folder behind, for the sake of untracked files, so its documents decide.
            let documents = || subject.sources.iter().filter_map(|source| Path::new(source).strip_prefix(folder).ok());
            let holds_documents = |place: &Path| documents().any(|inner| exists(&place.join(inner)));
            if !holds_documents(Path::new(folder)) && holds_documents(here) {
                Origin::Folder(roots.relative(here))
            } else {
                subject.origin.clone()
            }
        }
        Origin::File(_) | Origin::Holder | Origin::Thread(_) | Origin::Typed => subject.origin.clone(),
    }
}

/// The file beside `artifact` that is named after it, else the one with the name that the proposal had.
fn moved_file(artifact: &Path, old: &str) -> Option<PathBuf> {
    let old = Path::new(old);
    let folder = artifact.parent()?;
    let same_name = Some(folder.join(old.file_name()?)).filter(|path| path.is_file());
    if same_name.is_some() && is_named_after(artifact, old) {
        return same_name;
    }
    let renamed = proposal_stems(artifact).into_iter().find_map(|stem| {
        let is_candidate = |path: &PathBuf| {
            path.is_file()
                && path.file_stem().is_some_and(|found| *found == *stem)
                && (path.extension() == old.extension() || Syntax::of(path) != Syntax::Code)
        };
        entries(folder).filter(is_candidate).min_by_key(|path| (path.extension() != old.extension(), path.clone()))
    });
    renamed.or(same_name)
}

/// `plan-2.debate.md` is a debate on `plan-2`, or the second debate on `plan`.
fn proposal_stems(artifact: &Path) -> Vec<String> {
    let name = artifact.file_name().unwrap_or_default().to_string_lossy();
    let Some(stem) = name.strip_suffix(FILE_ENDING) else { return Vec::new() };
    let unnumbered = stem.rsplit_once('-').filter(|(_, number)| number.parse::<u32>().is_ok()).map(|(start, _)| start);
    [stem].into_iter().chain(unnumbered).map(str::to_owned).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
