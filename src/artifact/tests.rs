use fastrand::Rng;
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::{Document, Links};
use crate::engine::debate::{Debate, Input, InputKind};
use crate::engine::line::printable;
use crate::engine::plan::Plan;
use crate::engine::testing::{advance, hostile, planned};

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
