//! Searching files. A fast parallel pass finds the files that may match. Those are then read under the usual rules.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use regex::bytes::{Regex, RegexBuilder};

use super::glob::Pattern;
use super::{Denial, Files};
use crate::research::excerpt::{self, CUT, MAX_BYTES};
use crate::workspace::roots::MAX_FILE_BYTES;
use crate::workspace::text::decode;

const MAX_MATCHES: usize = 100;
/// So that one noisy file does not crowd out the others.
const MAX_MATCHES_PER_FILE: usize = 20;
const MAX_FILES: usize = 200;
const MAX_CONTEXT_LINES: usize = 20;
const MAX_LINE_BYTES: usize = 300;
/// Enough to tell a binary file without reading all of it.
const HEAD_BYTES: usize = 64 << 10;

/// The arguments of the `grep` tool.
pub struct Search {
    pub pattern: String,
    pub glob: Option<String>,
    /// The one file or folder to search.
    pub path: Option<String>,
    /// How many lines to show before and after each match.
    pub context: usize,
    pub files_only: bool,
}

/// A file in which the pattern matches.
struct Hit {
    name: String,
    text: String,
    /// The matching lines, counted from 0.
    lines: Vec<usize>,
}

/// The content of a result, and whether more matched than it holds.
#[derive(Default)]
struct Rows {
    content: String,
    is_cut: bool,
}

impl Files {
    /// The `grep` tool.
    pub fn grep(&self, search: &Search) -> String {
        let regex = match RegexBuilder::new(&search.pattern).multi_line(true).crlf(true).build() {
            Ok(regex) => regex,
            Err(error) => {
                return format!("Bad regex: {}. Escape ( [ {{ . * + ? to match them as text.", reason(&error));
            }
        };
        let candidates = match self.grep_candidates(&regex, search) {
            Ok(candidates) => candidates,
            Err(advice) => return advice,
        };
        let mut unread = 0;
        let hits = candidates.iter().filter_map(|path| {
            let hit = self.hit(&regex, path);
            unread += usize::from(matches!(hit, Err(Denial::TooLarge | Denial::Unreadable)));
            hit.ok().filter(|hit| !hit.lines.is_empty())
        });
        let (label, rows) = if search.files_only {
            ("Matching files, with the number of lines", file_rows(hits))
        } else {
            ("Matching lines", line_rows(hits, &regex, search.context.min(MAX_CONTEXT_LINES)))
        };

        let mut notes = Vec::new();
        if rows.content.is_empty() {
            notes.push("No line matches. Ignored, secret and binary files and debates are left out.".to_owned());
        } else if rows.is_cut && search.files_only {
            notes.push("Cut: more files match. Narrow the pattern, the path or the glob.".to_owned());
        } else if rows.is_cut {
            notes.push("Cut: more lines match. Narrow the pattern or the path, or use files_only.".to_owned());
        }
        if unread > 0 {
            notes.push(format!("Files too large or unreadable to search: {unread}."));
        }
        if rows.content.is_empty() { notes.join(" ") } else { excerpt::frame(label, &rows.content, &notes.join(" ")) }
    }

    /// The files that may match. They include secret ones, so not even their number may show in a result.
    /// The error is advice for the model.
    fn grep_candidates(&self, regex: &Regex, search: &Search) -> Result<Vec<PathBuf>, String> {
        let glob = search.glob.as_deref().filter(|glob| *glob != "*");
        let glob = glob.map(|glob| Pattern::new(self, glob)).transpose()?;
        let scope = search.path.as_deref().map(|name| self.grep_scope(name)).transpose()?;
        let glob = glob.map(|glob| glob.also_from(scope.as_deref()));
        Ok(self.areas.walk_within(scope.as_deref(), || {
            // A clone has its own cache, which threads would otherwise contend for.
            let regex = regex.clone();
            let glob = glob.clone();
            let mut buffer = Vec::with_capacity(HEAD_BYTES);
            move |path: &Path| {
                glob.as_ref().is_none_or(|glob| glob.matches(path))
                    && may_match(&regex, path, &mut buffer).unwrap_or(true)
            }
        }))
    }

    fn grep_scope(&self, name: &str) -> Result<PathBuf, String> {
        let scope = self.find(name).and_then(|path| {
            if path.is_dir() { self.check_folder(&path) } else { self.unmasked_text(&path).map(drop) }.map(|()| path)
        });
        scope.map_err(|denial| match denial {
            Denial::Missing => "Not searched: `path` is no file or folder. Put a pattern in `glob`.".to_owned(),
            denial => format!("Not searched: {denial}."),
        })
    }

