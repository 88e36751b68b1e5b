//! The changes on the current branch, which `debate verify` checks against a debate.

use std::path::Path;

use super::patch::{ChangeKind, FilePatch, LeftOut, Patches};
use crate::error::{Error, Result};
use crate::research::excerpt::{self, LineRange};
use crate::research::files::Files;
use crate::text::line::{counted, joined};
use crate::workspace::git::Repository;
use crate::workspace::roots::Roots;

const MAX_NAMED_IN_ERROR: usize = 5;

/// What differs between the working tree, untracked files included, and the commit at which the branch left its base.
#[derive(Debug, Clone)]
pub struct Changes {
    /// The base as the user named it, or as it was found.
    pub base: String,
    patches: Patches,
}

impl Changes {
    /// With no `base` it takes origin's default branch, else `main` or `master`. It is an error if nothing changed.
    pub fn since(roots: &Roots, base: Option<&str>) -> Result<Self> {
        let files = Files::new(roots.clone(), None);
        let repository = Repository::around(files.workspace()).ok_or_else(|| {
            Error::input(
                "this is not a git repository, so there are no changes to look at",
                "Run it in a clone, on the branch that implements the proposal.",
            )
        })?;
        let base = match base {
            Some(base) => base.to_owned(),
            None => repository.default_base()?,
        };
        let merge_base = repository.merge_base(&base)?;
        let patches = Patches::new(&files, &repository, &repository.changes_since(&merge_base)?)?;
        if patches.files.is_empty() {
            return Err(nothing_changed(&base, &patches.left_out, repository.is_shallow()?));
        }
        Ok(Self { base, patches })
    }

    /// The changed files whose diff is shown, sorted by path. Never empty.
    pub fn files(&self) -> &[FilePatch] {
        &self.patches.files
    }

    /// The changed files whose diff is withheld, such as secret files, artifacts and binary files.
    pub fn left_out(&self) -> &[LeftOut] {
        &self.patches.left_out
    }

    /// Whether the file at `path`, from the workspace, was changed in any way.
    pub fn touches(&self, path: &str) -> bool {
        let was_there = |file: &FilePatch| matches!(&file.kind, ChangeKind::Renamed { from } if from == path);
        self.files().iter().any(|file| file.path == path || was_there(file))
            || self.left_out().iter().any(|file| file.path == path)
    }

    /// The list of changed files, then the diff if both fit in about `max_bytes`. Says what is not shown.
    pub fn for_prompt(&self, max_bytes: usize) -> String {
        let listing = self.listing();
        let diff = self.patches.diff();
        let label = format!("{} changed since {}", counted(self.files().len(), "file"), excerpt::one_line(&self.base));
        if listing.len() + diff.len() <= max_bytes {
            return format!("{}\n\n{}", excerpt::frame(&label, &listing, ""), excerpt::frame("The diff", &diff, ""));
        }
        let mut note = "The diff is too large to show here. Read it with the diff tool, by file or folder.".to_owned();
        let mut shown = listing.as_str();
        if listing.len() > max_bytes {
            shown = listing[..listing.floor_char_boundary(max_bytes)].rsplit_once('\n').map_or("", |(lines, _)| lines);
            note += " This list is cut too: with no path, the tool starts with the whole list.";
        }
        excerpt::frame(&label, shown, &note)
    }

    /// The `diff` tool: the diff of one file or folder, or else the list of files and then every diff.
    pub(in crate::research) fn page(&self, files: &Files, name: Option<&str>, range: LineRange) -> String {
        let scope = name.map(|name| files.name(Path::new(&name.trim().replace('\\', "/"))));
        let text = match scope.filter(|scope| scope != ".") {
            None => format!("{}\n{}", self.listing(), self.patches.diff()),
            Some(scope) => {
                let is_in_scope = |path: &str| Path::new(path).starts_with(&scope);
                let chosen = Patches {
                    files: self.files().iter().filter(|file| is_in_scope(&file.path)).cloned().collect(),
                    left_out: self.left_out().iter().filter(|file| is_in_scope(&file.path)).cloned().collect(),
                };
                chosen.left_out_lines() + &chosen.diff()
            }
        };
        if text.is_empty() {
            return "The branch changes nothing at that path. Use a path from the list of changed files.".into();
        }
        excerpt::page("The diff", &text, range, |next| format!("call diff again with from_line {next}"))
    }

    fn listing(&self) -> String {
        let changed: String = self.files().iter().map(|file| format!("{file}\n")).collect();
        changed + &self.patches.left_out_lines()
    }
}

fn nothing_changed(base: &str, left_out: &[LeftOut], is_shallow: bool) -> Error {
    let mut message = format!("nothing has changed since {base}");
    if !left_out.is_empty() {
        let more = if left_out.len() > MAX_NAMED_IN_ERROR { " and more" } else { "" };
        message += &format!(", apart from {}{more}", joined(left_out.iter().take(MAX_NAMED_IN_ERROR)));
    }
    let mut hint = "Switch to the branch with the code, or name an earlier commit, as in `--base HEAD~3`.".to_owned();
    if is_shallow {
        hint += " This clone is shallow, so run `git fetch --unshallow` first.";
    }
    Error::input(message, hint)
}
