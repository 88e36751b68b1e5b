//! The `fail_on` threshold in force. A branch may make it stricter for itself, but eases it only for later branches.

use std::path::{Path, PathBuf};

use super::branch::Branch;
use super::report::{FilePath, Finding, Level, Rule};
use crate::engine::plan::FailOn;
use crate::error::Result;
use crate::project::Project;
use crate::workspace::settings::{self, WORKSPACE_FILE};

pub struct Threshold {
    pub fail_on: FailOn,
    /// Set if the base's value holds in place of the branch's.
    pub warning: Option<Finding>,
}

/// `settings_file` is the workspace's `debate.toml`, which need not exist.
pub fn in_force(
    project: &Project,
    flag: Option<FailOn>,
    branch: Option<&mut Branch>,
    settings_file: &FilePath,
) -> Result<Threshold> {
    let current = Threshold { fail_on: flag.or(project.settings.fail_on).unwrap_or_default(), warning: None };
    let is_overridden =
        flag.is_some() || project.settings.origins().iter().any(|(_, _, source)| source == "DEBATE_FAIL_ON");
    let Some(branch) = branch.filter(|_| !is_overridden) else { return Ok(current) };

    let roots = &project.workspace.roots;
    let now = fail_on_in(roots.read(&settings_file.absolute).ok().map(|file| file.text));
    let file_at_base = root_at_base(branch, &project.workspace.root).join(WORKSPACE_FILE);
    let before = fail_on_in(branch.text_at_base(roots, &file_at_base)?);
    let fail_on = before.unwrap_or_default();
    if before == now || strictness(fail_on) <= strictness(current.fail_on) {
        return Ok(current);
    }
    let message = format!("this branch eases fail_on, so the setting of {} still holds", branch.base);
    let next = "The new value counts once it is merged. --fail-on overrides both.";
    Ok(Threshold { fail_on, warning: Some(settings_file.finding(1, Level::Warning, Rule::Threshold, &message, next)) })
}

/// Adding a `threads` folder makes a new workspace. At the base, its files belonged to the workspace around it.
fn root_at_base(branch: &Branch, root: &Path) -> PathBuf {
    if !branch.changed.contains(&root.join("threads")) {
        return root.to_owned();
    }
    let mut folders = root.ancestors().take_while(|folder| *folder != branch.top());
    folders.find(|folder| branch.had_folder(&folder.join("threads"))).unwrap_or(branch.top()).to_owned()
}

fn fail_on_in(text: Option<String>) -> Option<FailOn> {
    settings::read_one(&text?, "fail_on").ok()?.fail_on
}

fn strictness(fail_on: FailOn) -> u8 {
    match fail_on {
        FailOn::Never => 0,
        FailOn::Blocker => 1,
        FailOn::Major => 2,
    }
}
