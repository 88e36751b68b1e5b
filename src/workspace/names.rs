//! Matching the names that people type.

use unicode_normalization::UnicodeNormalization;

/// A name without case, separators or differences of Unicode form. `C#` and `C++` stay apart.
pub fn fold(name: &str) -> String {
    name.nfkc().flat_map(char::to_lowercase).filter(|&c| c.is_alphanumeric() || c == '#' || c == '+').collect()
}

/// The first few names, and how many more there are.
pub fn some_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(8).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
