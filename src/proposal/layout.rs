//! How proposals are laid out in folders: OpenSpec, spec-kit, Kiro, KEPs and the like.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::document::{Syntax, extension};
use crate::workspace::debate_file::has_debate_name;

/// File names without their extension, in the order in which to read them. The first that exists is the main one.
const READING_ORDER: [&str; 11] = [
    "proposal",
    "spec",
    "requirements",
    "bugfix",
    "rfc",
    "readme",
    "index",
    "design",
    "plan",
    "research",
    "data-model",
];
const TASK_LISTS: [&str; 7] = ["tasks", "task", "todo", "todos", "checklist", "progress", "task-list"];
/// The formats of the API schemas that spec-kit keeps in `contracts/`.
const CONTRACT_EXTENSIONS: [&str; 7] = ["yaml", "yml", "json", "proto", "graphql", "gql", "sql"];

/// A folder's files, without hidden files, debates named as such, and what git ignores.
pub(super) struct FolderContents {
    /// The main document first and task lists last.
    pub documents: Vec<PathBuf>,
    pub others: Vec<PathBuf>,
}

impl FolderContents {
    pub fn of(folder: &Path) -> FolderContents {
        // Only ignore rules that every clone has may decide what the fingerprint covers.
        let walk = WalkBuilder::new(folder)
            .git_global(false)
            .git_exclude(false)
            .ignore(false)
            .filter_entry(|entry| entry.file_name() != "node_modules")
            .sort_by_file_name(Ord::cmp)
            .build();
        let files = walk.flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file());
        let files: Vec<PathBuf> = files.filter(|path| !has_debate_name(&path.with_extension("md"))).collect();

        // Beside other documents, an HTML file is more often a mock-up or an export than a part of the design.
        let has_text = files.iter().any(|path| matches!(Syntax::of(path), Syntax::Markdown | Syntax::Plain));
        let (mut documents, others): (Vec<_>, Vec<_>) = files.into_iter().partition(|path| match Syntax::of(path) {
            Syntax::Markdown | Syntax::Plain => true,
            Syntax::Html => !has_text || has_generic_name(path),
            Syntax::Code => is_contract(path),
        });
        documents.sort_by_cached_key(|path| {
            let rank = READING_ORDER.iter().position(|name| *name == stem(path)).unwrap_or(READING_ORDER.len());
            (is_task_list(path), path.components().count(), rank)
        });
        FolderContents { documents, others }
    }
}

/// Whether the file records progress, so that editing it leaves the proposal as it was.
pub fn is_task_list(path: &Path) -> bool {
    TASK_LISTS.contains(&stem(path).as_str()) || folder_name(path.parent()) == "checklists"
}

/// Whether the name is one that many proposals share, such as `spec.md`.
pub(super) fn has_generic_name(path: &Path) -> bool {
    READING_ORDER.contains(&stem(path).as_str())
}

/// The proposal folder that is `start` or holds it, looking no higher than `top`.
pub fn proposal_folder_of<'a>(start: &'a Path, top: &Path) -> Option<&'a Path> {
    let folders = || start.ancestors().take_while(|folder| folder.starts_with(top));
    // An OpenSpec change has `specs/NAME/spec.md` inside it, which would pass for a proposal of its own.
    folders().find(|folder| is_openspec_change(folder)).or_else(|| folders().find(|folder| is_proposal_folder(folder)))
}

fn is_openspec_change(folder: &Path) -> bool {
    let mut names = folder.ancestors().map(|ancestor| folder_name(Some(ancestor)));
    let is_archive = names.next().is_some_and(|name| name == "archive");
    let above: Vec<String> = names.skip_while(|name| name == "archive").take(2).collect();
    !is_archive && above == ["changes", "openspec"]
}

fn is_proposal_folder(folder: &Path) -> bool {
    // A whole repository is not one proposal, whatever lies at its top.
    if folder.join(".git").exists() {
        return false;
    }
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let stems: Vec<String> = entries
        .filter(|path| Syntax::of(path) != Syntax::Code && extension(path) != "txt")
        .map(|path| stem(&path))
        .collect();
    let has = |name: &str| stems.iter().any(|stem| stem == name);
    let parent = folder_name(folder.parent());
    let is_numbered =
        folder_name(Some(folder)).split_once('-').is_some_and(|(number, _)| number.parse::<u32>().is_ok());
    let is_in_collection = folder.ancestors().skip(1).take(2).any(|above| {
        matches!(folder_name(Some(above)).as_str(), "keps" | "rfcs" | "text" | "proposals" | "adr" | "designs")
    });
    has("proposal")
        || has("spec")
        || (has("requirements") && has("design"))
        || (parent == "specs" && ["requirements", "bugfix", "design", "plan"].into_iter().any(has))
        || folder.join("kep.yaml").exists()
        || (is_numbered && is_in_collection && !stems.is_empty())
}

fn is_contract(path: &Path) -> bool {
    folder_name(path.parent()) == "contracts" && CONTRACT_EXTENSIONS.contains(&extension(path).as_str())
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn folder_name(folder: Option<&Path>) -> String {
    folder.and_then(Path::file_name).unwrap_or_default().to_string_lossy().to_lowercase()
}
