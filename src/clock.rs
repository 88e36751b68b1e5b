//! Dates. The only user of chrono, so that it is easy to replace.

use std::time::Duration;

/// The local date, as `YYYY-MM-DD`.
pub fn today() -> String {
    chrono::Local::now().format("%Y-%m-%d").to_string()
}

/// The time from one HTTP date to a later one.
pub fn between_http_dates(earlier: &str, later: &str) -> Option<Duration> {
    let parse = |date| chrono::DateTime::parse_from_rfc2822(date).ok();
    (parse(later)? - parse(earlier)?).to_std().ok()
}
