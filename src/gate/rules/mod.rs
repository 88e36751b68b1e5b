//! The rules that one artifact must pass. Each finding says what to do about it.

mod concerns;
mod implementation;
mod merges;
mod quotes;

use super::lookup::Lookup;
use super::report::{FilePath, Finding, Level, Rule};
use crate::artifact::{Document, Lines};
use crate::engine::debate::Debate;
use crate::engine::subject::Origin;
use crate::text::line::joined;

pub struct Rules<'a> {
    lookup: &'a mut Lookup,
    file: &'a FilePath,
    document: &'a Document,
    debate: &'a Debate,
    lines: &'a Lines<'a>,
    findings: Vec<Finding>,
}

impl<'a> Rules<'a> {
    pub fn new(lookup: &'a mut Lookup, file: &'a FilePath, document: &'a Document, lines: &'a Lines<'a>) -> Self {
        Self { lookup, file, document, debate: &document.debate, lines, findings: Vec::new() }
    }

    pub fn check_all(mut self) -> Vec<Finding> {
        self.check_document();
        self.check_progress();
        self.check_freshness();
        self.check_concerns();
        self.check_hand_edits();
        self.check_implementation();
        self.check_quotes();
        self.check_kept_quotes();
        self.findings
    }

    pub fn check_only_quotes(mut self) -> Vec<Finding> {
        self.check_quotes();
        self.check_kept_quotes();
        self.findings
    }

    fn check_document(&mut self) {
        let path = self.file.argument();
        let summary_line = self.lines.summary();
        if !self.document.has_closing_comment() && !self.document.summary_text().is_empty() {
            let next =
                format!("Restore the end of the file from git. If it never had one, run `debate refresh {path}`.");
            self.add(summary_line, Level::Error, Rule::Malformed, "the closing comment is missing", &next);
            return;
        }
        if self.debate.subject.fingerprint.is_none() {
            if self.debate.ledger.concerns.is_empty() {
                let message = "it was written by hand and has no ledger, so no concern in it can be checked";
                let next = format!("Run `debate 1 --continue {path}` to give it one.");
                self.add(1, Level::Warning, Rule::NoLedger, message, &next);
            } else {
                let message = "it does not record which text was debated, so a change to the proposal would go unseen";
                let next = format!("Run `debate refresh {path} --still-applies REASON`.");
                self.add(1, Level::Warning, Rule::NoLedger, message, &next);
            }
        }
        if self.document.has_closing_comment() && !self.document.summary_is_current() {
            let next = format!("Run `debate refresh {path}`.");
            self.add(summary_line, Level::Warning, Rule::Summary, "the summary does not match the ledger", &next);
        }
    }

    fn check_progress(&mut self) {
        let path = self.file.argument();
        let debate = self.debate;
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

    fn check_freshness(&mut self) {
        if self.debate.subject.fingerprint.is_none() {
            return;
        }
        let path = self.file.argument();
        let (message, next) = match self.lookup.proposal(&self.file.absolute, self.debate).as_ref() {
            Ok(proposal) if proposal.is_debated_text(&self.debate.subject) => return,
            Ok(proposal) => {
                let sources =
                    if proposal.files.is_empty() { "its Inputs section".into() } else { joined(&proposal.files) };
                let next = format!(
                    "Run `{}`, or for a small edit `debate refresh {path} --still-applies REASON`.",
                    self.recheck_command()
                );
                (format!("the proposal has changed since it was debated ({sources})"), self.or_close(next))
            }
            Err(error) => {
                let mut next = "Restore it.".to_owned();
                if let Origin::File(_) | Origin::Folder(_) = self.debate.subject.origin {
                    next += &format!(" If it has moved, run `debate refresh {path} --file NEW_PATH`.");
                }
                next += &format!(" If it was dropped, run `debate close REASON {path}`.");
                (format!("the proposal cannot be read: {error}"), next)
            }
        };
        self.add(self.lines.proposal(), Level::Error, Rule::Stale, &message, &next);
    }

    /// `recheck` and `apply` work on a finished debate about one proposal, not on a verdict between sides.
    fn can_be_rechecked(&self) -> bool {
        self.debate.is_finished() && !self.debate.plan.format.has_sides()
    }

    /// The command that has a revised proposal ruled on.
    fn recheck_command(&self) -> String {
        let command = if self.can_be_rechecked() { "recheck" } else { "--continue" };
        format!("debate {command} {}", self.file.argument())
    }

    /// Adds advice to close the debate if its proposal has a newer one, as it does after `--new`.
    fn or_close(&mut self, next: String) -> String {
        let Some(newer) = self.lookup.newer_artifact(&self.file.absolute, self.debate) else { return next };
        let newer = FilePath::new(newer.parent().unwrap_or(&newer), &newer).path;
        format!("{next} If {newer} replaces this debate, run `debate close REASON {}` instead.", self.file.argument())
    }

    fn add(&mut self, line: usize, level: Level, rule: Rule, message: &str, next: &str) {
        self.findings.push(self.file.finding(line, level, rule, message, next));
    }
}
