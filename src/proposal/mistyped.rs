//! Telling a mistyped path from a typed proposal, and suggesting what was meant.

use std::path::{Path, PathBuf};

use super::arguments::Shell;
use super::document::{Syntax, export_advice};
use crate::error::Error;
use crate::workspace::debate_file::has_debate_name;
use crate::workspace::names;

/// Up to this many words that end like a file's name are taken for one, whatever the words are.
const MAX_WORDS_IN_NAME: usize = 4;
/// Words that are common in a sentence and rare in a file's name.
const SENTENCE_WORDS: [&str; 16] = [
    "we", "i", "should", "shall", "let's", "is", "are", "will", "can", "must", "into", "instead", "the", "a", "with",
    "from",
];
/// How many files the search for a name looks at.
const MAX_SEARCHED: usize = 20_000;

/// Whether words with a space in them, which name no file, were probably meant to.
/// In doubt they were: an error costs a moment, and a debate on a path costs money.
pub fn looks_like_path(shell: &Shell, text: &str) -> bool {
    if text.contains('\n') || text.contains("://") {
        return false;
    }
    let words: Vec<&str> = text.split_whitespace().collect();
    let first = words.first().copied().unwrap_or_default();
    let is_short = words.len() <= MAX_WORDS_IN_NAME;
    let is_sentence = words.iter().any(|word| SENTENCE_WORDS.contains(&word.to_lowercase().as_str()));
    let starts_like_path = first.contains(['/', '\\']);
    if is_document_name(text) && (is_short || starts_like_path || !is_sentence) {
        return true;
    }
    if corrected(shell, text).is_some() {
        return true;
    }
    // `src/pay.rs should retry` starts with a file, and `/api/users should page` with no folder.
    let top_folder = text.get(1..).and_then(|rest| rest.find(['/', '\\'])).and_then(|at| text.get(..at + 2));
    let is_in_a_folder = top_folder.is_some_and(|folder| corrected(shell, folder).is_some()) && !shell.exists(first);
    // In `TCP/IP` or `CI/CD`, a slash joins two abbreviations.
    let is_abbreviation = |word: &str| !word.contains(char::is_lowercase) || word == "and/or";
    let has_separator =
        words.iter().any(|word| word.contains(['/', '\\']) && !is_abbreviation(word) && !shell.exists(word));
    let is_short_path = is_short && has_separator && !is_instruction(first);
    !is_sentence && (is_in_a_folder || is_short_path || text.ends_with('/'))
}

/// Whether a word has a separator or an extension.
pub fn has_path_marks(word: &str) -> bool {
    word.contains(['/', '\\']) || Path::new(word).extension().is_some_and(|extension| !extension.is_empty())
}

/// The error for an argument that names nothing, with the likeliest next step.
pub fn error(shell: &Shell, text: &str) -> Error {
    if let Some(command) = names::nearest(text, shell.commands.iter().copied()) {
        return unknown_command(text, command);
    }
    let has_space = text.contains(char::is_whitespace);
    let is_path = has_space || has_path_marks(text);
    let message = if is_path {
        format!("{text} does not exist")
    } else {
        format!("`{text}` is not a command, a file or a folder")
    };
    let threads = shell.workspace.threads().unwrap_or_default();
    let thread = names::nearest(text, threads.iter().map(|thread| thread.name.as_str()));
    let suggestion = if let Some(name) = thread {
        format!("Did you mean the thread, `--thread {}`?", quoted(name))
    } else if let Some(path) = corrected(shell, text).or_else(|| found_elsewhere(shell, text)) {
        format!("Did you mean {}?", quoted(&shown(shell, &path)))
    } else if text.starts_with("www.") || text.split('/').next().is_some_and(|host| host.ends_with(".com")) {
        format!("Did you mean https://{text}?")
    } else if is_path {
        "Check the path.".into()
    } else {
        "Name a file, a folder or a URL, or put a sentence in quotes. `debate --help` lists the commands.".into()
    };
    let as_text = if has_space || !is_path { " To debate it as text, pass it with --proposal." } else { "" };
    Error::input(message, format!("{suggestion}{as_text}"))
}

