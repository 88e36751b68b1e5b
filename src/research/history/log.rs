//! The `log` and `show` tools.

use super::patch::Patches;
use super::{NoHistory, locate, shallow_note};
use crate::research::excerpt::{self, LineRange, MAX_BYTES};
use crate::research::files::Files;
use crate::workspace::git::Repository;
use crate::workspace::roots::keys;

const MAX_COMMITS: usize = 20;
const MAX_MESSAGE_BYTES: usize = 700;
/// A commit with more files than this is listed by file, without its diff.
const MAX_SHOWN_FILES: usize = 200;

/// The newest commits that touch a path, after the first `skip`. `search` keeps those whose message holds it.
pub fn log(files: &Files, name: Option<&str>, search: Option<&str>, skip: usize) -> Result<String, NoHistory> {
    let (path, repository) = locate(files, name)?;
    // `--skip` miscounts together with `--follow`. One more commit is asked for, to tell whether any are left.
    let count = format!("--max-count={}", skip.saturating_add(MAX_COMMITS + 1).min(i32::MAX as usize));
    let grep = search.map(|words| format!("--grep={words}"));
    let pathspec = repository.pathspec(&path);
    let mut arguments = vec![count.as_str()];
    match &grep {
        Some(grep) => arguments.extend([grep, "--fixed-strings", "--regexp-ignore-case"]),
        None if path.is_file() => arguments.push("--follow"),
        None => {}
    }
    arguments.extend(["HEAD", "--", &pathspec]);
    let commits = describe_commits(&repository, &arguments)?;
    if commits.len() <= skip {
        if skip == 0 && search.is_none() {
            return Err(NoHistory::NotCommitted);
        }
        return Ok(format!("No commit matches. {}", shallow_note(&repository)).trim_end().to_owned());
    }

    let mut content = String::new();
    let mut last = skip;
    for commit in commits.iter().skip(skip).take(MAX_COMMITS) {
        let entry = excerpt::clip(commit, MAX_MESSAGE_BYTES);
        if content.len() + entry.len() > MAX_BYTES {
            break;
        }
        content.extend([&entry, "\n\n"]);
        last += 1;
    }
    let note = if last < commits.len() {
        format!("For older commits, use skip {last}.")
    } else {
        shallow_note(&repository).into()
    };
    Ok(excerpt::frame(&format!("Commits {}-{last}, newest first", skip + 1), &content, &note))
}

/// One commit's message and diff, or the part of the diff that is in the file or folder `name`.
pub fn show(files: &Files, commit: &str, name: Option<&str>, range: LineRange) -> Result<String, NoHistory> {
    let (scope, repository) = locate(files, name)?;
    repository.is_shallow()?;
    let id = repository.commit(commit.trim()).ok_or(NoHistory::UnknownCommit)?;
    // Stashes and other branches may hold what the user never meant to share.
    repository.line(&["merge-base", "--is-ancestor", &id, "HEAD"]).ok_or(NoHistory::UnknownCommit)?;

    let mut comparisons = repository.changes_in(&id)?;
    if name.is_some() {
        comparisons.retain(|comparison| comparison.sides().any(|side| side.path.starts_with(&scope)));
    }
    let message = describe_commits(&repository, &["--max-count=1", &id, "--"])?.concat();
    let body = if comparisons.is_empty() {
        "The commit changes nothing there.".to_owned()
    } else if comparisons.len() > MAX_SHOWN_FILES {
        let paths = comparisons.iter().filter_map(|comparison| comparison.sides().last()).map(|side| &side.path);
        let names: Vec<_> = paths.filter(|path| files.check_name(path).is_ok()).map(|path| files.name(path)).collect();
        format!("The commit changes many files. Give a path to see its diff:\n{}", names.join("\n"))
    } else {
        let patches = Patches::new(files, &repository, &comparisons)?;
        format!("{}{}", patches.left_out_lines(), patches.diff())
    };
    let text = format!("{message}\n\n{body}");
    Ok(excerpt::page("The commit", &text, range, |next| format!("show it with from_line {next}")))
}

/// Each commit that `git log` selects with `arguments`: a line with its id, date and author, then its message.
fn describe_commits(repository: &Repository, arguments: &[&str]) -> Result<Vec<String>, NoHistory> {
    let format = ["log", "-z", "--format=%h %as %an%n%B", "--encoding=UTF-8", "--no-patch", "--no-textconv"];
    let commits = repository.output(&[&format, arguments].concat())?;
    let masked = |commit: &str| keys::remove_keys(&keys::mask_tokens(commit.trim()));
    Ok(commits.split_terminator('\0').map(masked).collect())
}
