//! What the targets in `fuzz/` run. Each function panics where a promise of its parser is broken.

use std::path::Path;
use std::sync::LazyLock;

use crate::artifact::{Document, Links};
use crate::engine::apply;
use crate::engine::concern::{Moment, Phase, Severity};
use crate::engine::debate::{Debate, FramingState, Speech};
use crate::engine::evidence::{Evidence, Mark, Source};
use crate::engine::ledger::{Author, NewConcern};
use crate::engine::plan::{Format, MAX_ROUNDS, Plan, Side};
use crate::engine::question::Question;
use crate::engine::reply::{CheckedReply, Reply};
use crate::engine::rulings::{Ruling, RulingStatus};
use crate::engine::schedule;
use crate::engine::schema::Field;
use crate::engine::speaker::Speaker;
use crate::engine::turn::Turn;
use crate::proposal::Brief;
use crate::text::line::{Line, printable};
use crate::text::prose::Prose;
use crate::workspace::front_matter::FrontMatter;
use crate::workspace::text::decode;
use crate::workspace::{ThreadChoice, Workspace};

/// A reply that is taken, for any turn, is saved and read back as the same debate.
pub fn reply(bytes: &[u8]) {
    static TURNS: LazyLock<Vec<(Document, Turn, Field)>> =
        LazyLock::new(|| [Format::Pressure, Format::Versus].into_iter().flat_map(turns).collect());
    let text = String::from_utf8_lossy(bytes);
    for (document, turn, schema) in TURNS.iter() {
        let Ok(reply) = Reply::parse(&text, &turn.kind, schema, &str::to_owned) else { continue };
        let checked = reply.citations().into_iter().map(|citation| {
            let source = Source::Named(citation.source.clone());
            let evidence = Evidence { source, quote: citation.quote.as_str().into(), mark: Mark::NotFound };
            (citation.clone(), evidence.tidied(&str::to_owned))
        });
        let mut debate = document.debate.clone();
        let spoken = CheckedReply { reply, checked: checked.collect(), consultations: Vec::new(), seen: Vec::new() };
        assert!(apply::apply(&mut debate, turn, &spoken).is_ok());
        let saved = saved(document, &debate);
        assert_eq!(saved.debate, debate, "{}", saved.text());
        assert_eq!(printable(saved.text()), saved.text());
    }
}

/// An artifact that can be read takes another round, and reads back with it. Only odd headings may refuse it.
pub fn artifact(bytes: &[u8]) {
    let Some(document) = decode(bytes).ok().and_then(|decoded| Document::parse(decoded.text).ok()) else { return };
    let mut debate = document.debate.clone();
    let round = debate.progress.rounds + 1;
    if round <= MAX_ROUNDS {
        debate.extend(Plan { rounds: round, ..debate.plan.clone() });
        take_turn(&mut debate, round);
        debate.conclusion.set_next_steps(vec![Line::new("It is new.")]);
    }
    if Document::check_limits(&debate).is_err() {
        return;
    }
    let once = match document.holding(&debate, &Links::default()) {
        Ok(once) => once,
        Err(_) if !document.has_usual_headings() => return,
        Err(cause) => panic!("{cause}\n{}", document.updated(&debate, &Links::default())),
    };
    let record = |debate: &Debate| {
        let concerns = debate.ledger.concerns.iter().map(|concern| (concern.id, concern.status(), concern.severity()));
        let speakers = debate.speeches.iter().map(|speech| (speech.round, speech.speaker.clone()));
        let questions = debate.questions.iter().map(|question| question.number);
        (concerns.collect::<Vec<_>>(), speakers.collect::<Vec<_>>(), questions.collect::<Vec<_>>(), debate.outcome())
    };
    assert_eq!(record(&once.debate), record(&debate), "{}", once.text());
    assert_eq!(saved(&once, &once.debate).debate.ledger, once.debate.ledger, "{}", once.text());
}

