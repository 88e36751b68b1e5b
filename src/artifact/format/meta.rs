//! The closing HTML comment: what the program must know that a reader need not see.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::block::Block;
use super::problem::Problems;
use crate::engine::concern::ConcernId;
use crate::engine::conclusion::Verdict;
use crate::engine::debate::{Debate, Progress};
use crate::engine::plan::{MAX_ROUNDS, Plan};
use crate::engine::run_log::RunLog;
use crate::engine::subject::Subject;
use crate::text::line::Line;

const VERSION: u64 = 1;
const OPENING: &str = "<!-- debate";
const RESTORE: &str = "Restore the closing comment from git: only the program should write it.";

/// By section title, the hashes of the blocks that the program wrote there.
pub type Hashes = BTreeMap<String, String>;

#[derive(Debug, Serialize, Deserialize)]
pub struct Meta {
    version: u64,
    pub plan: Plan,
    pub subject: Subject,
    pub progress: Progress,
    /// Every concern that was written, so that a deleted one is missed.
    pub concerns: Vec<ConcernId>,
    pub priority: Vec<ConcernId>,
    pub verdict: Option<Verdict>,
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
            concerns: debate.ledger.concerns.iter().map(|concern| concern.id).collect(),
            priority: debate.ledger.priority.clone(),
            verdict: debate.verdict.clone(),
            closed: debate.closed.clone(),
            run: debate.log.clone(),
            blocks,
        }
    }

    pub fn read(block: &Block, problems: &mut Problems<'_>) -> Option<Self> {
        let json = block.text.trim().trim_start_matches(OPENING).trim_end_matches("-->");
        let value = serde_json::from_str::<Value>(json);
        let at = block.range.start;
        if let Some(version) = value.as_ref().ok().and_then(|value| value["version"].as_u64()).filter(|v| *v > VERSION)
        {
            let message = format!("the artifact has format version {version}, and this program reads up to {VERSION}");
            problems.at(at, message, "Upgrade `debate`.");
            return None;
        }
        let meta = value.and_then(Self::deserialize).map_err(|error| error.to_string()).and_then(Self::checked);
        meta.map_err(|cause| problems.at(at, format!("the closing comment is damaged: {cause}"), RESTORE)).ok()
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
