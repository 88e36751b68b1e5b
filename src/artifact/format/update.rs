//! Writing a debate into its artifact. Only what changed is touched.

use super::fold;
use super::meta::{Hashes, Meta};
use super::section::Section;
use super::sections::{self, claims, concerns, inputs, proposal, questions, summary, synthesis, transcript};
use crate::artifact::Document;
use crate::artifact::edits::hand_edits::{self, as_note, edited, with_ticks};
use crate::artifact::links::Links;
use crate::artifact::markdown::block::Block;
use crate::artifact::markdown::splice::Splices;
use crate::engine::debate::Debate;

impl Document {
    /// The text of a new artifact.
    pub fn render(debate: &Debate, links: &Links) -> String {
        Document::default().updated(debate, links)
    }

    /// This artifact's text once it holds `debate`, which must have grown from [`Document::debate`].
    pub fn updated(&self, debate: &Debate, links: &Links) -> String {
        if let Some(tidied) = self.with_comment_last().or_else(|| self.with_title(debate)) {
            return tidied.updated(debate, links);
        }
        let mut writer = Writer {
            document: self,
            debate,
            links,
            splices: Splices::default(),
            hashes: self.hashes.clone(),
            notes: Vec::new(),
        };
        writer.write_title_and_summary();
        // Author's Notes takes text from the sections on both sides of it, so every change is worked out first.
        let changes: Vec<(Section, Change)> = Section::all().map(|section| (section, writer.change(section))).collect();
        let mut end = self.layout.preamble_end();
        for (section, change) in changes {
            let change =
                if section == Section::AuthorsNotes { Change::Append(writer.notes.join("\n\n")) } else { change };
            end = writer.place(section, change, end);
        }
        let comment = Meta::of(debate, writer.hashes).markdown();
        if let Some(old) = &self.layout.meta {
            writer.splices.replace(old.range.clone(), "");
        }
        format!("{}\n\n{comment}\n", writer.splices.apply(&self.text).trim_end())
    }

    /// [`Document::updated`], read again. Fails with the cause where a person's markup would turn ours into
    /// something else.
    pub fn holding(&self, debate: &Debate, links: &Links) -> Result<Document, String> {
        let outline = |debate: &Debate| {
            let mut concerns: Vec<_> =
                debate.ledger.concerns.iter().map(|concern| (concern.id, concern.status())).collect();
            concerns.sort_by_key(|(id, _)| *id);
            (concerns, debate.speeches.len(), debate.questions.len())
        };
        match Document::parse(self.updated(debate, links)) {
            Ok(saved) if outline(&saved.debate) == outline(debate) => Ok(saved),
            Ok(_) => Err("its turns, questions or concerns would not be the same".into()),
            Err(problems) => Err(problems.into_iter().next().map(|problem| problem.message).unwrap_or_default()),
        }
    }

    pub fn has_usual_headings(&self) -> bool {
        self.layout.has_usual_headings(&self.text)
    }

    /// People add their text at the end of a file, after the comment.
    fn with_comment_last(&self) -> Option<Document> {
        let comment = self.layout.meta.as_ref()?;
        let before = &self.text[..comment.range.start];
        let after = self.text[comment.range.end..].trim_start_matches('\n').trim_end();
        if after.is_empty() {
            return None;
        }
        Document::parse(format!("{before}{after}\n\n{}\n", comment.source(&self.text))).ok()
    }

    /// A debate written by hand may have no title, under which the summary and the concerns would go.
    fn with_title(&self, debate: &Debate) -> Option<Document> {
        if self.layout.title.is_some() || self.text.is_empty() {
            return None;
        }
        let first = self.layout.preamble.first().or(self.layout.sections.first().map(|placed| &placed.heading))?;
        let (before, after) = self.text.split_at(first.range.start);
        Document::parse(format!("{before}{}\n\n{after}", title(debate)))
            .ok()
            .filter(|titled| titled.layout.title.is_some())
    }
}

fn title(debate: &Debate) -> String {
    let date = if debate.date.is_empty() { String::new() } else { format!(" ({})", debate.date) };
    format!("# Debate: {}{date}", debate.title.markdown())
}

enum Change {
    Keep,
    Append(String),
    /// An empty body takes the section away.
    Replace(String),
    /// Takes the section from where it is to where a new one would go.
    Move(String),
}

struct Writer<'a> {
    document: &'a Document,
    debate: &'a Debate,
    links: &'a Links,
    splices: Splices,
    hashes: Hashes,
    /// People's text on its way to Author's Notes.
    notes: Vec<String>,
}

