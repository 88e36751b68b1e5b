//! Telling whether a quote that an artifact holds is still in its file.

use std::path::Path;

use regex::Regex;

use super::matching::Matcher;
use super::{Syntax, comment};
use crate::text::line::{defuse_marks, printable};
use crate::workspace::roots::keys::KEY_REMOVED;

/// The line of `text`, the content of the file at `path`, that now has a quote which was once found there.
pub fn find_stored_quote(path: &Path, text: &str, quote: &str) -> Option<u32> {
    // The file is compared as an artifact would hold it: without invisible characters or a forged mark.
    let text = printable(text);
    let text = defuse_marks(&text);
    let syntax = Syntax::of(path);
    let line = first_line(&text, syntax, quote).or_else(|| line_of_redacted(&text, quote));
    if line.is_none() && syntax == Syntax::Code { line_of_version_1_quote(&text, quote) } else { line }
}

fn first_line(text: &str, syntax: Syntax, quote: &str) -> Option<u32> {
    line_at(text, Matcher::new(text, syntax).find(quote).first()?.start)
}

fn line_at(text: &str, offset: usize) -> Option<u32> {
    u32::try_from(text[..offset].matches('\n').count() + 1).ok()
}

/// A key or the home folder was replaced in the quote after it had been found. The check may run on another machine,
/// which knows neither, so any text on one line may stand in their place.
fn line_of_redacted(text: &str, quote: &str) -> Option<u32> {
    const GAP: char = '\0';
    let mut gapped = quote.replace(KEY_REMOVED, "\0").replace("[key]", "\0");
    for (tilde, _) in gapped.clone().match_indices('~') {
        if !gapped[tilde + 1..].starts_with(char::is_alphanumeric) {
            gapped.replace_range(tilde..=tilde, "\0");
        }
    }
    if !gapped.contains(GAP) {
        return None;
    }
    let piece_pattern = |piece: &str| piece.split_whitespace().map(regex::escape).collect::<Vec<_>>().join(r"\s*");
    let pattern = gapped.split(GAP).map(piece_pattern).collect::<Vec<_>>().join(r"\s*.+\s*");
    line_at(text, Regex::new(&pattern).ok()?.find(text)?.start())
}

/// Version 1 artifacts hold the speaker's wording of a quote, not the source's. It may end in a full stop that the
/// code lacks, or run over several lines of a comment without their markers.
fn line_of_version_1_quote(text: &str, quote: &str) -> Option<u32> {
    if !comment::is_sentence(quote) {
        let unpunctuated = quote.trim_matches('`').trim_end_matches(['.', ',']);
        return first_line(text, Syntax::Code, unpunctuated);
    }
    let lines = text.lines().map(str::trim_start).map(|line| comment::without_marker(line).unwrap_or(line));
    let uncommented = lines.collect::<Vec<_>>().join("\n");
    first_line(&uncommented, Syntax::Prose, quote)
}
