//! Which GitHub and which repository, from the variables that Actions and `gh` use, or from the remote.

use url::{Host, Url};

use crate::error::{Error, Result};

const PUBLIC_HOST: &str = "github.com";

#[derive(Debug, PartialEq)]
pub struct Address {
    pub api: Url,
    pub graphql: Url,
    pub web: Url,
    pub owner: String,
    pub name: String,
}

impl Address {
    /// `remote` is the address of `origin`. It names the repository, but never where the token goes.
    pub fn find(repo: Option<&str>, remote: Option<&str>, variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let named = repo.map(str::to_owned).or_else(|| variable("GH_REPO")).or_else(|| variable("GITHUB_REPOSITORY"));
        let (remote_host, path) = match (named, remote.and_then(split_remote)) {
            (Some(path), _) => (None, path),
            (None, Some((host, path))) => (Some(host), path),
            (None, None) => return Err(Error::input("no GitHub repository is known here", "Add --repo OWNER/NAME.")),
        };
        let is_name = |name: &str| {
            !matches!(name, "" | "." | "..") && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
        };
        let Some((owner, name)) = path.split_once('/').filter(|(owner, name)| is_name(owner) && is_name(name)) else {
            return Err(Error::input(format!("{path} does not name a repository"), "Add --repo OWNER/NAME."));
        };
        let from = |name: &str| variable(name).map(|text| parse(name, &text)).transpose();
        let api = from("GITHUB_API_URL")?;
        let web = from("GITHUB_SERVER_URL")?.or(from("GH_HOST")?);
        if let Some(host) = remote_host.filter(|host| !is_public(host) && api.is_none() && web.is_none()) {
            return Err(Error::input(
                format!("the remote is on {host}, not on {PUBLIC_HOST}"),
                format!("If that is your GitHub Enterprise, set GH_HOST={host}. Else add --repo OWNER/NAME."),
            ));
        }
        let web = match (web, &api) {
            (Some(web), _) => web,
            (None, Some(api)) => {
                parse("GITHUB_API_URL", &api.origin().ascii_serialization().replacen("//api.", "//", 1))?
            }
            (None, None) => parse("GH_HOST", PUBLIC_HOST)?,
        };
        let api = match (api, web.host_str().unwrap_or_default()) {
            (Some(api), _) => api,
            (None, host) if host == PUBLIC_HOST || host.ends_with(".ghe.com") => {
                parse("GH_HOST", &format!("api.{host}"))?
            }
            (None, _) => below(&web, "api/v3"),
        };
        let mut graphql = api.clone();
        graphql.set_path(&format!("{}/graphql", api.path().trim_end_matches('/').trim_end_matches("/v3")));
        Ok(Self { api, graphql, web, owner: owner.into(), name: name.into() })
    }

    pub fn in_repository(&self, path: &str) -> Url {
        below(&self.api, &format!("repos/{}/{}/{path}", self.owner, self.name))
    }

    pub fn files_at(&self, commit: &str) -> Url {
        below(&self.web, &format!("{}/{}/blob/{commit}", self.owner, self.name))
    }
}

/// `base` with `path` appended to its own path.
pub fn below(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}/{path}", base.path().trim_end_matches('/')));
    url
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    }
}

fn is_public(host: &str) -> bool {
    host == PUBLIC_HOST || host.ends_with(".github.com")
}

fn parse(variable: &str, text: &str) -> Result<Url> {
    let url = Url::parse(&if text.contains("://") { text.to_owned() } else { format!("https://{text}") }).ok();
    let is_safe_for_token = |url: &Url| url.scheme() == "https" || url.scheme() == "http" && is_loopback(url);
    // The text is not repeated, since it may hold a password.
    url.filter(|url| is_safe_for_token(url) && url.username().is_empty() && url.password().is_none()).ok_or_else(|| {
        Error::input(format!("{variable} is not a plain https address"), "Write it as https://HOST, with no user name.")
    })
}

/// The host and the path of `https://HOST/OWNER/NAME.git` or `git@HOST:OWNER/NAME.git`.
fn split_remote(remote: &str) -> Option<(String, String)> {
    let address =
        if remote.contains("://") { remote.into() } else { format!("ssh://{}", remote.replacen(':', "/", 1)) };
    let url = Url::parse(&address).ok()?;
    let path = url.path().trim_matches('/');
    Some((url.host_str().filter(|host| !host.is_empty())?.into(), path.strip_suffix(".git").unwrap_or(path).into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(remote: &str, variables: &[(&str, &str)]) -> Result<[String; 3]> {
        let variable = |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| value.to_string());
        let address = Address::find(None, Some(remote), variable)?;
        Ok([address.in_repository("pulls"), address.files_at("c"), address.graphql].map(String::from))
    }

    #[test]
    fn each_kind_of_github_has_its_own_addresses() {
        let public = [
            "https://api.github.com/repos/o/r/pulls",
            "https://github.com/o/r/blob/c",
            "https://api.github.com/graphql",
        ];
        assert_eq!(find("git@github.com:o/r.git", &[]).unwrap(), public);
        assert_eq!(find("https://x:secret@github.com/o/r", &[]).unwrap(), public);
        let server =
            ["https://git.test/api/v3/repos/o/r/pulls", "https://git.test/o/r/blob/c", "https://git.test/api/graphql"];
        assert_eq!(find("ssh://git@git.test:22/o/r.git", &[("GH_HOST", "git.test")]).unwrap(), server);
        assert_eq!(find("git@git.test:o/r", &[("GITHUB_API_URL", "https://git.test/api/v3/")]).unwrap(), server);
        let cloud = find("/local/clone", &[("GITHUB_SERVER_URL", "https://a.ghe.com"), ("GITHUB_REPOSITORY", "o/r")]);
        assert_eq!(cloud.unwrap()[0], "https://api.a.ghe.com/repos/o/r/pulls");
    }

    #[test]
    fn the_token_goes_only_where_the_user_sent_it() {
        assert!(find("git@git.test:o/r.git", &[]).unwrap_err().hint.contains("GH_HOST=git.test"));
        assert!(find("git@github.com:o/r", &[("GITHUB_API_URL", "http://git.test")]).is_err());
        assert!(find("git@github.com:o/r", &[("GITHUB_REPOSITORY", "o/../x")]).is_err());
        assert!(find("/local/clone", &[]).unwrap_err().hint.contains("--repo"));
    }
}
