//! Counts every call, and keeps `--max-cost` and `--max-tokens`: no call starts that could pass them.
//!
//! A call reserves its worst case first. When that does not fit, it waits for the calls in flight, which mostly use
//! far less than they reserved. When it is alone and still does not fit, its reply cap is lowered.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;

use tokio::sync::Notify;

use crate::engine::run_log::Spent;
use crate::model::{ModelError, Profile, Reservation, Usage};
use crate::run::state;
use crate::workspace::settings::Settings;

/// The output that a call is charged if this process ends before the call does.
const INTERRUPTED_OUTPUT: u64 = 2_000;

/// What one call used, with its price.
pub fn spent(profile: &Profile, usage: &Usage) -> Spent {
    let cost = usage.reported_cost.or(profile.price.map(|price| price.cost(usage)));
    Spent {
        calls: 1,
        input: usage.input,
        cached: usage.cache_read,
        output: usage.output,
        microdollars: cost.map_or(0, |dollars| (dollars * 1e6).ceil() as u64),
        unpriced_calls: cost.is_none().into(),
    }
}

/// The default has no limits, and keeps its count in memory only.
#[derive(Default)]
pub struct Budget {
    max_cost: Option<f64>,
    max_tokens: Option<u64>,
    /// What the debate had spent before this session. Limits count from there.
    baseline: Spent,
    /// By the calls of this session that have ended.
    spent: Cell<Spent>,
    /// One for each meter.
    holds: RefCell<Vec<Hold>>,
    released: Notify,
    /// Keeps the debate's total across restarts, since the artifact is saved only when a turn ends.
    file: Option<PathBuf>,
}

/// What is set aside for one call in flight.
#[derive(Default, Clone, Copy)]
struct Hold {
    worst_case: Spent,
    if_interrupted: Spent,
    /// While a coding agent waits for our tools it releases nothing, so nobody may wait for it.
    tools_running: usize,
}

impl Budget {
    /// `recorded` is the debate's total according to its artifact.
    pub fn open(settings: &Settings, file: PathBuf, baseline: Spent, recorded: Spent) -> Self {
        let counted: Spent = state::load(&file).unwrap_or_default();
        Self {
            max_cost: settings.max_cost,
            max_tokens: settings.max_tokens,
            baseline,
            spent: Cell::new(counted.at_least(recorded) - baseline),
            file: Some(file),
            ..Self::default()
        }
    }

    pub fn is_limited(&self) -> bool {
        self.max_cost.is_some() || self.max_tokens.is_some()
    }

    pub fn total(&self) -> Spent {
        self.baseline + self.spent.get()
    }

    pub fn add(&self, more: Spent) {
        self.spent.update(|spent| spent + more);
        self.store();
    }

    /// Calls in flight are stored too, so that they still count after `kill -9`.
    fn store(&self) {
        let counted = self.holds.borrow().iter().fold(self.total(), |sum, hold| sum + hold.if_interrupted);
        if let Some(file) = &self.file {
            // If the folder cannot be written, the journal warns of that. This process still has its count.
            state::store(file, &counted).ok();
        }
    }

    /// The error for a total that passes a limit.
    fn check(&self, total: Spent) -> Result<(), ModelError> {
        let spent = self.spent.get();
        let (flag, [limit, so_far, needed]) = match (self.max_tokens, self.max_cost) {
            (Some(limit), _) if total.tokens() > limit => {
                ("--max-tokens", [format!("{limit} tokens"), spent.tokens().to_string(), total.tokens().to_string()])
            }
            (_, Some(limit)) if total.dollars() > limit => {
                let [so_far, needed] = [spent, total].map(|amount| format!("${:.4}", amount.dollars()));
                ("--max-cost", [format!("${limit}"), so_far, needed])
            }
            _ => return Ok(()),
        };
        let reason =
            format!("stopped at the budget of {limit}: {so_far} spent, and the next call could bring that to {needed}");
        Err(ModelError::OverBudget { reason, flag })
    }
}

