//! Checking a citation: working out what its source means, then looking the quote up there.

mod source;
#[cfg(test)]
mod tests;

use url::Url;

use self::source::Cited;
use super::Research;
use super::files::{Denial, Files};
use super::quote::{Lookup, look_up};
use super::web::{Failure, seen};
use crate::engine::evidence::{Citation, Evidence, Mark, Source};

impl Research {
    /// A found quote comes back without any line numbers that the speaker copied with it.
    pub async fn check(&self, citation: &Citation) -> Evidence {
        let quote = citation.quote.trim();
        let cited = Cited::new(&citation.source);
        if let Some(url) = cited.url.clone().or_else(|| self.seen_without_scheme(&cited.written)) {
            return self.check_page(url, quote).await;
        }
        if cited.is_brief_by_name() {
            return evidence(brief(), quote, look_up(&self.brief, quote, None));
        }
        let named = Source::Named(cited.shown());
        let (in_file, owned_quote) = (cited.clone(), quote.to_owned());
        match self.with_files(move |files| check_file(files, &in_file, &owned_quote)).await {
            Some(Ok(evidence)) => evidence,
            Some(Err(Denial::Missing)) if !cited.is_path() => self.check_loose_name(&cited, quote),
            Some(Err(Denial::Missing)) => evidence(named, quote, Lookup::Absent),
            Some(Err(denial)) => not_checked(named, quote, denial),
            None => not_checked(named, quote, Denial::Unreadable),
        }
    }

    fn seen_without_scheme(&self, name: &str) -> Option<Url> {
        let seen = &self.web.as_ref()?.seen;
        ["https", "http"].iter().find_map(|scheme| seen.find(&seen::parse(&format!("{scheme}://{name}"))?))
    }

    async fn check_page(&self, mut url: Url, quote: &str) -> Evidence {
        let page = match &self.web {
            Some(web) => web.page(&url).await,
            None => Err(Failure::Off),
        };
        // Neither fails for an http URL.
        let _ = (url.set_username(""), url.set_password(None));
        let source = Source::Page { url: url.into() };
        match page {
            Ok(page) => match look_up(&page.text, quote, None) {
                Lookup::Absent if page.is_cut => not_checked(source, quote, "the page is too large"),
                Lookup::Absent if page.text.trim().is_empty() => not_checked(source, quote, "the page has no text"),
                lookup => evidence(source, quote, lookup),
            },
            Err(failure) => not_checked(source, quote, failure),
        }
    }

    /// Speakers also call the brief by its title, by a heading, or in words of their own.
    fn check_loose_name(&self, cited: &Cited, quote: &str) -> Evidence {
        let lookup = look_up(&self.brief, quote, None);
        if matches!(lookup, Lookup::Found { .. }) || cited.may_mean(&self.brief) {
            evidence(brief(), quote, lookup)
        } else if cited.name.is_empty() || cited.name.contains(char::is_whitespace) {
            not_checked(Source::Named(cited.shown()), quote, "the source is not a file, a URL or the brief")
        } else {
            evidence(Source::Named(cited.shown()), quote, Lookup::Absent)
        }
    }
}

/// A name such as README.md may mean several files. The one that holds the quote wins, else the first.
fn check_file(files: &Files, cited: &Cited, quote: &str) -> Result<Evidence, Denial> {
    let places = files.candidates(&cited.written).or_else(|_| files.candidates(&cited.name))?;
    let mut first = None;
    for path in places.iter().filter(|path| cited.is_path() || !path.is_dir()) {
        let source = |line| Source::File { path: files.name(path), line };
        let checked = match files.text(path).map(|text| look_up(&text, quote, cited.line)) {
            Ok(Lookup::Found { line, quote }) => {
                return Ok(Evidence { source: source(Some(line)), quote, mark: Mark::Found });
            }
            Ok(lookup) => evidence(source(None), quote, lookup),
            Err(denial) => not_checked(source(None), quote, denial),
        };
        first.get_or_insert(checked);
    }
    first.ok_or(Denial::Missing)
}

fn brief() -> Source {
    Source::Named("brief".into())
}

fn evidence(source: Source, quote: &str, lookup: Lookup) -> Evidence {
    match lookup {
        Lookup::Found { quote, .. } => Evidence { source, quote, mark: Mark::Found },
        Lookup::Absent => Evidence { source, quote: quote.into(), mark: Mark::NotFound },
        Lookup::Elided => not_checked(source, quote, "the quote leaves words out"),
        Lookup::TooShort => not_checked(source, quote, "the quote is too short"),
    }
}

fn not_checked(source: Source, quote: &str, reason: impl ToString) -> Evidence {
    Evidence { source, quote: quote.into(), mark: Mark::NotChecked(reason.to_string()) }
}
