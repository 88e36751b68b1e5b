//! Confined file access. A workspace may come from a stranger, so every read and write goes through here.

mod atomic;
pub mod keys;
mod refusal;
mod secrets;
#[cfg(test)]
mod tests;

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::Dir;

pub use self::keys::holds_private_key;
pub use self::refusal::Refusal;
use super::text::{Decoded, ExactText, decode};
use crate::error::{Error, Result};

pub const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_SYMLINK_HOPS: u32 = 40;

/// The folders and single files that may be read and written. All paths in it are free of symlinks.
#[derive(Debug, Clone)]
pub struct Roots {
    /// The workspace comes first.
    dirs: Vec<PathBuf>,
    files: Vec<PathBuf>,
}

impl Roots {
    /// Covers the workspace, the git repository around it, and `extra` (absolute, or from the working directory).
    pub fn new(workspace: &Path, extra: &[PathBuf]) -> Result<Roots> {
        let mut roots = Roots::only(workspace)?;
        let repository = git_root(roots.workspace()).map(Path::to_path_buf);
        for dir in repository.iter().chain(extra) {
            let dir = real_folder(dir)?;
            if !roots.dirs.contains(&dir) {
                roots.dirs.push(dir);
            }
        }
        Ok(roots)
    }

    /// Covers one folder and nothing around it.
    fn only(folder: &Path) -> Result<Roots> {
        Ok(Roots { dirs: vec![real_folder(folder)?], files: Vec::new() })
    }

    /// Also allows one file that the user named, unless the way there is a symlink that leads out of a root.
    pub fn with_file(&self, path: &Path) -> Roots {
        let mut roots = self.clone();
        roots.files.extend(self.real_path_of_named(path));
        roots
    }

    /// As [`Roots::with_file`], for a folder and everything in it.
    pub fn with_folder(&self, path: &Path) -> Roots {
        let mut roots = self.clone();
        roots.dirs.extend(self.real_path_of_named(path));
        roots
    }

    /// The workspace, then the other folders. One may lie inside another.
    pub fn dirs(&self) -> &[PathBuf] {
        &self.dirs
    }

    /// Whether the name alone marks a file as secret.
    pub fn is_secret(path: &Path) -> bool {
        secrets::is_secret_path(path)
    }

    /// Whether the name, or a folder between the root and the file, marks it as secret. `path` is absolute.
    pub fn withholds(&self, path: &Path) -> bool {
        let mut inner_paths = self.dirs.iter().filter_map(|dir| path.strip_prefix(dir).ok());
        Roots::is_secret(path) || inner_paths.any(secrets::is_data_in_secrets_folder)
    }

