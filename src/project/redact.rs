//! Keeps the user's home folder and real keys out of what the program writes.

use std::path::{Component, Path};

use crate::model::Environment;
use crate::project::Project;
use crate::workspace::roots::keys;

pub struct Redactor {
    environment: Environment,
    /// The user's home folder as it is set, and with its symlinks resolved.
    home: Vec<String>,
    /// Each readable folder, longest first, with its path from the workspace.
    roots: Vec<(String, String)>,
}

impl Redactor {
    pub fn new(project: &Project) -> Self {
        let home = &project.dirs.home;
        let spellings = [Some(home.components().collect()), dunce::canonicalize(home).ok()];
        let home = spellings.into_iter().flatten().filter(|home| depth(home) > 0);

        // A folder such as `/app` says nothing of the user, and is as likely to mean a route or a path in a container.
        let roots = &project.workspace.roots;
        let private_roots = roots.dirs().iter().filter(|dir| depth(dir) > 1);
        let mut roots: Vec<_> = private_roots.map(|dir| (dir.display().to_string(), roots.relative(dir))).collect();
        roots.sort_by_key(|(folder, _)| std::cmp::Reverse(folder.len()));

        Self {
            environment: Environment::from_process(),
            home: home.map(|home| home.display().to_string()).collect(),
            roots,
        }
    }

    /// For prose. Also makes paths into the workspace relative, so that they hold in a reviewer's clone.
    pub fn clean(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (folder, relative) in &self.roots {
            text = replace_folder(&text, folder, relative);
        }
        self.clean_verbatim(&text)
    }

    /// For text that must otherwise stay exact, such as a quote. Only the home folder and keys are replaced.
    pub fn clean_verbatim(&self, text: &str) -> String {
        let mut text = keys::remove_keys(&self.environment.scrub(text));
        for home in &self.home {
            text = replace_folder(&text, home, "~");
        }
        text
    }
}

fn depth(path: &Path) -> usize {
    path.components().filter(|component| matches!(component, Component::Normal(_))).count()
}

/// Replaces `folder` where it is a whole path or the start of one: `/root` is not in `src/root` or `/root.html`.
fn replace_folder(text: &str, folder: &str, replacement: &str) -> String {
    let is_in_name = |character: char| character.is_alphanumeric() || "_-".contains(character);
    let mut replaced = String::new();
    let mut copied = 0;
    for (start, _) in text.match_indices(folder) {
        let end = start + folder.len();
        let continues_a_path = text[..start].ends_with(|before| is_in_name(before) || ".}".contains(before));
        let name_goes_on = text[end..].trim_start_matches('.').starts_with(is_in_name);
        if !continues_a_path && !name_goes_on {
            replaced.extend([&text[copied..start], replacement]);
            copied = end;
        }
    }
    replaced + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redactor() -> Redactor {
        Redactor {
            environment: Environment::from_iter([("OPENAI_API_KEY", "hunter2hunter2")]),
            home: vec!["/home/kim".into()],
            roots: vec![("/srv/shop".into(), ".".into())],
        }
    }

    #[test]
    fn the_users_home_and_keys_are_removed() {
        let text = format!("sk-{} or hunter2hunter2 in `/home/kim/notes.md` and /home/kim.", "a1".repeat(15));
        assert_eq!(redactor().clean(&text), "[key removed] or [key] in `~/notes.md` and ~.");
    }

    #[test]
    fn other_paths_and_long_names_are_unchanged() {
        for text in [
            "GET /home/feed/items",
            "WorkingDirectory=/home/deploy/app",
            "/home/kimberly/a, /home/kim.old/a, /root/a, /Users/alice/a and C:\\Users\\bob\\a",
            "https://a.test/home/kim/a and ${PREFIX}/home/kim",
            "npm_config_registry_timeout_value and sk-learn-compatible-estimators",
        ] {
            assert_eq!(redactor().clean(text), text);
        }
    }

    #[test]
    fn the_workspaces_path_is_shortened_in_prose_but_not_in_a_quote() {
        assert_eq!(redactor().clean("See /srv/shop/a.py"), "See ./a.py");
        assert_eq!(redactor().clean_verbatim("root /srv/shop/public;"), "root /srv/shop/public;");
    }
}
