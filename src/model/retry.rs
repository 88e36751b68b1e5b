//! Which failures are retried, after how long, and the deadline of each attempt.

use std::mem::discriminant;
use std::time::Duration;

use super::{Environment, ModelError};

/// When a server asks for a longer wait than this, the run stops and can be resumed later.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// For one call, whatever the mix of failures.
const MOST_ATTEMPTS: usize = 8;

#[derive(Debug, Clone, Copy)]
pub struct RetryPolicy {
    first_delay: Duration,
    /// The time allowed for a whole attempt.
    pub total: Duration,
    /// The time allowed for silence within an attempt.
    pub stall: Duration,
}

impl RetryPolicy {
    pub fn from_environment(environment: &Environment) -> Result<Self, ModelError> {
        let number = |name: &str, least: u32| {
            let parsed = environment.get(name).map(|text| {
                text.parse::<u32>().ok().filter(|&number| number >= least).map(u64::from).ok_or_else(|| {
                    let hint = format!("Set it to a whole number from {least} up, or unset it.");
                    ModelError::setup(format!("{name} cannot be {text:?}"), hint)
                })
            });
            parsed.transpose()
        };
        let timeout = number("DEBATE_TIMEOUT", 1)?;
        Ok(Self {
            first_delay: Duration::from_millis(number("DEBATE_RETRY_BASE_MS", 0)?.unwrap_or(2_000)),
            total: Duration::from_secs(timeout.unwrap_or(1_800)),
            stall: Duration::from_secs(timeout.unwrap_or(300)),
        })
    }

    /// How long to wait after the last of a call's `failures`. `None` gives up.
    pub fn wait_after(&self, failures: &[ModelError]) -> Option<Duration> {
        let last = failures.last()?;
        let (attempts, asked) = match last {
            ModelError::RateLimited { wait, .. } | ModelError::Unavailable { wait, .. } => (6, *wait),
            ModelError::CapTooHigh { .. } | ModelError::NoRoomForReply { .. } => (6, None),
            ModelError::Broken(_) | ModelError::Unreachable(_) | ModelError::Empty => (4, None),
            // Each of these has already cost a whole reply or a whole deadline.
            ModelError::Cut => (3, None),
            ModelError::OnlyReasoning | ModelError::TimedOut => (2, None),
            _ => return None,
        };
        let repeats = failures.iter().filter(|failure| discriminant(*failure) == discriminant(last)).count();
        if repeats >= attempts || failures.len() >= MOST_ATTEMPTS || asked.is_some_and(|asked| asked > LONGEST_WAIT) {
            return None;
        }
        let backoff = (self.first_delay * (1 << (repeats - 1))).mul_f64(0.5 + fastrand::f64() / 2.0);
        Some(backoff.max(asked.unwrap_or_default()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait_after(rate_limits: usize, asked_seconds: Option<u64>) -> Option<Duration> {
        let error = ModelError::RateLimited { reason: String::new(), wait: asked_seconds.map(Duration::from_secs) };
        RetryPolicy::from_environment(&Environment::default()).unwrap().wait_after(&vec![error; rate_limits])
    }

    #[test]
    fn waits_double_and_then_stop() {
        for (failures, most) in [(1, 2.0), (2, 4.0), (5, 32.0)] {
            let wait = wait_after(failures, None).unwrap().as_secs_f64();
            assert!((most / 2.0..=most).contains(&wait), "{wait} after {failures}");
        }
        assert_eq!(wait_after(6, None), None);
    }

    #[test]
    fn the_servers_wait_is_honoured_unless_it_is_very_long() {
        assert_eq!(wait_after(1, Some(45)), Some(Duration::from_secs(45)));
        assert_eq!(wait_after(1, Some(3_600)), None);
    }

    #[test]
    fn a_bad_timeout_is_refused() {
        for value in ["0", "soon", "-5", "99999999999999999999"] {
            let environment = Environment::from_iter([("DEBATE_TIMEOUT", value)]);
            let error = RetryPolicy::from_environment(&environment).unwrap_err();
            assert!(error.to_string().contains("DEBATE_TIMEOUT"), "{value}");
        }
    }
}
