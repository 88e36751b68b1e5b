//! The `require` patterns in force for a branch: its own, and those of its base.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use globset::Glob;

use super::matching::{Pattern, Required};
use crate::error::{Error, Result};
use crate::gate::branch::Branch;
use crate::gate::report::{FilePath, Finding, Level, Rule};
use crate::project::Project;
use crate::workspace::settings::{self, WORKSPACE_FILE};

pub struct Patterns {
    patterns: Vec<Pattern>,
    /// One for each settings file from which the branch removed a pattern.
    pub warnings: Vec<Finding>,
}

impl Patterns {
    /// Reads every `debate.toml` above the changed files, so that no move of a workspace's root can hide one.
    pub fn load(project: &Project, branch: &mut Branch, changed_files: &[PathBuf]) -> Result<Self> {
        let top = branch.top().to_owned();
        let above = changed_files.iter().flat_map(|file| file.ancestors().skip(1));
        let folders: BTreeSet<&Path> = above.filter(|folder| folder.starts_with(&top)).collect();
        let mut loaded = Self { patterns: Vec::new(), warnings: Vec::new() };
        for folder in folders {
            let file = FilePath::new(&project.start, &folder.join(WORKSPACE_FILE));
            let mut globs = in_working_tree(project, &file)?;
            let at_base = branch.text_at_base(&project.workspace.roots, &file.absolute)?;
            // A mistake in the base's file must not stop the branch that corrects it.
            let mut removed = at_base.and_then(|text| parse(&text).ok()).unwrap_or_default();
            removed.retain(|glob| !globs.contains(glob));
            if !removed.is_empty() {
                let message = format!("this branch eases require, so the patterns of {} still hold", branch.base);
                let next = "The new value counts once it is merged.";
                loaded.warnings.push(file.finding(1, Level::Warning, Rule::Threshold, &message, next));
            }
            globs.extend(removed);
            loaded.patterns.extend(globs.iter().map(|glob| Pattern::new(folder, glob)));
        }
        // The user's own config or DEBATE_REQUIRE can add patterns.
        let from_settings = project.settings.require.iter().flatten();
        loaded.patterns.extend(from_settings.map(|glob| Pattern::new(&project.workspace.root, glob)));
        Ok(loaded)
    }

    /// The proposal that `file` is or belongs to, if a pattern requires a debate on it.
    pub fn proposal_of(&self, file: &Path) -> Option<Required> {
        self.patterns.iter().find_map(|pattern| pattern.proposal_of(file))
    }
}

fn in_working_tree(project: &Project, file: &FilePath) -> Result<Vec<Glob>> {
    match project.workspace.roots.read(&file.absolute) {
        Ok(settings) if settings.text.contains("require") => parse(&settings.text)
            .map_err(|cause| Error::input(format!("{}: require has a value that cannot be used", file.path), cause)),
        _ => Ok(Vec::new()),
    }
}

fn parse(text: &str) -> Result<Vec<Glob>, String> {
    Ok(settings::read_one(text, "require")?.require.unwrap_or_default())
}
