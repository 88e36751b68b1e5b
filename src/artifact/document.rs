//! An artifact's text, read: the debate that it holds, and where each part of it lies.

use super::block::{Block, Shape, span};
use super::layout::{Layout, Placed, round_number};
use super::meta::{self, Hashes, Meta};
use super::problem::{Problem, Problems};
use super::regenerate::{SUMMARY, quoted, strays};
use super::section::Section;
use super::speakers::Speakers;
use super::{claims, concerns, inputs, questions, transcript};
use crate::engine::concern::MAX_ID;
use crate::engine::conclusion::Part;
use crate::engine::debate::{Debate, FramingState, Progress};
use crate::engine::plan::Plan;
use crate::error::Error;
use crate::text::line::Line;
use crate::text::prose::Prose;

#[derive(Debug, Default)]
pub struct Document {
    /// With people's edits taken in.
    pub debate: Debate,
    pub(super) text: String,
    pub(super) layout: Layout,
    pub(super) hashes: Hashes,
}

impl Document {
    /// `text` has LF line endings.
    pub fn parse(text: String) -> Result<Self, Vec<Problem>> {
        let mut problems = Problems::of(&text);
        let layout = Layout::of(&text, &mut problems);
        let meta = match &layout.meta {
            // Later problems would only be echoes of a conflict or a repeated section.
            _ if !problems.found.is_empty() => None,
            Some(block) => Meta::read(block, &mut problems),
            None => written_by_hand(&text, &layout, &mut problems),
        };
        let Some(meta) = meta else { return Err(problems.found) };
        let (title, date) = title_and_date(layout.title.as_ref());
        let body = |section| Prose::trusted(span(&text, layout.blocks(section)));
        let parts = layout.sections.iter().filter_map(|placed| match placed.section {
            Some(section @ Section::Part(part)) => Some((part, body(section))),
            _ => None,
        });
        let speakers = Speakers::of(&meta.plan);
        let mut debate = Debate {
            title,
            date,
            proposal: body(Section::Proposal),
            inputs: inputs::read(layout.blocks(Section::Inputs)),
            speeches: transcript::read(&text, &layout, &speakers, &mut problems),
            ledger: concerns::read(&text, &layout, &speakers, &meta.concerns, meta.progress.rounds, &mut problems),
            questions: questions::read(&text, &layout, &speakers, &mut problems),
            claims: layout.blocks(Section::FactCheck).iter().filter_map(claims::read).collect(),
            parts: parts.collect(),
            author_notes: body(Section::AuthorsNotes),
            subject: meta.subject,
            plan: meta.plan,
            progress: meta.progress,
            verdict: meta.verdict,
            log: meta.run,
            closed: meta.closed,
            revision: None,
            implementation: None,
        };
        debate.ledger.priority = meta.priority;
        check_complete(&debate, &layout, &mut problems);
        if !problems.found.is_empty() {
            return Err(problems.found);
        }
        let mut document = Self { debate, text, layout, hashes: meta.blocks };
        document.debate.author_notes = document.notes_with_strays();
        Ok(document)
    }

