//! Putting together what is debated: the proposal from its origin, and any context.

use std::path::{Path, PathBuf};

use super::Project;
use super::redact::Redactor;
use crate::engine::debate::Debate;
use crate::engine::subject::{Input, InputKind, Origin, Subject};
use crate::error::{Error, Result};
use crate::proposal::{Brief, Given, beside};
use crate::text::edits::with_lf;
use crate::text::line::{Line, printable};
use crate::workspace::roots::Roots;
use crate::workspace::text::without_paste_marks;
use crate::workspace::{Thread, ThreadChoice};

/// What the user asked to have debated.
#[derive(Clone, Copy, Default)]
pub struct SubjectRequest<'a> {
    pub proposal: Option<&'a Given>,
    pub context: &'a [Given],
    pub thread: Option<&'a Thread>,
    /// Whether the user chose the artifact's path, which may then lie outside the thread.
    pub has_output: bool,
    /// The debate that continues, with the path of its artifact. Its origin holds unless `proposal` gives another.
    pub earlier: Option<(&'a Path, &'a Debate)>,
}

pub struct Assembled {
    /// What the speakers are sent. Text that the user has just given is in it unredacted.
    pub brief: Brief,
    pub subject: Subject,
    /// The redacted copies that the artifact keeps of text that is in no file of the repository.
    pub inputs: Vec<Input>,
}

impl Project {
    /// The proposal as it stands now, wherever the artifact at `path` took it from. It has no context.
    pub fn current_brief(&self, path: &Path, debate: &Debate) -> Result<Brief> {
        self.brief_from(
            &self.current_origin(path, &debate.subject),
            self.thread_containing(path)?.as_ref(),
            &debate.inputs,
        )
    }

    /// Where the proposal of the artifact at `path` is now, which differs from the record after a `git mv`.
    pub fn current_origin(&self, path: &Path, subject: &Subject) -> Origin {
        beside::current_origin(&self.workspace.roots, path, subject)
    }

    pub fn assemble(&self, request: &SubjectRequest) -> Result<Assembled> {
        let roots = &self.workspace.roots;
        let mut subject = Subject::default();
        let mut copies = Copies { redactor: Redactor::new(self), kept: Vec::new(), originals: Vec::new() };
        if let Some((path, debate)) = request.earlier {
            subject = Subject { origin: self.current_origin(path, &debate.subject), ..debate.subject.clone() };
            copies.kept.clone_from(&debate.inputs);
        }
        match (request.proposal, request.thread) {
            (Some(given), _) => self.take_proposal(given, &mut subject, &mut copies)?,
            (None, Some(thread)) if request.has_output && subject.origin == Origin::Holder => {
                subject.origin = Origin::Thread(thread.name.clone());
            }
            (None, _) => {}
        }
        for given in request.context {
            self.take_context(given, &mut subject, &mut copies)?;
        }

        // The fingerprint is that of the redacted copy, since that is what a later check reads.
        let mut brief = self.brief_from(&subject.origin, request.thread, &copies.kept)?.with_checked_references(roots);
        brief.record_in(&mut subject);
        if subject.origin == Origin::Typed
            && let Some(copy) = last_proposal(&copies.kept)
        {
            brief.text = Brief::from_text(copies.original_of(copy))?.text;
        }
        if let Some(name) = subject.copied_from.as_ref().filter(|_| request.proposal.is_none()) {
            brief.warnings.push(format!(
                "The proposal is the artifact's copy of {name}, which was not read again. \
                 If it has changed since, give its new text with --file PATH."
            ));
        }

        let brief = self.with_context(brief, request.thread, &subject, &copies)?.with_project_rules(roots)?;
        let risks = self.accepted_risks(&subject.origin, request.thread, request.earlier.map(|(path, _)| path));
        let brief = brief.with_section("Risks accepted in earlier debates", &risks)?;
        subject.sources.clone_from(&brief.sources);
        subject.unseen = brief.unseen.iter().map(|name| Line::new(&copies.redactor.clean(name))).collect();
        Ok(Assembled { brief, subject, inputs: copies.kept })
    }

    /// The origin of files or a folder that a clone of the repository has too.
    pub(super) fn origin_of(&self, given: &Given) -> Option<Origin> {
        let roots = &self.workspace.roots;
        if given.paths().iter().any(|path| roots.resolve(path).is_err()) {
            return None;
        }
        match given {
            Given::File(path) => Some(Origin::File(roots.relative(path))),
            Given::Files(paths) => Some(Origin::Files(paths.iter().map(|path| roots.relative(path)).collect())),
            Given::Folder(path) => Some(Origin::Folder(roots.relative(path))),
            Given::Text(_) | Given::Page { .. } => None,
        }
    }

