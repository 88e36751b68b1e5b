//! Which proposal, if any, a `require` pattern makes of a file.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobMatcher};

use crate::proposal::Syntax;
use crate::proposal::layout::{is_task_list, proposal_folder_of};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];
/// Words that, beside "template", still name a template and not a proposal about templates.
const TEMPLATE_QUALIFIERS: [&str; 19] = [
    "adr", "madr", "rfc", "kep", "pep", "design", "doc", "proposal", "spec", "plan", "change", "decision", "record",
    "feature", "bare", "minimal", "short", "long", "full",
];

/// A file or folder that must have a debate.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Required {
    pub path: PathBuf,
    pub pattern: String,
}

pub struct Pattern {
    /// The folder of the settings file, which the pattern starts from.
    root: PathBuf,
    text: String,
    matcher: GlobMatcher,
}

impl Pattern {
    pub fn new(root: &Path, glob: &Glob) -> Self {
        Self { root: root.to_owned(), text: glob.glob().to_owned(), matcher: glob.compile_matcher() }
    }

    /// `file` is absolute, and may have been deleted.
    pub fn proposal_of(&self, file: &Path) -> Option<Required> {
        let inner = file.strip_prefix(&self.root).ok()?;
        let outermost_match = file.ancestors().filter(|path| self.matches(path)).last()?;
        let is_archived = inner.iter().any(|name| name.eq_ignore_ascii_case("archive"));
        if is_archived || is_task_list(file) || inner.iter().any(|name| is_template(Path::new(name))) {
            return None;
        }
        let known_layout = proposal_folder_of(file.parent()?, outermost_match);
        // A pattern such as `docs/adr` names a collection of proposals, and `changes/*` each one's folder.
        let is_one_folder = !self.matches(file) && self.text.contains(WILDCARDS);
        let path = match known_layout {
            Some(folder) => folder,
            None if is_one_folder => outermost_match,
            None if self.is_proposal_file(file) => file,
            None => return None,
        };
        Some(Required { path: path.to_owned(), pattern: self.text.clone() })
    }

    fn matches(&self, path: &Path) -> bool {
        path.strip_prefix(&self.root).is_ok_and(|inner| inner != Path::new("") && self.matcher.is_match(inner))
    }

    fn is_proposal_file(&self, file: &Path) -> bool {
        let last_part = self.text.rsplit('/').next().unwrap_or_default();
        let is_named_exactly = self.matches(file) && !last_part.contains(WILDCARDS);
        let has_named_extension = self.matches(file) && last_part.contains('.') && !last_part.ends_with('*');
        is_named_exactly || ((has_named_extension || is_document(file)) && !self.is_index(file))
    }

    /// A README that lists its folder's proposals. One that has a folder to itself is the proposal, as in a KEP.
    fn is_index(&self, file: &Path) -> bool {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        if !["readme", "index", "_index"].contains(&stem.as_str()) {
            return false;
        }
        let fixed_folders = self.text.split('/').take_while(|part| !part.contains(WILDCARDS)).count();
        let depth = file.strip_prefix(&self.root).map_or(0, |inner| inner.iter().count() - 1);
        let siblings = file.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
        let is_other_proposal = |path: PathBuf| {
            let is_debate = crate::workspace::debate_file::has_debate_name(&path);
            path != file && !is_debate && (is_document(&path) || path.join("README.md").exists())
        };
        depth <= fixed_folders || siblings.map(|entry| entry.path()).any(is_other_proposal)
    }
}

/// Whether the name is that of a text document, and not of an image or of code.
pub fn is_document(path: &Path) -> bool {
    Syntax::of(path) != Syntax::Code
}

/// True of `0000-template.md`, `adr-template.md` and `templates`, but not of `0012-email-templates.md`.
fn is_template(name: &Path) -> bool {
    let name = if is_document(name) { name.with_extension("") } else { name.to_owned() };
    let name = name.to_string_lossy().to_lowercase();
    let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_template_word = |word: &str| ["template", "templates"].contains(&word);
    // `0000`, `NNNN` or `XXXX`. A proposal with a real number is not a template, unless that is all its name says.
    let is_placeholder = |word: &str| word.len() > 1 && word.chars().all(|c| "0nxy".contains(c));
    let is_generic = |word: &str| {
        is_template_word(word) || TEMPLATE_QUALIFIERS.contains(&word) || word.chars().all(|c| c.is_ascii_digit())
    };
    words.iter().any(|word| is_template_word(word)) && words.iter().all(|word| is_generic(word) || is_placeholder(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_is_told_from_a_proposal_about_templates() {
        for name in ["template.md", "_TEMPLATE.md", "0000-template.md", "adr-template-bare.md", "NNNN-kep-template"] {
            assert!(is_template(Path::new(name)), "{name}");
        }
        for name in ["0012-email-templates.md", "add-template-engine", "0007-design.md", "0000-templated-mail.md"] {
            assert!(!is_template(Path::new(name)), "{name}");
        }
    }
}
