//! Matching each concern of the base with the same concern in the branch.
//!
//! The id is not enough: two branches can each add a C2, and a merge can then drop one or renumber it.

use std::collections::HashMap;

use crate::engine::concern::{Concern, ConcernId};
use crate::engine::ledger::Ledger;

/// How alike two titles must be, from 0 to 1, for one to count as the other with a typo corrected.
const MIN_TITLE_SIMILARITY: f32 = 0.9;

pub struct Pairing<'a> {
    /// The base's version of each concern, by the id that the concern has in the branch.
    pub earlier: HashMap<ConcernId, &'a Concern>,
    /// Concerns of the base that the branch no longer has.
    pub lost: Vec<&'a Concern>,
}

impl<'a> Pairing<'a> {
    pub fn of(base: &'a Ledger, branch: &Ledger) -> Self {
        let mut pairing = Self { earlier: HashMap::new(), lost: base.concerns.iter().collect() };
        let by_id: HashMap<ConcernId, &Concern> = branch.concerns.iter().map(|concern| (concern.id, concern)).collect();
        let by_title: HashMap<String, &Concern> =
            branch.concerns.iter().map(|concern| (plain_title(concern), concern)).collect();
        let same_id = |before: &Concern| by_id.get(&before.id).copied();

        pairing.pair(|before| same_id(before).filter(|now| plain_title(now) == plain_title(before)));
        pairing.pair(|before| by_title.get(&plain_title(before)).copied());
        pairing.pair(|before| same_id(before).filter(|now| is_reworded(before, now)));
        pairing
    }

    /// Pairs each concern that is still lost with what `find` gives, unless that is paired already.
    fn pair<'b>(&mut self, find: impl Fn(&Concern) -> Option<&'b Concern>) {
        self.lost.retain(|before| match find(before) {
            Some(now) if !self.earlier.contains_key(&now.id) => {
                self.earlier.insert(now.id, before);
                false
            }
            _ => true,
        });
    }
}

/// Whether `now` is `before` under a new title. If it would pass a check that `before` fails, it must be nearly the same.
fn is_reworded(before: &Concern, now: &Concern) -> bool {
    let raised = |concern: &Concern| concern.history.first().map(|entry| (entry.actor.clone(), entry.moment));
    if raised(before) != raised(now) {
        return false;
    }
    let old_title = plain_title(before);
    let new_title = plain_title(now);
    let is_longer_or_shorter = new_title.starts_with(&old_title) || old_title.starts_with(&new_title);
    let has_same_reason = before.why == now.why;
    let is_eased = before.stands() && (!now.stands() || now.severity() > before.severity());
    if is_eased {
        return is_longer_or_shorter && has_same_reason;
    }
    is_longer_or_shorter
        || (has_same_reason && !before.why.is_empty())
        || similar::TextDiff::from_chars(old_title.as_str(), new_title.as_str()).ratio() >= MIN_TITLE_SIMILARITY
}

/// Without case or punctuation, which formatters and migrations may change.
pub fn plain_title(concern: &Concern) -> String {
    concern.title.as_str().chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).take(500).collect()
}