/// Front matter takes nothing from the body, and its fields can always be listed.
pub fn front_matter(bytes: &[u8]) {
    let Ok(decoded) = decode(bytes) else { return };
    if let Some(front) = FrontMatter::of(&decoded.text) {
        assert!(decoded.text.ends_with(front.body));
        assert!(front.fields().keys().all(|key| *key == key.to_lowercase()));
    }
}

/// Any text as a thread's README, as a file and as typed gives a brief, or an error with a next step.
pub fn brief(bytes: &[u8]) {
    let (Ok(folder), typed) = (tempfile::tempdir(), String::from_utf8_lossy(bytes)) else { return };
    let readme = Path::new("threads/t/README.md");
    let written = std::fs::create_dir_all(folder.path().join("threads/t"))
        .and_then(|()| std::fs::write(folder.path().join(readme), bytes));
    let (Ok(()), Ok(workspace)) = (written, Workspace::find(folder.path(), &[])) else { return };
    let Ok(ThreadChoice::One(thread)) = workspace.choose_thread(None, folder.path()) else { panic!("no thread") };
    let briefs =
        [Brief::from_thread(&workspace, &thread), Brief::from_file(&workspace.roots, readme), Brief::from_text(&typed)];
    for brief in briefs {
        match brief {
            Ok(brief) => assert!(!brief.text.trim().is_empty() && !brief.title.contains('\n')),
            Err(error) => assert!(!error.hint.is_empty()),
        }
    }
}

fn saved(document: &Document, debate: &Debate) -> Document {
    let text = document.updated(debate, &Links::default());
    Document::parse(text.clone()).unwrap_or_else(|problems| panic!("{problems:?}\n{text}"))
}

/// Each turn of a debate of one round, with the artifact before it and its schema.
fn turns(format: Format) -> Vec<(Document, Turn, Field)> {
    let sides = if format.has_sides() { [Side::FOR, Side::AGAINST].map(Side::named).into() } else { Vec::new() };
    let plan = Plan { format, sides, rounds: 1, fact_check: true, judge: true, ..Plan::default() };
    let mut debate = Debate { title: Line::new("Queue"), date: "2026-03-07".into(), plan, ..Debate::default() };
    let all = schedule::remaining(&debate);
    let step = |turn: Turn| {
        let before = saved(&Document::default(), &debate);
        let schema = turn.schema(&debate, &["architect"]);
        debate.progress.framing = FramingState::Confirmed;
        if turn.kind.is_speech() {
            take_turn(&mut debate, turn.round);
        }
        apply::mark_taken(&mut debate, &turn);
        (before, turn, schema)
    };
    all.into_iter().flatten().map(step).collect()
}

/// A speech that rules on every concern, raises one and asks a question.
fn take_turn(debate: &mut Debate, round: u32) {
    let (words, speaker) = (Line::new("Plain words."), Speaker::Skeptic);
    let pen = Author { moment: Moment { round, phase: Phase::Round }, actor: Speaker::Skeptic };
    for concern in debate.ledger.concerns.iter().map(|concern| concern.id).skip(1).collect::<Vec<_>>() {
        let (status, severity) = (RulingStatus::Resolved, Some(Severity::Minor));
        debate.ledger.rule(
            &pen,
            &Ruling {
                concern,
                status,
                reason: words.clone(),
                duplicate_of: None,
                severity,
                evidence: Vec::new(),
                fix: None,
            },
            Vec::new(),
        );
    }
    let (title, why, settled_when) = (words.clone(), words.clone(), words.clone());
    let concern = NewConcern { title, why, settled_when, severity: Severity::Major, evidence: Vec::new() };
    debate.ledger.raise(&pen, concern, Vec::new());
    let number = debate.questions.iter().map(|question| question.number).max().unwrap_or(0) + 1;
    let (asker, text) = (speaker.clone(), words.clone());
    debate.questions.push(Question { number, asker, round, text, answer: Prose::default() });
    let prose = Prose::new(words.as_str());
    debate.speeches.push(Speech { round, speaker, prose, effect: words, changes: Vec::new(), evidence: Vec::new() });
}
