//! Getting one page as text, checking the address at every hop.

use std::path::Path;
use std::time::Duration;

use encoding_rs::{Encoding, UTF_8};
use reqwest::header::{ACCEPT, CONTENT_TYPE, LOCATION};
use reqwest::{Client, Response};
use tokio::sync::{OnceCell, oneshot};
use url::Url;

use super::address::{self, PublicResolver};
use super::http::{self, Failure};
use super::{html, seen};
use crate::research::quote::Syntax;

const MAX_REDIRECTS: usize = 5;
/// HTML requires a page to declare its charset within this many bytes.
const HEAD_BYTES: usize = 1024;

#[derive(Debug)]
pub struct Page {
    pub text: String,
    pub syntax: Syntax,
    /// The page is longer than the size limit.
    pub is_cut: bool,
}

pub struct Fetcher {
    allow_hosts: Vec<String>,
    time_limit: Duration,
    public_client: OnceCell<Client>,
    allowed_client: OnceCell<Client>,
}

impl Fetcher {
    pub fn new(allow_hosts: Vec<String>, time_limit: Duration) -> Self {
        Self { allow_hosts, time_limit, public_client: OnceCell::new(), allowed_client: OnceCell::new() }
    }

    pub async fn fetch(&self, url: Url) -> Result<Page, Failure> {
        let page = async { read_page(self.follow(url).await?).await };
        tokio::time::timeout(self.time_limit, page).await.map_err(|_| Failure::TooSlow)?
    }

    async fn follow(&self, mut url: Url) -> Result<Response, Failure> {
        for _ in 0..=MAX_REDIRECTS {
            let request = self.client_for(&url).await?.get(url.clone());
            let response = request.header(ACCEPT, "text/markdown, text/html;q=0.9, */*;q=0.5").send().await?;
            let Some(location) = response.headers().get(LOCATION).filter(|_| response.status().is_redirection()) else {
                return Ok(response);
            };
            let next = url.join(&String::from_utf8_lossy(location.as_bytes())).ok();
            url = next.and_then(|next| seen::parse(next.as_str())).ok_or(Failure::BadUrl)?;
        }
        Err(Failure::Redirects)
    }

    async fn client_for(&self, url: &Url) -> Result<&Client, Failure> {
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Failure::BadUrl);
        }
        // A proxy would resolve names itself, out of the guard's sight.
        let direct = || http::client().no_proxy();
        if address::is_allowed(url, &self.allow_hosts) {
            return Ok(self.allowed_client.get_or_try_init(async || direct().build()).await?);
        }
        if address::literal(url).is_some_and(|literal| !address::is_public(literal)) {
            return Err(Failure::Private);
        }
        Ok(self.public_client.get_or_try_init(async || direct().dns_resolver(PublicResolver).build()).await?)
    }
}

async fn read_page(response: Response) -> Result<Page, Failure> {
    let url = response.url().clone();
    let content_type = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let content_type = content_type.unwrap_or_default().to_ascii_lowercase();
    if response.status().is_success() && !may_be_text(&content_type) {
        return Err(Failure::NotText);
    }
    let is_document = content_type.contains("html") || content_type.contains("markdown");
    let syntax = if is_document { Syntax::Prose } else { Syntax::of(Path::new(url.path())) };
    let body = http::body(response).await?;
    // A thread of its own has stack enough, and does not hold up the exit when a page outlasts the time limit.
    let (sender, text) = oneshot::channel();
    std::thread::Builder::new()
        .stack_size(html::STACK_BYTES)
        .spawn(move || sender.send(to_text(&body.bytes, &content_type, &url)))
        .map_err(|_| Failure::Unreadable)?;
    Ok(Page { text: text.await.map_err(|_| Failure::Unreadable)??, syntax, is_cut: body.is_cut })
}

fn may_be_text(content_type: &str) -> bool {
    let media_type = content_type.split(';').next().unwrap_or_default().trim();
    media_type.is_empty()
        || media_type.starts_with("text/")
        || ["json", "xml", "yaml", "toml", "javascript"].iter().any(|kind| media_type.ends_with(kind))
}

/// Decodes by the byte-order mark, else by the charset that the header or a `<meta>` tag declares, else as UTF-8.
fn to_text(bytes: &[u8], content_type: &str, url: &Url) -> Result<String, Failure> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]).to_ascii_lowercase();
    let is_html = content_type.contains("html") || content_type.is_empty() && head.contains("<html");
    let mut declared = charset(content_type);
    if is_html && declared.is_none() {
        let mut meta_tags = head.split("<meta").skip(1).filter_map(|rest| rest.split('>').next());
        declared = meta_tags.find_map(charset).map(Encoding::output_encoding);
    }
    let (text, ..) = declared.unwrap_or(UTF_8).decode(bytes);
    if is_html {
        html::to_markdown(&text, url).ok_or(Failure::Unreadable)
    } else if text.contains('\0') {
        Err(Failure::NotText)
    } else {
        Ok(text.into_owned())
    }
}

fn charset(text: &str) -> Option<&'static Encoding> {
    let label = text.split_once("charset=")?.1.trim_start_matches(['"', '\'']);
    Encoding::for_label(label.split(['"', '\'', ';', ' ', '>', '/']).next()?.as_bytes())
}
