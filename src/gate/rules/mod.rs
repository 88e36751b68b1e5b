//! The rules that one artifact must pass. Each finding says what to do about it.

use std::collections::HashSet;

use super::lookup::Lookup;
use super::report::{FilePath, Finding, Level, Rule};
use crate::artifact::{Document, Lines};
use crate::engine::concern::{Act, Concern, Entry, Phase, Severity, Status};
use crate::engine::debate::Debate;
use crate::engine::evidence::Source;
use crate::engine::plan::FailOn;
use crate::engine::subject::Origin;
use crate::text::line::joined;

pub struct Rules<'a> {
    place: &'a mut Lookup,
    file: &'a FilePath,
    document: &'a Document,
    debate: &'a Debate,
    lines: &'a Lines<'a>,
    found: Vec<Finding>,
}

impl<'a> Rules<'a> {
    pub fn new(place: &'a mut Lookup, file: &'a FilePath, document: &'a Document, lines: &'a Lines<'a>) -> Self {
        Self { place, file, document, debate: &document.debate, lines, found: Vec::new() }
    }

    pub fn all(mut self) -> Vec<Finding> {
        self.page();
        self.progress();
        self.freshness();
        for concern in &self.debate.ledger.concerns {
            self.concern(concern);
        }
        self.quotes()
    }

    pub fn quotes(mut self) -> Vec<Finding> {
        let debate = self.debate;
        // Resolving a concern often means changing the very line that it cites.
        let live = debate.ledger.concerns.iter().filter(|concern| concern.status() != Status::Resolved);
        let cited = live
            .flat_map(|concern| &concern.evidence)
            .chain(debate.speeches.iter().flat_map(|speech| &speech.evidence))
            .chain(debate.claims.iter().flat_map(|claim| &claim.evidence));
        let mut seen = HashSet::new();
        for evidence in cited {
            let Source::File { path, .. } = &evidence.source else { continue };
            if seen.insert((path, &evidence.quote)) && self.place.has_lost(evidence) {
                let message = format!("the quote \"{}\" is no longer in {path}", evidence.quote);
                let next = format!("If the argument rests on it, run `debate recheck {}`.", self.file.argument());
                self.add(self.lines.quote(evidence), Level::Warning, Rule::Quote, &message, &next);
            }
        }
        self.found
    }

    fn page(&mut self) {
        let (path, line) = (self.file.argument(), self.lines.summary());
        if !self.document.has_closing_comment() && !self.document.summary_text().is_empty() {
            let next =
                format!("Restore the end of the file from git. If it never had one, run `debate refresh {path}`.");
            return self.add(line, Level::Error, Rule::Malformed, "the closing comment is missing", &next);
        }
        if self.debate.subject.fingerprint.is_none() {
            let (message, next) = match self.debate.ledger.concerns.is_empty() {
                true => (
                    "it was written by hand and has no ledger, so no concern in it can be checked",
                    format!("Run `debate 1 --continue {path}` to give it one."),
                ),
                false => (
                    "it does not record which text was debated, so a change to the proposal would go unseen",
                    format!("Run `debate refresh {path} --still-applies REASON`."),
                ),
            };
            self.add(1, Level::Warning, Rule::NoLedger, message, &next);
        }
        if self.document.has_closing_comment() && !self.document.summary_is_current() {
            let next = format!("Run `debate refresh {path}`.");
            self.add(line, Level::Warning, Rule::Summary, "the summary does not match the ledger", &next);
        }
    }

    fn progress(&mut self) {
        let (path, debate) = (self.file.argument(), self.debate);
        if !debate.is_finished() {
            let message = format!("the debate is unfinished: {}", debate.outcome_detail());
            let next = self.or_close(format!("Run `debate --continue {path}`."));
            self.add(self.lines.summary(), Level::Error, Rule::Unfinished, &message, &next);
        }
        for question in debate.waiting_questions() {
            let message = format!("{} waits for an answer: {}", question.id(), question.text);
            let next =
                format!("Type it into the file, or run `debate answer {} TEXT --artifact {path}`.", question.id());
            self.add(self.lines.question(question.number), Level::Error, Rule::Question, &message, &next);
        }
    }

