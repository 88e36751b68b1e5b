//! What a branch changed since it left its base, and what the changed files held there.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::commitments;
use super::report::relative;
use super::select::PathSet;
use crate::artifact::Document;
use crate::engine::concern::ConcernId;
use crate::engine::debate::Debate;
use crate::error::{Error, Result};
use crate::text::line::Line;
use crate::workspace::debate_file::{is_debate, is_markdown};
use crate::workspace::git::{Blobs, Content, Repository};
use crate::workspace::roots::Roots;
use crate::workspace::text::decode;

pub struct Branch {
    /// As the user named it.
    pub base: String,
    /// Added, edited and deleted files, whether or not that is committed.
    pub changed: PathSet,
    /// The artifacts that the branch changed or deleted, as the base has them. `None` for a malformed one.
    pub debates_at_base: BTreeMap<PathBuf, Option<Debate>>,
    /// By path, the versions of artifacts in the branch's own commits that have a broken commitment, newest first.
    pub broken_in_commits: HashMap<PathBuf, Vec<Debate>>,
    /// The old paths of the deleted debates, to recognise one that was only moved.
    deleted: HashMap<Identity, Vec<PathBuf>>,
    /// For each changed file, the id of its content at the base. `None` if it was not a file there.
    blob_ids: BTreeMap<PathBuf, Option<String>>,
    merge_base: String,
    git: Repository,
    blobs: Blobs,
}

/// A debate's date, with some words that are unlikely to be in another debate of that day.
type Identity = (String, Line);

/// Its first speech and its first concern. A review has no speech, and a sound proposal has no concern.
fn identities(debate: &Debate) -> impl Iterator<Item = Identity> {
    let opening = debate.speeches.first().map_or(&debate.proposal, |speech| &speech.prose).plain();
    let first_concern = debate.ledger.get(ConcernId(1)).map(|concern| concern.title.clone());
    std::iter::once(opening).chain(first_concern).map(|words| (debate.date.clone(), words))
}

impl Branch {
    pub fn against(folder: &Path, base: &str) -> Result<Self> {
        let git = Repository::around(folder)
            .ok_or_else(|| Error::input("this is not a git repository", "Run it in a clone, or leave out --base."))?;
        let merge_base = git.merge_base(base)?;
        let mut blob_ids = BTreeMap::new();
        for change in git.changes_since(&merge_base)? {
            if let Some(new) = change.new {
                blob_ids.entry(new.path).or_default();
            }
            if let Some(old) = change.old {
                blob_ids.insert(old.path, if let Content::Blob(id) = old.content { Some(id) } else { None });
            }
        }
        let mut blobs = git.blobs()?;
        let broken_in_commits = broken_in_commits(&git, &mut blobs, &merge_base);
        // Putting back the base's version of an artifact leaves no difference, but it does discard a broken result.
        for path in broken_in_commits.keys() {
            blob_ids.entry(path.clone()).or_insert_with(|| object_id(&git, &merge_base, path));
        }
        let paths: Vec<PathBuf> = blob_ids.keys().cloned().collect();
        let mut branch = Self {
            base: base.to_owned(),
            changed: paths.iter().cloned().collect(),
            debates_at_base: BTreeMap::new(),
            deleted: HashMap::new(),
            blob_ids,
            merge_base,
            blobs,
            broken_in_commits,
            git,
        };
        for path in paths.into_iter().filter(|path| is_markdown(path)) {
            let Some(text) = branch.text_before(&path)?.filter(|text| is_debate(&path, text)) else { continue };
            let debate = Document::parse(text).ok().map(|document| document.debate);
            if let Some(debate) = &debate
                && path.symlink_metadata().is_err()
            {
                for identity in identities(debate) {
                    branch.deleted.entry(identity).or_default().push(path.clone());
                }
            }
            branch.debates_at_base.insert(path, debate);
        }
        Ok(branch)
    }

    pub fn changed_files(&self) -> impl Iterator<Item = &Path> {
        self.blob_ids.keys().map(PathBuf::as_path)
    }

    /// The top folder of the repository.
    pub fn top(&self) -> &Path {
        &self.git.top
    }

    /// What a changed file held at the base. `None` if it was not there, or was not text.
    pub fn text_before(&mut self, path: &Path) -> Result<Option<String>> {
        let Some(Some(id)) = self.blob_ids.get(path) else { return Ok(None) };
        let bytes = self.blobs.read(id).map_err(|_| {
            Error::input(
                format!("this clone lacks {} as it is in {}", relative(&self.git.top, path), self.base),
                format!("In a partial clone, `git diff {}...` fetches it. Or clone with no --filter.", self.base),
            )
        })?;
        Ok(bytes.and_then(|bytes| decode(&bytes).ok()).map(|decoded| decoded.text))
    }

    /// What any file held at the base, whether or not the branch changed it or the file that it links to.
    pub fn text_at_base(&mut self, roots: &Roots, path: &Path) -> Result<Option<String>> {
        let target = roots.resolve(path).unwrap_or_else(|_| path.to_owned());
        match [path, &target].into_iter().find(|path| self.changed.contains(path)) {
            Some(changed) => self.text_before(changed),
            None => Ok(roots.read(path).ok().map(|file| file.text)),
        }
    }

    pub fn had_folder(&self, path: &Path) -> bool {
        object_id(&self.git, &self.merge_base, path).is_some()
    }

    /// The path and content at the base of the artifact that is now at `path`. It then no longer counts as deleted.
    pub fn take_debate_at_base(&mut self, path: &Path, now: &Debate) -> Option<(PathBuf, Option<Debate>)> {
        self.debates_at_base.remove_entry(path).or_else(|| {
            let mut old_paths = identities(now).filter_map(|identity| self.deleted.get(&identity)).flatten();
            old_paths.find_map(|old_path| self.debates_at_base.remove_entry(old_path))
        })
    }
}

fn object_id(git: &Repository, commit: &str, path: &Path) -> Option<String> {
    git.line(&["rev-parse", "--verify", "--quiet", &format!("{commit}:{}", git.pathspec(path))])
}

/// A partial clone may lack some versions. Those are passed over, and the base's is still compared.
fn broken_in_commits(git: &Repository, blobs: &mut Blobs, merge_base: &str) -> HashMap<PathBuf, Vec<Debate>> {
    let range = format!("{merge_base}..HEAD");
    let objects = git.output(&["rev-list", "--objects", "--missing=allow-any", &range, "--"]).unwrap_or_default();
    let mut versions: HashMap<PathBuf, Vec<Debate>> = HashMap::new();
    // Each line for a file is `ID PATH`.
    for (id, name) in objects.lines().filter_map(|line| line.split_once(' ')) {
        let path = git.top.join(name);
        if !is_markdown(&path) {
            continue;
        }
        let text = blobs.read(id).ok().flatten().and_then(|bytes| decode(&bytes).ok()).map(|decoded| decoded.text);
        if let Some(text) = text.filter(|text| text.contains("broken") && is_debate(&path, text))
            && let Ok(document) = Document::parse(text)
            && commitments::broken(&document.debate).next().is_some()
        {
            versions.entry(path).or_default().push(document.debate);
        }
    }
    versions
}
