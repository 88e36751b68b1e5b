//! The one comment that `debate` keeps on a pull request.

mod address;
mod api;
mod client;
mod environment;
mod replies;

use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use self::address::Address;
use self::api::Api;
use self::client::GitHub;
use self::environment::{pull_request_number, token, variable};
use super::check::{Request, check};
use super::comment;
use super::report::{Report, relative};
use crate::error::{Error, Result};
use crate::project::Project;
use crate::workspace::git::Repository;

/// Hyphens are encoded too, since `--` could end the HTML comment that holds the marker.
const ENCODED_IN_MARKER: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/');

pub struct PullRequest<'a> {
    pub project: &'a Project,
    pub number: Option<u64>,
    pub repo: Option<String>,
    pub check: Request,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Posted {
    Created {
        url: String,
    },
    Updated {
        url: String,
    },
    Unchanged {
        url: String,
    },
    /// No debate is touched, and there is no comment to correct.
    Nothing,
    /// The token may not write, as on a pull request from a fork.
    JobSummary,
}

impl PullRequest<'_> {
    /// The comment, worked out with no token and no network.
    pub fn preview(&self) -> Result<String> {
        let git = Repository::around(&self.project.workspace.root);
        let default_branch = || git.as_ref()?.line(&["symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"]);
        let address = self.address(git.as_ref());
        let address = if self.repo.is_some() { Some(address?) } else { address.ok() };
        Ok(self.compose(git.as_ref(), address.as_ref(), self.base().or_else(default_branch))?.1)
    }

    pub async fn post(&self, on_wait: &dyn Fn(&str)) -> Result<Posted> {
        let git = Repository::around(&self.project.workspace.root).ok_or_else(|| {
            Error::input("this is not a git repository", "Run it in a clone of the pull request's branch.")
        })?;
        let address = self.address(Some(&git))?;
        let first_delay = variable("DEBATE_RETRY_BASE_MS").and_then(|text| text.parse::<u32>().ok()).unwrap_or(2_000);
        let api = Api::new(&address.api, token()?.into(), Duration::from_millis(first_delay.into()), on_wait)?;
        let github = GitHub { api, address };
        let number = match self.number.or_else(pull_request_number) {
            Some(number) => number,
            None => github.number_of_branch(&git).await?,
        };
        let base = match self.base() {
            Some(base) => base,
            None => github.base_of(number).await?,
        };
        let (report, body) = self.compose(Some(&git), Some(&github.address), Some(base))?;
        match github.own_comment(number, &self.marker(Some(&git))).await? {
            None if report.is_empty() => Ok(Posted::Nothing),
            existing => github.write_comment(number, existing, &body).await,
        }
    }

    fn compose(
        &self,
        git: Option<&Repository>,
        address: Option<&Address>,
        base: Option<String>,
    ) -> Result<(Report, String)> {
        let report = check(self.project, &Request { base, ..self.check.clone() })?;
        let files = address.zip(git.and_then(|git| git.commit("HEAD"))).map(|(address, head)| address.files_at(&head));
        let body = comment::body(&report, &self.marker(git), files.as_ref());
        Ok((report, body))
    }

    fn address(&self, git: Option<&Repository>) -> Result<Address> {
        let remote = git.and_then(|git| git.line(&["remote", "get-url", "origin"]));
        Address::find(self.repo.as_deref(), remote.as_deref(), variable)
    }

    fn base(&self) -> Option<String> {
        self.check.base.clone().or_else(|| variable("GITHUB_BASE_REF").map(|branch| format!("origin/{branch}")))
    }

    /// The hidden first line by which later runs find the comment.
    /// Jobs for different workspaces, threads or paths of one repository each keep their own comment.
    fn marker(&self, git: Option<&Repository>) -> String {
        let workspace = git.map(|git| relative(&git.top, &self.project.workspace.root)).unwrap_or_default();
        let mut scope = format!("{workspace}/{}", self.check.thread.as_deref().unwrap_or_default());
        for path in &self.check.paths {
            scope += &format!("/{}", self.project.workspace.roots.relative(&self.project.start.join(path)));
        }
        format!("<!-- debate-pr-comment {} -->", utf8_percent_encode(&scope, ENCODED_IN_MARKER))
    }
}
