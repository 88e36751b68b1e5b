//! What fetching and searching share: the client, bounded bodies, and failures that name no URL.

use std::error::Error;
use std::time::Duration;

use reqwest::{Client, ClientBuilder, Response, redirect};

use super::address::PrivateAddress;

pub const TIME_LIMIT: Duration = Duration::from_secs(20);
pub const MAX_BODY_BYTES: usize = 2 << 20;

/// No variant holds text from a model, a server or the settings, so none can leak a URL or a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("the web is off")]
    Off,
    #[error("the URL is not from the brief, a file, a search result or a fetched page")]
    Unseen,
    #[error("the address is private")]
    Private,
    #[error("the URL is not plain http or https")]
    BadUrl,
    #[error("too many redirects")]
    Redirects,
    #[error("the server answered HTTP {0}")]
    Status(u16),
    #[error("the server cannot be reached")]
    Unreachable,
    #[error("the connection broke")]
    Broken,
    #[error("it took too long")]
    TooSlow,
    #[error("the page is not HTML or text")]
    NotText,
    #[error("the server's answer cannot be read")]
    Unreadable,
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
        if causes.any(|cause| cause.is::<PrivateAddress>()) {
            Self::Private
        } else if error.is_connect() || error.is_builder() {
            Self::Unreachable
        } else {
            Self::Broken
        }
    }
}

/// Follows no redirect: each hop needs its own check, and a key must not travel to another host.
pub fn client() -> ClientBuilder {
    Client::builder().redirect(redirect::Policy::none()).user_agent(concat!("debate/", env!("CARGO_PKG_VERSION")))
}

pub struct Body {
    pub bytes: Vec<u8>,
    pub is_cut: bool,
}

pub async fn body(mut response: Response) -> Result<Body, Failure> {
    if !response.status().is_success() {
        return Err(Failure::Status(response.status().as_u16()));
    }
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > MAX_BODY_BYTES {
            bytes.truncate(MAX_BODY_BYTES);
            return Ok(Body { bytes, is_cut: true });
        }
    }
    Ok(Body { bytes, is_cut: false })
}
