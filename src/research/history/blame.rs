//! The `blame` tool.

use std::collections::HashMap;

use super::{NoHistory, locate, shallow_note};
use crate::research::excerpt::{self, LineRange, MAX_BYTES};
use crate::research::files::Files;
use crate::workspace::roots::keys;

const MAX_LINES: usize = 200;
const MAX_LINE_BYTES: usize = 300;
const SHORT_ID_LENGTH: usize = 12;

/// The lines of a file, each run of them under the commit that last changed it.
pub fn blame(files: &Files, name: &str, range: LineRange) -> Result<String, NoHistory> {
    let (path, repository) = locate(files, Some(name))?;
    let text = files.text(&path)?;
    let lines: Vec<&str> = text.lines().collect();
    let label = files.name(&path);
    if range.first > lines.len() {
        return Ok(format!("{label} ends at line {}.", lines.len()));
    }
    let wanted_last = range.last.min(lines.len());
    let asked_last = wanted_last.min(range.first + MAX_LINES - 1);

    let pathspec = repository.pathspec(&path);
    if repository.output(&["ls-files", "--", &pathspec])?.is_empty() {
        return Err(NoHistory::NotCommitted);
    }
    let line_range = format!("-L{},{asked_last}", range.first);
    let options = ["blame", "--incremental", "--no-textconv", "--no-ignore-revs-file", "--encoding=UTF-8"];
    let origins = Origins::parse(&repository.output(&[&options[..], &[&line_range, "--", &pathspec]].concat())?);

    let mut content = String::new();
    let mut last = range.first;
    for number in range.first..=asked_last {
        let commit = origins.commit_of_line.get(&number);
        let mut row = String::new();
        if number == range.first || commit != origins.commit_of_line.get(&(number - 1)) {
            row = format!("{}\n", origins.describe(commit.map_or("", String::as_str)));
        }
        row += &format!("{number}: {}\n", excerpt::clip(lines[number - 1], MAX_LINE_BYTES));
        if content.len() + row.len() > MAX_BYTES {
            break;
        }
        content.push_str(&row);
        last = number;
    }
    let more =
        if last < wanted_last { format!("Cut. For more, blame with from_line {}. ", last + 1) } else { String::new() };
    let label = format!("{label}, lines {}-{last} of {}", range.first, lines.len());
    Ok(excerpt::frame(&label, &content, &format!("{more}{}", shallow_note(&repository))))
}

/// What `git blame --incremental` reports. It holds no text of the file.
#[derive(Default)]
struct Origins {
    commit_of_line: HashMap<usize, String>,
    commits: HashMap<String, Commit>,
}

#[derive(Default)]
struct Commit {
    date: String,
    author: String,
    subject: String,
}

impl Origins {
    /// Each entry starts with `ID OLD_LINE LINE COUNT`, continues with `KEY VALUE` lines, and ends with `filename NAME`.
    fn parse(report: &str) -> Self {
        let mut origins = Self::default();
        let mut lines = report.lines();
        while let Some(header) = lines.next() {
            let [id, _, first, count] = header.split(' ').collect::<Vec<_>>()[..] else { break };
            let (Ok(first), Ok(count)) = (first.parse::<usize>(), count.parse::<usize>()) else { break };
            origins.commit_of_line.extend((first..first + count).map(|number| (number, id.to_owned())));
            let commit = origins.commits.entry(id.to_owned()).or_default();
            for (key, value) in lines.by_ref().filter_map(|line| line.split_once(' ')) {
                match key {
                    "author" => commit.author = value.to_owned(),
                    "author-time" => commit.date = date(value).unwrap_or_default(),
                    "summary" => commit.subject = value.to_owned(),
                    "filename" => break,
                    _ => {}
                }
            }
        }
        origins
    }

    fn describe(&self, id: &str) -> String {
        let is_committed = id.bytes().any(|digit| digit != b'0');
        match self.commits.get(id).filter(|_| is_committed) {
            Some(Commit { date, author, subject }) => {
                let description = format!("[{id:.SHORT_ID_LENGTH$} {date} {author}] {subject}");
                excerpt::clip(&keys::mask_tokens(&description), MAX_LINE_BYTES)
            }
            None => "[not committed]".to_owned(),
        }
    }
}

fn date(unix_seconds: &str) -> Option<String> {
    Some(chrono::DateTime::from_timestamp(unix_seconds.parse().ok()?, 0)?.date_naive().to_string())
}
