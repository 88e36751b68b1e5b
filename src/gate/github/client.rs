//! Finding a pull request, and finding and writing our comment on it.

use std::io::Write;

use reqwest::{Method, StatusCode};
use serde_json::json;

use super::Posted;
use super::address::{Address, below};
use super::api::{Api, Reply, not_github};
use super::environment::variable;
use super::replies::{Comment, Created, GraphQl, Numbered, Pull, User, Viewer};
use crate::error::{Error, Result};
use crate::workspace::git::Repository;

const MAX_PAGES: usize = 500;
/// Who a workflow's own token writes as.
const ACTIONS_LOGIN: &str = "github-actions[bot]";

pub struct GitHub<'a> {
    pub api: Api<'a>,
    pub address: Address,
}

impl GitHub<'_> {
    /// The number of the one open pull request for the branch that is checked out.
    pub async fn number_of_branch(&self, git: &Repository) -> Result<u64> {
        let unknown = |message: String| Error::input(message, "Give its number: `debate pr comment NUMBER`.");
        let branch = git.line(&["symbolic-ref", "--quiet", "--short", "HEAD"]);
        let branch = branch.ok_or_else(|| unknown("no branch is checked out, so no pull request is known".into()))?;
        let mut url = self.address.in_repository("pulls");
        url.query_pairs_mut().append_pair("head", &format!("{}:{branch}", self.address.owner));
        match self.api.get(&url).await?.json::<Vec<Numbered>>()?.as_slice() {
            [only] => Ok(only.number),
            _ => Err(unknown(format!("the branch {branch} does not have exactly one open pull request"))),
        }
    }

    pub async fn base_of(&self, number: u64) -> Result<String> {
        let pull: Pull = self.api.get(&self.address.in_repository(&format!("pulls/{number}"))).await?.json()?;
        Ok(format!("origin/{}", pull.base.name))
    }

    /// The comment that an earlier run posted. Anyone can type the marker, so its author must also own the token.
    pub async fn own_comment(&self, number: u64, marker: &str) -> Result<Option<Comment>> {
        let mut url = self.address.in_repository(&format!("issues/{number}/comments"));
        url.set_query(Some("per_page=100"));
        let mut login = None;
        for _ in 0..MAX_PAGES {
            let page = self.api.get(&url).await?;
            for comment in page.json::<Vec<Comment>>()? {
                if !comment.body.as_ref().is_some_and(|body| body.starts_with(marker)) {
                    continue;
                }
                if login.is_none() {
                    login = Some(self.login().await?);
                }
                if comment.user.as_ref().map(|user| &user.login) == login.as_ref() {
                    return Ok(Some(comment));
                }
            }
            let Some(next) = page.next_page else { return Ok(None) };
            url = next;
        }
        Err(not_github())
    }

    pub async fn write_comment(&self, number: u64, existing: Option<Comment>, body: &str) -> Result<Posted> {
        let payload = json!({"body": body});
        if let Some(comment) = existing {
            if comment.body.as_deref().map(str::trim_end) == Some(body.trim_end()) {
                return Ok(Posted::Unchanged { url: comment.html_url });
            }
            let url = self.address.in_repository(&format!("issues/comments/{}", comment.id));
            let reply = self.api.send(Method::PATCH, &url, Some(&payload)).await?;
            if reply.status.is_success() {
                return Ok(Posted::Updated { url: comment.html_url });
            }
            // After a 404 someone has just deleted the comment, so a new one is posted.
            if reply.status != StatusCode::NOT_FOUND {
                return self.write_to_job_summary(&reply, body);
            }
        }
        let url = self.address.in_repository(&format!("issues/{number}/comments"));
        let reply = self.api.send(Method::POST, &url, Some(&payload)).await?;
        if reply.status != StatusCode::CREATED {
            return self.write_to_job_summary(&reply, body);
        }
        Ok(Posted::Created { url: reply.json::<Created>().map(|created| created.html_url).unwrap_or_default() })
    }

    /// Who the token writes as. An app's token, such as a workflow's, is refused at `/user`, but GraphQL names its bot.
    async fn login(&self) -> Result<String> {
        let reply = self.api.send(Method::GET, &below(&self.address.api, "user"), None).await?;
        if let Ok(user) = reply.json::<User>() {
            return Ok(user.login);
        }
        let query = json!({"query": "{ viewer { login } }"});
        let reply = self.api.send(Method::POST, &self.address.graphql, Some(&query)).await?;
        Ok(match reply.json::<GraphQl<Viewer>>() {
            Ok(answer) => format!("{}[bot]", answer.data.viewer.login.trim_end_matches("[bot]")),
            Err(_) => ACTIONS_LOGIN.to_owned(),
        })
    }

    /// Handles a refused write. A fork's token can never comment, so in Actions a 403 must not fail the job.
    fn write_to_job_summary(&self, refusal: &Reply, body: &str) -> Result<Posted> {
        let summary = variable("GITHUB_STEP_SUMMARY").filter(|_| refusal.status == StatusCode::FORBIDDEN);
        let path = summary.ok_or_else(|| self.api.failure(refusal))?;
        let file = std::fs::File::options().create(true).append(true).open(&path);
        file.and_then(|mut file| writeln!(file, "{body}")).map_err(|cause| Error::io("write", &path, &cause))?;
        Ok(Posted::JobSummary)
    }
}