    fn take_proposal(&self, given: &Given, subject: &mut Subject, copies: &mut Copies) -> Result<()> {
        subject.copied_from = None;
        if let Some(origin) = self.origin_of(given) {
            subject.origin = origin;
            return Ok(());
        }
        let roots = &self.workspace.roots;
        let text = match given {
            Given::Text(text) | Given::Page { text, .. } => text.clone(),
            Given::File(path) => Brief::from_file(&roots.with_file(path), path)?.text,
            Given::Files(paths) => Brief::from_files(&with_files(roots, paths), paths)?.text,
            Given::Folder(path) => Brief::from_folder(&roots.with_folder(path), path)?.text,
        };
        copies.keep(InputKind::Proposal, &text);
        subject.origin = Origin::Typed;
        subject.copied_from = given.short_name().map(|name| Line::new(&copies.redactor.clean_verbatim(&name)));
        Ok(())
    }

    fn take_context(&self, given: &Given, subject: &mut Subject, copies: &mut Copies) -> Result<()> {
        let roots = &self.workspace.roots;
        if let Given::Text(text) | Given::Page { text, .. } = given {
            copies.keep(InputKind::Context, text);
        }
        for path in given.paths() {
            let file = roots.with_file(path).read(path)?;
            if roots.resolve(path).is_err() {
                copies.keep(InputKind::Context, &file.text);
            } else if !subject.context.contains(&roots.relative(path)) {
                subject.context.push(roots.relative(path));
            }
        }
        Ok(())
    }

    fn brief_from(&self, origin: &Origin, thread: Option<&Thread>, inputs: &[Input]) -> Result<Brief> {
        let workspace = &self.workspace;
        let missing = |message: &str| {
            let hint = "Name a file or a folder, as in `debate docs/plan.md`, give it with --proposal TEXT, \
                        or start a thread with `debate new NAME`.";
            Error::input(message, hint)
        };
        match origin {
            Origin::Holder => {
                let thread = thread.ok_or_else(|| missing("there is no proposal to debate: no thread was found"))?;
                Brief::from_thread(workspace, thread)
            }
            Origin::Thread(name) => match workspace.choose_thread(Some(name), &workspace.root)? {
                ThreadChoice::One(thread) => Brief::from_thread(workspace, &thread),
                _ => Err(missing(&format!("the thread {name} is gone"))),
            },
            Origin::File(path) => Brief::from_file(&workspace.roots, &workspace.root.join(path)),
            Origin::Files(paths) => {
                let paths: Vec<PathBuf> = paths.iter().map(|path| workspace.root.join(path)).collect();
                Brief::from_files(&workspace.roots, &paths)
            }
            Origin::Folder(path) => Brief::from_folder(&workspace.roots, &workspace.root.join(path)),
            Origin::Typed => {
                let copy = last_proposal(inputs);
                Brief::from_text(
                    &copy.ok_or_else(|| missing("the proposal is missing from the artifact's Inputs"))?.text,
                )
            }
        }
    }

    fn with_context(
        &self,
        mut brief: Brief,
        thread: Option<&Thread>,
        subject: &Subject,
        copies: &Copies,
    ) -> Result<Brief> {
        // A thread that is still an empty template has no context to give.
        if !subject.origin.is_thread()
            && let Some(Ok(background)) = thread.map(|thread| Brief::from_thread(&self.workspace, thread))
        {
            brief = brief.with_context("the thread", &background.text)?;
            brief.sources.extend(background.sources);
        }
        for path in &subject.context {
            match self.workspace.roots.read(Path::new(path)) {
                Ok(file) => {
                    brief = brief.with_context(path, &file.text)?;
                    brief.sources.push(path.clone());
                }
                Err(refusal) => {
                    brief.warnings.push(format!("Context is left out: {refusal}."));
                    brief.unseen.push(path.clone());
                }
            }
        }
        for copy in copies.kept.iter().filter(|input| input.kind == InputKind::Context) {
            brief = brief.with_context("the user", copies.original_of(copy))?;
        }
        Ok(brief)
    }
}

/// Text that no clone of the repository has, so the artifact keeps a copy of it.
struct Copies {
    redactor: Redactor,
    kept: Vec<Input>,
    /// Each copy that was made in this run, with its text before redaction.
    originals: Vec<(Input, String)>,
}

impl Copies {
    fn keep(&mut self, kind: InputKind, text: &str) {
        let original = printable(&without_paste_marks(&with_lf(text))).trim_end().to_owned();
        let copy = Input { kind, text: self.redactor.clean_verbatim(&original) };
        let is_known = match kind {
            InputKind::Proposal => last_proposal(&self.kept) == Some(&copy),
            InputKind::Context => copy.text.is_empty() || self.kept.contains(&copy),
        };
        if !is_known {
            self.kept.push(copy.clone());
        }
        self.originals.push((copy, original));
    }

    /// Of a copy from an earlier run, only the redacted text is left.
    fn original_of<'a>(&'a self, copy: &'a Input) -> &'a str {
        self.originals.iter().find(|(known, _)| known == copy).map_or(&copy.text, |(_, original)| original)
    }
}

fn last_proposal(inputs: &[Input]) -> Option<&Input> {
    inputs.iter().rfind(|input| input.kind == InputKind::Proposal)
}

fn with_files(roots: &Roots, paths: &[PathBuf]) -> Roots {
    paths.iter().fold(roots.clone(), |roots, path| roots.with_file(path))
}
