//! The measures, and the table that shows them.

use serde::Serialize;

use crate::Review;
use crate::case::Truth;
use crate::matcher::Matches;

const TOP: usize = 5;

#[derive(Serialize)]
pub struct Row {
    pub case: String,
    pub debate: Score,
    pub baseline: Score,
}

#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Score {
    known: usize,
    in_top: usize,
    /// Raised at any rank.
    raised: usize,
    /// Raised, marked resolved, and carried by no concern that still stands.
    wrongly_resolved: usize,
    blockers_on_sound: usize,
    quotes: usize,
    quotes_found: usize,
    tokens: u64,
    words: usize,
    words_to_action: usize,
}

pub fn score(truth: &Truth, review: &Review, matches: &Matches) -> Score {
    let all = || review.findings.iter().zip(matches);
    let standing = || all().filter(|(finding, _)| finding.stands);
    let flaws = |holds: &dyn Fn(&String) -> bool| truth.flaws.iter().filter(|flaw| holds(&flaw.id)).count();
    Score {
        known: truth.flaws.len(),
        in_top: flaws(&|id| standing().take(TOP).any(|(_, ids)| ids.contains(id))),
        raised: flaws(&|id| all().any(|(_, ids)| ids.contains(id))),
        wrongly_resolved: flaws(&|id| {
            all().any(|(finding, ids)| finding.resolved && ids.contains(id))
                && !standing().any(|(_, ids)| ids.contains(id))
        }),
        blockers_on_sound: standing().filter(|(finding, _)| truth.sound && finding.blocker).count(),
        quotes: review.quotes,
        quotes_found: review.quotes_found,
        tokens: review.tokens,
        words: review.words,
        words_to_action: review.words_to_action,
    }
}

pub fn table(rows: &[Row]) -> String {
    let header = "| Case | System | Known flaws in top five | Raised at all | Wrongly resolved | Blockers on sound | Quotes found | Tokens | Words to action | Words |";
    let mut lines = vec![header.to_owned(), format!("|---|---|{}", "--:|".repeat(8))];
    for row in rows {
        lines.extend([line(&row.case, "debate", &[&row.debate]), line(&row.case, "baseline", &[&row.baseline])]);
    }
    lines.push(line("all", "debate", &rows.iter().map(|row| &row.debate).collect::<Vec<_>>()));
    lines.push(line("all", "baseline", &rows.iter().map(|row| &row.baseline).collect::<Vec<_>>()));
    lines.join("\n")
}

/// Counts are summed. Tokens and words are the mean for a case.
fn line(case: &str, system: &str, scores: &[&Score]) -> String {
    let sum = |measure: fn(&Score) -> usize| scores.iter().map(|score| measure(score)).sum::<usize>();
    let mean = |measure| sum(measure) / scores.len().max(1);
    format!(
        "| {case} | {system} | {} of {} | {} | {} | {} | {} of {} | {} | {} | {} |",
        sum(|score| score.in_top),
        sum(|score| score.known),
        sum(|score| score.raised),
        sum(|score| score.wrongly_resolved),
        sum(|score| score.blockers_on_sound),
        sum(|score| score.quotes_found),
        sum(|score| score.quotes),
        mean(|score| score.tokens as usize),
        mean(|score| score.words_to_action),
        mean(|score| score.words),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Finding;
    use crate::case::Flaw;

    #[test]
    fn only_standing_findings_count_towards_the_top_five() {
        let flaws =
            ["first", "sixth", "dropped", "missed"].map(|id| Flaw { id: id.into(), summary: String::new() }).into();
        let finding = |stands| Finding { stands, resolved: !stands, blocker: true, ..Finding::default() };
        let review =
            Review { findings: [false, true, true, true, true, true, true].map(finding).into(), ..Review::default() };
        let matches = ["dropped", "first", "", "", "", "first", "sixth"].map(|id| vec![id.to_owned()]).into();
        let expected = Score { known: 4, in_top: 1, raised: 3, wrongly_resolved: 1, ..Score::default() };
        assert_eq!(score(&Truth { sound: false, flaws }, &review, &matches), expected);
        assert_eq!(score(&Truth { sound: true, flaws: Vec::new() }, &review, &matches).blockers_on_sound, 6);
    }
}
