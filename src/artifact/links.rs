//! Relative links from an artifact to the files that it quotes.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::Document;
use super::format::evidence;
use crate::engine::evidence::Source;

const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
/// GitHub renders these files, and has line anchors only in their plain view.
const RENDERED_BY_GITHUB: [&str; 6] = [".md", ".markdown", ".mdx", ".rst", ".adoc", ".csv"];

/// The way from an artifact's folder to the workspace, where the paths of quoted files start.
#[derive(Debug, Clone, Default)]
pub struct Links {
    /// Empty, or ends with a slash.
    to_workspace: String,
}

impl Links {
    /// Both paths are absolute.
    pub fn new(workspace: &Path, artifact: &Path) -> Self {
        let way = pathdiff::diff_paths(workspace, artifact.parent().unwrap_or(artifact)).unwrap_or_default();
        Self { to_workspace: way.iter().map(|step| format!("{}/", step.to_string_lossy())).collect() }
    }

    /// A relative URL for a line of a file.
    pub fn to(&self, path: &str, line: Option<u32>) -> String {
        let url = utf8_percent_encode(&format!("{}{path}", self.to_workspace), ENCODED).to_string();
        let is_rendered = RENDERED_BY_GITHUB.iter().any(|ending| url.to_lowercase().ends_with(ending));
        match line {
            Some(line) if is_rendered => format!("{url}?plain=1#L{line}"),
            Some(line) => format!("{url}#L{line}"),
            None => url,
        }
    }

    /// The folder that these links lead to from `artifact`.
    pub fn workspace_from(&self, artifact: &Path) -> PathBuf {
        artifact.parent().unwrap_or(artifact).join(&self.to_workspace)
    }
}

impl Document {
    /// The way to the workspace that the artifact's own links take. `None` if it links to no quoted file.
    pub fn own_links(&self) -> Option<Links> {
        self.layout.items().find_map(|item| {
            let Source::File { path, .. } = evidence::read(item)?.source else { return None };
            let (_, target) = item.opening_link()?;
            let file = percent_decode_str(target.split(['?', '#']).next()?).decode_utf8_lossy();
            let way = file.strip_suffix(&path)?;
            let is_relative_folder = way.is_empty() || (way.ends_with('/') && !way.starts_with('/'));
            is_relative_folder.then(|| Links { to_workspace: way.to_owned() })
        })
    }
}
