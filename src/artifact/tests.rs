use fastrand::Rng;
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::{Document, Links};
use crate::engine::concern::ConcernId;
use crate::engine::debate::Revision;
use crate::engine::debate::{Debate, Speech};
use crate::engine::evidence::{Evidence, Mark, Source};
use crate::engine::implementation::{Commitment, CommitmentState, Departure, Implementation};
use crate::engine::plan::Plan;
use crate::engine::question::Question;
use crate::engine::speaker::Speaker;
use crate::engine::subject::{Input, InputKind};
use crate::engine::testing::{advance, hostile, planned};
use crate::text::line::{Line, printable};
use crate::text::prose::Prose;
use crate::text::tests::{plain_prose, rendered};

fn read(text: String, seed: u64) -> Document {
    Document::parse(text.clone()).unwrap_or_else(|problems| panic!("seed {seed}: {problems:?}\n{text}"))
}

#[track_caller]
fn assert_same(read: &Debate, written: &Debate, seed: u64) {
    let (read, written) = (format!("{read:#?}"), format!("{written:#?}"));
    let differing = read.lines().zip(written.lines()).find(|(a, b)| a != b);
    assert!(read == written, "seed {seed}: read back and written differ at {differing:#?}");
}

fn assert_inert(text: &str, seed: u64) {
    for event in Parser::new_ext(text, Options::all()) {
        match event {
            Event::Start(Tag::Image { .. }) | Event::InlineHtml(_) => panic!("seed {seed}: {event:?}\n{text}"),
            Event::Start(Tag::Link { dest_url, .. }) => {
                assert!(dest_url.starts_with("src/") || dest_url.starts_with("https://e.test"))
            }
            Event::Html(html) => assert!(!html.contains("<img") && !html.contains("<script"), "seed {seed}: {html}"),
            _ => {}
        }
    }
    assert_eq!(printable(text), text, "seed {seed}");
}

/// Saves after every turn, as the driver does, and then adds a round.
#[test]
fn any_debate_reads_back_the_same() {
    let seeds = std::env::var("DEBATE_TEST_SEEDS").map_or(60, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let (mut rng, links) = (Rng::with_seed(seed), Links::default());
        let mut debate = planned(&mut rng);
        debate.inputs.push(Input { kind: InputKind::Proposal, text: printable(&hostile(&mut rng)).trim_end().into() });
        let mut document = read(Document::render(&debate, &links), seed);
        for _ in 0..2 {
            while advance(&mut debate, &mut rng) {
                document = read(document.updated(&debate, &links), seed);
                assert_same(&document.debate, &debate, seed);
            }
            assert_inert(document.text(), seed);
            assert_eq!(document.updated(&debate, &links), document.text(), "seed {seed}: a save with no change");
            assert_same(&read(Document::render(&debate, &links), seed).debate, &debate, seed);
            debate.extend(Plan { rounds: debate.plan.rounds + 1, ..debate.plan.clone() });
        }
    }
}

#[test]
fn a_revision_and_an_implementation_read_back_the_same() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut line = || Line::new(&hostile(&mut rng));
        let quote = |text: Line| Evidence {
            source: Source::Named("brief".into()),
            quote: text.as_str().into(),
            mark: Mark::Found,
        };
        let document = read(Document::render(&read(BY_HAND.to_owned(), seed).debate, &Links::default()), seed);
        let mut debate = document.debate.clone();
        let original_summary = std::mem::replace(&mut debate.proposal, Prose::new(line().as_str()));
        debate.revision = Some(Revision { original_title: line(), original_summary });
        let state = CommitmentState::Broken;
        debate.implementation = Some(Implementation {
            base: line(),
            commitments: vec![Commitment {
                concern: ConcernId(1),
                state,
                reason: line(),
                evidence: vec![quote(line())],
            }],
            departures: vec![Departure { reason: line(), evidence: vec![quote(line())] }],
        });
        let saved = document.holding(&debate, &Links::default()).unwrap();
        assert_same(&saved.debate, &debate, seed);
        assert_inert(saved.text(), seed);
    }
}

#[test]
fn every_character_of_plain_prose_survives_to_the_rendered_artifact() {
    for seed in 0..300 {
        let words = plain_prose(&mut Rng::with_seed(seed));
        let mut debate = read(BY_HAND.to_owned(), seed).debate;
        debate.speeches[0].prose = Prose::new(&words);
        debate.proposal = Prose::new(&words);
        debate.ledger.concerns[0].why = Line::new(&words);
        let shown = rendered(&Document::render(&debate, &Links::default()));
        assert_eq!(shown.matches(&words).count(), 3, "seed {seed}: {words}\n{shown}");
    }
}

const BY_HAND: &str = "# Debate: Queue\n\n## Proposal\n\nQueue it.\n\n## Debate\n\n### Round 1\n\n**Skeptic**: Lossy.\n\n\
    ## Refined Proposal\n\nQueue it safely.\n\n## Questions\n\n### Q1\n\nWho?\n\n## Concerns\n\n### C1: It drops mail\n";

/// The artifact, edited, after a turn that speaks and asks.
fn edited_and_continued(from: &str, to: &str) -> Result<Document, String> {
    let document = read(BY_HAND.replacen(from, to, 1), 0);
    let mut debate = document.debate.clone();
    debate.extend(Plan { rounds: 2, ..debate.plan.clone() });
    let (speaker, effect) = (Speaker::Guest(Line::new("Kim")), Line::new("Asked Q2."));
    let prose = Prose::new("New.");
    debate.speeches.push(Speech { round: 2, speaker, prose, effect, changes: Vec::new(), evidence: Vec::new() });
    let (asker, text) = (Speaker::Guest(Line::new("Kim")), Line::new("When?"));
    debate.questions.push(Question { number: 2, asker, round: 2, text, answer: Prose::default() });
    document.holding(&debate, &Links::default())
}

#[test]
fn a_persons_top_heading_hides_no_section() {
    let saved = edited_and_continued("## Questions", "# Our notes\n\n## Proposal\n\nOurs.\n\n## Questions").unwrap();
    assert_eq!((saved.debate.ledger.concerns.len(), saved.debate.questions.len()), (1, 2));
    assert_eq!(saved.debate.proposal.as_str(), "Queue it.");
}

#[test]
fn a_new_block_does_not_take_in_the_line_after_it() {
    let saved = edited_and_continued("### Round 1\n", "### Round 1\nOurs\n---\n").unwrap();
    assert!(saved.text().contains("</details>\n\nOurs\n---\n"), "{}", saved.text());
}

#[test]
fn a_bold_word_in_an_answer_opens_no_section() {
    let saved = edited_and_continued("Who?", "Who?\n\n**Run**\n\nit nightly").unwrap();
    assert_eq!(saved.debate.questions[0].answer.as_str(), "**Run**\n\nit nightly");
}

#[test]
fn rounds_out_of_order_are_refused() {
    let problems = Document::parse(BY_HAND.replace("### Round 1", "### Round 2\n\n### Round 1")).unwrap_err();
    assert_eq!((problems[0].line, problems[0].message.as_str()), (11, "round 1 is out of order"));
}

#[test]
fn a_section_that_starts_like_an_id_is_no_entry() {
    let saved = edited_and_continued("## Concerns", "## Q2 roadmap\n\nLater.\n\n## Concerns").unwrap();
    assert_eq!(saved.debate.questions[1].text.as_str(), "When?");
}

#[test]
fn a_save_that_would_not_read_back_is_refused() {
    let refusal = edited_and_continued("## Proposal", "## C1\n\n## Proposal").unwrap_err();
    assert_eq!(refusal, "C1 appears twice");
}
