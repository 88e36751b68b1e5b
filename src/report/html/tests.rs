use std::path::Path;

use super::life::Timeline;
use super::markup::{Markup, label};
use super::{Page, Shown};
use crate::artifact::Document;
use crate::engine::concern::{Act, Concern, ConcernId, Entry, Moment, Phase, Severity, Status};
use crate::engine::debate::Debate;
use crate::engine::speaker::Speaker;
use crate::text::line::Line;
use crate::text::prose::Prose;

fn markup() -> Markup {
    let document = Document::default();
    let shown =
        Shown { path: Path::new("/site/a.md"), name: "a.md", document: &document, quoted_files: Path::new("/site") };
    Markup::new(&Page { path: Path::new("/site/out/page.html"), artifact: Some(shown), live: false, trouble: None })
}

#[test]
fn only_web_mail_and_relative_links_are_kept() {
    let url = |target| markup().link_url(target);
    assert_eq!(url("https://example.com/a?b").as_deref(), Some("https://example.com/a?b"));
    assert_eq!(url("notes/a.md").as_deref(), Some("./../notes/a.md"));
    for target in ["javascript:x", " JAVA\tscript:x", "data:text/html,x", "file:///etc", "//host/a", r"\\host\a"] {
        assert_eq!(url(target), None, "{target}");
    }
}

#[test]
fn html_and_images_become_text_and_headings_stay_below_ours() {
    let html = markup().prose("# Top\n\n<b>x</b> ![a *cat*](cat.png) [go](javascript:x) &#x202e;\n\n<hr onclick=x>");
    let text = "<p>&lt;b&gt;x&lt;/b&gt; a <em>cat</em> go </p>";
    assert_eq!(html, format!("<h3>Top</h3>\n{text}\n<pre>&lt;hr onclick=x&gt;</pre>"));
}

#[test]
fn only_paired_backticks_mean_anything_in_a_line() {
    assert_eq!(label("*a* `<b>` ` c"), "*a* <code>&lt;b&gt;</code> ` c");
}

/// A finished debate with one concern, raised as major.
fn debate(rounds: u32, history: &[(u32, Phase, Act)]) -> Debate {
    let entry = |&(round, phase, act): &(u32, Phase, Act)| Entry {
        moment: Moment { round, phase },
        actor: Speaker::Skeptic,
        evidence: Vec::new(),
        act,
        severity: (act == Act::Raised).then_some(Severity::Major),
        reason: Line::default(),
    };
    let mut debate = Debate::default();
    (debate.plan.rounds, debate.progress.rounds, debate.progress.concluded) = (rounds, rounds, true);
    debate.ledger.concerns.push(Concern {
        id: ConcernId(1),
        title: Line::default(),
        why: Line::default(),
        settled_when: Line::default(),
        evidence: Vec::new(),
        remarks: Prose::default(),
        history: history.iter().map(entry).collect(),
    });
    debate
}

fn steps(debate: &Debate) -> Vec<(&'static str, &'static str, u8, u8)> {
    let life = Timeline::of(debate).life(&debate.ledger.concerns[0]);
    life.iter().map(|step| (step.mark, step.tone, step.from, step.to)).collect()
}

#[test]
fn a_life_runs_through_the_rounds_the_end_and_what_came_since() {
    let history = [
        (1, Phase::Round, Act::Raised),
        (1, Phase::Round, Act::ChangeOffered),
        (2, Phase::Conclusion, Act::Ruled(Status::Addressed)),
        (2, Phase::Recheck, Act::Ruled(Status::Resolved)),
    ];
    let debate = debate(2, &history);
    assert_eq!(Timeline::of(&debate).columns, ["Round 1", "Round 2", "End", "Since"]);
    assert_eq!(
        steps(&debate),
        [
            ("raised", "major", 6, 19),
            ("offered", "major", 19, 63),
            ("addressed", "addressed", 63, 88),
            ("resolved", "resolved", 88, 100),
        ]
    );
}

#[test]
fn many_rounds_share_columns_and_time_never_runs_backwards() {
    let debate = debate(13, &[(7, Phase::Round, Act::Raised), (0, Phase::Edit, Act::Regraded)]);
    assert_eq!(Timeline::of(&debate).columns, ["1–3", "4–6", "7–9", "10–12", "R13", "End"]);
    assert_eq!(steps(&debate), [("raised", "major", 38, 46), ("regraded", "major", 46, 100)]);
}
