//! The one retry loop, and the deadline of each attempt.

use std::time::Duration;

use super::attempt::Completion;
use super::{Caller, Environment, ModelError, Request, Response, Usage};

/// A server that asks for more than this is better left, and the run taken up later.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

#[derive(Debug, Clone, Copy)]
pub struct RetryPolicy {
    first_delay: Duration,
    /// For a whole attempt.
    pub total: Duration,
    /// For silence within an attempt.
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

    /// The usage that comes back includes attempts that ended but were of no use.
    pub async fn persist(
        &self,
        request: &Request,
        caller: &dyn Caller,
        attempt: impl AsyncFn() -> Result<Completion, ModelError>,
        explain: impl Fn(ModelError) -> ModelError,
    ) -> Result<Response, ModelError> {
        let (mut usage, mut failures) = (Usage::default(), 0);
        loop {
            let completion = tokio::time::timeout(self.total, attempt()).await.unwrap_or(Err(ModelError::TimedOut));
            let output = completion.and_then(|completion| {
                usage = sum(usage, completion.usage(request));
                completion.into_output()
            });
            let error = match output {
                Ok(output) => return Ok(Response { output, usage }),
                Err(error) => explain(error),
            };
            failures += 1;
            let Some(wait) = self.wait_after(&error, failures) else { return Err(error) };
            caller.retrying(&error.to_string(), wait);
            tokio::time::sleep(wait).await;
        }
    }

    /// `None` gives up.
    fn wait_after(&self, error: &ModelError, failures: u32) -> Option<Duration> {
        let (attempts, asked) = match error {
            ModelError::RateLimited { wait, .. } | ModelError::Unavailable { wait, .. } => (6, *wait),
            ModelError::Broken(_) | ModelError::Unreachable(_) | ModelError::Empty => (4, None),
            // Each of these has already cost a whole reply or a whole deadline.
            ModelError::Cut | ModelError::TimedOut => (2, None),
            _ => return None,
        };
        if failures >= attempts || asked.is_some_and(|asked| asked > LONGEST_WAIT) {
            return None;
        }
        let backoff = (self.first_delay * 2_u32.pow(failures - 1)).mul_f64(0.5 + fastrand::f64() / 2.0);
        Some(backoff.max(asked.unwrap_or_default()))
    }
}

fn sum(one: Usage, other: Usage) -> Usage {
    Usage {
        input: one.input.saturating_add(other.input),
        cache_read: one.cache_read.saturating_add(other.cache_read),
        cache_write: one.cache_write.saturating_add(other.cache_write),
        output: one.output.saturating_add(other.output),
        reported_cost: [one.reported_cost, other.reported_cost].into_iter().flatten().reduce(|one, other| one + other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limited(seconds: Option<u64>) -> ModelError {
        ModelError::RateLimited { reason: String::new(), wait: seconds.map(Duration::from_secs) }
    }

    #[test]
    fn waits_double_and_then_stop() {
        let patience = RetryPolicy::from_environment(&Environment::default()).unwrap();
        for (failures, most) in [(1, 2.0), (2, 4.0), (5, 32.0)] {
            let wait = patience.wait_after(&limited(None), failures).unwrap().as_secs_f64();
            assert!((most / 2.0..=most).contains(&wait), "{wait} after {failures}");
        }
        assert_eq!(patience.wait_after(&limited(None), 6), None);
    }

    #[test]
    fn the_servers_wait_is_honoured_unless_it_is_very_long() {
        let patience = RetryPolicy::from_environment(&Environment::default()).unwrap();
        assert_eq!(patience.wait_after(&limited(Some(45)), 1), Some(Duration::from_secs(45)));
        assert_eq!(patience.wait_after(&limited(Some(3_600)), 1), None);
    }

    #[test]
    fn a_bad_timeout_is_refused() {
        for value in ["0", "soon", "-5", "99999999999999999999"] {
            let error =
                RetryPolicy::from_environment(&Environment::from_iter([("DEBATE_TIMEOUT", value)])).unwrap_err();
            assert!(error.to_string().contains("DEBATE_TIMEOUT"), "{value}");
        }
    }
}
