//! One attempt at a call: what a back end streams, and what that uses.

use std::cell::Cell;

use super::tokens::{estimate_bytes, estimate_text};
use super::{Caller, ModelError, Request, Reservation, Usage};
use crate::engine::tool::ToolCall;
use crate::workspace::settings::Effort;

/// Far above any tokenizer's average, so only a server that ignores the reply cap gets here.
const MOST_BYTES_PER_TOKEN: u64 = 32;

pub struct Attempt<'a> {
    pub request: &'a Request,
    pub caller: &'a dyn Caller,
    pub effort: Option<Effort>,
    pub reply_cap: u64,
    /// What was reserved for the step in progress. Only a coding agent takes more than one step.
    reservation: Cell<Reservation>,
    /// The server took the request on, so it is paid for however it ends.
    accepted: Cell<bool>,
    received_bytes: Cell<u64>,
    reported: Cell<Usage>,
}

impl<'a> Attempt<'a> {
    /// Waits until the caller's budget has room, which may lower the reply cap.
    pub async fn start(
        request: &'a Request,
        caller: &'a dyn Caller,
        effort: Option<Effort>,
        reservation: Reservation,
    ) -> Result<Self, ModelError> {
        Ok(Self {
            request,
            caller,
            effort,
            reply_cap: caller.reserve(reservation).await?,
            reservation: Cell::new(reservation),
            accepted: Cell::new(false),
            received_bytes: Cell::new(0),
            reported: Cell::default(),
        })
    }

    pub fn mark_accepted(&self) {
        self.accepted.set(true);
    }

    /// Passes a piece of the reply on to the caller.
    pub fn stream(&self, piece: &str) -> Result<(), ModelError> {
        self.count(piece.len())?;
        if !piece.is_empty() {
            self.caller.text(piece);
        }
        Ok(())
    }

    /// Counts output that is not shown, such as reasoning.
    pub fn count(&self, bytes: usize) -> Result<(), ModelError> {
        self.received_bytes.update(|received| received + bytes as u64);
        if self.received_bytes.get() > self.reply_cap.saturating_mul(MOST_BYTES_PER_TOKEN) {
            return Err(ModelError::Runaway);
        }
        Ok(())
    }

    /// Notes the provider's latest count for the whole attempt.
    pub fn report(&self, usage: Usage) {
        self.reported.set(usage);
    }

    pub fn reported(&self) -> Usage {
        self.reported.get()
    }

    /// Runs a tool for a coding agent. The agent calls its model again with the result, so that needs room too.
    pub async fn run_tool(&self, call: ToolCall) -> Result<String, ModelError> {
        let result = self.caller.run_tool(call).await;
        let last = self.reservation.get();
        let cache_read = if last.used.input == 0 { 0 } else { last.prompt_tokens };
        let estimated = last.used + Usage { input: last.prompt_tokens, cache_read, ..Usage::default() };
        let next = Reservation {
            used: Usage { output: self.estimated_output(), ..estimated },
            prompt_tokens: last.prompt_tokens + estimate_text(&result),
            ..last
        };
        self.reservation.set(next);
        let used = if self.reported().input > 0 { self.reported() } else { next.used };
        self.caller.reserve(Reservation { used, ..next }).await?;
        Ok(result)
    }

    /// What the attempt is charged, given how it failed, if it did. An estimate stands in for what was not reported.
    pub fn usage(&self, error: Option<&ModelError>) -> Option<Usage> {
        let reported = self.reported();
        let reservation = self.reservation.get();
        let has_begun = self.accepted.get() || self.received_bytes.get() > 0 || reservation.used.input > 0;
        if !has_begun && reported.tokens() == 0 && error.is_some_and(|error| !error.may_have_run()) {
            return None;
        }
        let input =
            if reported.input > 0 { reported.input } else { reservation.used.input + reservation.prompt_tokens };
        let output = match error {
            Some(ModelError::Cut) if reported.output == 0 => self.reply_cap,
            Some(error) if error.broke_off() => reported.output.max(self.estimated_output()),
            _ if reported.output == 0 => self.estimated_output(),
            _ => reported.output,
        };
        Some(Usage { input, output, ..reported })
    }

    fn estimated_output(&self) -> u64 {
        estimate_bytes(self.received_bytes.get())
    }
}