    fn freshness(&mut self) {
        let Some(debated) = &self.debate.subject.fingerprint else { return };
        let path = self.file.argument();
        let (message, next) = match self.place.proposal(&self.file.absolute, self.debate).as_ref() {
            Ok(now) if now.fingerprint == *debated => return,
            Ok(now) => {
                let sources = if now.sources.is_empty() { "its Inputs section".into() } else { joined(&now.sources) };
                let rule_on_it = if self.debate.is_finished() && !self.debate.plan.format.has_sides() {
                    "recheck"
                } else {
                    "--continue"
                };
                let next = format!(
                    "Run `debate {rule_on_it} {path}`, or for a small edit `debate refresh {path} --still-applies REASON`."
                );
                (format!("the proposal has changed since it was debated ({sources})"), self.or_close(next))
            }
            Err(error) => {
                let moved = match self.debate.subject.origin {
                    Origin::File(_) => format!(" If it has moved, run `debate refresh {path} --file NEW_PATH`."),
                    _ => String::new(),
                };
                let next = format!("Restore it.{moved} If it was dropped, run `debate close REASON {path}`.");
                (format!("the proposal cannot be read: {error}"), next)
            }
        };
        self.add(self.lines.proposal(), Level::Error, Rule::Stale, &message, &next);
    }

    fn concern(&mut self, concern: &Concern) {
        let level = match (concern.severity(), self.place.fail_on) {
            (Severity::Blocker, FailOn::Never) => Level::Warning,
            (Severity::Blocker, _) | (Severity::Major, FailOn::Major) => Level::Error,
            _ => return,
        };
        let name = format!("{} ({})", concern.id, concern.severity());
        let recheck = format!("run `debate recheck {}`", self.file.argument());
        let accept = "To take the risk, write `accepted: REASON` on its Status line.";
        let (message, next) = match concern.status() {
            Status::Open => {
                (format!("{name} is open: {}", concern.title), format!("Revise the proposal and {recheck}. {accept}"))
            }
            Status::Addressed => (
                format!("{name} has a fix that is not yet adopted: {}", concern.title),
                format!("Put its change from Refined Proposal into the proposal and {recheck}. {accept}"),
            ),
            Status::Duplicate(_) => return self.duplicate(concern, &name, level),
            Status::Resolved | Status::Accepted => return,
        };
        let next = self.or_close(next);
        self.add(self.lines.concern(concern.id), level, Rule::Concern, &message, &next);
    }

    /// Merging needs no reason, but merging into what is settled already closes a concern, and that does.
    fn duplicate(&mut self, concern: &Concern, name: &str, level: Level) {
        let (Some(original), Some(merge)) = (self.debate.ledger.original(concern.id), concern.ruling()) else { return };
        if original.stands() || !merge.reason.is_empty() || ruled_with(original, merge, concern.severity()) {
            return;
        }
        let message = format!(
            "{name} is closed with no reason, as a duplicate of {}, which was {} already",
            original.id,
            original.status()
        );
        let next =
            format!("Write `duplicate of {}: REASON` on its Status line, or set it back to `open`.", original.id);
        self.add(self.lines.concern(concern.id), level, Rule::Duplicate, &message, &next);
    }

    /// An older debate that `--new` replaced should be closed, not mended.
    fn or_close(&mut self, next: String) -> String {
        let Some(newer) = self.place.newer_than(&self.file.absolute) else { return next };
        let newer = FilePath::new(newer.parent().unwrap_or(&newer), &newer).path;
        format!("{next} If {newer} replaces this debate, run `debate close REASON {}` instead.", self.file.argument())
    }

    fn add(&mut self, line: usize, level: Level, rule: Rule, message: &str, next: &str) {
        self.found.push(self.file.finding(line, level, rule, message, next));
    }
}

/// Whether `original` was settled after the merge, and as a concern at least this severe.
fn ruled_with(original: &Concern, merge: &Entry, severity: Severity) -> bool {
    let last = original.history.iter().rposition(|entry| matches!(entry.act, Act::Ruled(_)));
    let Some(until_then @ [.., ruling]) = last.map(|last| &original.history[..=last]) else { return false };
    let is_later = ruling.moment.round > merge.moment.round
        || ruling.moment.round == merge.moment.round && matches!(ruling.moment.phase, Phase::Recheck | Phase::Edit);
    is_later && until_then.iter().rev().find_map(|entry| entry.severity).is_some_and(|then| then <= severity)
}
