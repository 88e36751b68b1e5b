//! Presenting a debate: the summary that every presenter starts from, the JSON document and the web page.

pub mod html;
mod json;
mod summary;

pub use json::{ImplementationView, Overview};
pub use summary::{ConcernSummary, Fix, Summary};
