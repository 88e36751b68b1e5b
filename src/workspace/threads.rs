//! Listing, choosing and starting threads.

use std::cmp::Reverse;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::roots::Refusal;
use super::{Workspace, names};
use crate::error::{Error, Result};

const TEMPLATE: &str = include_str!("../../templates/thread.md");
const MAX_NAME_BYTES: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Thread {
    pub name: String,
    /// Absolute, as is `readme`.
    pub dir: PathBuf,
    pub readme: PathBuf,
    pub schema: Schema,
}

/// A thread's layout, from its `schema-version` file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Schema {
    One,
    Two,
    /// A version that this program does not know. Such a thread is listed, but cannot be debated.
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ThreadChoice {
    One(Thread),
    /// Newest first.
    Several(Vec<Thread>),
    None,
}

impl Thread {
    pub fn artifacts_dir(&self) -> PathBuf {
        self.dir.join("artifacts")
    }

    /// How to have an artifact indexed, where the thread keeps an index. Only the index's own tools may edit it.
    pub fn index_hint(&self, artifact_file_name: &str) -> Option<String> {
        (self.schema == Schema::Two).then(|| {
            format!(
                "This thread shows only indexed artifacts on resume. If ./artifacts/{artifact_file_name} is not \
                 indexed yet, ask your coding agent to run the workspace plugin's index_file tool on it."
            )
        })
    }
}

impl Workspace {
    /// Newest README first.
    pub fn threads(&self) -> Result<Vec<Thread>> {
        let folder = self.threads_dir();
        let entries = match fs::read_dir(self.roots.resolve(&folder)?) {
            Ok(entries) => entries,
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(vec![]),
            Err(cause) => return Err(Error::io("list", self.roots.relative(&folder), &cause)),
        };
        let mut threads: Vec<_> =
            entries.flatten().filter_map(|entry| self.thread_at(folder.join(entry.file_name()))).collect();
        threads.sort_by_cached_key(|thread| {
            (Reverse(thread.readme.metadata().and_then(|readme| readme.modified()).ok()), thread.name.clone())
        });
        Ok(threads)
    }

    /// The thread in whose folder an absolute `path` lies. No other thread is looked at.
    pub fn thread_containing(&self, path: &Path) -> Result<Option<Thread>> {
        let folder = self.threads_dir();
        self.roots.resolve(&folder)?;
        let name = path.strip_prefix(&folder).ok().and_then(|inner| inner.iter().next());
        Ok(name.and_then(|name| self.thread_at(folder.join(name))))
    }

    /// The thread of exactly this name. No other thread is looked at.
    pub fn thread(&self, name: &str) -> Result<Option<Thread>> {
        Ok(self.thread_containing(&self.threads_dir().join(name))?.filter(|thread| thread.name == name))
    }

    /// The thread named, else the one that holds `cwd`, else the only one.
    pub fn choose_thread(&self, name: Option<&str>, cwd: &Path) -> Result<ThreadChoice> {
        let mut threads = self.threads()?;
        if let Some(name) = name {
            return self.thread_named(name, &threads, cwd).cloned().map(ThreadChoice::One);
        }
        Ok(match thread_holding(cwd, &threads) {
            Some(thread) => ThreadChoice::One(thread.clone()),
            None if threads.len() > 1 => ThreadChoice::Several(threads),
            None => threads.pop().map_or(ThreadChoice::None, ThreadChoice::One),
        })
    }

    pub fn new_thread(&self, name: &str) -> Result<Thread> {
        let name = name.trim();
        check_name(name)?;
        if let Some(taken) = self.threads()?.iter().find(|thread| names::fold(&thread.name) == names::fold(name)) {
            return Err(Error::input(
                format!("the thread {} already exists", taken.name),
                format!("Edit {}, or choose another name.", self.roots.relative(&taken.readme)),
            ));
        }
        let dir = self.threads_dir().join(name);
        let readme = dir.join("README.md");
        self.roots.write(&readme, TEMPLATE.replace("{name}", name).as_bytes())?;
        Ok(Thread { name: name.into(), schema: self.schema_of(&dir), dir, readme })
    }

