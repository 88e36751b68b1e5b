//! Copying files out of a clone, without its history: later commits hold the answer.

use std::path::Path;
use std::process::Command;

use crate::Outcome;

/// Files that a partial clone lacks are left out.
pub fn export(clone: &Path, commit: &str, folder: &Path) -> Outcome<()> {
    let scratch = tempfile::tempdir()?;
    let with_index = |arguments: &[&str]| {
        let mut command = git(clone);
        command.env("GIT_INDEX_FILE", scratch.path().join("index")).arg("--work-tree").arg(folder).args(arguments);
        command
    };
    output(with_index(&["read-tree", commit]))?;
    with_index(&["checkout-index", "--all", "--force"]).output()?;
    Ok(())
}

/// Makes the files that `commit` changed look as they do in it.
pub fn copy_changed(clone: &Path, commit: &str, folder: &Path) -> Outcome<()> {
    let mut list = git(clone);
    list.args(["diff-tree", "-r", "-z", "--name-only", "--no-renames", &format!("{commit}^"), commit]);
    for name in String::from_utf8(output(list)?)?.split_terminator('\0') {
        let mut show = git(clone);
        show.args(["cat-file", "blob", &format!("{commit}:{name}")]);
        let path = folder.join(name);
        match output(show) {
            Ok(bytes) => {
                std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
                std::fs::write(path, bytes)?;
            }
            Err(_) if path.exists() => std::fs::remove_file(path)?,
            Err(_) => {}
        }
    }
    Ok(())
}

/// Makes `folder` a repository whose `main` holds everything in it.
pub fn commit_all(folder: &Path) -> Outcome<()> {
    let identity = ["-c", "user.name=eval", "-c", "user.email=eval@example.invalid"];
    for arguments in [&["init", "-q", "-b", "main"][..], &["add", "-A"], &["commit", "-q", "-m", "Base"]] {
        let mut command = git(folder);
        command.args(identity).args(arguments);
        output(command)?;
    }
    Ok(())
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder);
    command
}

fn output(mut command: Command) -> Outcome<Vec<u8>> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("git failed: {}", String::from_utf8_lossy(&output.stderr).trim()).into());
    }
    Ok(output.stdout)
}
