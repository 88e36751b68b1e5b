//! The web tools.

mod address;
mod fetch;
mod html;
mod http;
mod search;
pub mod seen;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::OnceCell;
use url::Url;

use self::fetch::{Fetcher, Page};
pub use self::http::Failure;
pub use self::search::SearchProvider;
use self::search::Searcher;
use self::seen::Seen;
use super::excerpt::{self, LineRange};

#[derive(Debug, Clone, Default)]
pub struct WebSetup {
    /// Hosts that may be fetched though their address is private: `host` or `host:port`.
    pub allow_hosts: Vec<String>,
    pub search: Option<SearchProvider>,
}

/// The text of a page whose URL the user typed. Its own host may be private, but any other that it redirects to must
/// be public or in `allow_hosts`. The error says why there is no whole text.
pub async fn fetch_named_page(url: Url, mut allow_hosts: Vec<String>) -> Result<String, String> {
    if let (Some(host), Some(port)) = (url.host_str(), url.port_or_known_default()) {
        allow_hosts.push(format!("{host}:{port}"));
    }
    let page = Fetcher::new(allow_hosts, http::TIME_LIMIT).fetch(url).await.map_err(|failure| failure.to_string())?;
    if page.is_cut { Err(format!("the page is larger than {} MB", http::MAX_BODY_BYTES >> 20)) } else { Ok(page.text) }
}

type Fetched = Result<Arc<Page>, Failure>;

pub struct Web {
    pub seen: Seen,
    pub searcher: Option<Searcher>,
    fetcher: Fetcher,
    /// A URL is requested once, so a quote is checked against the text that the speaker read.
    pages: Mutex<HashMap<Url, Arc<OnceCell<Fetched>>>>,
}

impl Web {
    pub fn new(setup: WebSetup) -> Self {
        Self {
            seen: Seen::default(),
            searcher: setup.search.map(Searcher::new),
            fetcher: Fetcher::new(setup.allow_hosts, http::TIME_LIMIT),
            pages: Mutex::default(),
        }
    }

    pub async fn page(&self, url: &Url) -> Fetched {
        let url = self.seen.find(url).ok_or(Failure::Unseen)?;
        let slot = self.pages.lock().unwrap_or_else(PoisonError::into_inner).entry(url.clone()).or_default().clone();
        slot.get_or_init(async || self.fetcher.fetch(url).await.map(Arc::new)).await.clone()
    }

    /// The `web_fetch` tool. A fragment such as `#L200` gives the first line to show.
    pub async fn fetch(&self, url: &str) -> String {
        let Some(url) = seen::parse(url.trim().trim_matches(['<', '>'])) else {
            return "Give a whole http or https URL, exactly as you saw it.".into();
        };
        let page = match self.page(&url).await {
            Ok(page) => page,
            Err(failure) => return format!("Not fetched: {failure}. Use another source."),
        };
        let from = url.fragment().and_then(|fragment| fragment.strip_prefix('L')?.parse().ok()).unwrap_or(1);
        let label = if page.is_cut { "The page (cut at the size limit)" } else { "The page" };
        excerpt::numbered(label, &page.text, LineRange::starting_at(from), |next| {
            format!("fetch the same URL ending in #L{next}")
        })
    }
}
