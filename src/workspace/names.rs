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

/// The candidate that `typed` is most likely a misspelling of, if any is close.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = fold(typed);
    let allowed = if typed.chars().count() < 6 { 1 } else { 2 };
    let distances = candidates.into_iter().map(|name| (strsim::osa_distance(&typed, &fold(name)), name));
    let (distance, name) = distances.min_by_key(|(distance, _)| *distance)?;
    (distance <= allowed && distance < typed.chars().count()).then_some(name)
}
