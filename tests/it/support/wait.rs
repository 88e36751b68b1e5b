//! Waiting with a deadline, so that a broken test fails and does not hang.

use std::time::{Duration, Instant};

/// Far longer than any step takes, even on a loaded machine.
pub const DEADLINE: Duration = Duration::from_secs(180);

/// Repeats `attempt` until it gives a value.
#[track_caller]
pub fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(started.elapsed() < DEADLINE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
