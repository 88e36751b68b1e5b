//! Keeps keys, and paths of this machine, out of the artifact.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::Environment;
use crate::project::Project;

static KEY: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let shapes = [
        r"\b(?:sk|rk|tvly|xox[abprs]|glpat)-[\w-]{20,}",
        r"\b(?:gh[pousr]|github_pat|[sr]k_live|hf|npm)_\w{20,}",
        r"\bAIza[\w-]{30,}",
        r"\bA[KS]IA[A-Z0-9]{16}\b",
        r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}",
        r"-----BEGIN [A-Z ]*PRIVATE KEY-----[\w+/=\s]{40,}(?:-----END [A-Z ]*-----)?",
    ];
    Regex::new(&format!("(?-u){}", shapes.join("|"))).ok()
});

/// A home folder at the start of a path, after the character that comes before it.
static HOME: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?-u)(^|[\s"'`(\[=:,])(?:/home/[\w.-]+|/Users/[\w.-]+|/root|[A-Z]:\\Users\\[\w.-]+)([/\\])"#).ok()
});

pub struct Redactor {
    environment: Environment,
    /// Each folder, longest first, with the relative path that stands for it.
    folders: Vec<(String, String)>,
}

impl Redactor {
    pub fn new(project: &Project) -> Self {
        let roots = &project.workspace.roots;
        let named = roots.dirs().iter().map(|dir| (dir.display().to_string(), roots.relative(dir)));
        let mut folders: Vec<_> = named.chain([(project.dirs.home.display().to_string(), "~".to_owned())]).collect();
        folders.retain(|(folder, _)| folder.len() > 1);
        folders.sort_by_key(|(folder, _)| std::cmp::Reverse(folder.len()));
        Self { environment: Environment::from_process(), folders }
    }

    pub fn clean(&self, text: &str) -> String {
        let mut text = self.environment.scrub(text);
        for (folder, relative) in &self.folders {
            text = replace_folder(&text, folder, relative);
        }
        // Most texts hold neither, and the patterns take milliseconds to compile.
        let may_hold_key =
            text.contains("-----") || text.split(|c: char| !is_key_character(c)).any(|word| word.len() >= 20);
        let may_hold_home = ["/home/", "/Users/", "/root", ":\\"].iter().any(|start| text.contains(start));
        for (may_match, pattern, replacement) in
            [(may_hold_key, &KEY, "[key removed]"), (may_hold_home, &HOME, "${1}~${2}")]
        {
            if may_match && let Some(pattern) = pattern.as_ref() {
                text = pattern.replace_all(&text, replacement).into_owned();
            }
        }
        text
    }
}

fn is_key_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-.".contains(c)
}

/// Only where `folder` is a whole path or the start of one: `/app` is not in `src/app` or `/apple`.
fn replace_folder(text: &str, folder: &str, relative: &str) -> String {
    let in_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    let (mut out, mut copied) = (String::new(), 0);
    for (at, _) in text.match_indices(folder) {
        let (before, after) = (&text[..at], &text[at + folder.len()..]);
        if !before.ends_with(|c| in_name(c) || c == '.') && !after.starts_with(in_name) {
            out.extend([&text[copied..at], relative]);
            copied = at + folder.len();
        }
    }
    out + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_private_paths_go_and_routes_stay() {
        let redactor = Redactor { environment: Environment::default(), folders: vec![("/app".into(), ".".into())] };
        let key = format!("sk-{}", "a1".repeat(15));
        let text = format!("{key} in /app/src/app/x.py and `/home/kim/notes.md`, not /apple or https://x.org/home/a/b");
        let clean = "[key removed] in ./src/app/x.py and `~/notes.md`, not /apple or https://x.org/home/a/b";
        assert_eq!(redactor.clean(&text), clean);
    }
}
