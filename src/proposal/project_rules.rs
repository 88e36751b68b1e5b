//! Where a project writes down its own rules, for the speakers to look up.

use std::path::{Path, PathBuf};

use super::decision_status::Standing;
use super::document::{Syntax, read_text};
use super::title;
use crate::text::one_line;
use crate::workspace::debate_file::is_debate;
use crate::workspace::roots::Roots;

const RULE_FILES: [&str; 7] = [
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    ".github/copilot-instructions.md",
    ".specify/memory/constitution.md",
    "memory/constitution.md",
    "openspec/project.md",
];
const STEERING_FOLDER: &str = ".kiro/steering";
const DECISION_FOLDERS: [&str; 11] = [
    "docs/adr",
    "docs/adrs",
    "docs/decisions",
    "docs/architecture/decisions",
    "docs/architecture/adr",
    "doc/adr",
    "doc/decisions",
    "doc/architecture/decisions",
    "architecture/decisions",
    "adr",
    "adrs",
];
/// The newest decision records that are named. Speakers can list the rest.
const MAX_DECISIONS: usize = 60;

/// Markdown that names the rule files and the decision records in force, or nothing if the project has none.
/// They are looked for in each folder from `proposal` up to the root. The files in `included` are in the brief already.
pub fn describe(roots: &Roots, proposal: Option<&Path>, included: &[String]) -> String {
    let mut folders: Vec<PathBuf> = Vec::new();
    let start = roots.resolve(proposal.and_then(Path::parent).unwrap_or(Path::new(""))).unwrap_or_default();
    for folder in start.ancestors().take_while(|folder| roots.resolve(folder).is_ok()) {
        folders.insert(0, folder.to_owned());
    }
    let is_new = |path: &PathBuf| {
        roots.resolve(path).is_ok_and(|real| real.is_file()) && !included.contains(&roots.relative(path))
    };
    let mut files = Vec::new();
    let mut records = Vec::new();
    for folder in &folders {
        files.extend(RULE_FILES.iter().map(|name| folder.join(name)));
        files.extend(documents_in(&folder.join(STEERING_FOLDER)));
        records.extend(DECISION_FOLDERS.iter().flat_map(|name| documents_in(&folder.join(name))));
    }
    files.retain(is_new);
    records.retain(is_new);
    records.sort();
    records.dedup();

    let mut paragraphs = Vec::new();
    if !files.is_empty() {
        let lines: Vec<String> = files.iter().map(|path| format!("- {}", one_line(&roots.relative(path)))).collect();
        paragraphs.push(format!("The proposal should keep to the rules in these files:\n\n{}", lines.join("\n")));
    }
    let mut lines: Vec<String> = records.iter().filter_map(|path| decision_in_force(roots, path)).collect();
    if lines.len() > MAX_DECISIONS {
        let older = lines.len() - MAX_DECISIONS;
        lines.splice(..older, [format!("- {older} older records in the same folders")]);
    }
    if !lines.is_empty() {
        paragraphs.push(format!("These decision records are in force:\n\n{}", lines.join("\n")));
    }
    paragraphs.join("\n\n")
}

fn documents_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut documents: Vec<_> =
        entries.filter(|path| matches!(Syntax::of(path), Syntax::Markdown | Syntax::Plain)).collect();
    documents.sort();
    documents
}

fn decision_in_force(roots: &Roots, path: &Path) -> Option<String> {
    let stem = path.file_stem()?.to_string_lossy().to_lowercase();
    if stem.starts_with('.') || stem.contains("template") || ["readme", "index"].contains(&stem.as_str()) {
        return None;
    }
    let text = read_text(roots, path).ok()?;
    if is_debate(path, &text) || Standing::of_record(&text) != Standing::InForce {
        return None;
    }
    Some(format!("- {} ({})", title::of(&text, Some(&title::from_path(path))), one_line(&roots.relative(path))))
}
