//! The check as a whole: which artifacts, in which workspace, against which base.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::branch::Branch;
use super::changes::{self, Change, with_standing};
use super::lookup::{Lookup, Scope};
use super::report::{ArtifactReport, FilePath, Finding, Level, Report, Rule, StandingConcern};
use super::rules::Rules;
use super::select::{PathSet, Selection};
use crate::artifact::{Document, Lines, Problem};
use crate::engine::debate::Debate;
use crate::engine::plan::FailOn;
use crate::engine::subject::Origin;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::workspace::debate_file::is_debate;
use crate::workspace::{ThreadChoice, Workspace};

const SETTINGS_FILE: &str = "debate.toml";

#[derive(Debug, Clone, Default)]
pub struct Request {
    /// Artifacts, folders, or files that debates rest on. Empty for the whole workspace.
    pub paths: Vec<PathBuf>,
    pub thread: Option<String>,
    pub base: Option<String>,
    pub fail_on: Option<FailOn>,
}

pub fn check(project: &Project, request: &Request) -> Result<Report> {
    let mut paths = request.paths.clone();
    if request.thread.is_some()
        && let ThreadChoice::One(thread) = project.workspace.choose_thread(request.thread.as_deref(), &project.start)?
    {
        paths.push(thread.dir);
    }
    let mut selection = Selection::new(project, &paths)?;
    let branch = request.base.as_deref().map(|base| Branch::against(&project.workspace.root, base)).transpose()?;
    // What was an artifact at the base is one still, whatever has been cut out of it.
    let kept = branch.iter().flat_map(|branch| branch.earlier.keys());
    let kept: Vec<PathBuf> =
        kept.filter(|path| selection.names(path) && path.symlink_metadata().is_ok()).cloned().collect();
    selection.artifacts.extend(kept);
    let mut checker = Checker {
        project,
        selection: &selection,
        fail_on: request.fail_on,
        branch,
        places: HashMap::new(),
        findings: Vec::new(),
    };
    checker.open(&project.workspace.root)?;
    let mut artifacts = Vec::new();
    for path in &selection.artifacts {
        artifacts.extend(checker.artifact(path)?);
    }
    checker.deleted();
    Ok(Report::new(request.base.clone(), artifacts, checker.findings))
}

struct Checker<'a> {
    project: &'a Project,
    selection: &'a Selection,
    fail_on: Option<FailOn>,
    branch: Option<Branch>,
    /// By workspace: one repository may hold several.
    places: HashMap<PathBuf, Lookup>,
    findings: Vec<Finding>,
}

impl Checker<'_> {
    fn artifact(&mut self, path: &Path) -> Result<Option<ArtifactReport>> {
        let root = self.workspace_of(path);
        self.open(&root)?;
        let Some(place) = self.places.get_mut(&root) else { return Ok(None) };
        let file = FilePath::new(&self.project.start, path);
        let read = read(place, path);
        let mut reach_of = |touched: &PathSet| match &read {
            Ok(document) => place.reach(touched, path, &document.debate),
            Err(_) => place.guess_reach(touched, path),
        };
        let named = if self.selection.names(path) { Scope::Whole } else { reach_of(&self.selection.sources) };
        let reach = self.branch.as_ref().map_or(named, |branch| named.min(reach_of(&branch.touched)));
        Ok(match (read, reach) {
            (_, Scope::Nothing) => None,
            (Err(unreadable), _) => Some(unreadable.reviewed(file)),
            (Ok(document), Scope::Quotes) => {
                let is_live = why_skipped(place, path, &document.debate).is_none();
                let findings = is_live.then(|| Rules::new(place, &file, &document, &document.lines()).quotes());
                findings.map(|findings| ArtifactReport {
                    title: document.debate.title.clone(),
                    ..ArtifactReport::new(
                        file,
                        "Only its quotes were checked, since a file that it cites has changed",
                        findings,
                    )
                })
            }
            (Ok(document), Scope::Whole) => {
                let changes =
                    self.branch.as_mut().map(|branch| compare(branch, &self.project.start, path, &document.debate));
                Some(review(place, file, &document, changes.unwrap_or_default()))
            }
        })
    }

    /// The workspace that `debate` would find from the artifact's own folder.
    fn workspace_of(&self, path: &Path) -> PathBuf {
        let ours = &self.project.workspace;
        let is_ours = ours.holder(path).is_ok_and(|thread| thread.is_some());
        let found = path.parent().filter(|_| !is_ours).and_then(|folder| Workspace::find(folder, &[]).ok());
        let is_marked = |root: &PathBuf| root.join("threads").is_dir() || root.join(".git").exists();
        found.map(|workspace| workspace.root).filter(is_marked).unwrap_or_else(|| ours.root.clone())
    }

    fn open(&mut self, root: &Path) -> Result<()> {
        let Entry::Vacant(vacant) = self.places.entry(root.to_owned()) else { return Ok(()) };
        let settings = FilePath::new(&self.project.start, &root.join(SETTINGS_FILE));
        let project = Project::open(root, self.project.options.clone())
            .map_err(|error| Error { message: error.message.replacen(SETTINGS_FILE, &settings.path, 1), ..error })?;
        let by_variable = project.settings.origins().iter().any(|(_, _, source)| source == "DEBATE_FAIL_ON");
        let mut fail_on = self.fail_on.or(project.settings.fail_on).unwrap_or_default();
        // A branch may raise the bar for itself, but it lowers it only for the branches that come after.
        if let Some(branch) = self.branch.as_mut().filter(|branch| branch.touched.has(&settings.absolute))
            && self.fail_on.is_none()
            && !by_variable
        {
            let earlier =
                branch.text_before(&settings.absolute)?.and_then(|text| threshold_in(&text)).unwrap_or_default();
            if strictness(earlier) > strictness(fail_on) {
                let message = format!("this branch eases fail_on, so the setting of {} still holds", branch.base);
                let next = "The new value counts once it is merged. --fail-on overrides both.";
                self.findings.push(settings.finding(1, Level::Warning, Rule::Threshold, &message, next));
                fail_on = earlier;
            }
        }
        vacant.insert(Lookup::new(project, fail_on));
        Ok(())
    }

    fn deleted(&mut self) {
        let Some(branch) = &self.branch else { return };
        let is_deleted = |path: &Path| self.selection.names(path) && path.symlink_metadata().is_err();
        for (path, debate) in branch.earlier.iter().filter(|(path, _)| is_deleted(path)) {
            let file = FilePath::new(&self.project.start, path);
            let (level, state) = match debate {
                Some(debate) if debate.closed.is_some() => (Level::Note, ", which was closed".into()),
                debate => (Level::Warning, debate.as_ref().map(with_standing).unwrap_or_default()),
            };
            let next = match level {
                Level::Note => "",
                _ => "To keep the record, restore it and run `debate close REASON PATH`.",
            };
            let message = format!("this branch deletes the debate{state}");
            self.findings.push(file.finding(1, level, Rule::Deleted, &message, next));
        }
    }
}

