//! The baseline: one call to the same model, with the same brief and tools, asking for a critical review.

use serde::Deserialize;

use crate::case::Case;
use crate::debating::{run, words, words_through};
use crate::{Args, Finding, Outcome, Review, speaker};

#[derive(Deserialize)]
struct Record {
    findings: Vec<Reported>,
    first_action: String,
}

#[derive(Deserialize)]
struct Reported {
    title: String,
    why: String,
    severity: String,
    #[serde(default)]
    evidence: Vec<Quote>,
}

#[derive(Deserialize)]
struct Quote {
    source: String,
    quote: String,
}

/// `None` while a relayed reply is awaited.
pub fn review(args: &Args, case: &Case) -> Outcome<Option<Review>> {
    let workspace = case.workspace("second")?;
    let brief = run(args, &workspace, &[&["brief"], &case.proposal_args()[..]].concat(), "")?;
    let brief = brief["text"].as_str().unwrap_or_default();
    let prompt = format!("{}{brief}", include_str!("baseline.md"));
    let Some((reply, tokens)) = speaker::ask(case, "baseline", &args.model, &workspace, &prompt, true)? else {
        return Ok(None);
    };
    let (prose, record): (String, Record) = speaker::parsed(case, "baseline", &reply)?;
    let quotes = record.findings.iter().flat_map(|finding| &finding.evidence);
    let found = quotes.map(|cited| debate::evaluation::quote_is_found(&workspace, brief, &cited.source, &cited.quote));
    let found: Vec<bool> = found.collect::<Outcome<_>>()?;
    let finding = |reported: &Reported| Finding {
        text: format!("{} {}", reported.title, reported.why),
        blocker: reported.severity == "blocker",
        stands: true,
        resolved: false,
    };
    Ok(Some(Review {
        findings: record.findings.iter().map(finding).collect(),
        quotes: found.len(),
        quotes_found: found.iter().filter(|found| **found).count(),
        tokens,
        words: words(&prose),
        words_to_action: words_through(&prose, &record.first_action),
    }))
}
