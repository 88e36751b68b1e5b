//! Taking one turn: model calls, tools, the journal and the spending limits.
//!
//! [`speak`] takes a turn of a debate, and [`ask_once`] asks a question outside any. Both run the loop in `tool_loop`.

mod budget;
mod completed;
mod consult;
mod context;
mod conversation;
mod journal;
mod models;
mod prose_filter;
mod relay;
mod requests;
mod single;
mod speaker;
mod tool_loop;

pub use budget::spent;
pub use completed::{CompletedTurn, TurnResult, unusable};
pub use context::{RunContext, SessionFacts, start_count_at};
pub use models::ModelChoice;
pub use relay::RelayedReply;
pub use requests::RequestBuilder;
pub use single::ask_once;
pub use speaker::speak;
#[cfg(feature = "evals")]
pub use tool_loop::CALLS_PER_TURN;
