//! Checking a citation: working out what its source means, then looking the quote up there.

mod source;
#[cfg(test)]
mod tests;

use std::path::Path;

use url::Url;

use self::source::Cited;
use super::Research;
use super::files::{Denial, Files};
use super::quote::{Lookup, Quote, Syntax, look_up};
use super::web::{Failure, seen};
use crate::engine::evidence::{BRIEF, Citation, Evidence, Mark, Source};
use crate::workspace::roots::keys;

/// A name that fits more files than this, such as `index.js`, says too little about which is meant.
const MAX_FITTING_FILES: usize = 200;

impl Research {
    /// The evidence for a quote that is found holds the source's own text, not the speaker's wording of it.
    pub async fn check(&self, citation: &Citation) -> Evidence {
        let cited = Cited::new(&citation.source);
        let text = citation.quote.trim().to_owned();
        let quote = Quote { text, near_line: cited.line, may_be_from_diff: self.changes.is_some() };
        if let Some(url) = cited.url.clone().or_else(|| self.seen_without_scheme(&cited.written)) {
            return self.check_page(url, &quote).await;
        }
        if cited.is_brief_by_name() {
            return evidence(brief(), &quote, self.look_up_in_brief(&quote));
        }
        let named = Source::Named(cited.shown());
        let check = {
            let cited = cited.clone();
            let quote = quote.clone();
            move |files: &Files| check_file(files, &cited, &quote)
        };
        match self.with_files(check).await.unwrap_or(Err(Denial::Unreadable)) {
            Ok(evidence) => evidence,
            Err(Denial::Missing) if !cited.is_path() => self.check_description(&cited, &quote),
            Err(Denial::Missing) => evidence(named, &quote, Lookup::Absent),
            Err(denial) => not_checked(named, &quote, denial),
        }
    }

    fn look_up_in_brief(&self, quote: &Quote) -> Lookup {
        look_up(&self.brief, Syntax::Prose, quote)
    }

    fn seen_without_scheme(&self, name: &str) -> Option<Url> {
        let seen = &self.web.as_ref()?.seen;
        ["https", "http"].iter().find_map(|scheme| seen.find(&seen::parse(&format!("{scheme}://{name}"))?))
    }

    async fn check_page(&self, mut url: Url, quote: &Quote) -> Evidence {
        let page = match &self.web {
            Some(web) => web.page(&url).await,
            None => Err(Failure::Off),
        };
        // Neither fails for an http URL.
        let _ = url.set_username("");
        let _ = url.set_password(None);
        let source = Source::Page { url: url.into() };
        match page {
            Ok(page) => match look_up(&page.text, page.syntax, quote) {
                Lookup::Absent if page.is_cut => not_checked(source, quote, "the page is too large"),
                Lookup::Absent if page.text.trim().is_empty() => not_checked(source, quote, "the page has no text"),
                lookup => evidence(source, quote, lookup),
            },
            Err(failure) => not_checked(source, quote, failure),
        }
    }

    /// Speakers also call the brief by its title, by a heading, or in words of their own.
    fn check_description(&self, cited: &Cited, quote: &Quote) -> Evidence {
        let lookup = self.look_up_in_brief(quote);
        if matches!(lookup, Lookup::Found { .. }) || cited.may_mean(&self.brief) {
            evidence(brief(), quote, lookup)
        } else if cited.name.is_empty() || cited.name.contains(char::is_whitespace) {
            not_checked(Source::Named(cited.shown()), quote, "the source is not a file, a URL or the brief")
        } else {
            evidence(Source::Named(cited.shown()), quote, Lookup::Absent)
        }
    }
}

/// A name such as README.md may mean a file in each root. The one that holds the quote is taken, else the first.
fn check_file(files: &Files, cited: &Cited, quote: &Quote) -> Result<Evidence, Denial> {
    let paths = match files.candidates(&cited.written).or_else(|_| files.candidates(&cited.name)) {
        Ok(paths) => paths,
        Err(denial @ (Denial::Missing | Denial::Outside)) => {
            return check_partial_path(files, cited, quote).ok_or(denial);
        }
        Err(denial) => return Err(denial),
    };
    let paths = paths.iter().filter(|path| cited.is_path() || !path.is_dir());
    let checked = paths.map(|path| check_in(files, path, quote));
    checked.min_by_key(|evidence| evidence.mark != Mark::Found).ok_or(Denial::Missing)
}

/// For a source that gives only the end of a path, or a path among other words. `None` unless a file that fits has
/// the quote.
fn check_partial_path(files: &Files, cited: &Cited, quote: &Quote) -> Option<Evidence> {
    let names = cited.partial_paths();
    // A title or a heading is not worth a walk through the whole tree.
    if names.iter().all(|name| name.contains(' ') && !cited.is_path()) {
        return None;
    }
    let ambiguous = || not_checked(Source::Named(cited.shown()), quote, "several files have that name");
    let paths = files.ending_in(&names);
    if paths.len() > MAX_FITTING_FILES {
        return Some(ambiguous());
    }
    let mut found = paths.iter().map(|path| check_in(files, path, quote)).filter(|checked| checked.mark == Mark::Found);
    let first = found.next()?;
    Some(if found.next().is_some() { ambiguous() } else { first })
}

fn check_in(files: &Files, path: &Path, quote: &Quote) -> Evidence {
    let source = |line| Source::File { path: files.name(path), line };
    let text = match files.unmasked_text(path) {
        Ok(text) => text,
        Err(denial) => return not_checked(source(None), quote, denial),
    };
    // Our own tools show the file with its tokens masked, while a relayed speaker reads it as it is.
    let mut lookup = look_up(&text, Syntax::of(path), quote);
    if lookup == Lookup::Absent && quote.text.contains(keys::KEY_REMOVED) {
        lookup = look_up(&keys::mask_file(path, &text), Syntax::of(path), quote);
    }
    match lookup {
        Lookup::Found { line, text } => {
            let text = keys::mask_named_credentials(path, &text);
            evidence(source(Some(line)), quote, Lookup::Found { line, text })
        }
        lookup => evidence(source(None), quote, lookup),
    }
}

fn brief() -> Source {
    Source::Named(BRIEF.into())
}

fn evidence(source: Source, quote: &Quote, lookup: Lookup) -> Evidence {
    match lookup {
        Lookup::Found { text, .. } => Evidence { source, quote: text.into(), mark: Mark::Found },
        Lookup::Absent => Evidence { source, quote: quote.text.as_str().into(), mark: Mark::NotFound },
        Lookup::Elided => not_checked(source, quote, "the quote leaves words out"),
        Lookup::TooShort => not_checked(source, quote, "the quote is too short"),
    }
}

fn not_checked(source: Source, quote: &Quote, reason: impl ToString) -> Evidence {
    Evidence { source, quote: quote.text.as_str().into(), mark: Mark::NotChecked(reason.to_string()) }
}
