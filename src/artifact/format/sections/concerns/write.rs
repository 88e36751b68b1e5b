//! Writing one concern. Only the lines that no longer hold are rewritten, so a person's wording stays.

use super::arrange::Written;
use super::fields::{self, Field};
use super::fixes::Fixes;
use super::typed;
use crate::artifact::Document;
use crate::artifact::format::evidence;
use crate::artifact::format::fold::{self, Fold};
use crate::artifact::format::layout::leading_id;
use crate::artifact::links::Links;
use crate::artifact::markdown::block::{Block, Shape};
use crate::artifact::markdown::heading::HeadingStyle;
use crate::artifact::markdown::pieces::{Pieces, bullet};
use crate::engine::concern::{Concern, Entry, Status};
use crate::text::line::Line;

pub struct ConcernText<'a> {
    concern: &'a Concern,
    /// The title and the blocks under it, each with the field that it holds.
    pieces: Pieces<Option<Field>>,
}

impl<'a> ConcernText<'a> {
    pub fn new(concern: &'a Concern, fixes: &Fixes, style: HeadingStyle, links: &Links) -> Self {
        let mut new = Self { concern, pieces: Pieces::default() };
        let title = format!("{}: {}", concern.id, concern.title.markdown());
        new.pieces.insert_block(0, None, style.write(title.trim_end()));
        new.add(Field::Severity, &severity_line(concern));
        new.add(Field::Status, &status_line(concern));
        for (field, label, words) in
            [(Field::Why, "Why", &concern.why), (Field::SettledWhen, "Settled when", &concern.settled_when)]
        {
            if !words.is_empty() {
                new.add(field, &line(label, &words.markdown()));
            }
        }
        for quote in &concern.evidence {
            new.add(Field::Evidence, &evidence::field(quote, links));
        }
        new.add_fixes(fixes, 0);
        new.add_history(fixes, 0, links);
        new
    }

    pub fn amended(
        document: &Document,
        written: &Written<'_>,
        concern: &'a Concern,
        fixes: &Fixes,
        links: &Links,
    ) -> Self {
        let Written { entry, fields } = written;
        let text = document.text();
        let blocks = || std::iter::once(entry.heading).chain(entry.blocks);
        let mut pieces = Pieces::of(text, blocks(), |block| fields.field_of(block));
        let mut replaced_condition = None;
        for (piece, block) in pieces.iter_mut().zip(blocks()) {
            let rewritten = match piece.role {
                None if block.range == entry.heading.range => {
                    piece.text = title_with_id(text, block, concern);
                    None
                }
                Some(Field::Status) if !status_holds(block, concern, document.needs_migration()) => {
                    replaced_condition = fields::conditional_status(block).filter(|words| !concern.has_reason(words));
                    Some(status_line(concern))
                }
                Some(Field::Severity) if !severity_holds(block, concern) => Some(severity_line(concern)),
                Some(Field::Fix(index)) => match fixes.on_offer.get(index) {
                    Some(fix) if fix.words == Line::new(&block.value()) => None,
                    Some(fix) => Some(line("Fix", &fix.markdown)),
                    None => None,
                },
                Some(Field::History(index)) => rewritten_offer(&fields.history[index].1, concern, index, fixes),
                Some(Field::Evidence) if document.needs_migration() => evidence::migrated(block),
                _ => None,
            };
            if let Some(words) = rewritten {
                piece.text = with_first_line(text, block, &words);
            }
        }
        let mut amended = Self { concern, pieces };
        for (index, block) in fields.fixes.iter().enumerate().skip(fixes.on_offer.len()) {
            amended.remove_fix(index, text, block);
        }
        if fields.severity.is_empty() {
            amended.add(Field::Severity, &severity_line(concern));
        }
        if fields.status.is_empty() {
            amended.add(Field::Status, &status_line(concern));
        }
        if document.needs_migration() {
            amended.put_severity_first();
        }
        amended.add_fixes(fixes, fields.fixes.len());
        amended.add_history(fixes, fields.history.len(), links);
        if let Some(words) = replaced_condition {
            amended.add_remark(format!("The status once read: {}", words.markdown()));
        }
        amended
    }

    /// Each concern has one fold: around all of it, or else around its evidence and history.
    pub fn markdown(mut self, is_folded: bool) -> String {
        if is_folded {
            return Fold::Concern(self.concern).around(&self.pieces.markdown());
        }
        // Where there is a fix, it says better than "Settled when" what to do.
        let has_fix = self.pieces.first(|role| matches!(role, Some(Field::Fix(_)))).is_some();
        let is_support = |role: &Option<Field>| match role {
            Some(Field::Evidence | Field::History(_)) => true,
            Some(Field::SettledWhen) => has_fix,
            _ => false,
        };
        let visible_end = self.pieces.after_last(|role| role.is_some() && !is_support(role)).unwrap_or(1);
        if let (Some(first), Some(end)) = (self.pieces.first(is_support), self.pieces.after_last(is_support))
            && visible_end < end
        {
            self.pieces.insert_block(end, None, fold::CLOSING.to_owned());
            self.pieces.insert_block(first.max(visible_end), None, Fold::Support(&self.concern.evidence).opening());
        }
        self.pieces.markdown()
    }

    /// Adds a line after the fields that come before it, or else before those that come after it, or else at the end.
    fn add(&mut self, field: Field, words: &str) {
        let after_earlier = self.pieces.after_last(|role| role.is_some_and(|other| other <= field));
        let at = after_earlier.or_else(|| self.pieces.first(Option::is_some)).unwrap_or(self.pieces.len());
        self.pieces.insert_item(at, Some(field), words);
    }

    fn add_remark(&mut self, markdown: String) {
        self.pieces.insert_block(self.pieces.len(), None, markdown);
    }

