//! Comparing two corrected proposals, once in each order, by a judge who is not told where they came from.

use serde::{Deserialize, Serialize};

use crate::case::Case;
use crate::product::Path;
use crate::{Args, Outcome, matcher, speaker};

#[derive(Debug, Serialize)]
pub struct Judgement {
    /// In how many of the two orders each version was preferred.
    pub ours_preferred: usize,
    pub rival_preferred: usize,
    /// Flaws that the judge found likely and costly, in either order.
    pub our_flaws: Vec<String>,
    pub rival_flaws: Vec<String>,
}

#[derive(Deserialize)]
struct Record {
    better: String,
    flaw_in_a: Option<String>,
    flaw_in_b: Option<String>,
}

/// `None` while a relayed reply is awaited.
pub fn compare(args: &Args, case: &Case, path: Path, ours: &str, rival: &str) -> Outcome<Option<Judgement>> {
    let ask = |order: u8, a: &str, b: &str| -> Outcome<Option<Record>> {
        // The judge sees the file's name, so it tells neither the system nor the order.
        let name = format!("judge-{}", matcher::digest(&format!("{} {order}", path.name())));
        let fenced = |title: &str, text: &str| format!("\n# {title}\n\n`````text\n{text}`````\n");
        let texts = [fenced("The original", &case.proposal), fenced("Version A", a), fenced("Version B", b)].concat();
        let reply = speaker::ask(args, case, &name, Some("plain"), &format!("{}{texts}", include_str!("judge.md")))?;
        reply.map(|reply| speaker::parsed(case, &name, &reply, Ok)).transpose()
    };
    let (Some(first), Some(second)) = (ask(1, ours, rival)?, ask(2, rival, ours)?) else { return Ok(None) };
    let count = |in_first: &str, in_second: &str| {
        usize::from(first.better == in_first) + usize::from(second.better == in_second)
    };
    Ok(Some(Judgement {
        ours_preferred: count("A", "B"),
        rival_preferred: count("B", "A"),
        our_flaws: first.flaw_in_a.into_iter().chain(second.flaw_in_b).collect(),
        rival_flaws: first.flaw_in_b.into_iter().chain(second.flaw_in_a).collect(),
    }))
}
