//! The words of a request: a prefix that all roles share and that only grows, then the turn's task.

use serde_json::Value;

use super::debate::Debate;
use super::plan::{Format, Side};
use super::role::Role;
use super::schema::Field;
use super::speaker::Speaker;
use super::turn::{Turn, View};
use super::turns::Purpose;
use super::turns::judgement::letter;
use super::turns::judgement::rulings_for_prompt;
use super::view;
use crate::text::line::joined;
use crate::text::prose::fenced;

pub const RULES: &str = include_str!("../../templates/prompts/rules.md");

/// What the driver supplies from outside the debate.
pub struct Material<'a> {
    pub brief: &'a str,
    /// The name and description of each specialist on call.
    pub roster: &'a [(String, String)],
    /// The body of the role's or the specialist's file.
    pub persona: &'a str,
    /// The oldest rounds that the model has no room for.
    pub omitted_rounds: u32,
}

pub struct Prompt {
    pub shared: Vec<String>,
    /// Without the closing request for a record: see [`Prompt::task`].
    instructions: String,
    pub schema: Field,
}

impl Prompt {
    pub fn new(debate: &Debate, turn: &Turn, material: &Material<'_>) -> Self {
        let seen = view::seen(debate, turn, material.omitted_rounds);
        let mut shared = vec![opening(material)];
        if turn.kind.rules().sees_framing() {
            shared.push(format!("# The debate: {}\n\n{}\n", debate.title, debate.proposal.as_str()));
        }
        shared.extend(seen.transcript);
        let omitted = match material.omitted_rounds {
            0 => String::new(),
            last => format!("Rounds up to {last} are left out for room. The ledger stands for them."),
        };
        let sections = [
            ("Left out", omitted),
            ("Ledger", seen.ledger),
            ("The author's notes", debate.author_notes.as_str().to_owned()),
            ("Questions put to the user", answers(debate, turn)),
            ("Fact check", claims(debate, turn)),
            ("The judge", judgement(debate, turn)),
            ("The debate's conclusion", conclusion(debate, turn)),
            ("Sides", sides(debate, turn)),
            ("Your role", turn.kind.rules().persona().unwrap_or_else(|| material.persona.to_owned())),
            (&*format!("Your turn: {}", turn_title(turn)), turn.kind.rules().instructions(debate, turn)),
        ];
        let filled = sections.iter().filter(|(_, text)| !text.trim().is_empty());
        let instructions = filled.map(|(title, text)| format!("# {title}\n\n{}\n\n", text.trim())).collect();
        let names: Vec<&str> = material.roster.iter().map(|(name, _)| name.as_str()).collect();
        Self { shared, instructions, schema: turn.schema(debate, &names) }
    }

    /// `enforced` is the schema of the whole reply, if it has one. `fault` is what was wrong with the last try.
    pub fn task(&self, enforced: Option<&Value>, fault: Option<&str>) -> String {
        let fault = fault.map(|fault| format!("Your last reply could not be used: {fault}.\n\n")).unwrap_or_default();
        format!("{}{fault}{}", self.instructions, closing(&self.schema, enforced))
    }
}

/// Asks for prose and then `record` in a fence, or for one object of the `enforced` schema.
pub fn closing(record: &Field, enforced: Option<&Value>) -> String {
    let ask = match enforced {
        Some(_) => "Reply with one JSON object of this schema and nothing else, your prose in `prose`:",
        None => "Reply in prose, then give one record of this schema in a `json` fence:",
    };
    format!("{ask}\n\n```json\n{}\n```\n", enforced.cloned().unwrap_or_else(|| record.json()))
}

/// The body of a role's built-in file. A specialist has a file of its own.
pub fn persona(role: Role) -> &'static str {
    let file = match role {
        Role::Proponent => include_str!("../../agents/proponent.md"),
        Role::Skeptic => include_str!("../../agents/skeptic.md"),
        Role::Moderator => include_str!("../../agents/moderator.md"),
        Role::Advocate => include_str!("../../agents/advocate.md"),
        Role::Adversary => include_str!("../../agents/adversary.md"),
        Role::Verifier => include_str!("../../agents/verifier.md"),
        Role::Judge => include_str!("../../agents/judge.md"),
        Role::Specialist => "",
    };
    file.splitn(3, "---").last().unwrap_or_default().trim()
}