    fn add_fixes(&mut self, fixes: &Fixes, already_written: usize) {
        for (index, fix) in fixes.on_offer.iter().enumerate().skip(already_written) {
            self.add(Field::Fix(index), &line("Fix", &fix.markdown));
        }
    }

    /// The quotes behind a ruling follow it.
    fn add_history(&mut self, fixes: &Fixes, already_written: usize, links: &Links) {
        for (index, entry) in self.concern.history.iter().enumerate().skip(already_written) {
            self.add(Field::History(index), &history_line(entry, index, fixes));
            for quote in &entry.evidence {
                self.add(Field::History(index), &evidence::field(quote, links));
            }
        }
    }

    /// The fix's words are in the history by now. What a person nested under its line stays.
    fn remove_fix(&mut self, index: usize, text: &str, block: &Block) {
        let Some(at) = self.pieces.first(|role| *role == Some(Field::Fix(index))) else { return };
        self.pieces.remove(at);
        for nested in &block.children {
            self.add_remark(nested.source(text).trim_start().to_owned());
        }
    }

    /// Version 1 had the status first.
    fn put_severity_first(&mut self) {
        let place = |field| self.pieces.first(|role| *role == Some(field));
        if let (Some(status), Some(severity)) = (place(Field::Status), place(Field::Severity))
            && severity == status + 1
        {
            let severity = self.pieces.remove(severity);
            self.pieces.insert(status, severity);
        }
    }
}

fn status_holds(block: &Block, concern: &Concern, is_migrating: bool) -> bool {
    if fields::conditional_status(block).is_some() {
        return concern.stands();
    }
    let Some((status, reason)) = fields::status(block) else { return false };
    let has_old_wording = is_migrating && status == Status::Addressed && reason.is_empty();
    let has_old_reason = persons_reason(concern).is_some_and(|latest| *latest != reason && !reason.is_empty());
    status == concern.status() && !has_old_wording && !has_old_reason
}

fn severity_holds(block: &Block, concern: &Concern) -> bool {
    let is_pending_downgrade = |severity| severity > concern.severity() && fields::has_conditional_severity(block);
    fields::severity(block)
        .is_some_and(|(severity, _)| severity == concern.severity() || is_pending_downgrade(severity))
}

/// The new line for an offer whose words move between the history and a Fix line.
fn rewritten_offer(written: &Entry, concern: &Concern, index: usize, fixes: &Fixes) -> Option<String> {
    let entry = concern.history.get(index).filter(|entry| entry.act.names_fix() && entry.act == written.act)?;
    let wanted = fixes.in_history.get(&index).map_or("", |fix| fix.words.as_str());
    (written.reason.as_str() != wanted).then(|| history_line(entry, index, fixes))
}

/// The title's source, with the id put in if a person added the concern.
fn title_with_id(text: &str, heading: &Block, concern: &Concern) -> String {
    let source = heading.source(text);
    if let Some((number, _)) = leading_id(&heading.text, 'C') {
        // The id that they typed may have been given out since.
        return source.replacen(&number.to_string(), &concern.id.0.to_string(), 1);
    }
    let title = match HeadingStyle::of(text, heading) {
        HeadingStyle::Hashes(_) => source.trim_start().trim_start_matches('#').trim_start(),
        HeadingStyle::Underlined(_) => source,
        HeadingStyle::Bold => source.trim_start_matches(['*', '_']),
    };
    let marker = &source[..source.len() - title.len()];
    let gap = if marker.ends_with('#') { " " } else { "" };
    format!("{marker}{gap}{}: {title}", concern.id)
}

/// A block's source with new words. Its bullet stays, and so does whatever a person nested under it.
fn with_first_line(text: &str, block: &Block, words: &str) -> String {
    let bullet = if block.shape == Shape::Item { bullet(block.source(text)) } else { "" };
    let nested_from =
        block.children.first().map_or(block.range.end, |child| text[..child.range.start].trim_end().len());
    format!("{bullet}{words}{}", &text[nested_from.max(block.range.start)..block.range.end])
}

fn persons_reason(concern: &Concern) -> Option<&Line> {
    concern
        .ruling()
        .filter(|ruling| ruling.by_person())
        .map(|ruling| &ruling.reason)
        .filter(|reason| !reason.is_empty())
}

fn status_line(concern: &Concern) -> String {
    let status = concern.status().wording();
    // A reason that would be read as a second status or as a severity is left to the history.
    let reads_back = |reason: &&Line| {
        typed::status(&format!("{status}: {reason}")) == Some((concern.status(), (*reason).clone()))
            && typed::after_label(reason.as_str(), "severity").is_none()
    };
    match persons_reason(concern).filter(reads_back) {
        Some(reason) => line("Status", &format!("{status}: {}", reason.markdown())),
        None => line("Status", &status),
    }
}

fn severity_line(concern: &Concern) -> String {
    line("Severity", concern.severity().name())
}

fn history_line(entry: &Entry, index: usize, fixes: &Fixes) -> String {
    let markdown = |entry: &Entry| Line::new(&entry.to_string()).markdown();
    if !entry.act.names_fix() {
        return line(&entry.moment.to_string(), &markdown(entry));
    }
    let offered = markdown(&Entry { reason: Line::default(), ..entry.clone() });
    match fixes.in_history.get(&index) {
        Some(fix) => {
            let offered = offered.strip_suffix('.').unwrap_or(&offered);
            line(&entry.moment.to_string(), &format!("{offered}: {}", fix.markdown))
        }
        None => line(&entry.moment.to_string(), &offered),
    }
}

fn line(label: &str, value: &str) -> String {
    format!("**{label}**: {value}")
}
