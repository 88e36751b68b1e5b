//! The kinds of turn. Each file holds one kind's prompt, schema, record and effect, as a [`TurnRules`].

/// The text of a file in `templates/prompts/`.
macro_rules! template {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/templates/prompts/", $name, ".md")).trim().to_owned()
    };
}

mod argument;
mod attack;
mod challenge;
mod consultation;
mod fact_check;
mod framing;
pub mod judgement;
mod points;
mod proponent;
mod recheck;
mod review;
mod revision;
mod specialist;
mod synthesis;
mod verdict;
mod verification;

use serde::{Deserialize, Serialize};

pub use self::argument::ArgumentTurn;
pub use self::attack::AttackTurn;
pub use self::challenge::ChallengeTurn;
pub use self::consultation::ConsultationTurn;
pub use self::fact_check::FactCheckTurn;
pub use self::framing::FramingTurn;
pub use self::judgement::JudgementTurn;
pub use self::points::concerns_raised_in;
pub use self::proponent::ProponentTurn;
pub use self::recheck::RecheckTurn;
pub use self::review::ReviewTurn;
pub use self::revision::{Edit, RevisionTurn, SourceFile};
pub use self::specialist::SpecialistTurn;
pub use self::synthesis::SynthesisTurn;
pub use self::verdict::VerdictTurn;
pub use self::verification::VerificationTurn;
use super::concern::Phase;
use super::debate::Debate;
use super::effect::Effect;
use super::reply::{BadReply, CheckedReply, Reply};
use super::role::Role;
use super::schema::{Field, Fields};
use super::speaker::Speaker;
use super::turn::{Turn, View};
use super::turn_id::Slot;

/// Everything that sets one kind of turn apart from the others.
pub(super) trait TurnRules {
    /// Chooses the model and the persona.
    fn role(&self) -> Role;

    fn purpose(&self) -> Purpose;

    /// The task, which the prompt puts just before the schema.
    fn instructions(&self, debate: &Debate, turn: &Turn) -> String;

    /// The fields of the record. `roster` names the specialists on call.
    fn fields(&self, debate: &Debate, turn: &Turn, roster: &[&str]) -> Fields;

    /// Finds faults that the schema cannot express. The model is asked again with the fault.
    fn check(&self, _reply: &Reply) -> Result<(), BadReply> {
        Ok(())
    }

    /// Changes the debate as the record says.
    fn apply(&self, debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply>;

    /// How its entries in the ledger are dated.
    fn phase(&self) -> Phase {
        if self.purpose() == Purpose::Speech { Phase::Round } else { Phase::Conclusion }
    }

    /// Whether the prompt holds the title and summary from framing.
    fn sees_framing(&self) -> bool {
        true
    }

    /// Whether the prompt holds the conclusion that the debate has come to.
    fn sees_conclusion(&self) -> bool {
        false
    }

    /// Who the speaker is, where no file says so.
    fn persona(&self) -> Option<String> {
        None
    }

    /// Whether the turn would have nothing to say, and so needs no call.
    fn is_idle(&self, _debate: &Debate, _turn: &Turn) -> bool {
        false
    }

    /// Whether the line on what the turn changed ends with a count of open concerns.
    fn reports_open_concerns(&self, debate: &Debate) -> bool {
        self.purpose() == Purpose::Speech && !debate.ledger.concerns.is_empty()
    }
}

/// A turn's part in the life of a debate. The driver needs to know nothing else about its kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Comes before the first round.
    Framing,
    /// Part of a round. Its prose joins the transcript; of every other turn only the record counts.
    Speech,
    /// Weighs the rounds before the conclusion.
    Assessment,
    /// The last turn of the schedule.
    Conclusion,
    /// Outside the schedule: see [`OneOff`].
    OneOff,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    Framing(FramingTurn),
    Proponent(ProponentTurn),
    Challenge(ChallengeTurn),
    Specialist(SpecialistTurn),
    Consultation(ConsultationTurn),
    Attack(AttackTurn),
    Argument(ArgumentTurn),
    FactCheck(FactCheckTurn),
    Judgement(JudgementTurn),
    Synthesis(SynthesisTurn),
    Verdict(VerdictTurn),
    OneOff(OneOff),
}

