//! What the neutral turns conclude: the synthesis or verdict, the judge's scores and the next steps.

use serde::{Deserialize, Serialize};

use super::claim::{Claim, Finding};
use super::debate::Debate;
use super::plan::{Format, Plan, Side};
use super::schema::Field;
use super::turns::judgement::Decision;
use crate::text::line::Line;
use crate::text::prose::Prose;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Conclusion {
    /// Ends a pressure test or a red team.
    pub synthesis: Option<Synthesis>,
    /// Ends a debate with sides, together with its [`Verdict`].
    pub comparison: Option<Comparison>,
    /// Set if the advice is not to go ahead: what to do instead.
    pub instead: Option<Line>,
    pub next_steps: Vec<NextStep>,
    pub discounts: Vec<Discount>,
    /// One for each order in which the judge read the sides, or a single one on the proposal.
    pub judgements: Vec<Judgement>,
    pub callers_ruling: Option<CallersRuling>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Synthesis {
    pub refined_proposal: Prose,
    pub strengths: Vec<Line>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Comparison {
    /// The points of each side, in the order of the plan.
    pub strongest_cases: Vec<Vec<Line>>,
    pub cruxes: Vec<Crux>,
    pub weak_points: Vec<Line>,
    pub caveats: Vec<Line>,
}

/// A disagreement on which the choice turns.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Crux {
    pub crux: Line,
    /// In a panel: whether both stances can be had at once.
    pub reconcilable: Option<bool>,
    pub settled_by: Line,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NextStep {
    pub text: Line,
    /// A person has ticked it off.
    pub done: bool,
}

/// What a flagged claim takes away from the conclusion.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Discount {
    /// The claim's number.
    pub claim: u32,
    pub finding: Finding,
    pub effect: Line,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Judgement {
    /// `None` in a format without sides.
    pub winner: Option<Winner>,
    pub rationale: Line,
    /// For each side as the judge met them, or for the proposal: a score on each criterion of the rubric.
    pub scores: Vec<Vec<u8>>,
}

impl Conclusion {
    pub fn set_next_steps(&mut self, steps: Vec<Line>) {
        self.next_steps = steps.into_iter().map(|text| NextStep { text, done: false }).collect();
    }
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum Confidence {
    Low,
    Medium,
    High,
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

    /// For a reader: "pro", or "pro (gRPC)" where the sides have names of their own.
    pub fn label(self, plan: &Plan) -> Line {
        let side = match self {
            Winner::Side(index) if plan.format == Format::Versus => plan.sides.get(index).map(|side| (index, side)),
            _ => None,
        };
        match side {
            Some((_, side)) if !side.is_default() => Line::new(&format!("{} ({})", self.name(plan), side.name)),
            // With `--side Against --side For`, "pro" would read as the opposite of the winner.
            Some((index, side)) if (index == 0) != (side.name.as_str() == Side::FOR) => side.name.clone(),
            _ => Line::new(&self.name(plan)),
        }
    }
}

/// The verdicts that the moderator may give. A judge's decision binds it.
pub fn allowed_winners(debate: &Debate) -> Vec<Winner> {
    let mut winners = match Decision::of(&debate.progress.picks) {
        Some(Decision::Agreed(side @ Winner::Side(_))) => return vec![side],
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
        format!("{} confidence{balanced}", self.confidence)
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

/// What the moderator says of one flagged claim.
#[derive(Deserialize)]
pub(super) struct DiscountRecord {
    claim: String,
    effect: Line,
}

fn flagged_claims(debate: &Debate) -> impl Iterator<Item = &Claim> {
    debate.claims.iter().filter(|claim| debate.plan.fact_check && claim.is_flagged())
}

/// The `discounted` field of a record, if the fact check flagged any claim.
pub(super) fn discounted_field(debate: &Debate) -> Option<(&'static str, Field)> {
    let claim = Field::one_of_any(flagged_claims(debate).map(Claim::id))?;
    Some(("discounted", Field::list(Field::object([("claim", claim), ("effect", Field::LINE)]))))
}

/// Covers every flagged claim, whether or not the moderator named it.
pub(super) fn discounts(debate: &Debate, given: &[DiscountRecord]) -> Vec<Discount> {
    let discount = |claim: &Claim| {
        let effect = given.iter().find(|discount| discount.claim == claim.id()).map(|discount| discount.effect.clone());
        let effect = effect.unwrap_or_else(|| Line::new("Give no weight to what rests on it."));
        Discount { claim: claim.number, finding: claim.finding, effect }
    };
    flagged_claims(debate).map(discount).collect()
}
