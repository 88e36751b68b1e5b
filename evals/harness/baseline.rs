//! The rival: one plain review, and then one rewrite with the same instructions that `debate apply` gives.

use serde::Deserialize;
use serde_json::Value;

use crate::case::Case;
use crate::{Args, Finding, Outcome, Review, speaker};

const REWRITE: &str = include_str!("../../templates/prompts/revision.md");
const EDITS: &str = r#"End with one record in a `json` fence: `{"edits": [{"old": "...", "new": "..."}]}`"#;

#[derive(Deserialize)]
struct Record {
    findings: Vec<Reported>,
}

#[derive(Deserialize)]
struct Reported {
    title: String,
    why: String,
    severity: String,
}

/// `None` while a relayed reply is awaited.
pub fn review(args: &Args, case: &Case) -> Outcome<Option<Review>> {
    let prompt = format!("{}{}", include_str!("baseline.md"), case.proposal);
    let Some(reply) = speaker::ask(args, case, "baseline", Some("plain"), &prompt)? else { return Ok(None) };
    let record: Record = speaker::parsed(case, "baseline", &reply, Ok)?;
    let finding =
        |Reported { title, why, severity }| Finding { id: String::new(), text: format!("{title} {why}"), severity };
    Ok(Some(Review {
        findings: record.findings.into_iter().map(finding).collect(),
        outcome: None,
        calls: 1,
        text: reply,
    }))
}

pub fn rewrite(args: &Args, case: &Case, review: &Review) -> Outcome<Option<String>> {
    let prompt = format!(
        "# The debate\n\nIt had one turn, this review:\n\n{}\n\n# Your task\n\n{REWRITE}\n## The file {}\n\n`````text\n{}`````\n\n{EDITS}\n",
        review.text, case.file, case.proposal
    );
    let Some(reply) = speaker::ask(args, case, "rewrite", Some("plain"), &prompt)? else { return Ok(None) };
    speaker::parsed(case, "rewrite", &reply, |record: Value| {
        debate::evaluation::edited(&case.proposal, &record["edits"])
    })
    .map(Some)
}
