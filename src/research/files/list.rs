//! Listing one folder.

use std::path::Path;

use super::{Denial, Files};
use crate::research::excerpt::{self, LineRange};

impl Files {
    /// The `list` tool: folders first, then files with their sizes. With no name it lists the workspace.
    pub fn list(&self, name: Option<&str>, range: LineRange) -> String {
        let listed = self.find(name.unwrap_or(".")).and_then(|folder| Ok((self.entries(&folder)?, folder)));
        let (mut entries, folder) = match listed {
            Ok(listed) => listed,
            Err(Denial::Missing) => return "Not listed: there is no such folder. Find paths with glob.".into(),
            Err(Denial::NotAFile) => return "Not listed: that is a file. Use read.".into(),
            Err(denial) => return format!("Not listed: {denial}."),
        };
        if folder == self.workspace() {
            let other_roots = self.roots.dirs().iter().filter(|root| !root.starts_with(&folder));
            entries.extend(other_roots.map(|root| format!("{}/ (also readable)", self.name(root))));
        }
        if entries.is_empty() {
            return "The folder has nothing to show. Ignored files, secret files and debates are left out.".into();
        }
        let label = format!("The folder {}", self.name(&folder));
        excerpt::page(&label, &entries.join("\n"), range, |next| format!("list with from_line {next}"))
    }

    fn entries(&self, folder: &Path) -> Result<Vec<String>, Denial> {
        if !folder.is_dir() {
            return Err(Denial::NotAFile);
        }
        self.check_folder(folder)?;
        let mut folders = Vec::new();
        let mut files = Vec::new();
        for entry in folder.read_dir().map_err(|_| Denial::Unreadable)?.flatten() {
            // A symlink is judged by where it leads.
            let Ok(path) = self.roots.resolve(&entry.path()) else { continue };
            let Ok(metadata) = path.metadata() else { continue };
            let name = excerpt::one_line(&entry.file_name().to_string_lossy());
            if metadata.is_dir() && self.check_folder(&path).is_ok() {
                folders.push(format!("{name}/"));
            } else if metadata.is_file() && !self.areas.ignores(&path) && self.is_listed(&path) {
                files.push(format!("{name} ({})", excerpt::size(metadata.len())));
            }
        }
        folders.sort();
        files.sort();
        folders.append(&mut files);
        Ok(folders)
    }

    /// Applies the rules on ignored and hidden folders to the real path `folder`.
    pub fn check_folder(&self, folder: &Path) -> Result<(), Denial> {
        if self.areas.is_in_state_folder(folder) {
            return Err(Denial::Artifact);
        }
        if self.areas.may_enter(folder) { Ok(()) } else { Err(Denial::Ignored) }
    }
}