/// One conversation's use of the budget. It makes one call at a time.
pub struct Meter<'a> {
    budget: &'a Budget,
    profile: &'a Profile,
    /// Its place in the budget's holds.
    index: usize,
    spent: Cell<Spent>,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget, profile: &'a Profile) -> Self {
        let mut holds = budget.holds.borrow_mut();
        holds.push(Hold::default());
        Self { budget, profile, index: holds.len() - 1, spent: Cell::default() }
    }

    pub fn spent(&self) -> Spent {
        self.spent.get()
    }

    /// Sets room aside until [`Meter::charge`], and returns the reply cap that fits.
    pub async fn reserve(&self, reservation: Reservation) -> Result<u64, ModelError> {
        while self.check(reservation, reservation.wanted_cap).is_err() && self.others_will_release() {
            self.budget.released.notified().await;
        }
        self.check(reservation, reservation.least_cap)?;
        let cap = self.largest_cap(reservation);
        let next_step =
            Usage { input: reservation.prompt_tokens, output: cap.min(INTERRUPTED_OUTPUT), ..Usage::default() };
        self.update_hold(|hold| {
            hold.worst_case = self.worst_case(reservation, cap);
            hold.if_interrupted = spent(self.profile, &(reservation.used + next_step));
        });
        self.budget.store();
        Ok(cap)
    }

    /// Ends the call in flight.
    pub fn charge(&self, usage: Option<Usage>) {
        self.settle(usage.map(|usage| spent(self.profile, &usage)).unwrap_or_default());
    }

    /// Ends a call that was dropped before it reported its usage, at an estimate.
    pub fn charge_interrupted(&self) {
        let estimate = self.budget.holds.borrow()[self.index].if_interrupted;
        if estimate.calls > 0 {
            self.settle(estimate);
        }
    }

    /// Runs a tool for a coding agent. The tool may be a consultation, which needs the room of the unwritten reply.
    pub async fn while_waiting_for<T>(&self, tool: impl Future<Output = T>) -> T {
        self.update_hold(|hold| {
            hold.worst_case = hold.if_interrupted;
            hold.tools_running += 1;
        });
        let result = tool.await;
        self.update_hold(|hold| hold.tools_running = hold.tools_running.saturating_sub(1));
        result
    }

    /// A relayed turn counts as a call whose size and price are unknown.
    pub fn charge_relayed(&self) {
        self.settle(Spent { calls: 1, unpriced_calls: 1, ..Spent::default() });
    }

    fn settle(&self, used: Spent) {
        self.spent.update(|spent| spent + used);
        self.update_hold(|hold| *hold = Hold::default());
        self.budget.add(used);
    }

    fn update_hold(&self, change: impl FnOnce(&mut Hold)) {
        change(&mut self.budget.holds.borrow_mut()[self.index]);
        self.budget.released.notify_waiters();
    }

    fn other_holds(&self) -> Vec<Hold> {
        let mut holds = self.budget.holds.borrow().clone();
        holds.remove(self.index);
        holds
    }

    fn others_will_release(&self) -> bool {
        self.other_holds().iter().any(|hold| hold.worst_case.calls > 0 && hold.tools_running == 0)
    }

    fn check(&self, reservation: Reservation, cap: u64) -> Result<(), ModelError> {
        let own = self.budget.spent.get() + self.worst_case(reservation, cap);
        self.budget.check(self.other_holds().iter().fold(own, |sum, hold| sum + hold.worst_case))
    }

    /// A binary search between the least cap, which fits, and the wanted one.
    fn largest_cap(&self, reservation: Reservation) -> u64 {
        let mut fits = reservation.least_cap;
        let mut too_high = reservation.wanted_cap.saturating_add(1);
        while too_high - fits > 1 {
            let middle = fits.midpoint(too_high);
            if self.check(reservation, middle).is_ok() { fits = middle } else { too_high = middle }
        }
        fits
    }

    /// Nothing is read from a cache, the prompt is written to one if that costs more, and the reply runs to its cap.
    fn worst_case(&self, reservation: Reservation, cap: u64) -> Spent {
        let plain = Usage { input: reservation.prompt_tokens, output: cap, ..Usage::default() };
        let cases = [plain, Usage { cache_write: plain.input, ..plain }];
        let [one, other] = cases.map(|usage| spent(self.profile, &(reservation.used + usage)));
        one.at_least(other)
    }
}

/// A turn is dropped in the middle of a call on Ctrl-C, and so is a consultation whose coding agent times out.
impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.charge_interrupted();
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    fn profile() -> Profile {
        Profile { label: "mock".into(), price: None, context_tokens: None, max_output_tokens: 8_000 }
    }

    fn reservation() -> Reservation {
        Reservation { used: Usage::default(), prompt_tokens: 1_000, wanted_cap: 8_000, least_cap: 1_000 }
    }

    fn limited(max_tokens: u64) -> Budget {
        Budget { max_tokens: Some(max_tokens), ..Budget::default() }
    }

    #[test]
    fn a_call_waits_for_those_in_flight_and_then_takes_the_room_that_is_left() {
        let (budget, profile) = (limited(10_000), profile());
        let [first, second] = [(); 2].map(|()| Meter::new(&budget, &profile));
        assert_eq!(first.reserve(reservation()).now_or_never(), Some(Ok(8_000)));
        let mut waiting = Box::pin(second.reserve(reservation()));
        assert_eq!((&mut waiting).now_or_never(), None);

        first.charge(Some(Usage { input: 1_000, output: 3_000, ..Usage::default() }));
        assert_eq!(waiting.now_or_never(), Some(Ok(5_000)));
        second.charge(Some(Usage { input: 1_000, output: 3_500, ..Usage::default() }));
        assert!(matches!(first.reserve(reservation()).now_or_never(), Some(Err(ModelError::OverBudget { .. }))));
    }

    #[test]
    fn a_call_that_is_dropped_counts_at_an_estimate_and_frees_its_room() {
        let (budget, profile) = (limited(10_000), profile());
        Meter::new(&budget, &profile).reserve(reservation()).now_or_never().unwrap().unwrap();
        assert_eq!(budget.total().tokens(), 1_000 + INTERRUPTED_OUTPUT);
        assert_eq!(Meter::new(&budget, &profile).reserve(reservation()).now_or_never(), Some(Ok(6_000)));
    }

    #[test]
    fn a_consultation_does_not_wait_for_the_coding_agent_that_waits_for_it() {
        let (budget, profile) = (limited(9_000), profile());
        let [agent, specialist] = [(); 2].map(|()| Meter::new(&budget, &profile));
        assert_eq!(agent.reserve(reservation()).now_or_never(), Some(Ok(8_000)));
        assert_eq!(agent.while_waiting_for(specialist.reserve(reservation())).now_or_never(), Some(Ok(5_000)));
    }
}