fn opening(material: &Material<'_>) -> String {
    let roster: String = material.roster.iter().map(|(name, about)| format!("- {name}: {about}\n")).collect();
    let roster = if roster.is_empty() { roster } else { format!("\n# Specialists on call\n\n{roster}") };
    format!("# The brief\n\n{}\n{roster}", fenced(material.brief))
}

fn turn_title(turn: &Turn) -> String {
    if turn.kind.is_speech() {
        format!("{}, round {}", turn.speaker, turn.round)
    } else if turn.speaker == Speaker::Reviewer {
        "reviewer".into()
    } else {
        turn.kind.role().to_string()
    }
}

fn answers(debate: &Debate, turn: &Turn) -> String {
    let sees_this_round = !matches!(turn.view, View::Blind | View::EarlierRounds);
    let put = debate.questions.iter().filter(|question| !question.waits());
    let put = put.filter(|question| sees_this_round || question.round < turn.round.max(1));
    put.map(|question| {
        let answer = if question.is_answered() { question.answer.as_str() } else { "Not known. Do not ask again." };
        format!("{}: {}\nAnswer: {answer}\n", question.id(), question.text)
    })
    .collect()
}

fn claims(debate: &Debate, turn: &Turn) -> String {
    let relevant = turn.view.shows_transcript() && turn.kind.role() != Role::Verifier;
    let claims = debate.claims.iter().filter(|_| relevant);
    claims
        .map(|claim| format!("- {} ({}): {} Reason: {}\n", claim.id(), claim.finding, claim.text, claim.reason))
        .collect()
}

fn judgement(debate: &Debate, turn: &Turn) -> String {
    let concludes = debate.plan.judge && turn.kind.purpose() == Purpose::Conclusion;
    if concludes { rulings_for_prompt(debate) } else { String::new() }
}

fn conclusion(debate: &Debate, turn: &Turn) -> String {
    // After a revision, the refined proposal describes a text that is gone.
    if !turn.kind.rules().sees_conclusion() || debate.revision.is_some() {
        return String::new();
    }
    let synthesis = debate.conclusion.synthesis.as_ref();
    let refined = synthesis.map(|synthesis| synthesis.refined_proposal.as_str()).unwrap_or_default();
    match debate.advice_against() {
        Some(instead) => format!("{refined}\n\nThe advice is not to go ahead. Instead: {instead}"),
        None => refined.to_owned(),
    }
}

fn sides(debate: &Debate, turn: &Turn) -> String {
    let all = &debate.plan.sides;
    let stance = |side: &Side| match side.name.as_str() {
        _ if !side.stance.is_empty() => side.stance.to_string(),
        Side::FOR => "the resolution holds".into(),
        Side::AGAINST => "the resolution fails".into(),
        name => format!("{name} is the best choice"),
    };
    if let View::Anonymous(order) = &turn.view {
        let placed = order.iter().filter_map(|index| all.get(*index)).enumerate();
        return placed.map(|(place, side)| format!("- Side {}: {}\n", letter(place), stance(side))).collect();
    }
    let line = |(index, side): (usize, &Side)| {
        let yours = matches!(turn.speaker, Speaker::Side { index: own, .. } if own == index);
        let ruling = (debate.plan.format == Format::Versus && turn.kind.purpose() == Purpose::Conclusion)
            .then(|| ["pro", "con"][index % 2]);
        let tags = joined(yours.then_some("YOUR SIDE").into_iter().chain(ruling));
        format!("- {}{}: {}\n", side.name, if tags.is_empty() { tags } else { format!(" ({tags})") }, stance(side))
    };
    all.iter().enumerate().map(line).collect()
}
