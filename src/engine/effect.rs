//! What a turn did to the debate, as one line: "Resolved C1, C2. Raised C3 (major)."

use std::fmt;

use crate::text::line::{capitalised, joined};

/// The things that were done, grouped by verb.
#[derive(Default)]
pub struct Effect(Vec<(String, Vec<String>)>);

impl Effect {
    pub fn add(&mut self, verb: &str, item: impl ToString) {
        let item = item.to_string();
        match self.0.iter_mut().find(|(known, _)| known == verb) {
            Some((_, items)) if items.contains(&item) => {}
            Some((_, items)) => items.push(item),
            None => self.0.push((verb.to_owned(), vec![item])),
        }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentences = self.0.iter().map(|(verb, items)| format!("{} {}.", capitalised(verb), joined(items)));
        f.write_str(&sentences.collect::<Vec<_>>().join(" "))
    }
}
