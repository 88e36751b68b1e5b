//! Writing a debate into its artifact. Only what changed is touched.

use super::block::{Block, blocks, span};
use super::document::Document;
use super::evidence::Links;
use super::layout::round_number;
use super::meta::{Hashes, Meta};
use super::regenerate::{SUMMARY, hashes, quoted, strays, with_ticks};
use super::section::Section;
use super::splice::Splices;
use super::{claims, concerns, derived, inputs, questions, transcript};
use crate::engine::conclusion::Part;
use crate::engine::debate::Debate;
use crate::text::prose::Prose;

impl Document {
    /// The text of a new artifact.
    pub fn render(debate: &Debate, links: &Links) -> String {
        Document::default().updated(debate, links)
    }

    /// This artifact's text once it holds `debate`, which must have grown from [`Document::debate`].
    pub fn updated(&self, debate: &Debate, links: &Links) -> String {
        if let Some(tidied) = self.with_comment_last() {
            return tidied.updated(debate, links);
        }
        let mut writer = Writer {
            document: self,
            debate,
            links,
            splices: Splices::default(),
            hashes: self.hashes.clone(),
            moved: Vec::new(),
        };
        // The notes come from sections on both sides of them, so they are gathered first.
        let mut changes: Vec<(Section, Change)> =
            Section::all().map(|section| (section, writer.change(section))).collect();
        writer.head(&changes);
        for (section, change) in &mut changes {
            if *section == Section::AuthorsNotes {
                *change = Change::Append(writer.moved.join("\n\n"));
            }
        }
        let mut end = self.layout.preamble_end();
        for (section, change) in changes {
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
            let concerns = debate.ledger.concerns.iter().map(|concern| (concern.id, concern.status()));
            (concerns.collect::<Vec<_>>(), debate.speeches.len(), debate.questions.len())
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
        let (before, after) =
            (&self.text[..comment.range.start], self.text[comment.range.end..].trim_start_matches('\n'));
        let moved = || format!("{before}{}\n\n{}\n", after.trim_end(), comment.source(&self.text));
        (!after.trim().is_empty()).then(moved).and_then(|text| Document::parse(text).ok())
    }
}

enum Change {
    Keep,
    Append(String),
    /// An empty body takes the section away.
    Replace(String),
}

struct Writer<'a> {
    document: &'a Document,
    debate: &'a Debate,
    links: &'a Links,
    splices: Splices,
    hashes: Hashes,
    /// People's text on its way to Author's Notes.
    moved: Vec<String>,
}

impl Writer<'_> {
    fn change(&mut self, section: Section) -> Change {
        let Document { debate: old, text, layout, .. } = self.document;
        let new = self.debate;
        match section {
            Section::Proposal if old.proposal != new.proposal => Change::Replace(new.proposal.as_str().to_owned()),
            Section::Debate => {
                let last_round = layout.entries(section).last().and_then(|entry| round_number(&entry.heading.text));
                let added = new.speeches.get(old.speeches.len()..).unwrap_or_default();
                Change::Append(transcript::markdown(added, last_round, layout.entry_style(text, section), self.links))
            }
            Section::Questions => {
                Change::Append(questions::update(text, layout, &old.questions, &new.questions, &mut self.splices))
            }
            Section::Concerns => {
                Change::Append(concerns::update(text, layout, &new.ledger, self.links, &mut self.splices))
            }
            Section::Inputs => Change::Append(inputs::markdown(new.inputs.get(old.inputs.len()..).unwrap_or_default())),
            Section::Part(part) if old.parts.get(&part) != new.parts.get(&part) => {
                self.regenerate(section, new.parts.get(&part).map_or("", Prose::as_str))
            }
            Section::FactCheck
                if old.claims != new.claims || (layout.get(section).is_none() && new.has_fact_check()) =>
            {
                self.regenerate(section, claims::markdown(&new.claims, self.links).as_str())
            }
            _ => derived::body(new, section).map_or(Change::Keep, |body| self.regenerate(section, body.as_str())),
        }
    }

    fn regenerate(&mut self, section: Section, body: &str) -> Change {
        let present = self.document.layout.blocks(section);
        let body = with_ticks(&self.document.text, present, body);
        if self.displace(section.title(), present, &body) { Change::Replace(body) } else { Change::Keep }
    }

    /// Notes the hashes of `body`. If it differs from what is there, saves people's text and returns true.
    fn displace(&mut self, key: &str, present: &[Block], body: &str) -> bool {
        let text = &self.document.text;
        let wanted = hashes(body, &blocks(body, 0));
        let differs = wanted != hashes(text, present);
        if differs {
            self.moved.extend(quoted(text, key, &strays(text, present, key, &self.document.hashes)));
        }
        match wanted.is_empty() {
            true => self.hashes.remove(key),
            false => self.hashes.insert(key.to_owned(), wanted),
        };
        differs
    }

    /// The title and the summary.
    fn head(&mut self, changes: &[(Section, Change)]) {
        let Document { debate: old, text, layout, .. } = self.document;
        let date = if self.debate.date.is_empty() { String::new() } else { format!(" ({})", self.debate.date) };
        let title = format!("# Debate: {}{date}", self.debate.title.markdown());
        let steps = Section::Part(Part::NextSteps);
        let next_steps = match changes.iter().find(|(section, _)| *section == steps) {
            Some((_, Change::Replace(body))) => body,
            _ => span(text, layout.blocks(steps)),
        };
        let summary = derived::summary(self.debate, next_steps);
        let present = self.document.summary();
        let differs = self.displace(SUMMARY, present.map_or(&[], std::slice::from_ref), &summary);
        if let Some(heading) = layout.title.as_ref().filter(|_| old.title != self.debate.title) {
            self.splices.replace(heading.range.clone(), title.clone());
        }
        match (present, &layout.title) {
            (Some(present), _) if differs => self.splices.replace(present.range.clone(), summary),
            (Some(_), _) => {}
            (None, Some(heading)) => self.splices.add_block(heading.range.end, &summary),
            (None, None) => match layout.preamble.first().or(layout.sections.first().map(|placed| &placed.heading)) {
                Some(first) => self.splices.insert(first.range.start, format!("{title}\n\n{summary}\n\n")),
                None => self.splices.insert(0, format!("{title}\n\n{summary}")),
            },
        }
    }

    /// A new section goes at `previous_end`. Returns where this one ends.
    fn place(&mut self, section: Section, change: Change, previous_end: usize) -> usize {
        let Some(placed) = self.document.layout.get(section) else {
            match change {
                Change::Append(body) | Change::Replace(body) if !body.is_empty() || section == Section::Debate => {
                    let heading =
                        self.document.layout.section_style(&self.document.text, section).write(section.title());
                    self.splices.add_block(previous_end, format!("{heading}\n\n{body}").trim_end());
                }
                _ => {}
            }
            return previous_end;
        };
        match change {
            Change::Append(body) if !body.is_empty() => self.splices.add_block(placed.end(), &body),
            Change::Replace(body) if body.is_empty() => {
                let start = self.document.text[..placed.heading.range.start].trim_end().len();
                self.splices.replace(start..placed.end(), "");
            }
            Change::Replace(body) => {
                self.splices.replace(placed.heading.range.end..placed.end(), format!("\n\n{body}"))
            }
            Change::Append(_) | Change::Keep => {}
        }
        placed.end()
    }
}