    /// Refuses a debate that could be written, but not read again.
    pub fn check_limits(debate: &Debate) -> Result<(), Error> {
        let concerns = debate.ledger.concerns.iter().map(|concern| concern.id.0);
        if concerns.chain(debate.questions.iter().map(|question| question.number)).all(|number| number <= MAX_ID) {
            return Ok(());
        }
        let message = format!("the debate has run out of ids, which end at C{MAX_ID} and Q{MAX_ID}");
        Err(Error::input(message, "Start another debate with --new."))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The title, the summary and the synthesis or verdict, as they stand on the page.
    pub fn conclusion(&self) -> String {
        let sections = self.layout.sections.iter().filter(|placed| placed.section.is_some_and(Section::is_conclusion));
        let sections = sections.map(|placed| &self.text[placed.heading.range.start..placed.end()]);
        let title = self.layout.title.iter().map(|block| block.source(&self.text));
        title.chain(sections).chain([self.summary_text()]).collect::<Vec<_>>().join("\n\n")
    }

    pub fn summary_text(&self) -> &str {
        self.summary().map_or("", |block| block.source(&self.text))
    }

    /// The quote under the title that gives the outcome.
    pub(super) fn summary(&self) -> Option<&Block> {
        let outcomes = ["Rework", "Revise", "Proceed", "Unfinished", "Verdict"];
        let quotes = || self.layout.preamble.iter().filter(|block| block.shape == Shape::Quote);
        let untouched = quotes().find(|block| self.hashes.get(SUMMARY) == Some(&block.hash(&self.text)));
        untouched.or_else(|| quotes().find(|block| outcomes.iter().any(|word| block.text.starts_with(word))))
    }

    /// The debaters read a person's edit at once, though it moves only when its section is rewritten.
    fn notes_with_strays(&self) -> Prose {
        let generated = Section::all().filter(|section| section.is_generated());
        let places = generated.map(|section| (section.title(), self.layout.blocks(section)));
        let places = self.summary().map(|block| (SUMMARY, std::slice::from_ref(block))).into_iter().chain(places);
        let edits =
            places.filter_map(|(key, blocks)| quoted(&self.text, key, &strays(&self.text, blocks, key, &self.hashes)));
        let loose = self.layout.get(Section::Concerns).map_or(&[][..], Placed::before_entries);
        let edits = edits.chain(quoted(&self.text, Section::Concerns.title(), &loose.iter().collect::<Vec<_>>()));
        edits.fold(self.debate.author_notes.clone(), |notes, edit| notes.then(Prose::trusted(&edit)))
    }
}

fn title_and_date(heading: Option<&Block>) -> (Line, String) {
    let text = heading.map_or("", |block| block.text.trim());
    let named = text.split_once(':').filter(|(word, _)| word.to_lowercase().ends_with("debate"));
    let text = named.map_or(text, |(_, rest)| rest);
    let is_date = |date: &str| date.len() == 10 && date.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    match text.strip_suffix(')').and_then(|text| text.rsplit_once('(')).filter(|(_, date)| is_date(date)) {
        Some((title, date)) => (Line::new(title), date.to_owned()),
        None => (Line::new(text), String::new()),
    }
}

/// What the closing comment would say of an artifact that has none.
fn written_by_hand(text: &str, layout: &Layout, problems: &mut Problems<'_>) -> Option<Meta> {
    if let Some(at) = meta::swallowed(text) {
        let hint = "Close the code fence or HTML block above it, or restore the comment from git.";
        problems.at(at, "the closing comment is damaged, or lies inside another block", hint);
    } else if layout.get(Section::Proposal).is_none() || layout.get(Section::Debate).is_none() {
        let hint = "A debate has at least the sections Proposal and Debate. To start another, use --new.";
        problems.at(0, "this is not a debate artifact", hint);
    } else if let Some(verdict) = layout.get(Section::Part(Part::StrongestCases)) {
        problems.at(verdict.heading.range.start, "a verdict with no closing comment", "Restore the comment from git.");
    }
    let rounds =
        layout.entries(Section::Debate).filter_map(|entry| round_number(&entry.heading.text)).max().unwrap_or(0);
    let unfinished = layout.preamble.iter().any(|block| block.text.starts_with("Unfinished"));
    let concluded = layout.get(Section::Part(Part::RefinedProposal)).is_some() && !unfinished;
    let debate = Debate {
        plan: Plan { rounds: rounds.max(u32::from(!concluded)), specialists: Some(Vec::new()), ..Plan::default() },
        progress: Progress { framing: FramingState::Confirmed, rounds, concluded, ..Progress::default() },
        ..Debate::default()
    };
    problems.found.is_empty().then(|| Meta::of(&debate, Hashes::new()))
}

fn check_complete(debate: &Debate, layout: &Layout, problems: &mut Problems<'_>) {
    let Some(comment) = &layout.meta else { return };
    let last = layout.entries(Section::Debate).filter_map(|entry| round_number(&entry.heading.text)).max().unwrap_or(0);
    let done = debate.progress.rounds;
    if last < done || last > done + 1 {
        let message = format!("the closing comment counts {done} rounds, but the last round on the page is {last}");
        problems.at(comment.range.start, message, "Restore the rounds from git, or start again with --new.");
    }
}