pub fn unknown_command(word: &str, command: &str) -> Error {
    Error::input(format!("`{word}` is not a command, a file or a folder"), format!("Did you mean `debate {command}`?"))
}

/// The argument as it must be typed at a shell.
pub fn quoted(argument: &str) -> String {
    if argument.contains(char::is_whitespace) { format!("\"{argument}\"") } else { argument.to_owned() }
}

/// Whether the word is a verb that short proposals often start with, as in "Drop /v1/users".
fn is_instruction(word: &str) -> bool {
    const VERBS: [&str; 14] = [
        "add",
        "adopt",
        "cache",
        "delete",
        "deprecate",
        "drop",
        "merge",
        "move",
        "remove",
        "rename",
        "replace",
        "rewrite",
        "split",
        "use",
    ];
    VERBS.contains(&word.to_lowercase().as_str())
}

fn is_document_name(text: &str) -> bool {
    Syntax::of(Path::new(text)) != Syntax::Code || export_advice(Path::new(text)).is_some()
}

/// The existing path that `text` is a near miss for, correcting each name along it.
fn corrected(shell: &Shell, text: &str) -> Option<PathBuf> {
    let mut path = PathBuf::new();
    for part in shell.path(&text.replace('\\', "/")).components() {
        if path.join(part).exists() || path.as_os_str().is_empty() {
            path.push(part);
            continue;
        }
        let entries = std::fs::read_dir(&path).ok()?.flatten().map(|entry| entry.path());
        let mut siblings: Vec<PathBuf> = entries.filter(|sibling| !has_debate_name(sibling)).collect();
        siblings.sort();
        path = nearest_path(Path::new(part.as_os_str()), &siblings, text.contains(' '))?;
    }
    Some(path)
}

/// With `needs_space`, a name that has a space is only matched to another such name, since "add dark mode" is a
/// proposal even beside the folder `add-dark-mode`.
fn nearest_path(typed: &Path, candidates: &[PathBuf], needs_space: bool) -> Option<PathBuf> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let is_phrase = needs_space && name(typed).contains(' ') && !is_document_name(&name(typed));
    let candidates = candidates.iter().filter(|path| !is_phrase || name(path).contains(' '));
    let stems: Vec<(String, &PathBuf)> = candidates.map(|path| (stem(path), path)).collect();
    let typed_stem = stem(typed);
    // People also type only the number of a numbered document.
    let is_its_start = |found: &str| typed_stem.len() >= 3 && found.starts_with(&format!("{typed_stem}-"));
    let best = names::nearest(&typed_stem, stems.iter().map(|(found, _)| found.as_str()));
    let chosen = stems.iter().find(|(found, _)| is_its_start(found));
    chosen.or_else(|| stems.iter().find(|(found, _)| Some(found.as_str()) == best)).map(|(_, path)| (*path).clone())
}

/// A file or folder of the same name in another folder of the workspace.
fn found_elsewhere(shell: &Shell, text: &str) -> Option<PathBuf> {
    let name = Path::new(text).file_name()?;
    let walk = ignore::WalkBuilder::new(&shell.workspace.root).sort_by_file_name(Ord::cmp).build();
    let mut paths = walk.flatten().take(MAX_SEARCHED).map(ignore::DirEntry::into_path);
    paths.find(|path| {
        [path.file_name(), path.file_stem()].into_iter().flatten().any(|found| found.eq_ignore_ascii_case(name))
    })
}

fn shown(shell: &Shell, path: &Path) -> String {
    let relative = pathdiff::diff_paths(path, shell.start).filter(|_| path.starts_with(&shell.workspace.root));
    relative.as_deref().unwrap_or(path).display().to_string()
}
