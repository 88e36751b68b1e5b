//! A last line that tells a file we wrote, in any version, from one that a person wrote or edited.

use std::path::Path;

use crate::text::edits::with_lf;
use crate::text::short_hash;

pub fn stamped(path: &Path, text: &str) -> String {
    let text = with_lf(text);
    let hash = short_hash(text.as_bytes(), 8);
    let note = format!("Written by `debate install` ({hash})");
    if path.extension().is_some_and(|extension| extension == "toml") {
        format!("{text}\n# {note}\n")
    } else {
        format!("{text}\n<!-- {note} -->\n")
    }
}

pub fn is_untouched(path: &Path, file: &str) -> bool {
    file.trim_end().rsplit_once('\n').is_some_and(|(text, _)| stamped(path, text).trim_end() == file.trim_end())
}