/// A turn that one command runs by itself. A session stores it, with its input, until it is done.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum OneOff {
    Review(ReviewTurn),
    Recheck(RecheckTurn),
    Revision(RevisionTurn),
    Verification(VerificationTurn),
}

impl OneOff {
    pub fn turn(&self, debate: &Debate) -> Turn {
        let (slot, speaker, view) = match self {
            OneOff::Recheck(_) => (Slot::Recheck, Speaker::Moderator, View::Ledger),
            OneOff::Review(_) => (Slot::Review, Speaker::Reviewer, View::Blind),
            OneOff::Revision(_) => (Slot::Revision, Speaker::Proponent, View::Everything),
            OneOff::Verification(_) => (Slot::Verification, Speaker::Verifier, View::Blind),
        };
        Turn::new(debate.progress.rounds, slot, speaker, Kind::OneOff(self.clone()), view)
    }
}

impl Kind {
    pub(super) fn rules(&self) -> &dyn TurnRules {
        match self {
            Kind::Framing(rules) => rules,
            Kind::Proponent(rules) => rules,
            Kind::Challenge(rules) => rules,
            Kind::Specialist(rules) => rules,
            Kind::Consultation(rules) => rules,
            Kind::Attack(rules) => rules,
            Kind::Argument(rules) => rules,
            Kind::FactCheck(rules) => rules,
            Kind::Judgement(rules) => rules,
            Kind::Synthesis(rules) => rules,
            Kind::Verdict(rules) => rules,
            Kind::OneOff(OneOff::Recheck(rules)) => rules,
            Kind::OneOff(OneOff::Review(rules)) => rules,
            Kind::OneOff(OneOff::Revision(rules)) => rules,
            Kind::OneOff(OneOff::Verification(rules)) => rules,
        }
    }

    /// Part of the key under which a finished turn is journaled. Changing one makes users pay for that turn again.
    pub fn journal_key(&self) -> String {
        match self {
            Kind::Framing(FramingTurn { may_ask }) => format!("Framing {{ may_ask: {may_ask} }}"),
            Kind::Proponent(ProponentTurn::Case) => "Case".into(),
            Kind::Proponent(ProponentTurn::Refinement) => "Refinement".into(),
            Kind::Challenge(_) => "Challenge".into(),
            Kind::Specialist(SpecialistTurn { name, .. }) => format!("Review {{ specialist: {name:?} }}"),
            Kind::Consultation(ConsultationTurn { specialist, question }) => {
                format!("Consultation {{ specialist: {specialist:?}, question: Line({:?}) }}", question.as_str())
            }
            Kind::Attack(_) => "Attack".into(),
            Kind::Argument(ArgumentTurn { side, stage }) => format!("Argument {{ side: {side}, stage: {stage:?} }}"),
            Kind::FactCheck(_) => "FactCheck".into(),
            Kind::Judgement(_) => "Judgement".into(),
            Kind::Synthesis(_) => "Synthesis".into(),
            Kind::Verdict(_) => "Verdict".into(),
            Kind::OneOff(OneOff::Recheck(_)) => "Recheck".into(),
            // Another input is another question, so it is part of the key.
            Kind::OneOff(turn) => serde_json::to_string(turn).unwrap_or_default(),
        }
    }

    pub fn role(&self) -> Role {
        self.rules().role()
    }

    pub fn purpose(&self) -> Purpose {
        self.rules().purpose()
    }

    pub fn is_speech(&self) -> bool {
        self.purpose() == Purpose::Speech
    }

    /// The name of the agent file that this turn needs, if any.
    pub fn specialist(&self) -> Option<&str> {
        if let Kind::Specialist(SpecialistTurn { name, focus: None })
        | Kind::Consultation(ConsultationTurn { specialist: name, .. }) = self
        {
            return Some(name);
        }
        None
    }

    pub fn may_consult(&self) -> bool {
        self.is_speech() && self.role() != Role::Specialist
    }
}

impl Turn {
    /// Whether the turn would have nothing to say. [`super::apply::skip`] then records it with no call.
    pub fn is_idle(&self, debate: &Debate) -> bool {
        self.kind.rules().is_idle(debate, self)
    }

    /// The schema of this turn's record. `roster` names the specialists on call.
    pub fn schema(&self, debate: &Debate, roster: &[&str]) -> Field {
        Field::object(self.kind.rules().fields(debate, self, roster))
    }
}
