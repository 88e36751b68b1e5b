//! The order of the concerns in the file, and which of them are folded.
//!
//! Two branches that mark different concerns must merge. So a person's mark folds or unfolds its concern where it
//! stands, and touches no other. Other changes sort the concerns, but once the debate has been concluded, and so may be
//! under review, only when a reader would be misled.

use std::collections::HashMap;

use super::fields::Fields;
use super::fixes;
use super::write::ConcernText;
use crate::artifact::Document;
use crate::artifact::format::fold;
use crate::artifact::format::layout::{Entry, Placed};
use crate::artifact::format::section::Section;
use crate::artifact::format::sections::lists::paragraphs;
use crate::artifact::links::Links;
use crate::artifact::markdown::pieces::joined_source;
use crate::engine::concern::{Act, Concern, ConcernId, Severity};
use crate::engine::debate::Debate;
use crate::text::heading_key;

const UNFOLDED_MINOR_CONCERNS: usize = 3;

/// A concern as the file holds it now.
pub struct Written<'a> {
    pub entry: Entry<'a>,
    pub fields: Fields<'a>,
}

/// The section's whole body, once it holds `debate`.
pub fn markdown(document: &Document, debate: &Debate, links: &Links) -> String {
    let Document { text, layout, concern_places, .. } = document;
    // A concern is matched by its place in the ledger, since its id may have changed.
    let places: HashMap<ConcernId, usize> =
        debate.ledger.concerns.iter().map(|concern| concern.id).zip(concern_places.iter().copied()).collect();
    let entries = layout.entries(Section::Concerns);
    let in_file: Vec<Written<'_>> = entries.map(|entry| Written { fields: Fields::of(entry.blocks), entry }).collect();
    let written = |concern: &Concern| places.get(&concern.id).map(|place| &in_file[*place]);

    let ranked = debate.ledger.ranked();
    let mut as_written = ranked.clone();
    as_written.sort_by_key(|concern| places.get(&concern.id).unwrap_or(&usize::MAX));
    let old = &document.debate;
    let only_marks_are_new = old.log.spent.calls == debate.log.spent.calls
        && old.ledger.priority == debate.ledger.priority
        && ranked.iter().all(|concern| written(concern).is_some_and(|written| has_only_new_marks(concern, written)));
    let was_concluded = old.progress.concluded || old.conclusion.synthesis.is_some();
    let keeps_order = only_marks_are_new || (was_concluded && reads_in_order(&as_written, &ranked));
    let concerns = if keeps_order && !document.needs_migration() { as_written } else { ranked };

    let style = layout.entry_style(text, Section::Concerns);
    let mut parts = vec![joined_source(text, layout.get(Section::Concerns).map_or(&[][..], Placed::before_entries))];
    let mut minor_concerns = 0;
    for (concern, fixes) in concerns.iter().zip(fixes::word(&concerns)) {
        let is_minor = concern.severity() == Severity::Minor;
        minor_concerns += usize::from(is_minor);
        let is_folded = !concern.stands() || (is_minor && minor_concerns > UNFOLDED_MINOR_CONCERNS);
        let concern_text = match written(concern) {
            Some(written) => ConcernText::amended(document, written, concern, &fixes, links),
            None => ConcernText::new(concern, &fixes, style, links),
        };
        parts.push(concern_text.markdown(is_folded));
    }
    paragraphs(parts)
}

/// Whether the standing concerns are in their ranked order, with no settled concern above a blocker and no settled
/// minor one in the place of one that should be unfolded.
fn reads_in_order(as_written: &[&Concern], ranked: &[&Concern]) -> bool {
    let standing = |concerns: &[&Concern]| -> Vec<ConcernId> {
        concerns.iter().filter(|concern| concern.stands()).map(|concern| concern.id).collect()
    };
    let mut from_first_settled = as_written.iter().skip_while(|concern| concern.stands());
    let minor = as_written.iter().filter(|concern| concern.severity() == Severity::Minor);
    standing(as_written) == standing(ranked)
        && !from_first_settled.any(|concern| concern.stands() && concern.severity() == Severity::Blocker)
        && minor.is_sorted_by_key(|concern| !concern.stands())
}

fn has_only_new_marks(concern: &Concern, written: &Written<'_>) -> bool {
    let mut unrecorded = concern.history.iter().skip(written.fields.history.len());
    unrecorded.all(|entry| entry.by_person() && matches!(entry.act, Act::Ruled(_)))
}

/// Notes with each caption of a folded concern that does not repeat its title. Captions are written anew at each save.
pub fn edited_captions(document: &Document) -> Vec<String> {
    let tags = document.layout.get(Section::Concerns).into_iter().flat_map(|placed| &placed.fold_tags);
    let captions = tags.filter_map(|tag| fold::concern_in_caption(tag.source(&document.text)));
    let differs = |(id, title): &(ConcernId, &str)| {
        let concern = document.debate.ledger.get(*id);
        concern.is_some_and(|concern| heading_key(&fold::as_html(&concern.title)) != heading_key(title))
    };
    captions.filter(differs).map(|(id, title)| format!("From the caption of {id}: {title}")).collect()
}
