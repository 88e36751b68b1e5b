//! Read-only research tools, and quote look-up.

mod check;
mod excerpt;
mod files;
#[cfg(test)]
mod fixture;
mod quote;
mod tools;
mod tracked;
mod web;

use std::path::PathBuf;
use std::sync::Arc;

pub use self::files::Areas;
use self::files::Files;
pub use self::quote::find_quote;
use self::tools::Request;
pub use self::tracked::untracked;
use self::web::Web;
pub use self::web::{SearchProvider, WebSetup};
use crate::engine::tool::{ToolCall, ToolSpec};
use crate::workspace::roots::Roots;

pub struct Setup {
    pub roots: Roots,
    /// Its files are readable even where .gitignore lists them.
    pub thread_dir: Option<PathBuf>,
    /// Must hold no model's text, since its URLs become fetchable.
    pub brief: String,
    /// `None` turns the web off.
    pub web: Option<WebSetup>,
}

pub struct Research {
    files: Arc<Files>,
    brief: String,
    web: Option<Web>,
}

impl Research {
    pub fn new(setup: Setup) -> Self {
        let files = Arc::new(Files::new(setup.roots, setup.thread_dir.as_deref()));
        let research = Self { files, brief: setup.brief, web: setup.web.map(Web::new) };
        research.observe(&research.brief);
        research
    }

    /// In a fixed order, so that prompt caches hit.
    pub fn tools(&self) -> Vec<ToolSpec> {
        let mut specs = vec![tools::read(), tools::glob(), tools::grep()];
        if let Some(web) = &self.web {
            specs.extend(web.searcher.is_some().then(tools::web_search));
            specs.push(tools::web_fetch());
        }
        specs
    }

    /// A sentence for each tool that is dropped.
    pub fn left_out(&self) -> Vec<String> {
        match &self.web {
            None => ["web_search", "web_fetch"].map(|name| format!("No {name}: the web is off.")).into(),
            Some(web) if web.searcher.is_none() => {
                vec!["No web_search: it needs BRAVE_API_KEY, TAVILY_API_KEY or the http(s) URL of a SearXNG.".into()]
            }
            Some(_) => Vec::new(),
        }
    }

    /// The text to hand back to the model, for a refusal too. It never repeats the call's arguments:
    /// `observe` would take a URL in them for one that the speaker was shown.
    pub async fn run(&self, call: &ToolCall) -> String {
        let result = match Request::parse(call) {
            Ok(request) => self.answer(request).await,
            Err(advice) => advice,
        };
        self.observe(&result);
        result
    }

    /// Makes the URLs in `text` fetchable. For a replayed tool result or a person's answer, never a model's text.
    pub fn observe(&self, text: &str) {
        if let Some(web) = &self.web {
            web.seen.observe(text);
        }
    }

    async fn answer(&self, request: Request) -> String {
        let web = self.web.as_ref();
        let result = match request {
            Request::Read { path, from_line } => self.with_files(move |files| files.read(&path, from_line)).await,
            Request::Glob { pattern } => self.with_files(move |files| files.glob(&pattern)).await,
            Request::Grep { pattern, glob } => {
                self.with_files(move |files| files.grep(&pattern, glob.as_deref())).await
            }
            Request::WebSearch { query } => match web.and_then(|web| web.searcher.as_ref()) {
                Some(searcher) => Some(searcher.search(&query).await),
                None => None,
            },
            Request::WebFetch { url } => match web {
                Some(web) => Some(web.fetch(&url).await),
                None => None,
            },
        };
        result.unwrap_or_else(|| "That tool is not available. Go on without it.".into())
    }

    /// Works off the runtime's one thread. `None` if the work panicked.
    async fn with_files<T: Send + 'static>(&self, work: impl FnOnce(&Files) -> T + Send + 'static) -> Option<T> {
        let files = Arc::clone(&self.files);
        tokio::task::spawn_blocking(move || work(&files)).await.ok()
    }
}
