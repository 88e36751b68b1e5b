//! `kill -9` and Ctrl-C, after which the same command goes on.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use super::{DAY, GIVE_UP, Gate, finish, name, start, times_asked, zone_with_midnight_in};
use crate::support::sandbox::{Sandbox, assert_has, assert_lacks};
use crate::support::server::{Answer, Piece, Server};
use crate::support::speakers::{Asked, Speakers, chunk, concern, tool_calls, typical};

/// In each of four scenarios.
const KILLS: usize = 50;

/// Speakers who research and consult.
fn busy(asked: &Asked) -> Answer {
    let speaker = asked.turn.split(',').next().unwrap();
    match (speaker, asked.tool_results.len()) {
        ("Skeptic" | "Architect" | "Against (opening)", 0) => {
            tool_calls(&[("grep", json!({"pattern": "maxmemory|Words"})), ("read", json!({"path": "cache.conf"}))])
        }
        ("Skeptic" | "Against (opening)", 2) => {
            tool_calls(&[("consult", json!({"specialist": "operations-reviewer", "question": "Is LRU safe?"}))])
        }
        _ if speaker.starts_with("Operations") && asked.tool_results.is_empty() => {
            tool_calls(&[("read", json!({"path": "cache.conf"}))])
        }
        ("Cost analyst", _) => asked.reply(json!({"concerns": [concern("Memory costs more", "minor")]})),
        _ => asked.reply(typical(asked)),
    }
}

enum Signal {
    /// The model has begun a reply that it will not end.
    Stuck,
    Event(Value),
    Exited,
}

/// One process of a debate that is killed again and again.
struct Life {
    replies_left: usize,
    signals: mpsc::Sender<Signal>,
    /// Each call: its turn, and how many tool results it had.
    calls: Vec<(String, usize)>,
    finished_turns: Vec<String>,
}

/// The turn that an event reports as finished, by the name that the model knows it by.
fn finished_turn(event: &Value) -> Option<String> {
    ["turn_finished", "consulted"].contains(&event["event"].as_str()?).then_some(())?;
    Some(match (event["turn"].as_str()?, event["speaker"].as_str()?) {
        ("framing", _) => "framing".into(),
        (_, neutral @ ("Moderator" | "Verifier")) => neutral.to_lowercase(),
        (id, speaker) => format!("{speaker}, round {}", &id[1..2]),
    })
}

/// A kill in the instant between recording the end and exiting comes too late to count.
/// By then the artifact is finished, and the same command would start on more turns.
fn has_ended(sandbox: &Sandbox, args: &[&str]) -> bool {
    let json = |args: &[&str]| sandbox.run(&[args, &["--json"]].concat()).exits(0).json();
    json(&["show"])["outcome"] != "unfinished" && json(&[args, &["--dry-run"]].concat())["turns"] != json!([])
}

fn artifacts(sandbox: &Sandbox) -> Vec<(String, String)> {
    sandbox.artifacts().into_iter().map(|path| (sandbox.read(&path), path)).collect()
}

/// Runs `args` until the debate ends, killing each process at a seeded moment. Returns the number of kills.
fn run_through_kills(sandbox: &Sandbox, args: &[&str], rng: &mut Rng) -> usize {
    let lives = Arc::new(Mutex::new(Vec::<Life>::new()));
    let shared = lives.clone();
    let server = Server::start(move |request| {
        let (asked, mut lives) = (Asked::from_request(request), shared.lock().unwrap());
        let life = &mut lives[request.path.rsplit('=').next().unwrap().parse::<usize>().unwrap()];
        life.calls.push((name(&asked).to_owned(), asked.tool_results.len()));
        if let Some(left) = life.replies_left.checked_sub(1) {
            life.replies_left = left;
            return busy(&asked);
        }
        let _ = life.signals.send(Signal::Stuck);
        Answer::events([chunk(json!({"content": "Half a"}), None)])
            .then(Piece::Forever(b"\n".into(), Duration::from_millis(50)))
    });
    let mut speeches = 0;
    for number in 0..400 {
        let (signals, received) = mpsc::channel();
        let life =
            Life { replies_left: rng.usize(..7), signals: signals.clone(), calls: vec![], finished_turns: vec![] };
        lives.lock().unwrap().push(life);
        let url = format!("{}/v1?life={number}", server.url());
        let mut child = sandbox.command(args).arg("--json").env("DEBATE_BASE_URL", url).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        std::thread::spawn(move || {
            let events = lines.filter_map(|line| serde_json::from_str(&line).ok()).map(Signal::Event);
            events.chain([Signal::Exited]).try_for_each(|signal| signals.send(signal))
        });
        // A turn is reported just before it is saved, so the pause after that event spreads kills over the save.
        let (awaited, mut left) =
            (["turn_finished", "turn_finished", "tool", "text", ""][rng.usize(..5)], rng.usize(1..3));
        let pause = Duration::from_micros(rng.u64(..3_000));
        let mut concluded = false;
        loop {
            match received.recv_timeout(GIVE_UP).unwrap() {
                Signal::Exited => break,
                Signal::Stuck => child.kill().unwrap(),
                Signal::Event(event) => {
                    lives.lock().unwrap()[number].finished_turns.extend(finished_turn(&event));
                    concluded |= event["event"] == "conclusion";
                    if event["event"] == awaited && left > 0 {
                        left -= 1;
                        if left == 0 {
                            std::thread::sleep(pause);
                            child.kill().unwrap();
                        }
                    }
                }
            }
        }
        let ran = finish(child);
        assert!(matches!(ran.code, None | Some(0)), "{}", ran.stderr);
        let texts = artifacts(sandbox);
        assert!(texts.iter().all(|(text, _)| text.starts_with("# Debate: ") && text.ends_with("\n-->\n")), "{texts:?}");
        let saved = texts.iter().map(|(text, _)| text.matches("Words of").count()).sum();
        assert!(std::mem::replace(&mut speeches, saved) <= saved, "a saved turn was lost");
        if ran.code == Some(0) || (concluded && has_ended(sandbox, args)) {
            assert_no_finished_call_repeated(&lives.lock().unwrap());
            return number;
        }
    }
    panic!("the debate does not get any further");
}

