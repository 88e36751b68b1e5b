//! The URLs that speakers were shown. Only these are fetched, so a URL cannot carry data out.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use url::Url;

use crate::research::excerpt::CUT;

const MAX_URL_BYTES: usize = 2_000;

#[derive(Default)]
pub struct Seen(Mutex<HashSet<Url>>);

impl Seen {
    pub fn observe(&self, text: &str) {
        let mut seen = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for written in urls_in(text) {
            // Whether closing punctuation or an escape belongs to the URL cannot be told, so both readings count.
            let bare = without_punctuation(written);
            let unescaped = bare.replace("&amp;", "&").replace('\\', "");
            seen.extend([written, bare, &unescaped].into_iter().filter_map(parse).map(without_fragment));
        }
    }

    /// The URL as it was seen, which may differ from `url` by a closing slash.
    pub fn find(&self, url: &Url) -> Option<Url> {
        let exact = without_fragment(url.clone());
        let mut other = exact.clone();
        other.set_path(&url.path().strip_suffix('/').map_or_else(|| format!("{}/", url.path()), String::from));
        let seen = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        seen.get(&exact).or_else(|| seen.get(&other)).cloned()
    }
}

/// An http or https URL.
pub fn parse(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// Breaks the URLs in text that a model may have written, so that `observe` passes over them.
pub fn defuse(text: &str) -> String {
    text.replace("://", "[:]//")
}

pub fn without_punctuation(url: &str) -> &str {
    url.trim_end_matches(['.', ',', ';', ':', '!', '?', '*', '_', '\'', '\\'])
}

fn without_fragment(mut url: Url) -> Url {
    url.set_fragment(None);
    url
}

pub fn urls_in(text: &str) -> Vec<&str> {
    let mut urls = Vec::new();
    let mut done = 0;
    for (at, _) in text.match_indices("://") {
        let start = ["https", "http"].iter().find_map(|scheme| {
            let start = at.checked_sub(scheme.len())?;
            (start >= done && text.get(start..at)?.eq_ignore_ascii_case(scheme)).then_some(start)
        });
        let Some(start) = start else { continue };
        done = start + url_length(&text[start..]);
        if done - start <= MAX_URL_BYTES && !text[done..].starts_with(CUT) {
            urls.push(&text[start..done]);
        }
    }
    urls
}

/// A URL ends at a delimiter, or at a closing bracket that it did not open.
fn url_length(text: &str) -> usize {
    let mut open = 0_usize;
    let end = text.find(|character: char| match character {
        '(' | '[' => {
            open += 1;
            false
        }
        ')' | ']' if open > 0 => {
            open -= 1;
            false
        }
        ')' | ']' | '<' | '>' | '"' | '`' | '|' | CUT | '“' | '”' | '’' | '。' | '，' | '）' => true,
        _ => character.is_whitespace(),
    });
    end.unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(text: &str, url: &str) -> bool {
        let seen = Seen::default();
        seen.observe(text);
        seen.find(&parse(url).unwrap()).is_some()
    }

    #[test]
    fn urls_are_seen_however_they_are_written() {
        for (text, url) in [
            ("See https://a.test/x.", "https://a.test/x"),
            ("[https://a.test](https://b.test/w_(x)), and", "https://b.test/w_(x)"),
            ("**<HTTPS://A.test/x#top>**", "https://a.test/x#other"),
            ("url = 'http://a.test/x/',", "http://a.test/x"),
            ("<a href=\"https://a.test/?a=1&amp;b=2\">", "https://a.test/?a=1&b=2"),
            ("见https://a.test/é。", "https://a.test/%C3%A9"),
            ("https://a.test/a\\_b", "https://a.test/a_b"),
        ] {
            assert!(admits(text, url), "{text}");
        }
    }

    #[test]
    fn nothing_can_be_added_to_a_url() {
        for url in ["https://a.test/x?k=1", "https://a.test/x/k", "https://k.a.test/x", "https://k@a.test/x"] {
            assert!(!admits("https://a.test/x", url), "{url}");
        }
    }

    #[test]
    fn cut_and_defused_urls_are_not_seen() {
        assert!(!admits("https://a.test/lo…", "https://a.test/lo"));
        assert!(urls_in(&defuse("https://a.test/?u=http://b.test ftp://c.test")).is_empty());
    }
}
