//! Finding concerns that were closed as duplicates although nobody has dealt with them.
//!
//! A duplicate is dealt with when its original is. That fails if the original was settled before the merge, since
//! whoever settled it never saw the duplicate. Artifacts of version 1 can hold such a merge by a model.

use crate::engine::concern::{Concern, Entry, Moment, Phase, Severity, Status};
use crate::engine::ledger::Ledger;

pub struct HiddenConcern<'a> {
    /// Its severity before the merge.
    pub severity: Severity,
    pub merge: &'a Entry,
    pub original: &'a Concern,
}

pub fn hidden_by_merge<'a>(ledger: &'a Ledger, concern: &'a Concern) -> Option<HiddenConcern<'a>> {
    let Status::Duplicate(_) = concern.status() else { return None };
    let original = ledger.original(concern.id)?;
    let severity = severity_before_merge(concern);

    // In a chain of duplicates, the latest merge is the one that tied this concern to the original.
    let chain: Vec<&Concern> = std::iter::successors(Some(concern), |link| match link.status() {
        Status::Duplicate(next) => ledger.get(next),
        _ => None,
    })
    .collect();
    let merges = chain.iter().filter(|link| link.id != original.id).filter_map(|link| link.ruling());
    let merge = merges.max_by_key(|merge| (order(merge.moment), merge.by_person()))?;

    // A person may close any concern by giving a reason. A model may close any but a blocker.
    let needs_no_cover = if merge.by_person() { !merge.reason.is_empty() } else { severity != Severity::Blocker };
    let was_as_severe = chain[1..].iter().any(|link| highest_severity(link) <= severity);
    let is_still_due = original.stands() || original.ruling().is_some_and(|ruling| follows(ruling, merge));
    if needs_no_cover || (was_as_severe && is_still_due) {
        return None;
    }
    Some(HiddenConcern { severity, merge, original })
}

/// A model's ruling can merge a concern and downgrade it at once. That downgrade is ignored.
fn severity_before_merge(concern: &Concern) -> Severity {
    match concern.history.split_last() {
        Some((last, earlier)) if !last.by_person() && Some(last) == concern.ruling() => {
            let before = earlier.iter().rev().find_map(|entry| entry.severity);
            before.map_or(concern.severity(), |before| before.min(concern.severity()))
        }
        _ => concern.severity(),
    }
}

/// The worst severity that the concern had while it stood.
fn highest_severity(concern: &Concern) -> Severity {
    let settled_at = concern.history.iter().rposition(|entry| Some(entry) == concern.ruling());
    let while_standing = match settled_at {
        Some(index) if !concern.stands() => &concern.history[..=index],
        _ => &concern.history,
    };
    while_standing.iter().filter_map(|entry| entry.severity).min().unwrap_or(Severity::Major)
}

/// Whether `ruling` is known to have been made with the merge in view.
fn follows(ruling: &Entry, merge: &Entry) -> bool {
    if order(ruling.moment) != order(merge.moment) {
        return order(ruling.moment) > order(merge.moment);
    }
    // Rechecks and edits after the same round have no known order, so a person may have ruled before a model's merge.
    merge.by_person() || !ruling.by_person()
}

fn order(moment: Moment) -> (u32, u8) {
    let phase = match moment.phase {
        Phase::Review | Phase::Round => 0,
        Phase::Conclusion => 1,
        Phase::Recheck | Phase::Edit => 2,
    };
    (moment.round, phase)
}