fn threshold_in(settings: &str) -> Option<FailOn> {
    FailOn::from_str(toml::from_str::<toml::Table>(settings).ok()?.get("fail_on")?.as_str()?.trim(), true).ok()
}

fn strictness(fail_on: FailOn) -> u8 {
    match fail_on {
        FailOn::Never => 0,
        FailOn::Blocker => 1,
        FailOn::Major => 2,
    }
}

enum Unreadable {
    Damaged(Vec<Problem>),
    /// A chat's notes on a debate, which lie among a thread's artifacts but never were one.
    Foreign,
}

fn read(place: &Lookup, path: &Path) -> Result<Document, Unreadable> {
    let text = place.project.workspace.roots.with_file(path).read(path).map_err(|refusal| {
        let Error { message, hint, .. } = refusal.into();
        Unreadable::Damaged(vec![Problem { line: 1, message, hint }])
    })?;
    let is_ours = is_debate(path, &text.text);
    Document::parse(text.text)
        .map_err(|problems| if is_ours { Unreadable::Damaged(problems) } else { Unreadable::Foreign })
}

impl Unreadable {
    fn reviewed(self, file: FilePath) -> ArtifactReport {
        let Unreadable::Damaged(problems) = self else {
            return ArtifactReport::new(file, "Skipped, as it is not in the form of an artifact", Vec::new()).skipped();
        };
        let finding = |problem: &Problem| {
            file.finding(problem.line, Level::Error, Rule::Malformed, &problem.message, &problem.hint)
        };
        let findings = problems.iter().map(finding).collect();
        ArtifactReport::new(file, "Malformed", findings)
    }
}

fn why_skipped(place: &Lookup, path: &Path, debate: &Debate) -> Option<String> {
    let inner = path.strip_prefix(&place.project.workspace.root).unwrap_or(path);
    let is_archived = debate.subject.origin == Origin::Holder
        && inner.iter().any(|folder| folder == "archive")
        && place.holder(path).is_none();
    match &debate.closed {
        Some(reason) => Some(format!("Closed: {reason}")),
        None => is_archived.then(|| "Archived with its thread".into()),
    }
}

fn compare(branch: &mut Branch, start: &Path, path: &Path, now: &Debate) -> Vec<Change> {
    if !branch.touched.has(path) {
        return Vec::new();
    }
    let (opening, before) = match branch.take_earlier(path, now) {
        None => (Some("New in this branch".into()), None),
        Some((_, None)) => (Some("It was malformed at the base".into()), None),
        Some((from, before)) => {
            ((from != path).then(|| format!("Moved from {}", FilePath::new(start, &from).path)), before)
        }
    };
    opening.iter().map(|text| Change::plain(text)).chain(changes::between(before.as_ref(), now)).collect()
}

fn review(place: &mut Lookup, file: FilePath, document: &Document, changes: Vec<Change>) -> ArtifactReport {
    let (debate, lines) = (&document.debate, document.lines());
    let mut findings: Vec<Finding> = changes.iter().filter_map(|change| change.finding(&file, &lines)).collect();
    let title = debate.title.clone();
    if let Some(why) = why_skipped(place, &file.absolute, debate) {
        return ArtifactReport { title, changes, ..ArtifactReport::new(file, &why, findings).skipped() };
    }
    findings.extend(Rules::new(place, &file, document, &lines).all());
    if debate.subject.fingerprint.is_none() && debate.ledger.concerns.is_empty() {
        return ArtifactReport { title, changes, ..ArtifactReport::new(file, "No ledger", findings) };
    }
    let summary = format!("{}: {}", debate.outcome_label(), debate.outcome_detail());
    let (outcome, concerns) = (Some(debate.outcome_name()), standing(debate, &lines));
    ArtifactReport { title, changes, outcome, concerns, ..ArtifactReport::new(file, &summary, findings) }
}

fn standing(debate: &Debate, lines: &Lines<'_>) -> Vec<StandingConcern> {
    let concerns = debate.ledger.ranked().into_iter().filter(|concern| concern.stands());
    concerns
        .map(|concern| StandingConcern {
            id: concern.id,
            title: concern.title.clone(),
            severity: concern.severity(),
            status: concern.status().name(),
            line: lines.concern(concern.id),
        })
        .collect()
}
