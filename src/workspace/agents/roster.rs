//! The few specialists, of perhaps a thousand, that a prompt has room to offer.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Agent;
use crate::text::one_line;

/// Leaves room under 8 KB for the words around the list.
const BUDGET_BYTES: usize = 7000;
/// A name goes in the list and again in the reply's schema, each time with some punctuation.
const PUNCTUATION_BYTES: usize = 12;
const DESCRIPTION_BYTES: usize = 180;
const NAME_WEIGHT: f64 = 3.0;
const COMMON_WORDS: &[&str] = &[
    "the", "and", "for", "with", "use", "when", "this", "that", "you", "are", "from", "not", "our", "its", "has", "to",
    "of", "in", "on", "or", "is", "it", "an", "as", "by", "be", "we", "at", "md",
];

/// Names with short descriptions: those that are `pinned`, then the others by relevance to the brief.
pub fn roster(agents: &[Agent], pinned: impl Fn(&Agent) -> bool, brief: &str) -> Vec<(String, String)> {
    let mut ranked: Vec<_> =
        agents.iter().zip(relevance(agents, brief)).map(|(a, score)| (pinned(a), score, a)).collect();
    // The sort is stable, so nearer agents win ties.
    ranked.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    let mut spent = 0;
    let fits = |(name, description): &(String, String)| {
        spent += 2 * name.len() + description.len() + PUNCTUATION_BYTES;
        spent <= BUDGET_BYTES
    };
    ranked.into_iter().map(|(_, _, agent)| (agent.name.clone(), agent.summary())).take_while(fits).collect()
}

impl Agent {
    /// The start of the description, on one line and without examples.
    pub fn summary(&self) -> String {
        let text = one_line(&self.purpose().replace("\\n", " "));
        if text.len() <= DESCRIPTION_BYTES {
            return text;
        }
        let start = &text[..text.floor_char_boundary(DESCRIPTION_BYTES)];
        format!("{}…", start.rsplit_once(' ').map_or(start, |(whole_words, _)| whole_words))
    }

    fn purpose(&self) -> &str {
        self.description.split("<example>").find(|part| !part.trim().is_empty()).unwrap_or_default()
    }
}

/// Words shared with the brief count for more when few agents have them and the brief repeats them.
fn relevance(agents: &[Agent], brief: &str) -> Vec<f64> {
    let mut in_brief: HashMap<String, f64> = HashMap::new();
    for term in terms(brief) {
        *in_brief.entry(term).or_default() += 1.0;
    }
    let vocabularies: Vec<BTreeSet<String>> =
        agents.iter().map(|agent| terms(&agent.name).chain(terms(agent.purpose())).collect()).collect();
    let mut holders: HashMap<&str, f64> = HashMap::new();
    for term in vocabularies.iter().flatten() {
        *holders.entry(term).or_default() += 1.0;
    }
    let score = |(agent, vocabulary): (&Agent, &BTreeSet<String>)| {
        let in_name: HashSet<String> = terms(&agent.name).collect();
        let weight = |term: &String| {
            let rarity = (agents.len() as f64 / holders.get(term.as_str())?).ln_1p();
            Some(rarity * in_brief.get(term)?.ln_1p() * if in_name.contains(term) { NAME_WEIGHT } else { 1.0 })
        };
        // A long description must not win by length alone.
        vocabulary.iter().filter_map(weight).sum::<f64>() / (vocabulary.len() as f64 + 20.0).sqrt()
    };
    agents.iter().zip(&vocabularies).map(score).collect()
}

/// Rough stems, so that `caching` meets `caches` and `postgres` meets `PostgreSQL`.
fn terms(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1).map(str::to_lowercase);
    words.filter(|word| !COMMON_WORDS.contains(&word.as_str())).map(|word| {
        let stem =
            ["ing", "es", "ed", "s", "e"].iter().find_map(|end| word.strip_suffix(end).filter(|stem| stem.len() > 2));
        stem.unwrap_or(&word).chars().take(6).collect()
    })
}
