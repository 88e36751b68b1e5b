//! The brief: the proposal and its context, as every speaker gets it.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::fingerprint::{self, v1};
use super::limits::{check_size, check_source};
use super::references::Gaps;
use super::{project_rules, title};
use crate::engine::subject::Subject;
use crate::error::{Error, Result};
use crate::text::edits::with_lf;
use crate::text::one_line;
use crate::workspace::roots::Roots;
use crate::workspace::text::without_paste_marks;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Brief {
    pub title: String,
    pub text: String,
    /// The files whose text is in the brief, relative to the workspace.
    pub sources: Vec<String>,
    /// Those of the sources that the fingerprint covers. Task lists and context are not among them.
    pub files: Vec<String>,
    /// Changes with the proposal, but not with its formatting, progress or context.
    /// Compare it through [`Brief::is_debated_text`], since an artifact may hold an older kind.
    pub fingerprint: String,
    /// Shown to the user before any call: dead links, and code that is out of reach.
    pub warnings: Vec<String>,
    /// Short names of what the proposal refers to but no speaker can read.
    pub unseen: Vec<String>,
    #[serde(skip)]
    pub(super) v1_source: Option<v1::Source>,
    #[serde(skip)]
    pub(super) gaps: Gaps,
    /// Each Markdown file with the text that [`Brief::with_checked_references`] scans.
    #[serde(skip)]
    pub(super) to_scan: Vec<(PathBuf, String)>,
}

impl Brief {
    /// A proposal that was typed or piped in, or the copy of one that an artifact keeps.
    pub fn from_text(text: &str) -> Result<Brief> {
        let text = without_paste_marks(&with_lf(text.trim_start_matches('\u{feff}')));
        check_source(&text, "the proposal")?;
        if !text.contains(char::is_alphanumeric) {
            return Err(Error::input("the proposal is empty", "Say in a sentence or two what you propose, and why."));
        }
        Ok(Brief {
            fingerprint: fingerprint::of_typed(&text),
            v1_source: Some(v1::Source::Typed(text.clone())),
            ..Brief::titled(title::of(&text, None), &text)?
        })
    }

    /// Whether this is the text that the debate on `subject` saw.
    /// An artifact written by hand has no fingerprint, so any text passes for it.
    pub fn is_debated_text(&self, subject: &Subject) -> bool {
        match &subject.fingerprint {
            None => true,
            Some(debated) if fingerprint::is_current_kind(debated) => *debated == self.fingerprint,
            Some(debated) => self.fingerprint_v1().as_ref() == Some(debated),
        }
    }

    /// The fingerprint that version 1 artifacts hold for this text. They knew no folders or sets of files.
    pub fn fingerprint_v1(&self) -> Option<String> {
        self.v1_source.as_ref().map(v1::Source::fingerprint)
    }

    /// Records in `subject` that this is now the debated text.
    pub fn record_in(&self, subject: &mut Subject) {
        subject.fingerprint = Some(self.fingerprint.clone());
        subject.fingerprint_v1 = self.fingerprint_v1();
    }

    /// Adds text that informs the debate but is no part of the proposal.
    pub fn with_context(mut self, label: &str, text: &str) -> Result<Brief> {
        let text = without_paste_marks(&with_lf(text));
        check_source(&text, label)?;
        if text.trim().is_empty() {
            self.warnings.push(format!("The context from {label} is empty."));
            return Ok(self);
        }
        self.with_section(&format!("Context from {}", one_line(label)), &text)
    }

    /// Adds a section that the fingerprint does not cover. An empty `body` adds nothing.
    pub fn with_section(mut self, heading: &str, body: &str) -> Result<Brief> {
        if !body.is_empty() {
            self.text += &format!("\n## {heading}\n\n{}\n", body.trim_matches('\n'));
            check_size(&self.text, "the brief with its context")?;
        }
        Ok(self)
    }

    /// Tells the speakers where the project's own rules are.
    pub fn with_project_rules(self, roots: &Roots) -> Result<Brief> {
        let rules = project_rules::describe(roots, self.files.first().map(Path::new), &self.sources);
        self.with_section("The project's own rules", &rules)
    }

    /// Looks for the links and paths in the proposal that lead nowhere. This may search the whole workspace,
    /// so it is a step of its own, which a check for staleness leaves out.
    pub fn with_checked_references(mut self, roots: &Roots) -> Brief {
        let mut gaps = std::mem::take(&mut self.gaps);
        gaps.scan(roots, &std::mem::take(&mut self.to_scan));
        self.warnings.extend(gaps.warnings());
        self.unseen.extend(gaps.unseen());
        self
    }

    pub(super) fn titled(title: String, text: &str) -> Result<Brief> {
        check_size(text, "the brief")?;
        let text = format!("{}\n", text.trim_start_matches('\n').trim_end());
        Ok(Brief { title, text, ..Brief::default() })
    }
}
