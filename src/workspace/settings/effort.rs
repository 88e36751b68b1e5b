//! How hard a model thinks before it answers.

/// Settings take [`Effort::CHOICES`]. The other levels come only from an ending on a model's name, such as `-xhigh`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Effort {
    #[strum(to_string = "none", serialize = "zero")]
    None,
    Minimal,
    Low,
    Medium,
    High,
    XHigh,
    Max,
}

impl Effort {
    pub const CHOICES: [Self; 3] = [Self::Low, Self::Medium, Self::High];

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// For older models, which take a budget of tokens instead of a level.
    pub fn thinking_tokens(self) -> u64 {
        match self {
            Self::None => 0,
            Self::Minimal | Self::Low => 1_024,
            Self::Medium => 8_000,
            Self::High | Self::XHigh | Self::Max => 24_000,
        }
    }
}
