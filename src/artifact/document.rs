//! An artifact's text, read: the debate that it holds, and where each part of it lies.

use super::edits::hand_edits::{as_note, edited};
use super::edits::misplaced;
use super::format::layout::{Layout, Placed, round_number};
use super::format::meta::{self, Hashes, Meta};
use super::format::section::Section;
use super::format::sections::{
    self, claims, concerns, implementation, inputs, proposal, questions, summary, transcript,
};
use super::format::speakers::Speakers;
use super::markdown::block::{Block, span};
use super::markdown::pieces::joined_source;
use super::problem::{Problem, Problems, Warning};
use crate::engine::concern::MAX_ID;
use crate::engine::debate::{Debate, FramingState, Progress};
use crate::engine::plan::Plan;
use crate::error::Error;
use crate::text::line::{Line, counted};
use crate::text::prose::Prose;

#[derive(Debug, Default)]
pub struct Document {
    /// With people's edits taken in.
    pub debate: Debate,
    pub(super) text: String,
    pub(super) layout: Layout,
    pub(super) hashes: Hashes,
    /// For each concern of the ledger, its place among those in the file.
    pub(super) concern_places: Vec<usize>,
    is_older_version: bool,
    warnings: Vec<Warning>,
}

impl Document {
    /// `text` has LF line endings.
    pub fn parse(text: String) -> Result<Self, Vec<Problem>> {
        let mut problems = Problems::of(&text);
        let layout = Layout::of(&text, &mut problems);
        let meta = match &layout.meta {
            Some(block) => Meta::read(block, &mut problems),
            None if problems.found.is_empty() => written_by_hand(&text, &layout, &mut problems),
            None => None,
        };
        let Some(meta) = meta else { return Err(problems.found) };
        let speakers = Speakers::of(&meta.plan);
        let (title, date) = title_and_date(layout.title.as_ref());
        let (proposal, revision) = proposal::read(&text, layout.blocks(Section::Proposal));
        let speeches = transcript::read(&text, &layout, &speakers, &mut problems);
        let (ledger, concern_places) = concerns::read(&text, &layout, &speakers, &meta, &mut problems);
        let implementation =
            meta.implementation.map(|verified| implementation::read(layout.blocks(Section::Implementation), verified));
        let debate = Debate {
            title,
            date,
            proposal,
            revision,
            speeches,
            ledger,
            implementation,
            inputs: inputs::read(layout.blocks(Section::Inputs)),
            questions: questions::read(&text, &layout, &speakers, &mut problems),
            claims: layout.blocks(Section::FactCheck).iter().filter_map(claims::read).collect(),
            conclusion: sections::read_conclusion(&text, &layout, &meta.plan, meta.verdict.is_some()),
            author_notes: Prose::trusted(span(&text, layout.blocks(Section::AuthorsNotes))),
            subject: meta.subject,
            plan: meta.plan,
            progress: meta.progress,
            verdict: meta.verdict,
            log: meta.run,
            closed: meta.closed,
        };
        check_complete(&debate, &layout, &mut problems);
        misplaced::warn_of_concerns(&text, &layout, &mut problems);
        let Problems { found, warnings, .. } = problems;
        if !found.is_empty() {
            return Err(found);
        }
        let is_older_version = meta.version < meta::VERSION || layout.meta.is_none();
        let mut document =
            Self { debate, text, layout, hashes: meta.blocks, concern_places, is_older_version, warnings };
        document.debate.author_notes = document.notes_with_edits();
        Ok(document)
    }

    /// Whether the next save will move it to the current version of the format. One written by hand has no version.
    pub fn needs_migration(&self) -> bool {
        self.is_older_version
    }

    pub fn has_closing_comment(&self) -> bool {
        self.layout.meta.is_some()
    }

    /// Edits by hand that do not count as their author probably meant.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Reasons not to rely on the outcome.
    pub fn caveats(&self) -> Vec<Line> {
        let mut caveats = self.debate.log.caveats.clone();
        if !self.has_closing_comment() && self.debate.ledger.concerns.is_empty() {
            caveats.push(Line::new(
                "Written by hand, with no ledger of concerns: the outcome does not reflect what the text leaves open.",
            ));
        }
        caveats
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

    /// What to show when a run ends: the title, the synthesis or verdict, and then [`Document::standing`].
    pub fn conclusion(&self) -> String {
        let title = self.layout.title.iter().map(|block| block.source(&self.text).to_owned());
        let sections = self.layout.sections.iter().filter(|placed| placed.section.is_some_and(Section::is_conclusion));
        let sections = sections.map(|placed| joined_source(&self.text, placed.outside_folds(&self.text)));
        let rounds = self.debate.progress.rounds as usize;
        let rounds = (rounds > 0).then(|| format!("After {}", counted(rounds, "round")));
        title.chain(rounds).chain(sections).chain([self.standing()]).collect::<Vec<_>>().join("\n\n")
    }

    /// The concerns that are not folded, and then the summary. At a terminal, what comes last stays in view.
    pub fn standing(&self) -> String {
        let concerns =
            self.layout.get(Section::Concerns).into_iter().flat_map(|placed| placed.outside_folds(&self.text));
        let concerns: Vec<&Block> = concerns.collect();
        if concerns.len() <= 1 {
            return self.summary_text().to_owned();
        }
        format!("{}\n\n{}", joined_source(&self.text, concerns), self.summary_text())
    }

    /// The debaters read a person's edit at once, though it moves only when its section is rewritten.
    fn notes_with_edits(&self) -> Prose {
        let Self { text, layout, hashes, .. } = self;
        let in_summary = self.edited_summary().and_then(|block| as_note(text, summary::TITLE, &[block]));
        let generated = Section::all().filter(|section| section.is_generated());
        let in_sections = generated.filter_map(|section| {
            as_note(text, section.title(), &edited(text, layout.blocks(section), section.id(), hashes))
        });
        let above_concerns: Vec<&Block> =
            layout.get(Section::Concerns).into_iter().flat_map(Placed::before_entries).collect();
        let edits =
            in_summary.into_iter().chain(in_sections).chain(as_note(text, Section::Concerns.title(), &above_concerns));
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
    let lacks_sections = layout.get(Section::Proposal).is_none() || layout.get(Section::Debate).is_none();
    if let Some(at) = meta::swallowed(text) {
        let hint = "Close the code fence or HTML block above it, or restore the comment from git.";
        problems.at(at, "the closing comment is damaged, or lies inside another block", hint);
    } else if lacks_sections && layout.preamble.iter().any(summary::is_summary) {
        problems.at(0, "the file is cut short, and the closing comment is missing", "Restore the file from git.");
    } else if lacks_sections {
        let hint = "A debate has at least the sections Proposal and Debate. To start another, use --new.";
        problems.at(0, "this is not a debate artifact", hint);
    } else if let Some(verdict) = layout.get(Section::StrongestCases) {
        problems.at(verdict.heading.range.start, "a verdict with no closing comment", "Restore the comment from git.");
    }
    let rounds =
        layout.entries(Section::Debate).filter_map(|entry| round_number(&entry.heading.text)).max().unwrap_or(0);
    let unfinished = layout.preamble.iter().any(|block| block.text.starts_with("Unfinished"));
    let concluded = layout.get(Section::RefinedProposal).is_some() && !unfinished;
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
