//! Concerns that stand at or above the threshold.

use super::Rules;
use super::merges::{self, HiddenConcern};
use crate::artifact::WarningKind;
use crate::engine::concern::{Concern, Severity, Status};
use crate::engine::plan::FailOn;
use crate::gate::changes::name;
use crate::gate::report::{Finding, Level, Rule};

impl Rules<'_> {
    pub(super) fn check_concerns(&mut self) {
        let debate = self.debate;
        for concern in &debate.ledger.concerns {
            if concern.stands() {
                self.report_standing(concern);
            } else if let Some(hidden) = merges::hidden_by_merge(&debate.ledger, concern) {
                self.report_hidden(concern, &hidden);
            }
        }
    }

    /// Edits that do not have the effect which their author expects.
    pub(super) fn check_hand_edits(&mut self) {
        let document = self.document;
        for warning in document.warnings() {
            let level = match warning.kind {
                WarningKind::MisplacedConcern(severity) => self.level_for(severity).unwrap_or(Level::Warning),
                // The edit is ignored, so the concern stands and fails the check by itself.
                WarningKind::Conditional(_) => Level::Warning,
            };
            self.add(warning.line, level, Rule::Edit, &warning.message, &warning.hint);
        }
    }

    /// How a standing concern of this severity is reported. `None` below the threshold.
    pub(super) fn level_for(&self, severity: Severity) -> Option<Level> {
        match (severity, self.lookup.fail_on) {
            (Severity::Blocker, FailOn::Never) => Some(Level::Warning),
            (Severity::Blocker, _) | (Severity::Major, FailOn::Major) => Some(Level::Error),
            (Severity::Major | Severity::Minor, _) => None,
        }
    }

    pub(super) fn how_to_accept(&self, concern: &Concern) -> String {
        format!(
            "To accept the risk, run `debate mark {} accepted REASON {}`, or write `accepted: REASON` on its Status line.",
            concern.id,
            self.file.argument()
        )
    }

    fn report_standing(&mut self, concern: &Concern) {
        let Some(level) = self.level_for(concern.severity()) else { return };
        let state = if concern.status() == Status::Open { "is open" } else { "has a fix that is not yet adopted" };
        let message = format!("{} {state}: {}", name(concern), concern.title);
        let recheck = self.recheck_command();
        let revise = if self.can_be_rechecked() {
            format!("Revise the proposal with `debate apply {}`, or edit it and run `{recheck}`.", self.file.argument())
        } else {
            format!("Revise the proposal and run `{recheck}`.")
        };
        let next = self.or_close(format!("{revise} {}", self.how_to_accept(concern)));
        self.add_for_concern(concern, level, Rule::Concern, &message, &next);
    }

    fn report_hidden(&mut self, concern: &Concern, hidden: &HiddenConcern<'_>) {
        let Some(level) = self.level_for(hidden.severity) else { return };
        let name = format!("{} ({})", concern.id, hidden.severity);
        let original = hidden.original;
        let state = if original.stands() {
            format!("is only {}", original.severity())
        } else {
            format!("was {} already", original.status())
        };
        let (message, next) = if hidden.merge.by_person() {
            (
                format!("{name} is closed with no reason, as a duplicate of {}, which {state}", original.id),
                format!("Write `duplicate of {}: REASON` on its Status line, or set it back to `open`.", original.id),
            )
        } else {
            let actor = hidden.merge.actor.in_sentence();
            (
                format!(
                    "{name} still stands: {actor} merged it into {}, which {state}: {}",
                    original.id, concern.title
                ),
                format!("{} To have it fixed, set it back to `open`.", self.how_to_accept(concern)),
            )
        };
        self.add_for_concern(concern, level, Rule::Duplicate, &message, &next);
    }

    fn add_for_concern(&mut self, concern: &Concern, level: Level, rule: Rule, message: &str, next: &str) {
        let quoted = self.lookup.line_in_proposal(&self.file.absolute, self.debate, &concern.evidence);
        let finding = self.file.finding(self.lines.concern(concern.id), level, rule, message, next);
        self.findings.push(Finding { quoted, ..finding });
    }
}
