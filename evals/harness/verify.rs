//! Holding real code to the applied debate: the change that built the flawed design, and the later fix.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::case::{Case, Code};
use crate::product::{Path, Product, text};
use crate::{Args, Outcome, tree};

/// The state of each commitment, by the id of its concern.
pub type States = BTreeMap<String, String>;

#[derive(Debug, Serialize, Deserialize)]
pub struct Verified {
    pub on_change: States,
    /// `None` if upstream reverted the change instead of fixing it.
    pub on_fix: Option<States>,
}

/// `None` while a relayed reply is awaited.
pub fn run(args: &Args, case: &Case) -> Outcome<Option<Verified>> {
    let Some(code) = &case.code else { return Ok(None) };
    let product = Product { args, case, workspace: case.workspace(Path::Debate.name())? };
    let applied =
        case.once("applied", || Ok(product.run_to_end("debate", &["apply", case.file, "--yes"])?.map(|_| true)))?;
    if applied.is_none() {
        return Ok(None);
    }
    let on_change = states(&product, code, "first", &[&code.change])?;
    let fixed: Vec<&str> = [&code.change].into_iter().chain(&code.fixes).map(String::as_str).collect();
    let on_fix = if code.fixes.is_empty() { None } else { Some(states(&product, code, "second", &fixed)?) };
    Ok(match (on_change, on_fix) {
        (None, _) | (_, Some(None)) => None,
        (Some(on_change), on_fix) => Some(Verified { on_change, on_fix: on_fix.flatten() }),
    })
}

/// Runs `debate verify` in a new repository, whose working tree has the files that `commits` changed.
fn states(applied: &Product<'_>, code: &Code, name: &str, commits: &[&str]) -> Outcome<Option<States>> {
    let Product { args, case, .. } = *applied;
    let label = format!("branch-{name}");
    case.once(&label, || {
        let product = Product { args, case, workspace: case.workspace(&label)? };
        if !product.workspace.join(".git").exists() {
            for file in [case.file, "proposal.debate.md"] {
                std::fs::copy(applied.workspace.join(file), product.workspace.join(file))?;
            }
            tree::commit_all(&product.workspace)?;
            for commit in commits {
                tree::copy_changed(&code.clone, commit, &product.workspace)?;
            }
        }
        let Some(events) = product.run_to_end(&label, &["verify", case.file, "--base", "main"])? else {
            return Ok(None);
        };
        let commitments = events.last().and_then(|done| done["commitments"].as_array()).into_iter().flatten();
        Ok(Some(commitments.map(|commitment| (text(&commitment["concern"]), text(&commitment["state"]))).collect()))
    })
}
