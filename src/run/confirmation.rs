//! The user's answer to "Debate this?".

use crate::error::{Error, Remedy, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Confirmation {
    Accept,
    /// A new summary, after an optional `# Title` line.
    Replace(String),
    Cancel,
}

const ACCEPTING: [&str; 12] = [
    "yes",
    "y",
    "yes please",
    "ok",
    "okay",
    "accept",
    "confirm",
    "go",
    "go ahead",
    "looks good",
    "sounds good",
    "lgtm",
];
const CANCELLING: [&str; 8] = ["no", "n", "nope", "no thanks", "no thank you", "cancel", "stop", "abort"];
const REPLACEMENT_PREFIX: &str = "replace:";

/// A text that starts with one of these reacts to the framing, and does not state a proposal.
const REACTION_OPENERS: &str = "y n no nah not never ok okay accept confirm approve go stop abort quit wait hold hmm i \
    it that this do don dont let lets maybe actually almost but also change skip forget";
/// So does a text that has one of these anywhere.
const REACTION_WORDS: &str = "yes yeah yep nope sure fine good great perfect correct wrong looks sounds seems lgtm \
    please thanks thank sorry cancel ahead proceed framing summary debate";
/// A shorter text counts as a summary only if it shares a word with the proposal.
const SUMMARY_CHARACTERS: usize = 40;

impl Confirmation {
    /// Reads an answer given as text. A wrong guess would pay for a whole debate of the wrong thing, so text that is
    /// not marked as a replacement is taken as one only if it plainly restates `proposal`.
    pub fn from_text(text: &str, proposal: &str) -> Result<Self> {
        let text = text.trim();
        let phrase = words(text).join(" ");
        let is_question = text.ends_with('?');
        if ACCEPTING.contains(&phrase.as_str()) && !is_question {
            return Ok(Self::Accept);
        }
        if CANCELLING.contains(&phrase.as_str()) && !is_question {
            return Ok(Self::Cancel);
        }
        let marked = text.split_at_checked(REPLACEMENT_PREFIX.len());
        match marked.filter(|(prefix, _)| prefix.eq_ignore_ascii_case(REPLACEMENT_PREFIX)) {
            Some((_, summary)) if !summary.trim().is_empty() => Ok(Self::Replace(summary.trim().to_owned())),
            None if text.starts_with("# ") || restates(text, proposal) => Ok(Self::Replace(text.to_owned())),
            _ => Err(Error::input("that neither confirms the framing nor replaces it", "Answer yes or no.")
                .with_remedy(Remedy::ConfirmClearly)),
        }
    }
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn restates(text: &str, proposal: &str) -> bool {
    let said = words(text);
    let is_in = |list: &str, word: &String| list.split_whitespace().any(|listed| listed == word);
    if said.first().is_none_or(|first| is_in(REACTION_OPENERS, first))
        || said.iter().any(|word| is_in(REACTION_WORDS, word))
    {
        return false;
    }
    let proposed = words(proposal);
    let is_on_topic = said.len() >= 3 && said.iter().any(|word| word.len() >= 4 && proposed.contains(word));
    is_on_topic || text.chars().count() >= SUMMARY_CHARACTERS
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<Confirmation> {
        Confirmation::from_text(text, "Checkout puts receipts on a queue. That looks good for now.").ok()
    }

    #[test]
    fn a_plain_yes_or_no_is_taken_however_it_is_typed() {
        for text in ["yes", "Yes.\r\n", "looks good", "LGTM!", "Yes, please"] {
            assert_eq!(read(text), Some(Confirmation::Accept), "{text}");
        }
        for text in ["no", "no thanks", "No, thanks.", "CANCEL"] {
            assert_eq!(read(text), Some(Confirmation::Cancel), "{text}");
        }
    }

    #[test]
    fn a_reaction_is_never_debated() {
        let reactions = [
            "",
            "ok?",
            "👍",
            "ja",
            "not now",
            "sure thing",
            "that's wrong",
            "works for me",
            "Yes, but leave the queue out of it",
            "I would rather we did not spend anything on this today",
            "The framing is close enough to what we have in mind",
            "replace:",
        ];
        for text in reactions {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn a_marked_text_or_a_restatement_replaces_the_summary() {
        assert_eq!(read("Replace: no retries"), Some(Confirmation::Replace("no retries".into())));
        for text in
            ["# Yes or no\n\nDecide.", "Queue the receipts.", "Mail is sent by a worker pool in another region."]
        {
            assert_eq!(read(text), Some(Confirmation::Replace(text.into())));
        }
    }
}
