//! Whatever goes wrong, no finished turn and nobody's text is lost, and no failure looks like a verdict.

#[cfg(unix)]
mod disk;
#[cfg(unix)]
mod kills;
mod limits;
mod meanwhile;
mod replies;
mod stopping;

use std::process::Child;
use std::sync::{Mutex, mpsc};
use std::time::{Duration, SystemTime};

use crate::support::sandbox::{Ran, Sandbox};
use crate::support::server::Answer;
use crate::support::speakers::{Asked, Speakers, typical};

/// Only so that a broken test fails and does not hang.
const GIVE_UP: Duration = Duration::from_secs(300);
const DAY: u64 = 86_400;

/// Holds back the first request of some turns, so that a test can act at a known point of a run.
struct Gate {
    arrived: mpsc::Receiver<mpsc::Sender<()>>,
}

impl Gate {
    fn before(turns: &[&'static str]) -> (Speakers, Gate) {
        Self::scripted(turns, |asked| asked.reply(typical(asked)))
    }

    fn scripted(turns: &[&'static str], script: fn(&Asked) -> Answer) -> (Speakers, Gate) {
        let (turns, (announce, arrived)) = (Mutex::new(turns.to_vec()), mpsc::channel());
        let speakers = Speakers::start(move |asked| {
            let held = turns.lock().unwrap().extract_if(.., |turn| *turn == name(asked)).count() > 0;
            if held {
                let (release, released) = mpsc::channel();
                announce.send(release).unwrap();
                let _ = released.recv();
            }
            script(asked)
        });
        (speakers, Gate { arrived })
    }

    /// Does `act` while the next held turn waits for its reply.
    fn during<T>(&self, act: impl FnOnce() -> T) -> T {
        let _release = self.arrived.recv_timeout(GIVE_UP).unwrap();
        act()
    }
}

/// The turn, with the moderator's two told apart.
fn name(asked: &Asked) -> &str {
    if asked.wants("title") { "framing" } else { &asked.turn }
}

fn times_asked(speakers: &Speakers, turn: &str) -> usize {
    speakers.asked().iter().filter(|asked| name(asked) == turn).count()
}

fn start(sandbox: &Sandbox, args: &[&str]) -> Child {
    sandbox.command(args).spawn().unwrap()
}

fn finish(child: Child) -> Ran {
    child.wait_with_output().unwrap().into()
}

fn kill(mut child: Child) -> Ran {
    child.kill().unwrap();
    finish(child)
}

/// A POSIX time zone in which midnight is this many seconds away.
fn zone_with_midnight_in(seconds: u64) -> String {
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap().as_secs();
    let west = (now + seconds) % DAY;
    format!("ZONE+{}:{:02}:{:02}", west / 3600, west / 60 % 60, west % 60)
}