/// A call has finished once its turn is reported, or once a later call of that turn is made.
fn assert_no_finished_call_repeated(lives: &[Life]) {
    let mut reached = HashMap::<&str, usize>::new();
    for (number, life) in lives.iter().enumerate() {
        for (turn, step) in &life.calls {
            let known = reached.entry(turn).or_default();
            assert!(*step >= *known, "process {number} repeated step {step} of {turn}");
            *known = *step;
        }
        for turn in &life.finished_turns {
            assert!(reached.insert(turn, usize::MAX).is_some(), "{turn} was never asked for");
        }
    }
}

/// The artifacts without the lines that count spending or hash that count, since a call that is killed counts too.
fn without_spending(sandbox: &Sandbox) -> Vec<(Vec<String>, String)> {
    let is_kept =
        |line: &&str| !["**Tokens**", "**Cost**", "\"spent\"", "\"blocks\""].iter().any(|mark| line.contains(mark));
    let kept = |text: String| text.lines().filter(is_kept).map(String::from).collect();
    artifacts(sandbox).into_iter().map(|(text, path)| (kept(text), path)).collect()
}

/// However often it is killed, `args` ends with the very files that it gives undisturbed.
fn survives_kills(seed: u64, earlier: Option<&[&str]>, args: &[&str]) {
    let start = Sandbox::new().with(&Speakers::start(busy)).env("TZ", &zone_with_midnight_in(DAY / 2));
    earlier.into_iter().for_each(|args| drop(start.run(args).exits(0)));
    let undisturbed = start.fresh_clone();
    undisturbed.run(args).exits(0);
    let (mut rng, mut kills) = (Rng::with_seed(seed), 0);
    while kills < KILLS {
        let sandbox = start.fresh_clone();
        kills += run_through_kills(&sandbox, args, &mut rng);
        assert_eq!(without_spending(&sandbox), without_spending(&undisturbed));
        let files = std::fs::read_dir(sandbox.root.join("threads/queue/artifacts")).unwrap();
        assert_eq!(files.count(), sandbox.artifacts().len(), "a draft was left behind");
    }
}

#[test]
fn a_debate_with_specialists_survives_kills() {
    survives_kills(1, None, &["2", "--specialist", "architect", "--specialist", "cost-analyst", "--fact-check"]);
}

#[test]
fn parallel_sides_survive_kills() {
    survives_kills(2, None, &["2", "--format", "versus", "--specialist", "architect"]);
}

#[test]
fn a_second_debate_survives_kills() {
    survives_kills(3, Some(&["1"]), &["1", "--new"]);
}

#[test]
fn added_rounds_survive_kills() {
    survives_kills(4, Some(&["1"]), &["2", "--specialist", "architect"]);
}

#[test]
fn a_kill_after_the_last_save_adds_no_round_and_no_file() {
    for args in [&["1"][..], &["1", "--new"], &["1", "--proposal", "Queue the receipts."]] {
        let speakers = Speakers::typical();
        let sandbox = Sandbox::new().with(&speakers);
        // After the last save, the run asks git which of the quoted files it tracks.
        sandbox.write(".git/HEAD", "");
        sandbox.write("../bin/git", "#!/bin/sh\nkill -9 $PPID\n");
        let git = sandbox.base.join("bin/git");
        std::fs::set_permissions(&git, PermissionsExt::from_mode(0o755)).unwrap();
        assert_eq!(sandbox.run(args).says("**Rework**").code, None);
        std::fs::remove_file(git).unwrap();
        let saved = artifacts(&sandbox);
        sandbox.run(args).exits(0).says("## Refined Proposal");
        assert_eq!((artifacts(&sandbox), speakers.turns().len()), (saved, 5));
    }
}

#[test]
fn ctrl_c_exits_130_and_keeps_the_finished_turns() {
    let (speakers, gate) = Gate::before(&["Skeptic, round 1"]);
    let sandbox = Sandbox::new().with(&speakers);
    let run = start(&sandbox, &["1"]);
    gate.during(|| {
        let signal = format!("kill -INT {}", run.id());
        assert!(sandbox.program("/bin/sh").args(["-c", &signal]).status().unwrap().success());
        finish(run).exits(130).says("same command");
    });
    assert_has(&sandbox.artifact(), "> **Unfinished**");
    sandbox.run(&["1"]).exits(0).says("**Rework**");
    assert_eq!(times_asked(&speakers, "Proponent, round 1"), 1);
    assert_lacks(&sandbox.artifact(), "Round 2");
}