    fn thread_at(&self, dir: PathBuf) -> Option<Thread> {
        let name = dir.file_name()?.to_string_lossy().into_owned();
        if name.starts_with('.') {
            return None;
        }
        // Of several spellings, README.md sorts first.
        let files = fs::read_dir(&dir).ok()?.flatten().map(|entry| entry.file_name());
        let readme = dir.join(files.filter(|file| file.eq_ignore_ascii_case("README.md")).min()?);
        Some(Thread { name, schema: self.schema_of(&dir), dir, readme })
    }

    fn schema_of(&self, dir: &Path) -> Schema {
        match self.roots.read(&dir.join("schema-version")).map(|file| file.text.trim().parse::<u32>()) {
            Ok(Ok(1)) | Err(Refusal::NotFound(_)) => Schema::One,
            Ok(Ok(2)) => Schema::Two,
            _ => Schema::Unknown,
        }
    }

    fn thread_named<'a>(&self, name: &str, threads: &'a [Thread], cwd: &Path) -> Result<&'a Thread> {
        let exact = threads.iter().find(|thread| thread.name == name);
        // Shell completion gives a path, such as `threads/cache/`.
        let by_path = || thread_holding(&cwd.join(name), threads).filter(|_| name.contains(std::path::is_separator));
        if let Some(thread) = exact.or_else(by_path) {
            return Ok(thread);
        }
        let key = names::fold(name);
        let alike: Vec<_> =
            threads.iter().filter(|thread| !key.is_empty() && names::fold(&thread.name) == key).collect();
        match alike[..] {
            [thread] => Ok(thread),
            [] => Err(self.no_such_thread(name, threads)),
            _ => Err(Error::input(
                format!("more than one thread is named like {name}"),
                format!("Type one exactly: {}.", names::some_of(alike.iter().map(|thread| thread.name.as_str()))),
            )),
        }
    }

    fn no_such_thread(&self, name: &str, threads: &[Thread]) -> Error {
        let is_folder_in = |parent: PathBuf| check_name(name).is_ok() && parent.join(name).is_dir();
        if is_folder_in(self.threads_dir()) {
            return Error::input(format!("the thread {name} has no README.md"), "Start one with `debate new NAME`.");
        }
        if is_folder_in(self.threads_dir().with_file_name("archive")) {
            return Error::input(format!("the thread {name} is archived"), "Restore it from archive/ first.");
        }
        let hint = match names::some_of(threads.iter().map(|thread| thread.name.as_str())) {
            none if none.is_empty() => "Start one with `debate new NAME`, or name the workspace with -C DIR.".into(),
            some => format!("The threads here are {some}."),
        };
        Error::input(format!("there is no thread named {name}"), hint)
    }
}

fn thread_holding<'a>(path: &Path, threads: &'a [Thread]) -> Option<&'a Thread> {
    let path = dunce::canonicalize(path).ok()?;
    threads.iter().find(|thread| dunce::canonicalize(&thread.dir).is_ok_and(|dir| path.starts_with(dir)))
}

