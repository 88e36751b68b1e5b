//! How large a prompt and a reply may be: the catalog's figures, and what the server's errors have taught us.

use std::cell::Cell;

use super::{ModelError, Profile, Reservation, Usage};

/// A reply that is cut is asked for again with twice the cap, up to this.
const LARGEST_CAP: u64 = 128_000;
/// With less than this, a reply would most likely be cut and paid for in vain.
const SMALLEST_CAP: u64 = 1_024;
/// Tokenizers differ, so spending is reserved from an estimate this much higher.
const MARGIN: f64 = 1.2;
const LARGEST_MARGIN: f64 = 3.0;

pub struct Capacity {
    reply_cap: Cell<u64>,
    /// The largest reply cap that the server takes.
    largest_cap: Cell<u64>,
    context: Cell<Option<u64>>,
    /// The server counts the reply cap towards `context`, as vLLM and Groq do.
    context_includes_cap: Cell<bool>,
    margin: Cell<f64>,
}

impl Capacity {
    pub fn of(profile: &Profile) -> Self {
        Self {
            reply_cap: Cell::new(profile.max_output_tokens),
            largest_cap: Cell::new(LARGEST_CAP.max(profile.max_output_tokens)),
            context: Cell::new(profile.context_tokens),
            context_includes_cap: Cell::new(false),
            margin: Cell::new(MARGIN),
        }
    }

    pub fn context(&self) -> Option<u64> {
        self.context.get()
    }

    /// Whether a prompt of this size leaves room for a reply. True while the context's size is unknown.
    pub fn has_room_for(&self, estimate: u64) -> bool {
        self.context().is_none_or(|context| estimate + self.reply_cap.get().min(context / 8) <= context)
    }

    /// `cut_at` is the cap at which the last attempt was cut, if it was: a lower one would be cut again.
    pub fn reservation(&self, estimate: u64, cut_at: Option<u64>) -> Reservation {
        let wanted_cap = self.reply_cap.get().min(self.largest_cap.get()).min(self.room_after(estimate));
        Reservation {
            used: Usage::default(),
            prompt_tokens: (estimate as f64 * self.margin.get()).ceil() as u64,
            wanted_cap,
            least_cap: cut_at.map_or(SMALLEST_CAP, |cap| cap + cap / 2).min(wanted_cap),
        }
    }

    /// The largest reply cap that fits in the context beside a prompt of this size.
    pub fn room_after(&self, estimate: u64) -> u64 {
        match self.context() {
            Some(context) if self.context_includes_cap.get() => context.saturating_sub(estimate).max(SMALLEST_CAP / 2),
            _ => u64::MAX,
        }
    }

    /// Widens the margin when the provider counted more than was reserved.
    pub fn calibrate(&self, estimate: u64, counted: u64) {
        let needed = counted as f64 / estimate.max(1) as f64 * 1.05;
        self.margin.update(|margin| margin.max(needed).min(LARGEST_MARGIN));
    }

    /// Learns from an attempt that had this reply cap and failed.
    pub fn learn(&self, error: &ModelError, cap: u64) {
        match *error {
            ModelError::Cut => self.reply_cap.update(|current| current.max(cap.saturating_mul(2))),
            ModelError::CapTooHigh { stated, .. } => {
                // Rounding down also covers a bound that is stated as exclusive, such as 65537.
                let most = stated.filter(|&most| most <= cap).map_or(cap / 2, |most| most - most % 8);
                self.largest_cap.set(if most < cap { most } else { cap / 2 });
            }
            ModelError::NoRoomForReply { limit, .. } => {
                self.context.set(Some(limit));
                self.context_includes_cap.set(true);
            }
            ModelError::Overflow { limit: Some(limit), .. } => self.context.set(Some(limit)),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Catalog, Provider};

    fn capacity() -> Capacity {
        Capacity::of(&Catalog::load(None).unwrap().describe(&Provider::Anthropic.into()))
    }

    #[test]
    fn a_cut_doubles_the_cap_up_to_the_largest() {
        let capacity = capacity();
        assert_eq!(capacity.reservation(100, None).wanted_cap, 64_000);
        for cut_at in [64_000, 128_000] {
            capacity.learn(&ModelError::Cut, cut_at);
            assert_eq!(capacity.reservation(100, Some(cut_at)).wanted_cap, 128_000);
        }
    }

    #[test]
    fn a_provider_that_counts_more_raises_later_reservations() {
        let capacity = capacity();
        capacity.calibrate(1_000, 900);
        assert_eq!(capacity.reservation(1_000, None).prompt_tokens, 1_200);
        capacity.calibrate(1_000, 2_000);
        assert_eq!(capacity.reservation(1_000, None).prompt_tokens, 2_100);
    }
}
