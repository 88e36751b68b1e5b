//! Replacing a file so that a crash leaves the old content or the new, and nothing between.

use std::io::{self, Write};
use std::path::Path;

use cap_std::fs::{Dir, OpenOptions, Permissions};

const TEMPORARY_ENDING: &str = ".debate-tmp";
/// About the size of an artifact, so that a disk with a last free block fails the probe too.
const PROBE_BYTES: usize = 64 << 10;

/// Returns false, and changes nothing, if `go_ahead` says no once the new content is ready.
pub fn replace(root: &Dir, path: &Path, bytes: &[u8], go_ahead: &dyn Fn() -> bool) -> io::Result<bool> {
    let permissions = permissions_to_keep(root, path)?;
    let name = path.file_name().ok_or(io::ErrorKind::IsADirectory)?;
    let parent = Path::new(".").join(path.parent().unwrap_or(Path::new("")));
    root.create_dir_all(&parent)?;
    let folder = root.open_dir(&parent)?;
    let temporary = temporary_name(path);
    let swap = |()| if go_ahead() { folder.rename(&temporary, &folder, name).map(|()| true) } else { Ok(false) };
    let replaced = write_new(&folder, &temporary, bytes, permissions).and_then(swap);
    if !matches!(replaced, Ok(true)) {
        let _ = folder.remove_file(&temporary);
        return replaced;
    }
    // Makes the rename durable. Windows and some network file systems cannot sync a folder.
    let _ = folder.open(".").and_then(|handle| handle.sync_all());
    remove_abandoned_files(&folder, path);
    Ok(true)
}

/// Fails where `replace` would, by writing a temporary file and removing it.
pub fn probe(root: &Dir, path: &Path) -> io::Result<()> {
    permissions_to_keep(root, path)?;
    let existing = path.ancestors().skip(1).find(|folder| root.exists(folder)).unwrap_or(Path::new("."));
    let folder = root.open_dir(existing)?;
    let temporary = temporary_name(path);
    let written = folder.open_with(&temporary, OpenOptions::new().write(true).create_new(true));
    let written = written.and_then(|mut file| file.write_all(&vec![b' '; PROBE_BYTES]));
    let _ = folder.remove_file(&temporary);
    written
}

/// A rename would replace even a read-only file, so that is checked here.
fn permissions_to_keep(root: &Dir, path: &Path) -> io::Result<Option<Permissions>> {
    match root.metadata(path) {
        Ok(old) if !old.is_file() => Err(io::Error::other("it is not a regular file")),
        Ok(old) if old.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
        }
        Ok(old) => Ok(Some(old.permissions())),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(cause),
    }
}

fn write_new(folder: &Dir, name: &str, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<()> {
    let mut file = folder.open_with(name, OpenOptions::new().write(true).create_new(true))?;
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    file.write_all(bytes)?;
    file.sync_all()
}

fn temporary_prefix(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    format!(".{}.", &name[..name.floor_char_boundary(200)])
}

fn temporary_name(path: &Path) -> String {
    format!("{}{:08x}{TEMPORARY_ENDING}", temporary_prefix(path), fastrand::u32(..))
}

/// A process that is killed while it saves leaves its temporary file behind.
fn remove_abandoned_files(folder: &Dir, path: &Path) {
    let prefix = temporary_prefix(path);
    for entry in folder.entries().into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(|name| name.starts_with(&prefix) && name.ends_with(TEMPORARY_ENDING))
        {
            let _ = entry.remove_file();
        }
    }
}
