//! The synthesis and the verdict: from the moderator's record to the sections that people read.

use serde::{Deserialize, Serialize};

use super::debate::Debate;
use super::plan::{Format, Plan};
use super::schema::Field;
use super::turns::judgement::{self, Decision};
use crate::text::line::Line;
use crate::text::prose::Prose;

/// A section that a neutral turn, or the caller, writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    RefinedProposal,
    KeyStrengths,
    NextSteps,
    Resolution,
    StrongestCases,
    Cruxes,
    Concessions,
    WouldResolve,
    Verdict,
    Caveats,
    Judge,
    CallersRuling,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub winner: Winner,
    pub confidence: Confidence,
    /// The judge's ruling flipped with the order.
    pub balanced: bool,
    pub conclusion: Line,
    pub would_flip: Line,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Winner {
    /// By its place in the plan.
    Side(usize),
    Draw,
    Hybrid,
    Sequence,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    Low,
    Medium,
    High,
}

impl Confidence {
    pub fn name(self) -> &'static str {
        match self {
            Confidence::Low => "low",
            Confidence::Medium => "medium",
            Confidence::High => "high",
        }
    }
}

impl Winner {
    /// The word for it in records and JSON.
    pub fn name(self, plan: &Plan) -> String {
        match self {
            Winner::Side(0) if plan.format == Format::Versus => "pro".into(),
            Winner::Side(_) if plan.format == Format::Versus => "con".into(),
            Winner::Side(index) => plan.sides.get(index).map(|side| side.name.to_string()).unwrap_or_default(),
            Winner::Draw => "draw".into(),
            Winner::Hybrid => "hybrid".into(),
            Winner::Sequence => "sequence".into(),
        }
    }

    /// For a reader: "pro", or "pro (gRPC)" where the sides have names.
    pub fn label(self, plan: &Plan) -> Line {
        let side = match self {
            Winner::Side(index) if plan.format == Format::Versus => plan.sides.get(index),
            _ => None,
        };
        let named = side.filter(|side| !side.is_default()).map(|side| format!(" ({})", side.name));
        Line::new(&format!("{}{}", self.name(plan), named.unwrap_or_default()))
    }
}

/// The verdicts that the moderator may give. A judge's decision binds it.
pub fn allowed_winners(debate: &Debate) -> Vec<Winner> {
    let mut winners = match judgement::decision(debate) {
        Some(Decision::Agreed(winner)) => vec![winner],
        Some(Decision::Flipped) => vec![Winner::Draw],
        None => (0..debate.plan.sides.len()).map(Winner::Side).chain([Winner::Draw]).collect(),
    };
    if debate.plan.format == Format::Panel {
        winners.extend([Winner::Hybrid, Winner::Sequence]);
    }
    winners
}

impl Verdict {
    pub fn qualifier(&self) -> String {
        let balanced = if self.balanced { "; balanced, as the judge's ruling flipped with the order" } else { "" };
        format!("{} confidence{balanced}", self.confidence.name())
    }
}

/// A ruling by the program that called us over MCP. It stands beside the moderator's verdict.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallersRuling {
    pub winner: Winner,
    pub rationale: Line,
    /// The winner of each round, from the first, with the reason.
    pub rounds: Vec<(Winner, Line)>,
}

pub fn write_callers_ruling(debate: &mut Debate, ruling: &CallersRuling) {
    let said = |winner: Winner, why: &Line| format!("{}. {}", winner.label(&debate.plan).markdown(), why.markdown());
    let rounds = ruling
        .rounds
        .iter()
        .zip(1..)
        .map(|((winner, why), round)| format!("**Round {round}**: {}", said(*winner, why)).trim_end().to_owned());
    let overall = format!("**The caller ruled**: {}", said(ruling.winner, &ruling.rationale));
    debate.parts.insert(Part::CallersRuling, Prose::trusted(&overall).then(Prose::list(rounds)));
}

/// What a flagged claim takes away from the conclusion.
#[derive(Debug, Clone, Deserialize)]
pub struct Discount {
    pub claim: String,
    pub effect: Line,
}

/// The `discounted` field of a record, if the fact check flagged any claim.
pub(super) fn discounted_field(debate: &Debate) -> Option<(&'static str, Field)> {
    let flagged = debate.claims.iter().filter(|claim| debate.plan.fact_check && claim.is_flagged());
    let claim = Field::one_of_any(flagged.map(|claim| claim.id()))?;
    Some(("discounted", Field::list(Field::object([("claim", claim), ("effect", Field::LINE)]))))
}

/// Names every flagged claim, whether or not the moderator did.
pub(super) fn discounts(debate: &Debate, given: &[Discount]) -> Prose {
    let flagged = debate.claims.iter().filter(|claim| debate.plan.fact_check && claim.is_flagged());
    Prose::list(flagged.map(|claim| {
        let effect = given.iter().find(|discount| discount.claim == claim.id());
        let effect = effect.map_or("Give no weight to what rests on it.".into(), |discount| discount.effect.markdown());
        format!("{} ({}), \"{}\": {effect}", claim.id(), claim.finding, claim.text.markdown())
    }))
}

pub(super) fn titled(title: &str, body: Prose) -> Prose {
    if body.is_empty() { body } else { Prose::trusted(&body.labelled(title)) }
}

pub(super) fn bullets(lines: &[Line]) -> Prose {
    Prose::list(lines.iter().map(Line::markdown))
}

pub(super) fn numbered(items: impl Iterator<Item = String>) -> Prose {
    let lines: Vec<String> = items.zip(1..).map(|(item, number)| format!("{number}. {item}")).collect();
    or_none(Prose::trusted(&lines.join("\n")))
}

pub fn or_none(body: Prose) -> Prose {
    if body.is_empty() { Prose::trusted("None.") } else { body }
}
