//! The artifact's `##` sections: their titles and their order.

use crate::engine::conclusion::Part;
use crate::text::heading_key;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Section {
    Proposal,
    Debate,
    /// Written by a neutral turn.
    Part(Part),
    ResolvedWeaknesses,
    OpenQuestions,
    FactCheck,
    AuthorsNotes,
    Questions,
    Concerns,
    Inputs,
    Run,
}

const TITLES: [(Section, &str); 22] = [
    (Section::Proposal, "Proposal"),
    (Section::Debate, "Debate"),
    (Section::Part(Part::RefinedProposal), "Refined Proposal"),
    (Section::Part(Part::KeyStrengths), "Key Strengths"),
    (Section::Part(Part::Resolution), "Resolution"),
    (Section::Part(Part::StrongestCases), "Strongest Case per Side"),
    (Section::Part(Part::Cruxes), "Cruxes"),
    (Section::Part(Part::Concessions), "Concessions and Weak Points"),
    (Section::Part(Part::WouldResolve), "What Would Resolve It"),
    (Section::Part(Part::Verdict), "Verdict"),
    (Section::Part(Part::Caveats), "Caveats"),
    (Section::ResolvedWeaknesses, "Resolved Weaknesses"),
    (Section::OpenQuestions, "Remaining Open Questions"),
    (Section::Part(Part::NextSteps), "Next Steps"),
    (Section::Part(Part::CallersRuling), "Caller's Ruling"),
    (Section::FactCheck, "Fact Check"),
    (Section::Part(Part::Judge), "Judge"),
    (Section::AuthorsNotes, "Author's Notes"),
    (Section::Questions, "Questions"),
    (Section::Concerns, "Concerns"),
    (Section::Inputs, "Inputs"),
    (Section::Run, "Run"),
];

impl Section {
    /// In the order of the page.
    pub fn all() -> impl DoubleEndedIterator<Item = Section> {
        TITLES.into_iter().map(|(section, _)| section)
    }

    pub fn title(self) -> &'static str {
        TITLES.into_iter().find(|(section, _)| *section == self).map_or("", |(_, title)| title)
    }

    pub fn titled(title: &str) -> Option<Section> {
        let key = heading_key(title);
        TITLES.into_iter().find(|(_, title)| title.eq_ignore_ascii_case(&key)).map(|(section, _)| section)
    }

    /// Whether the program rewrites it, so that a person's text in it has to be moved to safety.
    pub fn is_generated(self) -> bool {
        use Section::*;
        matches!(self, Part(_) | ResolvedWeaknesses | OpenQuestions | FactCheck | Run)
    }

    /// Whether it belongs to the synthesis or verdict that ends a run.
    pub fn is_conclusion(self) -> bool {
        self.is_generated() && self != Section::Run
    }
}
