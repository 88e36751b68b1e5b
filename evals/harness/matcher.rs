//! Matching findings to known flaws, by a model that is not told which system wrote which.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use crate::case::Case;
use crate::{Args, Outcome, Review, speaker};

/// For each finding of a review, the ids of the flaws that it identifies.
pub type Matches = Vec<Vec<String>>;

pub fn digest(text: &str) -> String {
    Sha256::digest(text).iter().take(3).map(|byte| format!("{byte:02x}")).collect()
}

/// `None` while a relayed reply is awaited.
pub fn matches(args: &Args, case: &Case, reviews: [&Review; 3]) -> Outcome<Option<[Matches; 3]>> {
    let mut labels = BTreeMap::<String, Vec<String>>::new();
    if !case.flaws.is_empty() {
        let Some(reply) = speaker::ask(args, case, "matcher", None, &prompt(case, reviews))? else { return Ok(None) };
        labels = speaker::parsed(case, "matcher", &reply, |labels: BTreeMap<String, Vec<String>>| {
            let mut findings = reviews.iter().flat_map(|review| &review.findings);
            if findings.all(|finding| labels.contains_key(&digest(&finding.text))) {
                Ok(labels)
            } else {
                Err("it leaves out a finding".into())
            }
        })?;
    }
    let label = |text: &str| labels.get(&digest(text)).cloned().unwrap_or_default();
    Ok(Some(reviews.map(|review| review.findings.iter().map(|finding| label(&finding.text)).collect())))
}

/// Findings are named and ordered by their hash, which hides their source and their rank.
fn prompt(case: &Case, reviews: [&Review; 3]) -> String {
    let findings = reviews.iter().flat_map(|review| &review.findings);
    let findings: BTreeMap<String, &str> =
        findings.map(|finding| (digest(&finding.text), finding.text.as_str())).collect();
    let findings: String = findings.iter().map(|(id, text)| format!("- {id}: {text}\n")).collect();
    let flaws: String = case.flaws.iter().map(|flaw| format!("- {}: {}\n", flaw.id, flaw.summary)).collect();
    format!("{}\n# Known flaws\n\n{flaws}\n# Findings\n\n{findings}", include_str!("matcher.md"))
}
