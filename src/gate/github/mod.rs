//! The one comment that `debate` keeps on a pull request.

mod address;
mod api;

use std::io::Write;
use std::time::Duration;

use reqwest::{Method, StatusCode};
use serde::Serialize;
use serde_json::{Value, json};

use self::address::{Address, below};
use self::api::{Api, Reply};
use super::check::{Request, check};
use super::comment::{self, percent_encoded};
use super::git::Git;
use super::report::{Report, relative};
use crate::error::{Error, Result};
use crate::project::Project;

const MAX_PAGES: usize = 500;
/// Who a workflow's own token writes as.
const ACTIONS_LOGIN: &str = "github-actions[bot]";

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
        let git = Git::around(&self.project.workspace.root).ok();
        let usual = || git.as_ref()?.ask(&["symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"]);
        let address = self.address(git.as_ref());
        let address = if self.repo.is_some() { Some(address?) } else { address.ok() };
        Ok(self.compose(git.as_ref(), address.as_ref(), self.base().or_else(usual))?.1)
    }

    pub async fn post(&self, on_wait: &dyn Fn(&str)) -> Result<Posted> {
        let git = Git::around(&self.project.workspace.root)
            .map_err(|error| Error { hint: "Run it in a clone of the pull request's branch.".into(), ..error })?;
        let address = self.address(Some(&git))?;
        let first_delay = variable("DEBATE_RETRY_BASE_MS").and_then(|text| text.parse::<u32>().ok()).unwrap_or(2_000);
        let api = Api::new(&address.api, token()?.into(), Duration::from_millis(first_delay.into()), on_wait)?;
        let github = GitHub { api, address };
        let number = match self.number.or_else(number_in_actions) {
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
            own => github.write(number, own, &body).await,
        }
    }

    fn compose(&self, git: Option<&Git>, address: Option<&Address>, base: Option<String>) -> Result<(Report, String)> {
        let report = check(self.project, &Request { base, ..self.check.clone() })?;
        let files = address.zip(git.and_then(|git| git.commit("HEAD"))).map(|(address, head)| address.files_at(&head));
        let body = comment::body(&report, &self.marker(git), files.as_ref());
        Ok((report, body))
    }

    fn address(&self, git: Option<&Git>) -> Result<Address> {
        let remote = git.and_then(|git| git.ask(&["remote", "get-url", "origin"]));
        Address::find(self.repo.as_deref(), remote.as_deref(), variable)
    }

    fn base(&self) -> Option<String> {
        self.check.base.clone().or_else(|| variable("GITHUB_BASE_REF").map(|branch| format!("origin/{branch}")))
    }

    /// Jobs for different workspaces or threads of one repository each keep their own comment.
    fn marker(&self, git: Option<&Git>) -> String {
        let workspace = git.map(|git| relative(&git.top, &self.project.workspace.root)).unwrap_or_default();
        let scope = format!("{workspace}/{}", self.check.thread.as_deref().unwrap_or_default());
        format!("<!-- debate-pr-comment {} -->", percent_encoded(&scope, b"/"))
    }
}

struct GitHub<'a> {
    api: Api<'a>,
    address: Address,
}

