//! Each section's Markdown, and how to read it back.

pub mod claims;
pub mod concerns;
pub mod implementation;
pub mod inputs;
pub mod judge;
mod lists;
pub mod proposal;
pub mod questions;
pub mod recap;
mod run;
pub mod summary;
pub mod synthesis;
pub mod transcript;
pub mod verdict;

use super::layout::Layout;
use super::section::Section;
use crate::artifact::links::Links;
use crate::engine::conclusion::Conclusion;
use crate::engine::debate::Debate;
use crate::engine::plan::Plan;

/// The body of a generated section. `None` if the debate has nothing for it yet, or it is not generated.
pub fn generated(section: Section, debate: &Debate, links: &Links) -> Option<String> {
    match section {
        Section::RefinedProposal => synthesis::refined_proposal(&debate.conclusion),
        Section::KeyStrengths => synthesis::strengths(&debate.conclusion),
        Section::NextSteps => Some(synthesis::next_steps(&debate.conclusion)),
        Section::Resolution => verdict::resolution(debate),
        Section::StrongestCases => verdict::strongest_cases(debate),
        Section::Cruxes => verdict::cruxes(debate),
        Section::Concessions => verdict::concessions(debate),
        Section::WouldResolve => verdict::would_resolve(debate),
        Section::Verdict => verdict::ruling(debate),
        Section::Caveats => verdict::caveats(debate),
        Section::ResolvedWeaknesses => recap::resolved(debate),
        Section::OpenQuestions => recap::remaining(debate),
        Section::Implementation => Some(implementation::markdown(debate, links)),
        Section::CallersRuling => judge::callers_ruling(debate),
        Section::FactCheck => debate.has_fact_check().then(|| claims::markdown(&debate.claims, links)),
        Section::Judge => judge::judgements(debate),
        Section::Run => Some(run::markdown(debate)),
        Section::Concerns
        | Section::Proposal
        | Section::Debate
        | Section::AuthorsNotes
        | Section::Questions
        | Section::Inputs => None,
    }
}

/// Reads what the neutral turns wrote. What does not have the program's shape is passed over, and stays in the file.
pub fn read_conclusion(text: &str, layout: &Layout, plan: &Plan, has_verdict: bool) -> Conclusion {
    Conclusion {
        synthesis: synthesis::read(text, layout),
        comparison: has_verdict.then(|| verdict::read(layout)),
        instead: synthesis::read_instead(layout),
        next_steps: synthesis::read_next_steps(layout),
        discounts: synthesis::read_discounts(layout),
        judgements: judge::read_judgements(text, layout, plan),
        callers_ruling: judge::read_callers_ruling(layout, plan),
    }
}
