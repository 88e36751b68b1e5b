//! What the positional arguments of `debate`, `review` and `brief` name.

use std::path::{Path, PathBuf};

use url::Url;

use super::document::export_advice;
use super::files::not_text;
use super::{Given, mistyped};
use crate::error::{Error, Result};
use crate::workspace::debate_file::is_debate_file;
use crate::workspace::{Thread, Workspace, names};

#[derive(Debug, PartialEq, Eq)]
pub enum Argument {
    /// A thread's folder or its README.
    Thread(Thread),
    /// A page that has yet to be fetched.
    Url(Url),
    Proposal(Given),
}

/// Where the arguments were typed.
pub struct Shell<'a> {
    pub workspace: &'a Workspace,
    /// The working directory.
    pub start: &'a Path,
    pub home: &'a Path,
    /// The program's commands, one of which a stray word may be a misspelling of.
    pub commands: &'a [&'a str],
}

impl Shell<'_> {
    /// Only words with a space in them are ever taken as the proposal's text, and only if they cannot be a path.
    pub fn classify(&self, arguments: &[String]) -> Result<Argument> {
        if let [argument] = arguments
            && !self.exists(argument)
        {
            return self.classify_other(argument);
        }
        if let Some(missing) = arguments.iter().find(|argument| !self.exists(argument)) {
            return Err(self.not_all_files(arguments, missing));
        }
        let mut paths = self.without_debates(arguments)?;
        if let Some((path, advice)) = paths.iter().find_map(|path| Some((path, export_advice(path)?))) {
            return Err(not_text(&self.shown(path), advice));
        }
        if paths.len() == 1 {
            return self.classify_path(paths.remove(0));
        }
        match paths.iter().find(|path| path.is_dir()) {
            Some(folder) => Err(Error::input(
                format!("{} is a folder, and a folder is a whole proposal", self.shown(folder)),
                "Name one folder, or only files. Add other files with --context FILE.",
            )),
            None => Ok(Argument::Proposal(Given::Files(paths))),
        }
    }

    /// The absolute path that an argument spells. A quoted `~` has not been expanded by the shell.
    pub(super) fn path(&self, argument: &str) -> PathBuf {
        let path = match argument.strip_prefix("~/") {
            Some(inner) => self.home.join(inner),
            None => self.start.join(argument),
        };
        path.components().collect()
    }

    pub(super) fn exists(&self, argument: &str) -> bool {
        !argument.is_empty() && self.path(argument).symlink_metadata().is_ok()
    }

    fn shown(&self, path: &Path) -> String {
        path.strip_prefix(self.start).unwrap_or(path).display().to_string()
    }

    fn classify_path(&self, path: PathBuf) -> Result<Argument> {
        if let Ok(real) = self.workspace.roots.resolve(&path)
            && let Some(thread) = self.workspace.thread_containing(&real)?
            && (real == thread.dir || real == thread.readme)
        {
            return Ok(Argument::Thread(thread));
        }
        Ok(Argument::Proposal(if path.is_dir() { Given::Folder(path) } else { Given::File(path) }))
    }

    fn classify_other(&self, argument: &str) -> Result<Argument> {
        let text = argument.trim();
        if text.is_empty() {
            return Err(Error::input("the proposal is empty", "Name a file or a folder, or say what you propose."));
        }
        if text.contains(char::is_whitespace) {
            if mistyped::looks_like_path(self, text) {
                return Err(mistyped::error(self, text));
            }
            return Ok(Argument::Proposal(Given::Text(argument.to_owned())));
        }
        if !text.contains("://") {
            return Err(mistyped::error(self, text));
        }
        match Url::parse(text) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(Argument::Url(url)),
            _ => Err(Error::input(
                format!("{text} is not an http or https URL"),
                "Check the address, or save the page and name the file.",
            )),
        }
    }

    /// `docs/*.md` also matches the debates in `docs/`, which are no part of the proposal.
    fn without_debates(&self, arguments: &[String]) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for path in arguments.iter().map(|argument| self.path(argument)) {
            let is_debate = !path.is_dir() && is_debate_file(&self.workspace.roots.with_file(&path), &path);
            if !is_debate && !paths.contains(&path) {
                paths.push(path);
            }
        }
        if paths.is_empty() {
            let name = arguments.first().map(|name| mistyped::quoted(name)).unwrap_or_default();
            return Err(Error::input(
                format!("{name} is a debate, not a proposal"),
                format!("Read it with `debate show {name}`, or add rounds with `debate --continue {name}`."),
            ));
        }
        Ok(paths)
    }

    fn not_all_files(&self, arguments: &[String], missing: &str) -> Error {
        let first = arguments.first().map_or(missing, String::as_str);
        if let Some(command) = names::nearest(first, self.commands.iter().copied()).filter(|_| first == missing) {
            return mistyped::unknown_command(first, command);
        }
        let joined = arguments.join(" ");
        if self.exists(&joined) {
            let hint = format!("Put a path that has a space in it in quotes: {}.", mistyped::quoted(&joined));
            return Error::input(format!("{missing} does not exist"), hint);
        }
        if missing.contains("://") || (missing.contains(' ') && !mistyped::looks_like_path(self, missing)) {
            return Error::input(
                "a URL or a typed proposal cannot be joined with other arguments",
                "Give it alone. Add files with --context FILE.",
            );
        }
        if missing == first && !mistyped::has_path_marks(missing) {
            let hint = format!("To debate these words, put them in quotes: {}.", mistyped::quoted(&joined));
            return Error::input(format!("`{missing}` is not a command, a file or a folder"), hint);
        }
        mistyped::error(self, missing)
    }
}
