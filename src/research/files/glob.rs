//! Picking files by pattern.

use std::path::{Path, PathBuf};

use globset::{ErrorKind, GlobBuilder, GlobSet};

use super::Files;
use crate::research::excerpt::{self, MAX_BYTES};

const MAX_PATHS: usize = 200;

/// Matches a file's path from any root or from the thread. Without a slash it matches at any depth.
/// A pattern that names a folder takes everything in it.
#[derive(Clone)]
pub struct Pattern {
    globs: GlobSet,
    bases: Vec<PathBuf>,
}

impl Pattern {
    /// The error is advice for the model.
    pub fn new(files: &Files, pattern: &str) -> Result<Self, String> {
        let pattern = if cfg!(windows) { pattern.trim().replace('\\', "/") } else { pattern.trim().to_owned() };
        let (bases, rest) = anchor(files, &pattern);
        let rest = match rest.trim_end_matches('/') {
            "" | "." => "**".to_owned(),
            name if !pattern.contains('/') => format!("**/{name}"),
            rest => rest.to_owned(),
        };
        let advice = |error: globset::Error| match error.kind() {
            ErrorKind::Regex(_) => "Bad glob: it is too complex.".to_owned(),
            kind => format!("Bad glob: {kind}."),
        };
        let mut globs = GlobSet::builder();
        let inside = (!rest.ends_with('*')).then(|| format!("{rest}/**"));
        for glob in inside.iter().chain([&rest]) {
            globs.add(GlobBuilder::new(glob).literal_separator(true).build().map_err(advice)?);
        }
        Ok(Self { globs: globs.build().map_err(advice)?, bases })
    }

    /// Also matches paths from `folder`, as a pattern that comes with a folder to search is often meant.
    pub fn also_from(mut self, folder: Option<&Path>) -> Self {
        self.bases.extend(folder.map(Path::to_path_buf));
        self
    }

    pub fn matches(&self, path: &Path) -> bool {
        self.bases.iter().any(|base| path.strip_prefix(base).is_ok_and(|inner| self.globs.is_match(inner)))
    }
}

/// The folders that `pattern` starts from, and what is left of it. No wildcard ever meets the absolute
/// part of a path, so the results tell nothing about it.
fn anchor<'a>(files: &Files, pattern: &'a str) -> (Vec<PathBuf>, &'a str) {
    let dirs = || files.areas.dirs().map(Path::to_path_buf);
    let mut rest = pattern;
    while let Some(after) = rest.strip_prefix("./") {
        rest = after;
    }
    if !Path::new(rest).has_root() && !Path::new(rest).starts_with("..") {
        return (dirs().collect(), rest);
    }
    let wildcard = rest.find(['*', '?', '[', '{']).unwrap_or(rest.len());
    let split =
        if rest.ends_with("..") { rest.len() } else { rest[..wildcard].rfind('/').map_or(0, |slash| slash + 1) };
    let (folder, rest) = rest.split_at(split);
    let base = match files.roots.resolve(Path::new(folder)) {
        Ok(base) => Some(base),
        // `../**` may pass through a folder that is no root on its way to one that is.
        Err(_) if folder == "../" => dirs().next().and_then(|workspace| Some(workspace.parent()?.to_path_buf())),
        Err(_) => None,
    };
    (base.into_iter().collect(), rest)
}

impl Files {
    /// The `glob` tool.
    pub fn glob(&self, pattern: &str) -> String {
        let pattern = match Pattern::new(self, pattern) {
            Ok(pattern) => pattern,
            Err(advice) => return advice,
        };
        let is_listed = |path: &Path| pattern.matches(path) && self.is_listed(path);
        let paths = self.areas.walk(|| is_listed);
        if paths.is_empty() {
            return "No file matches. Ignored files, secret files, debates and files outside the readable folders are left out."
                .into();
        }
        let mut content = String::new();
        let mut shown = 0;
        for name in paths.iter().take(MAX_PATHS).map(|path| self.name(path)) {
            if content.len() + name.len() >= MAX_BYTES {
                break;
            }
            content.extend([&name, "\n"]);
            shown += 1;
        }
        let note = if shown < paths.len() { "Cut. Narrow the pattern to see the rest." } else { "" };
        excerpt::frame(&format!("Files, {shown} of {}", paths.len()), &content, note)
    }
}
