//! A check's report as the body of a pull request comment.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use super::escape::{code, plain};
use super::report::{
    ArtifactReport, FilePath, Finding, Level, Report, Rule, StandingConcern, State, VerifiedCommitment,
};
use crate::engine::headline::NextCommand;

/// GitHub refuses more than 65,536 characters. No text has more characters than bytes.
const MAX_BYTES: usize = 60_000;
/// So that one long debate cannot crowd out the others.
const MAX_ITEMS: usize = 30;
const ENCODED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// `files_url` is the address of the repository's files at this commit. Without it nothing is linked.
pub fn body(report: &Report, marker: &str, files_url: Option<&Url>) -> String {
    let verdict = if report.passed { "passes" } else { "fails" };
    let tally = if report.is_empty() { "No debate is touched.".into() } else { report.tally() };
    let against = report.base.as_deref().map(|base| format!(" Compared with {}.", code(base))).unwrap_or_default();
    let mut body = format!("{marker}\n## `debate check` {verdict}\n\n{tally}{against}\n");

    let general = |errors: bool| {
        let findings = report.findings.iter().filter(move |finding| (finding.level == Level::Error) == errors);
        findings.map(|finding| format!("{}: {}", code(&finding.location.file.in_repository()), advice(finding)))
    };
    let mut lines = list("To do", general(true));
    lines.extend(list("For the reviewer", general(false)));
    let mut artifacts: Vec<&ArtifactReport> = report.artifacts.iter().collect();
    artifacts.sort_by_key(|artifact| artifact.state);
    let writer = Writer { files_url };
    lines.extend(artifacts.into_iter().flat_map(|artifact| writer.artifact(artifact)));

    for line in lines {
        if body.len() + line.len() > MAX_BYTES {
            return body + "\nThe rest is left out, to fit in a comment. `debate check` lists everything.\n";
        }
        body.extend([&line, "\n"]);
    }
    body
}

struct Writer<'a> {
    files_url: Option<&'a Url>,
}

impl Writer<'_> {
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
            format!("\n**{state}.** {}", outcome(artifact)),
            format!("\nThe whole debate: {}", self.link(&code(&file.in_repository()), file, None)),
        ];
        if !artifact.proposal.is_empty() {
            let label = if artifact.is_revised { "Proposal, as revised" } else { "Proposal" };
            lines.push(format!("\n**{label}:** {}", plain(artifact.proposal.as_str())));
        }
        lines.extend(list("Caveats", artifact.caveats.iter().map(|caveat| plain(caveat.as_str()))));
        let mut concerns: Vec<&StandingConcern> = artifact.concerns.iter().collect();
        concerns.sort_by_key(|concern| concern.rank);
        lines.extend(list("Open concerns", concerns.into_iter().map(|concern| self.concern(concern, file))));
        lines.extend(list("Implementation", artifact.commitments.iter().map(|result| self.commitment(result, file))));
        let changes = artifact.changes.iter().map(|change| {
            let label = if change.by_hand { "**Edited:** " } else { "" };
            format!("{label}{}", plain(change.text.as_str()))
        });
        lines.extend(list("Changed in this branch", changes));
        let findings = artifact.findings.iter().filter(|finding| needs_action(finding));
        lines.extend(list("To do", findings.map(|finding| self.finding(finding))));
        lines
    }

    fn concern(&self, concern: &StandingConcern, artifact: &FilePath) -> String {
        let id = self.link(&concern.id.to_string(), artifact, Some(concern.line));
        let mut item = format!("{id} ({}) {}", concern.severity, plain(concern.title.as_str()));
        // An open concern's fix was offered, but no ruling has found it sufficient.
        let label = if concern.status == "open" { "Fix offered" } else { "Fix" };
        if let Some(other) = concern.same_fixes_as {
            return format!("{item}\n  - **{label}:** Same as {other}.");
        }
        for fix in &concern.fixes {
            item += &format!("\n  - **{label}:** {}", plain(fix.as_str()));
        }
        item
    }

    fn commitment(&self, result: &VerifiedCommitment, artifact: &FilePath) -> String {
        let id = self.link(&result.concern.to_string(), artifact, Some(result.line));
        let mut item = format!("{id} ({}) **{}**: {}", result.severity, result.state, plain(result.title.as_str()));
        if !result.reason.is_empty() {
            item += &format!("\n  - **Why:** {}", plain(result.reason.as_str()));
        }
        item
    }

    fn finding(&self, finding: &Finding) -> String {
        let level = if finding.level == Level::Error { "Error" } else { "Warning" };
        let line = finding.location.line;
        format!(
            "{level}, {}: {}",
            self.link(&format!("line {line}"), &finding.location.file, Some(line)),
            advice(finding)
        )
    }

    fn link(&self, label: &str, file: &FilePath, line: Option<usize>) -> String {
        let Some(files_url) = self.files_url else { return label.to_owned() };
        let anchor = line.map(|line| format!("?plain=1#L{line}")).unwrap_or_default();
        format!("[{label}]({files_url}/{}{anchor})", utf8_percent_encode(&file.in_repository(), ENCODED_IN_PATH))
    }
}

fn outcome(artifact: &ArtifactReport) -> String {
    let Some(headline) = &artifact.headline else { return plain(artifact.summary.as_str()) };
    let outcome = plain(&format!("{}: {}.", headline.label, headline.detail));
    match headline.next {
        // The comment is itself the result of `debate check`.
        None | Some(NextCommand::Check) => outcome,
        Some(command) => format!("{outcome} Next: {}", command.in_backticks()),
    }
}

/// Notes, and concerns that only warn, are in the other lists already.
fn needs_action(finding: &Finding) -> bool {
    match finding.level {
        Level::Error => true,
        Level::Warning => finding.rule != Rule::Concern,
        Level::Note => false,
    }
}

fn advice(finding: &Finding) -> String {
    format!("{}. {}", plain(finding.message.as_str().trim_end_matches('.')), plain(&finding.next)).trim_end().to_owned()
}

/// A heading and its bullets, or nothing if there are no items.
fn list(heading: &str, mut items: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<String> = items.by_ref().take(MAX_ITEMS).map(|item| format!("- {item}")).collect();
    if let more @ 1.. = items.count() {
        lines.push(format!("- And {more} more"));
    }
    if !lines.is_empty() {
        lines.insert(0, format!("\n**{heading}**\n"));
    }
    lines
}
