//! The closing HTML comment: what the program must know that a reader need not see.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::section::Section;
use super::sections::implementation::Verified;
use super::sections::summary;
use crate::artifact::markdown::block::Block;
use crate::artifact::problem::Problems;
use crate::engine::concern::ConcernId;
use crate::engine::conclusion::Verdict;
use crate::engine::debate::{Debate, Progress};
use crate::engine::plan::{MAX_ROUNDS, Plan};
use crate::engine::run_log::RunLog;
use crate::engine::subject::Subject;
use crate::text::line::Line;

/// The version that is written. Older ones are read too.
pub const VERSION: u64 = 2;
const OPENING: &str = "<!-- debate";
const RESTORE: &str = "Restore the closing comment from git: only the program should write it.";

/// By section id, the hashes of the blocks that the program wrote there.
pub type Hashes = BTreeMap<String, String>;

#[derive(Debug, Serialize, Deserialize)]
pub struct Meta {
    pub version: u64,
    pub plan: Plan,
    pub subject: Subject,
    pub progress: Progress,
    /// Every concern that was written, so that a deleted one is missed.
    pub concerns: Vec<ConcernId>,
    pub priority: Vec<ConcernId>,
    pub verdict: Option<Verdict>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub implementation: Option<Verified>,
    pub closed: Option<Line>,
    pub run: RunLog,
    pub blocks: Hashes,
}

pub fn opens(text: &str) -> bool {
    text.trim_start().strip_prefix(OPENING).is_some_and(|rest| rest.trim_start().starts_with('{'))
}

/// Where a closing comment lies that Markdown does not see as one.
pub fn swallowed(text: &str) -> Option<usize> {
    text.rmatch_indices(&format!("\n{OPENING}\n")).next().map(|(at, _)| at + 1)
}

impl Meta {
    pub fn of(debate: &Debate, blocks: Hashes) -> Self {
        Self {
            version: VERSION,
            plan: debate.plan.clone(),
            subject: debate.subject.clone(),
            progress: debate.progress.clone(),
            concerns: debate
                .ledger
                .concerns
                .iter()
                .map(|concern| concern.id)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect(),
            priority: debate.ledger.priority.clone(),
            verdict: debate.verdict.clone(),
            implementation: debate.implementation.as_ref().map(Verified::of),
            closed: debate.closed.clone(),
            run: debate.log.clone(),
            blocks,
        }
    }

    pub fn read(block: &Block, problems: &mut Problems<'_>) -> Option<Self> {
        let at = block.range.start;
        let json = block.text.trim().trim_start_matches(OPENING).trim_end_matches("-->");
        let value = serde_json::from_str::<Value>(json);
        let version = value.as_ref().ok().and_then(|value| value["version"].as_u64());
        if let Some(version) = version.filter(|version| *version > VERSION) {
            // Whatever else looks wrong may be right in that version.
            problems.found.clear();
            let message = format!("the artifact has format version {version}, and this program reads up to {VERSION}");
            problems.at(at, message, "Upgrade `debate`.");
        }
        // After a conflict or a repeated section, any further problem would only be its echo.
        if !problems.found.is_empty() {
            return None;
        }
        let meta = value.and_then(Self::deserialize).map_err(|error| error.to_string()).and_then(Self::checked);
        let meta =
            meta.map_err(|cause| problems.at(at, format!("the closing comment is damaged: {cause}"), RESTORE)).ok()?;
        Some(if meta.version < VERSION { meta.with_hashes_by_id() } else { meta })
    }

    /// Version 1 kept the hashes by section title.
    fn with_hashes_by_id(self) -> Self {
        let by_id = |(title, hashes): (String, String)| {
            (Section::titled(&title).map_or(summary::ID, Section::id).to_owned(), hashes)
        };
        Self { blocks: self.blocks.into_iter().map(by_id).collect(), ..self }
    }

    fn checked(self) -> Result<Self, String> {
        let sides = self.plan.format.sides().unwrap_or(0..=0);
        let awaits_sides = self.plan.sides.is_empty() && self.progress.rounds == 0 && !self.progress.concluded;
        if self.plan.rounds > MAX_ROUNDS || self.progress.rounds > self.plan.rounds {
            Err("its rounds are out of range".into())
        } else if !sides.contains(&self.plan.sides.len()) && !awaits_sides {
            Err("its sides do not fit its format".into())
        } else {
            Ok(self)
        }
    }

    /// One key a line, so that a diff shows only what changed.
    pub fn markdown(&self) -> String {
        let fields = serde_json::to_value(self).ok();
        let fields = fields.as_ref().and_then(Value::as_object).into_iter().flatten();
        let lines: Vec<String> = fields.map(|(key, value)| format!("\"{key}\":{value}")).collect();
        // These occur only inside strings, where they could end the comment.
        let json = lines.join(",\n").replace('<', "\\u003c").replace('>', "\\u003e").replace("--", "-\\u002d");
        format!("{OPENING}\n{{{json}}}\n-->")
    }
}
