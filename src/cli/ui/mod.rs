//! What the terminal shows and asks.

pub mod dry_run;
pub mod ending;
pub mod hints;
mod implementation;
pub mod live;
pub mod markdown;
mod menu;
pub mod output;
pub mod screen;
mod transcript;
