//! Factual claims, as the verifier marked them.

use serde::Deserialize;

use super::evidence::{Evidence, Mark};
use crate::text::line::Line;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Claim {
    pub number: u32,
    pub text: Line,
    pub finding: Finding,
    pub reason: Line,
    pub evidence: Vec<Evidence>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, strum::Display)]
pub enum Finding {
    Disputed,
    Unverifiable,
    Supported,
}

impl Finding {
    pub const ALL: [Finding; 3] = [Finding::Supported, Finding::Disputed, Finding::Unverifiable];
}

impl Claim {
    /// A claim is Supported only on a quote that was found, whatever the verifier says.
    pub fn new(number: u32, text: Line, finding: Finding, reason: Line, evidence: Vec<Evidence>) -> Self {
        let grounded = evidence.iter().any(|evidence| evidence.mark == Mark::Found);
        let (finding, reason) = match finding {
            Finding::Supported if !grounded => {
                (Finding::Unverifiable, Line::new(&format!("No quote was found for: {reason}")))
            }
            finding => (finding, reason),
        };
        Self { number, text, finding, reason, evidence }
    }

    pub fn id(&self) -> String {
        format!("F{}", self.number)
    }

    pub fn is_flagged(&self) -> bool {
        self.finding != Finding::Supported
    }
}
