//! A check's findings as GitHub Actions workflow commands, which GitHub shows beside the pull request's diff.

use strum::IntoEnumIterator;

use super::report::{Finding, Level, Report};
use crate::text::line::counted;

/// GitHub shows this many annotations of each level for a step, and drops the rest without a word.
const MAX_PER_LEVEL: usize = 10;

/// The lines to print. Findings past GitHub's limit become plain lines of the log, and the last annotation counts them.
pub fn annotations(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    for level in Level::iter() {
        let findings: Vec<&Finding> = report.all_findings().filter(|finding| finding.level == level).collect();
        let shown = if findings.len() > MAX_PER_LEVEL { MAX_PER_LEVEL - 1 } else { findings.len() };
        let (annotated, logged) = findings.split_at(shown);
        lines.extend(annotated.iter().map(|finding| annotation(finding)));
        if !logged.is_empty() {
            let more = counted(logged.len(), &format!("more {level}"));
            lines.push(format!("::{} title=debate check::See this step's log for {more}.", command(level)));
            lines.extend(logged.iter().map(|finding| log_line(finding)));
        }
    }
    lines
}

fn command(level: Level) -> &'static str {
    match level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "notice",
    }
}

fn annotation(finding: &Finding) -> String {
    let location = finding.quoted.as_ref().unwrap_or(&finding.location);
    let file = escaped(&location.file.in_repository()).replace(':', "%3A").replace(',', "%2C");
    // The log leaves out an annotation's file and line, so the text names them too.
    let text = format!("{}\n{}", finding.message, finding.next);
    let text = format!("{}\n({})", text.trim_end(), finding.location);
    format!("::{} file={file},line={},title=debate check::{}", command(finding.level), location.line, escaped(&text))
}

/// The runner takes a line that starts with `::`, or that holds `##[`, for a command. No artifact's text may become one.
fn log_line(finding: &Finding) -> String {
    let line = format!("{}: {}: {}. {}", finding.level, finding.location, finding.message, finding.next);
    line.replace(['\r', '\n'], " ").replace("##[", "## [").trim_end().to_owned()
}

fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
