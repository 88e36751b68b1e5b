//! What the terminal shows and asks.

pub mod dry_run;
pub mod live;
pub mod markdown;
pub mod output;
pub mod screen;
