//! A check's report as the body of a pull request comment.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use super::escape::{code, plain};
use super::report::{ArtifactReport, FilePath, Finding, Level, Report, Rule, State};

/// GitHub refuses more than 65,536 characters. No text has more characters than bytes.
const MAX_BYTES: usize = 60_000;
/// So that one long debate cannot crowd out the others.
const MAX_ITEMS: usize = 30;
const ENCODED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// `files` is the address of the repository's files at this commit, where that is known.
pub fn body(report: &Report, marker: &str, files: Option<&Url>) -> String {
    let verdict = if report.passed { "passes" } else { "fails" };
    let against = report.base.as_deref().map(|base| format!(" Compared with {}.", code(base))).unwrap_or_default();
    let tally = if report.is_empty() { "No debate is touched.".into() } else { report.tally() };
    let mut body = format!("{marker}\n## `debate check` {verdict}\n\n{tally}{against}\n");
    let page = Page { files };
    let general = report.findings.iter().map(|finding| format!("{}: {}", code(&finding.file.path), advice(finding)));
    let general = list("For the reviewer", general.collect());
    let mut artifacts: Vec<&ArtifactReport> = report.artifacts.iter().collect();
    artifacts.sort_by_key(|artifact| artifact.state);
    let lines = general.into_iter().chain(artifacts.into_iter().flat_map(|artifact| page.artifact(artifact)));
    for line in lines {
        if body.len() + line.len() > MAX_BYTES {
            return body + "\nThe rest is left out, to fit in a comment. `debate check` lists everything.\n";
        }
        body.extend([&line, "\n"]);
    }
    body
}

struct Page<'a> {
    files: Option<&'a Url>,
}

impl Page<'_> {
    fn artifact(&self, artifact: &ArtifactReport) -> Vec<String> {
        let file = &artifact.file;
        let title = if artifact.title.is_empty() { "Debate" } else { artifact.title.as_str() };
        let state = match artifact.state {
            State::Failed => "Fails",
            State::Passed => "Passes",
            State::Skipped => "Skipped",
        };
        let mut lines = vec![
            format!("\n### {}", plain(title)),
            format!("\n**{state}.** {}", plain(artifact.summary.as_str())),
            format!("\n{}", self.link(&code(&file.in_repository()), file, None)),
        ];
        let concerns = artifact.concerns.iter().map(|concern| {
            let id = self.link(&concern.id.to_string(), file, Some(concern.line));
            let state = if concern.status == "addressed" { ", change to adopt" } else { "" };
            format!("{id} ({}{state}) {}", concern.severity, plain(concern.title.as_str()))
        });
        lines.extend(list("Open concerns", concerns.collect()));
        let changes = artifact.changes.iter().map(|change| {
            format!("{}{}", if change.by_hand { "**Edited:** " } else { "" }, plain(change.text.as_str()))
        });
        lines.extend(list("Changed in this branch", changes.collect()));
        let is_listed = |finding: &&Finding| match finding.level {
            Level::Error => true,
            Level::Warning => finding.rule != Rule::Concern,
            Level::Note => false,
        };
        let findings = artifact.findings.iter().filter(is_listed).map(|finding| {
            let level = if finding.level == Level::Error { "Error" } else { "Warning" };
            format!(
                "{level}, {}: {}",
                self.link(&format!("line {}", finding.line), file, Some(finding.line)),
                advice(finding)
            )
        });
        lines.extend(list("To do", findings.collect()));
        lines
    }

    fn link(&self, label: &str, file: &FilePath, line: Option<usize>) -> String {
        let Some(files) = self.files else { return label.to_owned() };
        let place = line.map(|line| format!("?plain=1#L{line}")).unwrap_or_default();
        format!("[{label}]({files}/{}{place})", utf8_percent_encode(&file.in_repository(), ENCODED_IN_PATH))
    }
}

fn advice(finding: &Finding) -> String {
    format!("{}. {}", plain(finding.message.as_str().trim_end_matches('.')), plain(&finding.next)).trim_end().to_owned()
}

fn list(heading: &str, items: Vec<String>) -> Vec<String> {
    let more = items.len().saturating_sub(MAX_ITEMS);
    let heading = (!items.is_empty()).then(|| format!("\n**{heading}**\n"));
    let items = items.into_iter().take(MAX_ITEMS).chain((more > 0).then(|| format!("And {more} more")));
    heading.into_iter().chain(items.map(|item| format!("- {item}"))).collect()
}