impl Writer<'_> {
    fn change(&mut self, section: Section) -> Change {
        let Document { debate: old, text, layout, .. } = self.document;
        let new = self.debate;
        let is_migrating = self.document.needs_migration();
        match section {
            Section::Concerns => {
                self.notes.extend(concerns::edited_captions(self.document));
                let body = concerns::markdown(self.document, new, self.links);
                if is_migrating && !body.is_empty() { Change::Move(body) } else { Self::replace_unless_empty(body) }
            }
            Section::Proposal => self.change_proposal(),
            Section::Debate => Self::replace_unless_empty(transcript::markdown(self.document, new, self.links)),
            Section::AuthorsNotes => Change::Keep,
            Section::Questions => {
                Change::Append(questions::update(text, layout, &old.questions, &new.questions, &mut self.splices))
            }
            Section::Inputs => Change::Append(inputs::markdown(new.inputs.get(old.inputs.len()..).unwrap_or_default())),
            _ => match sections::generated(section, new, self.links) {
                Some(body) if self.is_due(section, &body) => self.regenerate(section, &body),
                _ if is_migrating => self.migrate(section),
                _ => Change::Keep,
            },
        }
    }

    fn replace_unless_empty(body: String) -> Change {
        if body.is_empty() { Change::Keep } else { Change::Replace(body) }
    }

    /// A section that holds a model's words is rewritten only when they change, so people's edits stay till then.
    fn is_due(&self, section: Section, body: &str) -> bool {
        let is_derived = matches!(section, Section::ResolvedWeaknesses | Section::OpenQuestions | Section::Run);
        let is_missing = section == Section::FactCheck && self.document.layout.get(section).is_none();
        is_derived
            || is_missing
            || sections::generated(section, &self.document.debate, self.links).as_deref() != Some(body)
    }

    /// Brings a section of version 1 whose content has not changed into the form of version 2.
    fn migrate(&mut self, section: Section) -> Change {
        match section {
            // Version 2 has each fix beside its concern.
            Section::RefinedProposal => Self::replace_unless_empty(synthesis::without_list_of_fixes(self.document)),
            Section::FactCheck if !self.debate.claims.is_empty() => {
                let links = self.document.own_links().unwrap_or_else(|| self.links.clone());
                self.regenerate(section, &claims::markdown(&self.debate.claims, &links))
            }
            _ => Change::Keep,
        }
    }

    fn regenerate(&mut self, section: Section, body: &str) -> Change {
        let Document { text, layout, hashes, .. } = self.document;
        let present = layout.blocks(section);
        let body = with_ticks(text, present, body);
        let wanted = fold::content(&body);
        self.record_hashes(section.id(), hand_edits::hashes(&body, &wanted));
        let is_same = wanted.iter().map(|block| block.words(&body)).eq(present.iter().map(|block| block.words(text)));
        if is_same && !self.document.needs_migration() {
            return Change::Keep;
        }
        if !is_same {
            self.notes.extend(as_note(text, section.title(), &edited(text, present, section.id(), hashes)));
        }
        Change::Replace(body)
    }

    fn change_proposal(&mut self) -> Change {
        let Document { debate: old, text, layout, hashes, .. } = self.document;
        if old.proposal == self.debate.proposal && old.revision == self.debate.revision {
            return Change::Keep;
        }
        let (section, body) = (Section::Proposal, proposal::markdown(self.debate));
        // Version 1 recorded no hashes here, so there a person's text cannot be told from the framing's.
        if hashes.contains_key(section.id()) {
            let mut lost: Vec<&Block> = edited(text, layout.blocks(section), section.id(), hashes);
            lost.retain(|block| !body.contains(block.source(text)));
            self.notes.extend(as_note(text, section.title(), &lost));
        }
        self.record_hashes(section.id(), hand_edits::hashes(&body, &fold::content(&body)));
        Change::Replace(body)
    }

    fn record_hashes(&mut self, key: &str, hashes: String) {
        if hashes.is_empty() {
            self.hashes.remove(key);
        } else {
            self.hashes.insert(key.to_owned(), hashes);
        }
    }

    fn write_title_and_summary(&mut self) {
        let Document { debate: old, text, layout, .. } = self.document;
        let title = title(self.debate);
        if let Some(heading) = layout.title.as_ref().filter(|_| old.title != self.debate.title) {
            self.splices.replace(heading.range.clone(), title.clone());
        }
        let wanted = summary::markdown(self.debate);
        self.record_hashes(summary::ID, summary::hash(&wanted));
        match (self.document.summary(), &layout.title) {
            (Some(present), _) if summary::says_the_same(present.source(text), &wanted) => {}
            (Some(present), _) => {
                self.notes
                    .extend(self.document.edited_summary().and_then(|block| as_note(text, summary::TITLE, &[block])));
                self.splices.replace(present.range.clone(), wanted);
            }
            (None, Some(heading)) => self.splices.add_block(heading.range.end, &wanted),
            (None, None) => self.splices.insert(0, format!("{title}\n\n{wanted}")),
        }
    }

    /// A new section goes at `previous_end`. Returns where the next new one goes.
    fn place(&mut self, section: Section, change: Change, previous_end: usize) -> usize {
        let Document { text, layout, .. } = self.document;
        let Some(placed) = layout.get(section) else {
            let body = match change {
                Change::Keep => String::new(),
                Change::Append(body) | Change::Replace(body) | Change::Move(body) => body,
            };
            if !body.is_empty() || section == Section::Debate {
                let heading = layout.section_style(text, section).write(section.title());
                self.splices.add_block(previous_end, format!("{heading}\n\n{body}").trim_end());
            }
            return previous_end;
        };
        let whole = text[..placed.heading.range.start].trim_end().len()..placed.end();
        match change {
            Change::Append(body) if !body.is_empty() => self.splices.add_block(placed.end(), &body),
            Change::Append(_) | Change::Keep => {}
            Change::Replace(body) if body.is_empty() => self.splices.replace(whole, ""),
            Change::Replace(body) => {
                self.splices.replace(placed.heading.range.end..placed.end(), format!("\n\n{body}"))
            }
            Change::Move(body) => {
                self.splices.add_block(previous_end, &format!("{}\n\n{body}", placed.heading.source(text)));
                self.splices.replace(whole, "");
                return previous_end;
            }
        }
        placed.end()
    }
}
