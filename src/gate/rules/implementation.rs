//! What `debate verify` found. Only a broken commitment can fail the check.

use super::Rules;
use crate::engine::concern::Concern;
use crate::engine::evidence::{Evidence, Mark, Source};
use crate::engine::implementation::{Commitment, CommitmentState};
use crate::gate::changes::name;
use crate::gate::commitments::binding;
use crate::gate::lookup::is_proposal_file;
use crate::gate::report::{Finding, Level, Location, Rule};

impl Rules<'_> {
    pub(super) fn check_implementation(&mut self) {
        let debate = self.debate;
        let verify = format!("run `debate verify {}`", self.file.argument());
        for (concern, commitment) in binding(debate) {
            let line = self.lines.commitment(concern.id);
            match commitment.state {
                CommitmentState::Broken => {
                    let level = self.level_for(concern.severity()).unwrap_or(Level::Warning);
                    let quoted = self.line_in_code(&commitment.evidence);
                    let message =
                        format!("{} is broken by the code{}: {}", name(concern), at(&quoted), commitment.reason);
                    let next = format!("Correct the code and {verify}. {}", self.how_to_accept(concern));
                    let finding = self.file.finding(line, level, Rule::Commitment, &message, &next);
                    self.findings.push(Finding { quoted, ..finding });
                }
                CommitmentState::Unconfirmed => {
                    let message = format!("{} is unconfirmed in the code: {}", name(concern), commitment.reason);
                    let next = format!("Check it yourself, or {verify} again.");
                    self.add(line, Level::Warning, Rule::Commitment, &message, &next);
                }
                CommitmentState::Kept | CommitmentState::NotStarted => {}
            }
        }
        let departures = debate.implementation.iter().flat_map(|implementation| &implementation.departures);
        for (index, departure) in departures.enumerate() {
            let quoted = self.line_in_code(&departure.evidence);
            let message = format!("the code departs from the proposal{}: {}", at(&quoted), departure.reason);
            let next = format!("Correct the code or the proposal, and {verify}.");
            let finding =
                self.file.finding(self.lines.departure(index), Level::Warning, Rule::Departure, &message, &next);
            self.findings.push(Finding { quoted, ..finding });
        }
    }

    pub(super) fn check_kept_quotes(&mut self) {
        for (concern, commitment) in binding(self.debate) {
            if commitment.state == CommitmentState::Kept {
                self.check_kept(concern, commitment);
            }
        }
    }

    fn check_kept(&mut self, concern: &Concern, commitment: &Commitment) {
        for evidence in &commitment.evidence {
            let Source::File { path, .. } = &evidence.source else { continue };
            if self.lookup.quote_is_gone(&self.file.absolute, self.debate, evidence) {
                let message =
                    format!("{} was kept, but the quote \"{}\" is no longer in {path}", name(concern), evidence.quote);
                let next = format!("Run `debate verify {}`.", self.file.argument());
                self.add(self.lines.commitment(concern.id), Level::Warning, Rule::Quote, &message, &next);
            }
        }
    }

    /// Where the code now has the first of these quotes. The proposal's own files are not code.
    fn line_in_code(&self, quotes: &[Evidence]) -> Option<Location> {
        quotes.iter().filter(|evidence| evidence.mark == Mark::Found).find_map(|evidence| match &evidence.source {
            Source::File { path, .. } if !is_proposal_file(self.debate, path) => {
                self.lookup.line_of_quote(path, evidence)
            }
            _ => None,
        })
    }
}

/// " at src/queue.py:12", or nothing.
fn at(location: &Option<Location>) -> String {
    location.as_ref().map(|location| format!(" at {location}")).unwrap_or_default()
}
