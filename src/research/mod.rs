//! Read-only research tools, and quote look-up.

mod check;
mod excerpt;
mod files;
#[cfg(test)]
mod fixture;
mod history;
mod quote;
mod tools;
mod tracked;
mod web;

use std::path::PathBuf;
use std::sync::Arc;

pub use self::files::Areas;
use self::files::Files;
pub use self::history::Changes;
use self::history::NoHistory;
pub use self::quote::find_stored_quote;
use self::tools::{Request, Tool};
pub use self::tracked::untracked;
use self::web::Web;
pub use self::web::fetch_named_page;
pub use self::web::{SearchProvider, WebSetup};
use crate::engine::tool::{ToolCall, ToolSpec};
use crate::workspace::roots::{Roots, git_root};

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
    /// Whether any root is in a git repository.
    has_history: bool,
    changes: Option<Arc<Changes>>,
}

impl Research {
    pub fn new(setup: Setup) -> Self {
        let research = Self {
            has_history: setup.roots.dirs().iter().any(|root| git_root(root).is_some()),
            files: Arc::new(Files::new(setup.roots, setup.thread_dir.as_deref())),
            brief: setup.brief,
            web: setup.web.map(Web::new),
            changes: None,
        };
        research.observe(&research.brief);
        research
    }

    /// Also offers the `diff` tool, which pages through `changes`, and accepts quotes that were copied from a diff.
    pub fn with_changes(self, changes: Changes) -> Self {
        Self { changes: Some(Arc::new(changes)), ..self }
    }

    pub fn tools(&self) -> Vec<ToolSpec> {
        self.offered().into_iter().map(Tool::spec).collect()
    }

    /// In a fixed order, so that prompt caches hit.
    fn offered(&self) -> Vec<Tool> {
        let mut tools = vec![Tool::Read, Tool::List, Tool::Glob, Tool::Grep];
        if self.has_history {
            tools.extend([Tool::Log, Tool::Blame, Tool::Show]);
        }
        if self.changes.is_some() {
            tools.push(Tool::Diff);
        }
        if let Some(web) = &self.web {
            if web.searcher.is_some() {
                tools.push(Tool::WebSearch);
            }
            tools.push(Tool::WebFetch);
        }
        tools
    }

    /// Warnings about tools that are missing or have failed so far. A web that the user turned off needs none.
    pub fn left_out(&self) -> Vec<String> {
        let Some(web) = &self.web else { return Vec::new() };
        match &web.searcher {
            Some(searcher) => searcher.warning().into_iter().collect(),
            None => {
                vec!["No web_search: it needs BRAVE_API_KEY, TAVILY_API_KEY or the http(s) URL of a SearXNG.".into()]
            }
        }
    }

    /// The text to hand back to the model, for a refusal too. It never repeats the call's arguments:
    /// `observe` would take a URL in them for one that the speaker was shown.
    pub async fn run(&self, call: &ToolCall) -> String {
        let result = match Request::parse(call, &self.offered()) {
            Ok(request) => self.answer(request).await.unwrap_or_else(|| "The tool failed. Use another source.".into()),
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

    async fn answer(&self, request: Request) -> Option<String> {
        match request {
            Request::Read { path, range } => self.with_files(move |files| files.read(&path, range)).await,
            Request::List { path, range } => self.with_files(move |files| files.list(path.as_deref(), range)).await,
            Request::Glob { pattern } => self.with_files(move |files| files.glob(&pattern)).await,
            Request::Grep(search) => self.with_files(move |files| files.grep(&search)).await,
            Request::Log { path, search, skip } => {
                self.with_history(move |files| history::log(files, path.as_deref(), search.as_deref(), skip)).await
            }
            Request::Blame { path, range } => self.with_history(move |files| history::blame(files, &path, range)).await,
            Request::Show { commit, path, range } => {
                self.with_history(move |files| history::show(files, &commit, path.as_deref(), range)).await
            }
            Request::Diff { path, range } => Some(self.changes.as_ref()?.page(&self.files, path.as_deref(), range)),
            Request::WebSearch { query } => Some(self.web.as_ref()?.searcher.as_ref()?.search(&query).await),
            Request::WebFetch { url } => Some(self.web.as_ref()?.fetch(&url).await),
        }
    }

    /// Runs `work` off the runtime's one thread. `None` if it panicked.
    async fn with_files<T: Send + 'static>(&self, work: impl FnOnce(&Files) -> T + Send + 'static) -> Option<T> {
        let files = Arc::clone(&self.files);
        tokio::task::spawn_blocking(move || work(&files)).await.ok()
    }

    async fn with_history(
        &self,
        work: impl FnOnce(&Files) -> Result<String, NoHistory> + Send + 'static,
    ) -> Option<String> {
        Some(self.with_files(work).await?.unwrap_or_else(|reason| format!("No history: {reason}.")))
    }
}
