//! Quotes that were found in a file during the debate, and are no longer there.

use std::collections::HashSet;

use super::Rules;
use crate::engine::concern::Status;
use crate::engine::evidence::Source;
use crate::gate::report::{Level, Rule};

impl Rules<'_> {
    pub(super) fn check_quotes(&mut self) {
        let debate = self.debate;
        // Quotes in resolved concerns are not checked: resolving one often means changing the line that it cites.
        let unresolved = debate.ledger.concerns.iter().filter(|concern| concern.status() != Status::Resolved);
        let cited = unresolved
            .flat_map(|concern| &concern.evidence)
            .chain(debate.speeches.iter().flat_map(|speech| &speech.evidence))
            .chain(debate.claims.iter().flat_map(|claim| &claim.evidence));
        let mut seen = HashSet::new();
        for evidence in cited {
            let Source::File { path, .. } = &evidence.source else { continue };
            if seen.insert((path, &evidence.quote)) && self.lookup.quote_is_gone(&self.file.absolute, debate, evidence)
            {
                let message = format!("the quote \"{}\" is no longer in {path}", evidence.quote);
                let next = format!("If the argument rests on it, run `{}`.", self.recheck_command());
                self.add(self.lines.quote(evidence), Level::Warning, Rule::Quote, &message, &next);
            }
        }
    }
}
