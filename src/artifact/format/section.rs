//! The artifact's `##` sections: their order, their titles and their ids.

use strum::IntoEnumIterator;

use crate::text::heading_key;

/// In the order of the file. Renaming a variant changes its id, and so the file format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::EnumIter, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Section {
    Concerns,
    Proposal,
    Debate,
    RefinedProposal,
    KeyStrengths,
    Resolution,
    StrongestCases,
    Cruxes,
    Concessions,
    WouldResolve,
    Verdict,
    Caveats,
    ResolvedWeaknesses,
    OpenQuestions,
    NextSteps,
    Implementation,
    CallersRuling,
    FactCheck,
    Judge,
    AuthorsNotes,
    Questions,
    Inputs,
    Run,
}

impl Section {
    pub fn all() -> impl DoubleEndedIterator<Item = Section> {
        Self::iter()
    }

    /// The key of its hashes in the closing comment.
    pub fn id(self) -> &'static str {
        self.into()
    }

    pub fn title(self) -> &'static str {
        match self {
            Section::Concerns => "Concerns",
            Section::Proposal => "Proposal",
            Section::Debate => "Debate",
            Section::RefinedProposal => "Refined Proposal",
            Section::KeyStrengths => "Key Strengths",
            Section::Resolution => "Resolution",
            Section::StrongestCases => "Strongest Case per Side",
            Section::Cruxes => "Cruxes",
            Section::Concessions => "Concessions and Weak Points",
            Section::WouldResolve => "What Would Resolve It",
            Section::Verdict => "Verdict",
            Section::Caveats => "Caveats",
            Section::ResolvedWeaknesses => "Resolved Weaknesses",
            Section::OpenQuestions => "Remaining Open Questions",
            Section::NextSteps => "Next Steps",
            Section::Implementation => "Implementation",
            Section::CallersRuling => "Caller's Ruling",
            Section::FactCheck => "Fact Check",
            Section::Judge => "Judge",
            Section::AuthorsNotes => "Author's Notes",
            Section::Questions => "Questions",
            Section::Inputs => "Inputs",
            Section::Run => "Run",
        }
    }

    pub fn titled(title: &str) -> Option<Section> {
        let key = heading_key(title);
        Self::all().find(|section| section.title().eq_ignore_ascii_case(&key))
    }

    /// Whether the program rewrites it, so that a person's text in it has to be moved to Author's Notes.
    pub fn is_generated(self) -> bool {
        use Section::*;
        !matches!(self, Concerns | Proposal | Debate | AuthorsNotes | Questions | Inputs)
    }

    /// Whether it belongs to the synthesis or verdict that ends a run.
    pub fn is_conclusion(self) -> bool {
        self.is_generated() && self != Section::Run
    }
}
