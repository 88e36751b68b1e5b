use std::fs;

use super::*;

/// `repo/space` is the workspace, and `outside` lies beside the repository.
fn layout() -> (tempfile::TempDir, Roots) {
    let top = tempfile::tempdir().unwrap();
    for file in ["repo/.git/config", "repo/lib.rs", "repo/space/a.md", "repo/space/.env", "outside/note.md"] {
        let path = top.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, file).unwrap();
    }
    let roots = Roots::new(&top.path().join("repo/space"), &[]).unwrap();
    (top, roots)
}

fn read(roots: &Roots, path: impl AsRef<Path>) -> Result<String, Refusal> {
    roots.read(path.as_ref()).map(|decoded| decoded.text)
}

#[test]
fn reads_the_workspace_its_repository_and_extra_folders() {
    let (top, roots) = layout();
    assert_eq!(read(&roots, "a.md").unwrap(), "repo/space/a.md");
    assert_eq!(read(&roots, top.path().join("repo/lib.rs")).unwrap(), "repo/lib.rs");
    assert!(matches!(read(&roots, "gone/b.md"), Err(Refusal::NotFound(_))));
    assert!(matches!(read(&roots, "."), Err(Refusal::NotAFile(_))));
    let wider = Roots::new(&top.path().join("repo/space"), &[top.path().join("outside")]).unwrap();
    assert_eq!(read(&wider, "../../outside/note.md").unwrap(), "outside/note.md");
}

#[test]
fn refuses_the_outside_alike_whether_or_not_it_exists() {
    let (_top, roots) = layout();
    for path in ["../../outside/note.md", "../../outside/gone.md", "../../outside/note.md/x", "x/../../../outside"] {
        assert!(matches!(read(&roots, path), Err(Refusal::Outside(_))), "{path}");
    }
    assert!(matches!(read(&roots, "../.git/config"), Err(Refusal::GitFolder(_))));
    assert!(matches!(read(&roots, ".env"), Err(Refusal::Secret(_))));
}

#[test]
fn knows_secret_files_from_files_about_secrets() {
    for name in [".env", "a/.ENV.local", "prod.env", "id_rsa", "tls.key", ".ssh/config", "secrets.yaml", ".env.bak"] {
        assert!(Roots::is_secret(Path::new(name)), "{name}");
    }
    for name in [".env.example", "id_rsa.pub", "src/secrets.rs", "environment.md", "keys.md", "credentials/mod.rs"] {
        assert!(!Roots::is_secret(Path::new(name)), "{name}");
    }
}

#[test]
fn refuses_a_private_key_under_any_name() {
    let (_top, roots) = layout();
    let header = format!("-----BEGIN {} KEY-----", "RSA PRIVATE");
    let body = "QUJD".repeat(16);
    for text in [format!("{header}\n{body}\n"), format!("{{\"key\": \"{header}\\n{body}\"}}")] {
        roots.write(Path::new("notes.txt"), text.as_bytes()).unwrap();
        assert!(matches!(read(&roots, "notes.txt"), Err(Refusal::PrivateKey(_))));
    }
    assert!(!holds_private_key(&format!("We reject uploads that start with `{header}`.\nThat is all.")));
}

#[test]
fn refuses_a_file_past_the_limit() {
    let (top, roots) = layout();
    fs::File::create(top.path().join("repo/space/big")).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert!(matches!(read(&roots, "big"), Err(Refusal::TooLarge(_))));
}

#[test]
fn a_named_file_is_allowed_without_its_neighbours() {
    let (top, roots) = layout();
    let output = top.path().join("outside/new/out.md");
    let roots = roots.with_file(&output);
    roots.write(&output, b"saved").unwrap();
    assert_eq!(read(&roots, &output).unwrap(), "saved");
    assert!(matches!(read(&roots, top.path().join("outside/note.md")), Err(Refusal::Outside(_))));
    assert!(matches!(read(&roots.with_file(Path::new(".env")), ".env"), Err(Refusal::Secret(_))));
}

#[test]
fn probes_and_writes_leave_only_the_file() {
    let (top, roots) = layout();
    let count = |folder: &str| fs::read_dir(top.path().join(folder)).unwrap().count();
    roots.check_writable(Path::new("new/deep/b.md")).unwrap();
    assert_eq!(count("repo/space"), 2);
    assert!(roots.check_writable(Path::new("a.md/b.md")).is_err());
    assert!(roots.check_writable(Path::new(".")).is_err());

    roots.write(Path::new("new/.b.md.0badf00d.debate-tmp"), b"left by a crash").unwrap();
    roots.write(Path::new("new/b.md"), b"whole").unwrap();
    assert_eq!((count("repo/space/new"), read(&roots, "new/b.md").unwrap().as_str()), (1, "whole"));
}

#[test]
fn relative_paths_start_at_the_workspace() {
    let (top, roots) = layout();
    let relative = |path: &str| roots.relative(&top.path().join(path));
    assert_eq!(relative("repo/space/x/../a.md"), "a.md");
    assert_eq!(relative("repo/space"), ".");
    assert_eq!(relative("outside/note.md"), "../../outside/note.md");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn symlinks_are_judged_by_their_targets() {
        let (top, roots) = layout();
        let links = [
            ("in", "../lib.rs"),
            ("out", "../../outside"),
            ("env", ".env"),
            ("dangling", "../../outside/new"),
            ("o", "o"),
        ];
        for (name, target) in links {
            symlink(target, top.path().join("repo/space").join(name)).unwrap();
        }
        assert_eq!(read(&roots, "in").unwrap(), "repo/lib.rs");
        assert!(matches!(read(&roots, "env"), Err(Refusal::Secret(_))));
        assert!(matches!(read(&roots, "o"), Err(Refusal::Io(..))));
        for path in ["out/note.md", "out/new", "dangling"].map(Path::new) {
            let roots = roots.with_file(path);
            assert!(matches!(read(&roots, path), Err(Refusal::Outside(_))), "{path:?}");
            assert!(roots.write(path, b"x").is_err());
        }
        assert!(!top.path().join("outside/new").exists());
    }

    #[test]
    fn writing_keeps_permissions_and_respects_read_only_files() {
        let (top, roots) = layout();
        let path = top.path().join("repo/space/a.md");
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        roots.write(&path, b"new").unwrap();
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);

        fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
        assert_eq!(roots.write(&path, b"newer").unwrap_err().message, "cannot write a.md: the file is read-only");
        assert_eq!(read(&roots, "a.md").unwrap(), "new");
    }
}