    /// The real, absolute place of an allowed path, which need not exist. A relative path starts at the workspace.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf, Refusal> {
        let given = self.workspace().join(path);
        self.check_name(&given, path)?;
        let real = real_path(&given).map_err(|cause| match self.dir_of(&without_dots(&given)) {
            Some(_) => Refusal::from_io(self.shown(path), cause),
            None => Refusal::Outside(self.shown(path)),
        })?;
        if self.dir_of(&real).is_none() && !self.files.contains(&real) {
            return Err(Refusal::Outside(self.shown(path)));
        }
        self.check_name(&real, path)?;
        Ok(real)
    }

    pub fn read(&self, path: &Path) -> Result<Decoded, Refusal> {
        let decoded = decode(&self.load(path)?).map_err(|_| Refusal::NotText(self.shown(path)))?;
        if holds_private_key(&decoded.text) {
            return Err(Refusal::PrivateKey(self.shown(path)));
        }
        Ok(decoded)
    }

    /// As [`Roots::read`], but with the text exactly as the file has it, so that a part of it can be replaced.
    pub fn read_exact(&self, path: &Path) -> Result<ExactText, Refusal> {
        let exact = ExactText::decode(&self.load(path)?).map_err(|_| Refusal::NotText(self.shown(path)))?;
        if holds_private_key(&exact.text) {
            return Err(Refusal::PrivateKey(self.shown(path)));
        }
        Ok(exact)
    }

    /// Replaces the file atomically and durably. Makes its folders, and keeps its permissions.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.write_if(path, bytes, &|| true).map(drop)
    }

    /// As `write`, but asks `go_ahead` at the last moment. Returns whether the file was replaced.
    pub fn write_if(&self, path: &Path, bytes: &[u8], go_ahead: &dyn Fn() -> bool) -> Result<bool> {
        self.within_root(&self.resolve(path)?, |root, inner| atomic::replace(root, inner, bytes, go_ahead))
            .map_err(|cause| Error::io("write", self.shown(path), &cause))
    }

    /// Fails where `write` would, and leaves nothing behind.
    pub fn check_writable(&self, path: &Path) -> Result<()> {
        self.within_root(&self.resolve(path)?, atomic::probe)
            .map_err(|cause| Error::io("write", self.shown(path), &cause))
    }

    /// The path from the workspace, with forward slashes. Never absolute.
    pub fn relative(&self, path: &Path) -> String {
        let mut path = without_dots(&self.workspace().join(path));
        if self.dir_of(&path).is_none() {
            // It may be a way in through a symlink, as /tmp is on macOS.
            path = real_path(&path).unwrap_or(path);
        }
        let relative = pathdiff::diff_paths(&path, self.workspace()).unwrap_or(path);
        let steps = relative.components().filter(|part| matches!(part, Component::Normal(_) | Component::ParentDir));
        let parts: Vec<_> = steps.map(|part| part.as_os_str().to_string_lossy()).collect();
        if parts.is_empty() { ".".into() } else { parts.join("/") }
    }

    /// `None` if the path goes through a symlink that the workspace's author may have planted to lead out of it.
    fn real_path_of_named(&self, path: &Path) -> Option<PathBuf> {
        let path = self.workspace().join(path);
        let is_inside = |path: &Path| real_path(path).is_ok_and(|real| self.dir_of(&real).is_some());
        let is_planted = |step: &Path| step.is_symlink() && step.parent().is_some_and(is_inside) && !is_inside(step);
        if path.ancestors().any(is_planted) { None } else { real_path(&path).ok() }
    }

    fn workspace(&self) -> &Path {
        &self.dirs[0]
    }

    fn dir_of(&self, path: &Path) -> Option<&Path> {
        self.dirs.iter().map(PathBuf::as_path).find(|dir| path.starts_with(dir))
    }

    /// A path outside the roots is shown as it was given, so a refusal tells nothing of where the workspace is.
    fn shown(&self, path: &Path) -> String {
        match self.dir_of(path) {
            Some(_) => self.relative(path),
            None => path.display().to_string(),
        }
    }

    fn check_name(&self, absolute: &Path, given: &Path) -> Result<(), Refusal> {
        if secrets::is_in_git_folder(absolute) {
            Err(Refusal::GitFolder(self.shown(given)))
        } else if self.withholds(absolute) && !absolute.is_dir() || secrets::is_in_tool_folder(absolute) {
            Err(Refusal::Secret(self.shown(given)))
        } else {
            Ok(())
        }
    }

    /// Acts through a handle on the root, so that a symlink made since `resolve` cannot lead out of it.
    fn within_root<T>(&self, real: &Path, act: impl FnOnce(&Dir, &Path) -> io::Result<T>) -> io::Result<T> {
        let base = self.dir_of(real).or_else(|| real.ancestors().skip(1).find(|folder| folder.is_dir()));
        let base = base.ok_or(io::ErrorKind::NotFound)?;
        let inner = Path::new(".").join(real.strip_prefix(base).map_err(io::Error::other)?);
        act(&Dir::open_ambient_dir(base, ambient_authority())?, &inner)
    }

    fn load(&self, path: &Path) -> Result<Vec<u8>, Refusal> {
        let loaded = self.within_root(&self.resolve(path)?, |root, inner| {
            // Opening a pipe would block, so look first.
            let metadata = root.metadata(inner)?;
            if !metadata.is_file() {
                return Ok(Err(Refusal::NotAFile(self.shown(path))));
            }
            let mut bytes = Vec::new();
            if metadata.len() <= MAX_FILE_BYTES {
                bytes.reserve(metadata.len() as usize);
                root.open(inner)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
            }
            let size = metadata.len().max(bytes.len() as u64);
            Ok(if size > MAX_FILE_BYTES { Err(Refusal::TooLarge(self.shown(path))) } else { Ok(bytes) })
        });
        loaded.map_err(|cause| Refusal::from_io(self.shown(path), cause))?
    }
}

/// Reads one of the user's own files, such as their config, wherever its symlinks lead. Secrets are still refused.
pub fn read_own(path: &Path) -> Result<Decoded, Refusal> {
    let real = dunce::canonicalize(path).map_err(|cause| Refusal::from_io(path.display().to_string(), cause))?;
    let folder = real.parent().unwrap_or(&real).to_path_buf();
    Roots { dirs: vec![folder], files: Vec::new() }.read(&real)
}

/// The repository around `start`. A home folder kept in git for its dotfiles is nobody's project.
pub fn git_root(start: &Path) -> Option<&Path> {
    let root = start.ancestors().find(|folder| folder.join(".git").exists())?;
    (real_home().as_deref() != Some(root)).then_some(root)
}

pub(super) fn real_home() -> Option<PathBuf> {
    dunce::canonicalize(std::env::home_dir()?).ok()
}

pub(super) fn real_folder(path: &Path) -> Result<PathBuf> {
    let real = dunce::canonicalize(path).map_err(|cause| Error::io("open", path.display(), &cause))?;
    if !real.is_dir() {
        return Err(Error::input(format!("{} is not a folder", path.display()), "Name the folder that holds it."));
    }
    Ok(real)
}

/// Like `canonicalize`, for a path whose end may not exist yet. A dangling symlink gives the place it points to.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_path_buf();
    let mut missing = Vec::new();
    let mut hops = 0;
    loop {
        let cause = match dunce::canonicalize(&path) {
            Ok(real) => return Ok(missing.iter().rev().fold(real, |real, name| real.join(name))),
            Err(cause) => cause,
        };
        let (io::ErrorKind::NotFound, Some(name)) = (cause.kind(), path.file_name()) else { return Err(cause) };
        match path.read_link() {
            Ok(_) if hops == MAX_SYMLINK_HOPS => return Err(cause),
            Ok(target) => {
                hops += 1;
                path.pop();
                path.push(target);
            }
            Err(_) => {
                missing.push(name.to_owned());
                path.pop();
            }
        }
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}
