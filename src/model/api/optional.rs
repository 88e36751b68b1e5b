//! Request fields that we can do without, when a server rejects them.

use std::collections::BTreeSet;

use crate::model::ModelError;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    StreamOptions,
    MaxTokens,
    MaxCompletionTokens,
    CacheHints,
    ToolChoice,
    Effort,
    Schema,
}

impl Field {
    /// The words by which a server's complaint names this field, in lower case.
    fn signs(self) -> &'static [&'static str] {
        match self {
            Self::StreamOptions => &["stream_options"],
            Self::MaxTokens | Self::MaxCompletionTokens => &["max_tokens", "max_completion_tokens"],
            Self::CacheHints => &["prompt_cache"],
            Self::ToolChoice => &["tool_choice"],
            Self::Effort => &["effort", "thinking level", "thinking_level", "thinking budget", "support thinking"],
            Self::Schema => &["response_format", "schema", "output_config.format", "grammar", "requested parameters"],
        }
    }
}

/// Decides which optional fields go into one request, and remembers those that did.
pub struct OptionalFields {
    rejected: BTreeSet<Field>,
    sent: BTreeSet<Field>,
}

impl OptionalFields {
    pub fn without(rejected: &BTreeSet<Field>) -> Self {
        Self { rejected: rejected.clone(), sent: BTreeSet::new() }
    }

    /// Whether the request may have this field.
    pub fn include(&mut self, field: Field) -> bool {
        if self.rejected.contains(&field) {
            return false;
        }
        self.sent.insert(field);
        true
    }

    /// The field that the request may do better without.
    pub fn blamed_by(&self, error: &ModelError) -> Option<Field> {
        let (ModelError::Rejected(complaint)
        | ModelError::UnknownModel(complaint)
        | ModelError::Unavailable { reason: complaint, .. }) = error
        else {
            return None;
        };
        let complaint = complaint.to_lowercase();
        let named = self.sent.iter().find(|field| field.signs().iter().any(|sign| complaint.contains(sign)));
        // A schema is the likeliest cause of a rejection that names no field.
        let suspected = self.sent.get(&Field::Schema).filter(|_| matches!(error, ModelError::Rejected(_)));
        named.or(suspected).copied()
    }
}
