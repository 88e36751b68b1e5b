//! The user's state folder: sessions, journals and locks. It is never in a working tree, where a
//! stranger's branch could supply its own.

use std::fs::{DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::text::short_hash;
use crate::workspace::roots::git_root;
use crate::workspace::settings::UserDirs;

/// The folders that may hold state and that we can write to, best first.
pub fn folders(dirs: &UserDirs, start: &Path) -> impl Iterator<Item = PathBuf> {
    let in_tree = git_root(start).is_some_and(|tree| dirs.state.starts_with(tree) && !dirs.home.starts_with(tree));
    let own = (!in_tree).then(|| dirs.state.clone());
    let own =
        own.into_iter().filter(|folder| make_private(folder).and_then(|()| tempfile::tempfile_in(folder)).is_ok());
    own.chain(std::iter::once_with(in_temp).flatten())
}

pub fn folder(dirs: &UserDirs, start: &Path) -> Result<PathBuf> {
    folders(dirs, start).next().ok_or_else(|| {
        let message = format!("cannot write to {} or to the temp folder", dirs.shown(&dirs.state));
        Error::input(message, "Set DEBATE_STATE_DIR to a writable folder outside the repository.")
    })
}

/// The fallback for a sandbox that forbids the usual place. Anyone can create a folder in the temp folder, so it is
/// used only if this user owns it and nobody else can open it.
#[cfg(unix)]
fn in_temp() -> Option<PathBuf> {
    use std::os::unix::fs::MetadataExt;
    let user = tempfile::tempfile().and_then(|file| file.metadata()).ok()?.uid();
    let folder = std::env::temp_dir().join(format!("debate-{user}"));
    let found = make_private(&folder).and_then(|()| folder.symlink_metadata()).ok()?;
    (found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0).then_some(folder)
}

#[cfg(not(unix))]
fn in_temp() -> Option<PathBuf> {
    Some(std::env::temp_dir().join("debate")).filter(|folder| make_private(folder).is_ok())
}

pub fn make_private(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// `None` also for a damaged file.
pub fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&std::fs::read(path).ok()?).ok()
}

pub fn store(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    make_private(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&serde_json::to_vec(value)?)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// `digits` hex digits of the SHA-256 of `value` as JSON.
pub fn digest(value: &impl Serialize, digits: usize) -> String {
    short_hash(&serde_json::to_vec(value).unwrap_or_default(), digits)
}

/// Keeps two runs off one debate. The system releases it when the process ends, however it ends.
pub struct Lock {
    _file: File,
}

impl Lock {
    pub fn take(state: &Path, name: &str, wait: Duration) -> Result<Self> {
        let path = state.join(format!("{name}.lock"));
        let failed = |cause: io::Error| Error::io("lock", path.display(), &cause);
        let file = File::options().create(true).append(true).read(true).open(&path).map_err(failed)?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _file: file }),
                Err(TryLockError::Error(cause)) => return Err(failed(cause)),
                Err(TryLockError::WouldBlock) if started.elapsed() < wait => {
                    std::thread::sleep(Duration::from_millis(10))
                }
                Err(TryLockError::WouldBlock) => {
                    let message = "another debate is already running on this proposal";
                    return Err(Error::input(message, "Wait for it to end, or stop it and run the same command."));
                }
            }
        }
    }
}
