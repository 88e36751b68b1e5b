//! Reading one artifact, running the rules on it, and summing up the result.

use std::collections::HashMap;
use std::path::Path;

use super::changes::Change;
use super::commitments;
use super::lookup::Lookup;
use super::report::{ArtifactReport, FilePath, Finding, Level, Rule, StandingConcern, VerifiedCommitment};
use super::rules::Rules;
use crate::artifact::{Document, Lines, Problem};
use crate::engine::concern::{Concern, ConcernId};
use crate::engine::debate::Debate;
use crate::error::Error;
use crate::report::{ConcernSummary, Fix, Summary};
use crate::workspace::debate_file::is_debate;

pub enum Unreadable {
    Malformed(Vec<Problem>),
    /// Notes on a debate, which are named like a thread's artifacts but never were one.
    NotADebate,
}

pub fn read(lookup: &Lookup, path: &Path) -> Result<Document, Unreadable> {
    let file = lookup.project.workspace.roots.with_file(path).read(path).map_err(|refusal| {
        let error = Error::from(refusal);
        Unreadable::Malformed(vec![Problem { line: 1, message: error.to_string(), hint: error.hint }])
    })?;
    let is_a_debate = is_debate(path, &file.text);
    Document::parse(file.text)
        .map_err(|problems| if is_a_debate { Unreadable::Malformed(problems) } else { Unreadable::NotADebate })
}

impl Unreadable {
    pub fn report(self, file: FilePath) -> ArtifactReport {
        let Unreadable::Malformed(problems) = self else {
            return ArtifactReport::new(file, "Skipped, as it is not in the form of an artifact", Vec::new()).skipped();
        };
        let finding = |problem: &Problem| {
            file.finding(problem.line, Level::Error, Rule::Malformed, &problem.message, &problem.hint)
        };
        let findings = problems.iter().map(finding).collect();
        ArtifactReport::new(file, "Malformed", findings)
    }
}

pub fn check(lookup: &mut Lookup, file: FilePath, document: &Document, changes: Vec<Change>) -> ArtifactReport {
    let debate = &document.debate;
    let lines = document.lines();
    let title = debate.title.clone();
    let mut findings: Vec<Finding> = changes.iter().filter_map(|change| change.finding(&file, &lines)).collect();
    let mut proposal_files = Vec::new();
    if debate.subject.fingerprint.is_some() {
        proposal_files.extend(lookup.proposal_files(&file.absolute, debate).into_iter().map(|file| file.absolute));
    }
    if let Some(reason) = reason_to_skip(lookup, &file, debate) {
        return ArtifactReport {
            title,
            changes,
            proposal_files,
            ..ArtifactReport::new(file, &reason, findings).skipped()
        };
    }
    findings.extend(Rules::new(lookup, &file, document, &lines).check_all());
    if debate.subject.fingerprint.is_none() && debate.ledger.concerns.is_empty() {
        return ArtifactReport { title, changes, ..ArtifactReport::new(file, "No ledger", findings) };
    }
    let summary = Summary::of(document);
    let outcome = format!("{}: {}", summary.headline.label, debate.outcome_detail());
    ArtifactReport {
        title,
        changes,
        outcome: Some(debate.outcome_name()),
        proposal: debate.proposal.plain(),
        is_revised: summary.original_title.is_some(),
        caveats: summary.caveats.clone(),
        headline: Some(summary.headline.clone()),
        proposal_files,
        concerns: standing_concerns(debate, &summary, &lines),
        commitments: verified_commitments(debate, &lines),
        ..ArtifactReport::new(file, &outcome, findings)
    }
}

/// `None` for a debate that is closed or archived.
pub fn check_quotes(lookup: &mut Lookup, file: FilePath, document: &Document) -> Option<ArtifactReport> {
    if reason_to_skip(lookup, &file, &document.debate).is_some() {
        return None;
    }
    let findings = Rules::new(lookup, &file, document, &document.lines()).check_only_quotes();
    let summary = "Only its quotes were checked, since a file that it cites has changed";
    Some(ArtifactReport { title: document.debate.title.clone(), ..ArtifactReport::new(file, summary, findings) })
}

fn reason_to_skip(lookup: &Lookup, file: &FilePath, debate: &Debate) -> Option<String> {
    if let Some(reason) = &debate.closed {
        return Some(format!("Closed: {reason}"));
    }
    lookup.is_archived(&file.absolute, debate).then(|| "Archived with its thread".into())
}

fn standing_concerns(debate: &Debate, summary: &Summary, lines: &Lines<'_>) -> Vec<StandingConcern> {
    let ranked: HashMap<ConcernId, (&ConcernSummary, usize)> =
        summary.standing.iter().zip(1..).map(|(concern, rank)| (concern.id, (concern, rank))).collect();
    let describe = |concern: &Concern| {
        let (summarised, rank) = ranked.get(&concern.id)?;
        Some(StandingConcern {
            id: concern.id,
            title: concern.title.clone(),
            severity: concern.severity(),
            status: concern.status().name(),
            line: lines.concern(concern.id),
            rank: *rank,
            fixes: concern.fixes_or_ruling().into_iter().cloned().collect(),
            same_fixes_as: match summarised.fixes[..] {
                [Fix::SameAs(other)] => Some(other),
                _ => None,
            },
        })
    };
    debate.ledger.by_severity().into_iter().filter_map(describe).collect()
}

fn verified_commitments(debate: &Debate, lines: &Lines<'_>) -> Vec<VerifiedCommitment> {
    let mut verified: Vec<VerifiedCommitment> = commitments::binding(debate)
        .map(|(concern, commitment)| VerifiedCommitment {
            concern: concern.id,
            title: concern.title.clone(),
            severity: concern.severity(),
            state: commitment.state,
            reason: commitment.reason.clone(),
            line: lines.commitment(concern.id),
        })
        .collect();
    verified.sort_by_key(|commitment| commitment.state);
    verified
}