/// A new name must work as a folder on every system that the repository is cloned to.
fn check_name(name: &str) -> Result<()> {
    let stem = name.split('.').next().unwrap_or(name).to_ascii_lowercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']
    );
    let problem = if names::fold(name).is_empty() {
        "it needs a letter or digit"
    } else if name.len() > MAX_NAME_BYTES {
        "it is too long"
    } else if name.contains(|c: char| c.is_control() || r#"/\<>:"|?*"#.contains(c)) || name.contains("..") {
        r#"it cannot hold `..` or any of / \ < > : " | ? *"#
    } else if name.starts_with(['.', '~', '-']) || name.ends_with('.') {
        "it cannot start with `.`, `~` or `-`, or end with `.`"
    } else if is_device {
        "Windows reserves it"
    } else {
        return Ok(());
    };
    Err(Error::input(format!("{name:?} cannot name a thread: {problem}"), "Use a short name such as cache-redesign."))
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::super::fixture::Fixture;
    use super::*;

    fn chosen(fixture: &Fixture, name: Option<&str>, cwd: &str) -> Result<Vec<String>> {
        Ok(match fixture.workspace().choose_thread(name, &fixture.path(cwd))? {
            ThreadChoice::One(thread) => vec![thread.name],
            ThreadChoice::Several(threads) => threads.into_iter().map(|thread| thread.name).collect(),
            ThreadChoice::None => vec![],
        })
    }

    #[test]
    fn the_workspace_is_the_nearest_with_threads_else_the_git_root() {
        let fixture = Fixture::with(&[
            ("a/b/x", ""),
            ("../old/workspace/threads/t/README.md", ""),
            ("../git/.git", ""),
            ("../git/a/x", ""),
        ]);
        let find = |start: &str| Workspace::find(&fixture.path(start), &[]).unwrap();
        assert_eq!(find("a/b").root, fixture.path(""));
        assert_eq!(find("../git/a").root, fixture.path("../git"));
        assert_eq!(find("../old").threads().unwrap()[0].name, "t");
    }

    #[test]
    fn the_workspace_is_never_above_the_repository_or_at_home() {
        let files =
            ["../home/threads/t/README.md", "../home/code/p/.git", "../home/code/p/src/x", "../home/notes/x", "p/.git"];
        let fixture = Fixture::with(&files.map(|file| (file, "")));
        let home = fixture.path("../home");
        for (start, root) in [("../home/code/p/src", "../home/code/p"), ("../home/notes", "../home/notes"), ("p", "p")]
        {
            assert_eq!(super::super::root_of(&fixture.path(start), Some(&home)), fixture.path(root));
        }
    }

    #[test]
    fn a_thread_is_never_guessed() {
        let fixture = Fixture::with(&[("threads/no-readme/x", ""), ("threads/.hidden/README.md", "")]);
        assert_eq!(chosen(&fixture, None, "").unwrap(), [""; 0]);
        fixture.write("threads/a/README.md", "");
        assert_eq!(chosen(&fixture, None, "").unwrap(), ["a"]);

        fixture.write("threads/b/readme.md", "");
        let older = fs::File::options().write(true).open(fixture.path("threads/a/README.md")).unwrap();
        older.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
        assert_eq!(chosen(&fixture, None, "").unwrap(), ["b", "a"]);
        assert_eq!(chosen(&fixture, None, "threads/a").unwrap(), ["a"]);
        assert_eq!(chosen(&fixture, Some("b"), "threads/a").unwrap(), ["b"]);
    }

    #[test]
    fn names_are_forgiving_until_they_are_ambiguous() {
        let files =
            ["threads/Café 計画/README.md", "threads/a-b/README.md", "threads/a_b/README.md", "archive/old/README.md"];
        let fixture = Fixture::with(&files.map(|file| (file, "")));
        let named = |name| chosen(&fixture, Some(name), "");
        assert_eq!(named("cafe\u{301}-計画").unwrap(), named("threads/Café 計画/").unwrap());
        assert_eq!(named("a_b").unwrap(), ["a_b"]);
        assert_eq!(named("A B").unwrap_err().message, "more than one thread is named like A B");
        assert_eq!(named("old").unwrap_err().message, "the thread old is archived");
        assert!(named("other").unwrap_err().hint.contains("a-b"));
    }

    #[test]
    fn only_schema_two_needs_indexing() {
        let fixture = Fixture::with(&[("threads/t/README.md", "")]);
        let thread = || fixture.workspace().threads().unwrap().remove(0);
        assert_eq!(thread().index_hint("d.md"), None);
        fixture.write("threads/t/schema-version", "\u{feff}2\r\n");
        assert!(thread().index_hint("d.md").unwrap().contains("./artifacts/d.md"));
    }

    #[test]
    fn a_new_thread_replaces_nothing_and_stays_in_its_folder() {
        let fixture = Fixture::with(&[]);
        let workspace = fixture.workspace();
        let thread = workspace.new_thread("Q3 plan").unwrap();
        assert_eq!(workspace.threads().unwrap(), [thread]);
        for name in ["q3-plan", "", "../up", "a/b", ".hidden", "NUL", "a\nb", &"x".repeat(300)] {
            assert!(workspace.new_thread(name).is_err(), "{name}");
        }
        assert_eq!(fs::read_dir(fixture.path("threads")).unwrap().count(), 1);
    }
}
