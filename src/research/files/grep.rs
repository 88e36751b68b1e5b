//! Searching files. A fast parallel pass finds the files that may match; only those shown are read with care.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use regex::bytes::{Regex, RegexBuilder};

use super::glob::Pattern;
use super::{Denial, Files, for_speakers};
use crate::research::excerpt::{self, CUT, MAX_BYTES};
use crate::workspace::roots::MAX_FILE_BYTES;
use crate::workspace::text::decode;

const MAX_LINES: usize = 100;
/// So that one noisy file does not crowd out the others.
const MAX_LINES_PER_FILE: usize = 20;
const MAX_LINE_BYTES: usize = 300;
/// Enough to tell a binary file without reading all of it.
const HEAD_BYTES: usize = 64 << 10;

impl Files {
    /// The `grep` tool.
    pub fn grep(&self, pattern: &str, glob: Option<&str>) -> String {
        let regex = match RegexBuilder::new(pattern).multi_line(true).crlf(true).build() {
            Ok(regex) => regex,
            Err(error) => {
                return format!("Bad regex: {}. Escape ( [ {{ . * + ? to match them as text.", reason(&error));
            }
        };
        let glob = match glob.filter(|glob| *glob != "*").map(|glob| Pattern::new(self, glob)).transpose() {
            Ok(glob) => glob,
            Err(advice) => return advice,
        };
        let candidates = self.areas.walk(|| {
            // A clone has its own cache, which threads would otherwise contend for.
            let (regex, glob, mut buffer) = (regex.clone(), glob.clone(), Vec::with_capacity(HEAD_BYTES));
            move |path: &Path| {
                glob.as_ref().is_none_or(|glob| glob.matches(path))
                    && may_match(&regex, path, &mut buffer).unwrap_or(true)
            }
        });
        self.matching_lines(&regex, &candidates)
    }

    fn matching_lines(&self, regex: &Regex, candidates: &[PathBuf]) -> String {
        let per_file = if candidates.len() == 1 { MAX_LINES } else { MAX_LINES_PER_FILE };
        let (mut content, mut shown, mut unread, mut is_cut) = (String::new(), 0, 0, false);
        'files: for path in candidates {
            let text = match self.roots.read(path).map_err(Denial::from) {
                Ok(decoded) => for_speakers(path, decoded.text),
                Err(denial) => {
                    unread += usize::from(matches!(denial, Denial::TooLarge | Denial::Unreadable));
                    continue;
                }
            };
            let name = self.name(path);
            let mut rows = (1_usize..).zip(text.lines()).filter_map(|(number, line)| {
                Some(format!("{name}:{number}: {}\n", around(line, regex.find(line.as_bytes())?.start())))
            });
            for row in rows.by_ref().take(per_file) {
                if shown == MAX_LINES || content.len() + row.len() > MAX_BYTES {
                    is_cut = true;
                    break 'files;
                }
                content.push_str(&row);
                shown += 1;
            }
            is_cut |= rows.next().is_some();
        }
        let cut = if is_cut { "Cut: more lines match. Narrow the pattern or the glob. " } else { "" };
        let unread =
            if unread > 0 { format!("Files too large or unreadable to search: {unread}.") } else { String::new() };
        if shown == 0 {
            return format!("No line matches. Ignored, secret and binary files are left out. {unread}")
                .trim_end()
                .into();
        }
        excerpt::frame("Matching lines", &content, &format!("{cut}{unread}"))
    }
}

/// The last line of the error. Those before it repeat the pattern.
fn reason(error: &regex::Error) -> String {
    error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").trim_end_matches('.').to_owned()
}

/// True also for a file past the size limit, which the careful pass then reports.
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
