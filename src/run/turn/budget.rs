//! `--max-cost` and `--max-tokens`: no call starts that could pass them.

use std::cell::Cell;

use crate::engine::run_log::Spent;
use crate::error::{Error, Result};
use crate::model::{Profile, Request, Usage, estimate_tokens};
use crate::workspace::settings::Settings;

pub struct Budget {
    max_cost: Option<f64>,
    max_tokens: Option<u64>,
    spent: Cell<Spent>,
    /// The most that the calls in flight could use.
    reserved: Cell<Spent>,
}

/// What one call used.
pub fn spent(profile: &Profile, usage: &Usage) -> Spent {
    let reported = usage.input.saturating_add(usage.output) > 0;
    let cost = usage.reported_cost.or(profile.price.filter(|_| reported).map(|price| price.cost(usage)));
    Spent {
        calls: 1,
        input: usage.input,
        cached: usage.cache_read,
        output: usage.output,
        microdollars: cost.map_or(0, |dollars| (dollars * 1e6).ceil() as u64),
        unpriced_calls: cost.is_none().into(),
    }
}

/// The most that one call could use: nothing comes from a cache, and the reply runs to its cap.
pub fn worst_case(profile: &Profile, request: &Request) -> Spent {
    let input = estimate_tokens(request);
    let usage = Usage { input, output: profile.max_output_tokens, ..Usage::default() };
    let uses = [spent(profile, &usage), spent(profile, &Usage { cache_write: input, ..usage })];
    uses.into_iter().max_by_key(|spent| spent.microdollars).unwrap_or_default()
}

impl Budget {
    pub fn new(settings: &Settings, spent: Spent) -> Self {
        Self {
            max_cost: settings.max_cost,
            max_tokens: settings.max_tokens,
            spent: spent.into(),
            reserved: Cell::default(),
        }
    }

    pub fn is_limited(&self) -> bool {
        self.max_cost.is_some() || self.max_tokens.is_some()
    }

    pub fn add(&self, more: Spent) {
        self.spent.set(self.spent.get() + more);
    }

    /// Holds room for a call until [`Budget::release`].
    pub fn reserve(&self, worst: Spent) -> Result<()> {
        self.allows(self.reserved.get() + worst)?;
        self.reserved.set(self.reserved.get() + worst);
        Ok(())
    }

    pub fn release(&self, worst: Spent) {
        self.reserved.set(self.reserved.get() - worst);
    }

    pub fn allows(&self, worst: Spent) -> Result<()> {
        let (spent, total) = (self.spent.get(), self.spent.get() + worst);
        let stop = |flag: &str, limit: String, so_far: String, needed: String| {
            let message = format!(
                "stopped at the budget of {limit}: {so_far} spent, and the next calls could bring that to {needed}"
            );
            Err(Error::model(message, format!("Finished turns are kept. Run the same command with a higher {flag}.")))
        };
        match (self.max_tokens, self.max_cost) {
            (Some(limit), _) if total.tokens() > limit => {
                stop("--max-tokens", format!("{limit} tokens"), spent.tokens().to_string(), total.tokens().to_string())
            }
            (_, Some(limit)) if total.dollars() > limit => stop(
                "--max-cost",
                format!("${limit}"),
                format!("${:.4}", spent.dollars()),
                format!("${:.4}", total.dollars()),
            ),
            _ => Ok(()),
        }
    }
}