impl GitHub<'_> {
    async fn number_of_branch(&self, git: &Git) -> Result<u64> {
        let unknown = |message: String| Error::input(message, "Give its number: `debate pr comment NUMBER`.");
        let branch = git.ask(&["symbolic-ref", "--quiet", "--short", "HEAD"]);
        let branch = branch.ok_or_else(|| unknown("no branch is checked out, so no pull request is known".into()))?;
        let mut url = self.address.in_repository("pulls");
        url.query_pairs_mut().append_pair("head", &format!("{}:{branch}", self.address.owner));
        let found = self.api.get(&url).await?.body;
        let only = found[0]["number"].as_u64().filter(|_| found[1].is_null());
        only.ok_or_else(|| unknown(format!("the branch {branch} does not have exactly one open pull request")))
    }

    async fn base_of(&self, number: u64) -> Result<String> {
        let pull = self.api.get(&self.address.in_repository(&format!("pulls/{number}"))).await?.body;
        pull["base"]["ref"].as_str().map(|branch| format!("origin/{branch}")).ok_or_else(not_github)
    }

    /// Anyone can type the marker, so the author must be the token's owner too.
    async fn own_comment(&self, number: u64, marker: &str) -> Result<Option<Value>> {
        let mut url = self.address.in_repository(&format!("issues/{number}/comments"));
        url.set_query(Some("per_page=100"));
        let mut login = None;
        for _ in 0..MAX_PAGES {
            let Reply { body: Value::Array(comments), next_page, .. } = self.api.get(&url).await? else {
                return Err(not_github());
            };
            for comment in comments {
                if !comment["body"].as_str().is_some_and(|body| body.starts_with(marker)) {
                    continue;
                }
                if login.is_none() {
                    login = Some(self.login().await?);
                }
                if comment["user"]["login"].as_str() == login.as_deref() {
                    return Ok(Some(comment));
                }
            }
            let Some(next) = next_page else { return Ok(None) };
            url = next;
        }
        Err(not_github())
    }

    /// An app's token, such as a workflow's, may not ask for `/user`. GraphQL names its bot.
    async fn login(&self) -> Result<String> {
        let user = self.api.send(Method::GET, &below(&self.address.api, "user"), None).await?;
        if let Some(login) = user.body["login"].as_str() {
            return Ok(login.to_owned());
        }
        let query = json!({"query": "{ viewer { login } }"});
        let viewer = self.api.send(Method::POST, &self.address.graphql, Some(&query)).await?.body;
        let bot = viewer["data"]["viewer"]["login"].as_str().unwrap_or(ACTIONS_LOGIN);
        Ok(format!("{}[bot]", bot.trim_end_matches("[bot]")))
    }

    async fn write(&self, number: u64, own: Option<Value>, body: &str) -> Result<Posted> {
        let url_of = |comment: &Value| comment["html_url"].as_str().unwrap_or_default().to_owned();
        let payload = json!({"body": body});
        if let Some(own) = own {
            if own["body"].as_str().map(str::trim_end) == Some(body.trim_end()) {
                return Ok(Posted::Unchanged { url: url_of(&own) });
            }
            let id = own["id"].as_u64().ok_or_else(not_github)?;
            let url = self.address.in_repository(&format!("issues/comments/{id}"));
            match self.api.send(Method::PATCH, &url, Some(&payload)).await? {
                reply if reply.status.is_success() => return Ok(Posted::Updated { url: url_of(&own) }),
                // Someone has just deleted it.
                reply if reply.status == StatusCode::NOT_FOUND => {}
                reply => return self.refused(&reply, body),
            }
        }
        let url = self.address.in_repository(&format!("issues/{number}/comments"));
        match self.api.send(Method::POST, &url, Some(&payload)).await? {
            reply if reply.status == StatusCode::CREATED => Ok(Posted::Created { url: url_of(&reply.body) }),
            reply => self.refused(&reply, body),
        }
    }

    /// A contributor from a fork can do nothing about the token, so that must not fail their job.
    fn refused(&self, reply: &Reply, body: &str) -> Result<Posted> {
        let summary = variable("GITHUB_STEP_SUMMARY").filter(|_| reply.status == StatusCode::FORBIDDEN);
        let path = summary.ok_or_else(|| self.api.failure(reply))?;
        let file = std::fs::File::options().create(true).append(true).open(&path);
        file.and_then(|mut file| writeln!(file, "{body}")).map_err(|cause| Error::io("write", &path, &cause))?;
        Ok(Posted::JobSummary)
    }
}

fn not_github() -> Error {
    Error::input("the server does not answer as GitHub's API does", "Check GITHUB_API_URL and GH_HOST.")
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn token() -> Result<String> {
    let hint = "Set GITHUB_TOKEN or GH_TOKEN. --dry-run shows the comment without one.";
    match variable("GH_TOKEN").or_else(|| variable("GITHUB_TOKEN")) {
        Some(token) if token.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(token),
        Some(_) => Err(Error::input("the GitHub token holds characters that no token has", hint)),
        None => Err(Error::input("there is no GitHub token", hint)),
    }
}

fn number_in_actions() -> Option<u64> {
    let from_event = || {
        let event: Value = serde_json::from_slice(&std::fs::read(variable("GITHUB_EVENT_PATH")?).ok()?).ok()?;
        let commented_on = event["issue"]["number"].as_u64().filter(|_| event["issue"]["pull_request"].is_object());
        event["pull_request"]["number"].as_u64().or(commented_on)
    };
    from_event().or_else(|| variable("GITHUB_REF")?.strip_prefix("refs/pull/")?.split('/').next()?.parse().ok())
}