    fn hit(&self, regex: &Regex, path: &Path) -> Result<Hit, Denial> {
        let text = self.text(path)?;
        let matching = text.lines().enumerate().filter(|(_, line)| regex.is_match(line.as_bytes()));
        let lines = matching.map(|(index, _)| index).collect();
        Ok(Hit { name: self.name(path), text, lines })
    }
}

fn file_rows(hits: impl Iterator<Item = Hit>) -> Rows {
    let mut rows = Rows::default();
    for (index, hit) in hits.enumerate() {
        let row = format!("{} ({})\n", hit.name, hit.lines.len());
        if index == MAX_FILES || rows.content.len() + row.len() > MAX_BYTES {
            rows.is_cut = true;
            break;
        }
        rows.content.push_str(&row);
    }
    rows
}

/// As grep prints them: `path:12: text` for a match, `path-13- text` for context, and `--` between groups.
fn line_rows(hits: impl Iterator<Item = Hit>, regex: &Regex, context: usize) -> Rows {
    let mut hits = hits.peekable();
    let mut rows = Rows::default();
    let mut matches_left = MAX_MATCHES;
    while let Some(hit) = hits.next() {
        let is_only_file = rows.content.is_empty() && hits.peek().is_none();
        let allowed = if is_only_file { matches_left } else { matches_left.min(MAX_MATCHES_PER_FILE) };
        let matches = &hit.lines[..hit.lines.len().min(allowed)];
        rows.is_cut |= matches.len() < hit.lines.len();
        if matches.is_empty() {
            break;
        }
        matches_left -= matches.len();

        let shown: BTreeSet<usize> =
            matches.iter().flat_map(|index| index.saturating_sub(context)..=index + context).collect();
        for (index, line) in hit.text.lines().enumerate().filter(|(index, _)| shown.contains(index)) {
            let starts_group = index == 0 || !shown.contains(&(index - 1));
            let divider = if context > 0 && starts_group && !rows.content.is_empty() { "--\n" } else { "" };
            let found = regex.find(line.as_bytes());
            let separator = if found.is_some() { ':' } else { '-' };
            let line = around(line, found.map_or(0, |found| found.start()));
            let row = format!("{divider}{}{separator}{}{separator} {line}\n", hit.name, index + 1);
            if rows.content.len() + row.len() > MAX_BYTES {
                rows.is_cut = true;
                return rows;
            }
            rows.content.push_str(&row);
        }
    }
    rows
}

/// The last line of the error. Those before it repeat the pattern.
fn reason(error: &regex::Error) -> String {
    error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").trim_end_matches('.').to_owned()
}

/// True also for a file past the size limit, so that the second pass reports it.
fn may_match(regex: &Regex, path: &Path, buffer: &mut Vec<u8>) -> io::Result<bool> {
    buffer.clear();
    let mut file = File::open(path)?.take(HEAD_BYTES as u64);
    if file.read_to_end(buffer)? == HEAD_BYTES {
        // The head may end inside a surrogate pair, so UTF-16 gets a second try without its last unit.
        if buffer.contains(&0) && decode(buffer).is_err() && decode(&buffer[..HEAD_BYTES - 2]).is_err() {
            return Ok(false);
        }
        if file.get_ref().metadata()?.len() > MAX_FILE_BYTES {
            return Ok(true);
        }
        file.set_limit(MAX_FILE_BYTES);
        file.read_to_end(buffer)?;
    }
    let is_plain = Encoding::utf8_valid_up_to(buffer) == buffer.len() && memchr::memchr(0, buffer).is_none();
    Ok(if is_plain {
        regex.is_match(buffer.strip_prefix("\u{feff}".as_bytes()).unwrap_or(buffer))
    } else {
        decode(buffer).is_ok_and(|decoded| regex.is_match(decoded.text.as_bytes()))
    })
}

/// The part of a long line that holds the match.
fn around(line: &str, match_start: usize) -> String {
    if line.len() <= MAX_LINE_BYTES || match_start < MAX_LINE_BYTES / 2 {
        return excerpt::clip(line, MAX_LINE_BYTES);
    }
    let start = line.floor_char_boundary(match_start - MAX_LINE_BYTES / 3);
    format!("{CUT}{}", excerpt::clip(&line[start..], MAX_LINE_BYTES))
}
