//! What `debate` does, given what was asked and what exists. Pure, so that every case is a row of one table test.

use crate::engine::plan::Format;
use crate::error::{Error, Remedy};
use crate::run::start::request::{Job, Which};

#[derive(Debug, Clone, Copy)]
pub struct Facts {
    /// The debate that the command would act on.
    pub existing: Option<ExistingFacts>,
    pub destination: Destination,
    /// The format that the command asks for or implies.
    pub format: Format,
    /// Whether a person is there to answer a question.
    pub can_ask: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct ExistingFacts {
    pub format: Format,
    pub stage: Stage,
    pub proposal_changed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Planned, but no debater has spoken.
    NotBegun,
    Unfinished,
    /// Finished on disk by a run that died before it could say so.
    JustConcluded,
    /// Reviewed in one call, with no rounds.
    Reviewed,
    Finished,
    /// An unsaved debate that this same command began, and that now gets a file.
    Draft,
    Closed,
}

/// Where a new debate would be written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    /// We choose a free name, or keep a draft.
    Chosen,
    /// The user named a path that is free.
    NamedAndFree,
    NamedAndTaken,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    Start,
    /// Complete an unfinished debate's plan, and add nothing to it.
    Resume,
    Extend,
    /// Drop the remaining speeches and conclude.
    ConcludeNow,
    /// Make no call, and show how the debate ended.
    ShowConclusion,
    /// Move the draft to its file, then complete its plan if it is unfinished.
    AdoptDraft,
    Ask(Question),
    Refuse(Refusal),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question {
    ProposalChanged { may_start_new: bool },
    AddRounds,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    NothingToContinue,
    NothingToConclude,
    FileExists,
    Closed,
    OtherFormat(Format),
    ProposalChanged,
}

pub fn decide(job: &Job, facts: &Facts) -> Decision {
    let continues = matches!(job.which, Which::Continue(_));
    let Some(existing) = facts.existing else {
        return match facts.destination {
            _ if job.conclude_now => Decision::Refuse(Refusal::NothingToConclude),
            _ if continues => Decision::Refuse(Refusal::NothingToContinue),
            Destination::NamedAndTaken => Decision::Refuse(Refusal::FileExists),
            Destination::Chosen | Destination::NamedAndFree => Decision::Start,
        };
    };
    let is_outdated = existing.proposal_changed && !continues;
    let may_start_new = facts.destination == Destination::Chosen;
    match existing.stage {
        Stage::Closed => Decision::Refuse(Refusal::Closed),
        _ if existing.format != facts.format => Decision::Refuse(Refusal::OtherFormat(existing.format)),
        Stage::Draft => Decision::AdoptDraft,
        Stage::NotBegun if job.conclude_now => Decision::Refuse(Refusal::NothingToConclude),
        Stage::Reviewed | Stage::Finished if job.conclude_now => Decision::ShowConclusion,
        _ if is_outdated && job.which == Which::New && may_start_new => Decision::Start,
        _ if is_outdated && facts.can_ask => Decision::Ask(Question::ProposalChanged { may_start_new }),
        _ if is_outdated => Decision::Refuse(Refusal::ProposalChanged),
        Stage::Unfinished if job.conclude_now => Decision::ConcludeNow,
        Stage::NotBegun | Stage::Unfinished => Decision::Resume,
        Stage::JustConcluded => Decision::ShowConclusion,
        Stage::Finished if facts.can_ask && !job.asks_for_rounds() => Decision::Ask(Question::AddRounds),
        Stage::Reviewed | Stage::Finished => Decision::Extend,
    }
}

impl Refusal {
    /// `artifact` is the file that the command would have acted on, and `format` the one that it asked for.
    pub fn error(self, artifact: &str, format: Format) -> Error {
        let refuse = |message: String, hint: &str, remedy| Error::input(message, hint).with_remedy(remedy);
        match self {
            Refusal::NothingToContinue => {
                refuse(format!("there is no {} debate to continue", format.name()), "Start one.", Remedy::DropContinue)
            }
            Refusal::NothingToConclude => Error::input(
                "0 rounds concludes a debate where it stands, but nobody has spoken yet",
                "Ask for a number of rounds from 1 to 100, or for one call with `debate review`.",
            ),
            Refusal::FileExists => {
                refuse(format!("{artifact} exists already"), "Choose another file.", Remedy::ChooseOtherOutput)
            }
            Refusal::Closed => refuse(format!("{artifact} is closed"), "Start another debate.", Remedy::StartNewDebate),
            Refusal::OtherFormat(actual) => {
                refuse(format!("{artifact} is a {} debate", actual.name()), "Choose another file.", Remedy::DropFormat)
            }
            Refusal::ProposalChanged => refuse(
                format!("the proposal has changed since it was debated in {artifact}"),
                "Recheck it, or start another debate.",
                Remedy::ContinueOrStartNew,
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Decision::*;
    use super::Stage::*;
    use super::*;
    use crate::engine::plan::Rounds;

    /// `words` hold the command's arguments and the circumstances.
    fn decision(words: &str, stage: Option<Stage>) -> Decision {
        let has = |word: &str| words.split(' ').any(|given| given == word);
        let which = match words {
            _ if has("--new") => Which::New,
            _ if has("--continue") => Which::Continue(None),
            _ => Which::Newest,
        };
        let rounds = has("1").then_some(Rounds::Fixed(1));
        let job = Job { which, rounds, conclude_now: has("0"), yes: has("--yes"), ..Job::default() };
        let destination = match words {
            _ if has("free-path") => Destination::NamedAndFree,
            _ if has("taken-path") => Destination::NamedAndTaken,
            _ => Destination::Chosen,
        };
        let format = if has("versus") { Format::Versus } else { Format::Pressure };
        let existing =
            stage.map(|stage| ExistingFacts { format: Format::Pressure, stage, proposal_changed: has("changed") });
        decide(&job, &Facts { existing, destination, format, can_ask: has("terminal") })
    }

    #[test]
    fn every_command_has_one_meaning() {
        let changed = |may_start_new| Ask(Question::ProposalChanged { may_start_new });
        let table = [
            ("", None, Start),
            ("free-path", None, Start),
            ("--new", None, Start),
            ("--new taken-path", None, Refuse(Refusal::FileExists)),
            ("--continue", None, Refuse(Refusal::NothingToContinue)),
            ("0", None, Refuse(Refusal::NothingToConclude)),
            ("1", Some(NotBegun), Resume),
            ("0", Some(NotBegun), Refuse(Refusal::NothingToConclude)),
            ("1", Some(Unfinished), Resume),
            ("terminal", Some(Unfinished), Resume),
            ("--new", Some(Unfinished), Resume),
            ("--new changed", Some(Unfinished), Start),
            ("--new changed taken-path", Some(Unfinished), Refuse(Refusal::ProposalChanged)),
            ("0", Some(Unfinished), ConcludeNow),
            ("0 changed", Some(Unfinished), Refuse(Refusal::ProposalChanged)),
            ("1", Some(JustConcluded), ShowConclusion),
            ("--new", Some(JustConcluded), ShowConclusion),
            ("terminal", Some(Reviewed), Extend),
            ("", Some(Finished), Extend),
            ("terminal", Some(Finished), Ask(Question::AddRounds)),
            ("terminal 1", Some(Finished), Extend),
            ("terminal --yes", Some(Finished), Extend),
            ("terminal --continue", Some(Finished), Extend),
            ("0", Some(Finished), ShowConclusion),
            ("0 changed", Some(Finished), ShowConclusion),
            ("changed", Some(Finished), Refuse(Refusal::ProposalChanged)),
            ("changed terminal", Some(Finished), changed(true)),
            ("changed terminal taken-path", Some(Finished), changed(false)),
            ("changed --continue", Some(Finished), Extend),
            ("versus taken-path", Some(Finished), Refuse(Refusal::OtherFormat(Format::Pressure))),
            ("free-path", Some(Draft), AdoptDraft),
            ("--continue taken-path", Some(Closed), Refuse(Refusal::Closed)),
        ];
        for (words, stage, expected) in table {
            assert_eq!(decision(words, stage), expected, "`{words}` on {stage:?}");
        }
    }
}
