//! The parts of GitHub's JSON that we read.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct ErrorMessage {
    pub message: String,
}

#[derive(Deserialize)]
pub struct Numbered {
    pub number: u64,
}

#[derive(Deserialize)]
pub struct Pull {
    pub base: Branch,
}

#[derive(Deserialize)]
pub struct Branch {
    #[serde(rename = "ref")]
    pub name: String,
}

#[derive(Deserialize)]
pub struct Comment {
    pub id: u64,
    pub body: Option<String>,
    #[serde(default)]
    pub html_url: String,
    /// `None` if the account was deleted.
    pub user: Option<User>,
}

/// The reply to posting a comment.
#[derive(Deserialize)]
pub struct Created {
    pub html_url: String,
}

#[derive(Deserialize)]
pub struct User {
    pub login: String,
}

#[derive(Deserialize)]
pub struct GraphQl<T> {
    pub data: T,
}

#[derive(Deserialize)]
pub struct Viewer {
    pub viewer: User,
}

/// The event that started a workflow.
#[derive(Deserialize)]
pub struct Event {
    pub pull_request: Option<Numbered>,
    /// Set for a comment, whether on an issue or on a pull request.
    pub issue: Option<Issue>,
}

#[derive(Deserialize)]
pub struct Issue {
    pub number: u64,
    /// Present only if the issue is a pull request.
    pub pull_request: Option<serde::de::IgnoredAny>,
}
