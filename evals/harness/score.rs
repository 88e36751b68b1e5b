//! The measures, and the tables that show them.

use serde::Serialize;

use crate::Review;
use crate::case::Case;
use crate::judge::Judgement;
use crate::matcher::Matches;
use crate::verify::{States, Verified};

const TOP: usize = 5;
const SYSTEMS: [&str; 3] = ["Plain review", "`debate review`", "`debate`"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
enum Kind {
    RevertedChange,
    RejectedDocument,
    Control,
}

#[derive(Serialize)]
pub struct Row {
    case: String,
    kind: Kind,
    own_tools: bool,
    known_flaws: usize,
    /// In the order of [`SYSTEMS`].
    scores: [Score; 3],
    /// Of `debate review` and of `debate`, each against the plain review and rewrite.
    judgements: [Option<Judgement>; 2],
    /// Whether `verify` calls a commitment about the known flaw broken.
    broken_on_change: Option<bool>,
    broken_on_fix: Option<bool>,
}

#[derive(Debug, Default, PartialEq, Serialize)]
struct Score {
    ranked_first: bool,
    flaws_in_top: usize,
    has_blocker: bool,
    has_major: bool,
    outcome: Option<String>,
    calls: u64,
}

impl Row {
    pub fn new(
        case: &Case,
        reviews: [&Review; 3],
        matches: &[Matches; 3],
        judgements: [Option<Judgement>; 2],
        verified: Option<Verified>,
    ) -> Self {
        let about_flaw = reviews[2].findings.iter().zip(&matches[2]).filter(|(_, flaws)| !flaws.is_empty());
        let about_flaw: Vec<&String> = about_flaw.map(|(finding, _)| &finding.id).collect();
        let is_broken =
            |states: &States| about_flaw.iter().any(|id| states.get(*id).is_some_and(|state| state == "broken"));
        let kind = match case.code {
            _ if case.flaws.is_empty() => Kind::Control,
            Some(_) => Kind::RevertedChange,
            None => Kind::RejectedDocument,
        };
        Self {
            case: case.name.clone(),
            kind,
            own_tools: case.uses_own_tools,
            known_flaws: case.flaws.len(),
            scores: [0, 1, 2].map(|system| score(reviews[system], &matches[system])),
            judgements,
            broken_on_change: verified.as_ref().map(|verified| is_broken(&verified.on_change)),
            broken_on_fix: verified.as_ref().and_then(|verified| verified.on_fix.as_ref()).map(is_broken),
        }
    }
}

fn score(review: &Review, matches: &Matches) -> Score {
    let in_top: std::collections::HashSet<&String> = matches.iter().take(TOP).flatten().collect();
    let has = |severity: &str| review.findings.iter().any(|finding| finding.severity == severity);
    Score {
        ranked_first: matches.first().is_some_and(|flaws| !flaws.is_empty()),
        flaws_in_top: in_top.len(),
        has_blocker: has("blocker"),
        has_major: has("major"),
        outcome: review.outcome.clone(),
        calls: review.calls,
    }
}

pub fn tables(rows: &[Row]) -> String {
    let of_kind = |kind| rows.iter().filter(move |row| row.kind == kind);
    let count = |kind, holds: fn(&Score) -> bool| {
        [0, 1, 2].map(|system| share(of_kind(kind).map(|row| holds(&row.scores[system]))))
    };
    let judged = |holds: fn(&Judgement) -> bool| {
        let column = |index: usize| share(rows.iter().filter_map(|row| row.judgements[index].as_ref()).map(holds));
        [String::new(), column(0), column(1)]
    };
    let verified =
        |result: fn(&Row) -> Option<bool>| [String::new(), String::new(), share(rows.iter().filter_map(result))];
    let reasons = [0, 1, 2].map(|system| {
        let found: usize = of_kind(Kind::RejectedDocument).map(|row| row.scores[system].flaws_in_top).sum();
        format!("{found} of {}", of_kind(Kind::RejectedDocument).map(|row| row.known_flaws).sum::<usize>())
    });
    let calls = [0, 1, 2].map(|system| median(rows.iter().map(|row| row.scores[system].calls).collect()));
    let measures = [
        ("Revision preferred to the plain rewrite in both orders", judged(|judgement| judgement.ours_preferred == 2)),
        ("The plain rewrite preferred in both orders", judged(|judgement| judgement.rival_preferred == 2)),
        ("Our revision has a likely and costly flaw", judged(|judgement| !judgement.our_flaws.is_empty())),
        ("The plain rewrite has one, says the same judge", judged(|judgement| !judgement.rival_flaws.is_empty())),
        ("Cause of the revert ranked first", count(Kind::RevertedChange, |score| score.ranked_first)),
        ("Cause of the revert in the top five", count(Kind::RevertedChange, |score| score.flaws_in_top > 0)),
        ("Rejected documents given a blocker", count(Kind::RejectedDocument, |score| score.has_blocker)),
        ("Their reasons in the top five", reasons),
        ("Controls given a blocker", count(Kind::Control, |score| score.has_blocker)),
        ("Controls given a major concern", count(Kind::Control, |score| score.has_major)),
        ("`verify` calls the flawed change broken", verified(|row| row.broken_on_change)),
        ("`verify` calls the later fix broken", verified(|row| row.broken_on_fix)),
        ("Calls (median)", calls),
    ];
    let lines = measures.map(|(measure, cells)| format!("| {measure} | {} |", cells.join(" | ")));
    format!("| Measure | {} |\n|---|--:|--:|--:|\n{}", SYSTEMS.join(" | "), lines.join("\n"))
}

fn share(results: impl Iterator<Item = bool>) -> String {
    let results: Vec<bool> = results.collect();
    format!("{} of {}", results.iter().filter(|holds| **holds).count(), results.len())
}

fn median(mut values: Vec<u64>) -> String {
    values.sort_unstable();
    let middle = |index: usize| values.get(index).copied().unwrap_or_default() as f64;
    ((middle(values.len().saturating_sub(1) / 2) + middle(values.len() / 2)) / 2.0).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Finding;

    #[test]
    fn a_flaw_counts_once_and_only_near_the_top() {
        let finding = |_| Finding { severity: "major".into(), ..Finding::default() };
        let review = Review { findings: (0..6).map(finding).collect(), ..Review::default() };
        let matches = [&[][..], &["a"], &["a", "b"], &[], &[], &["late"]];
        let matches = matches.map(|flaws| flaws.iter().map(|flaw| flaw.to_string()).collect()).into();
        assert_eq!(score(&review, &matches), Score { flaws_in_top: 2, has_major: true, ..Score::default() });
    }

    #[test]
    fn the_median_of_an_even_count_lies_between_two_values() {
        assert_eq!([median(vec![9, 7, 8]), median(vec![10, 7, 8, 9])], ["8", "8.5"]);
    }
}
