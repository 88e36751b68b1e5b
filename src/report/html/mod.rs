//! A debate as one self-contained web page.
//!
//! The templates escape every value. Only [`markup`] makes HTML from an artifact's text, and should
//! anything slip past it, the page's policy lets nothing load or run but our own style and script.

mod life;
mod markup;
mod view;

#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, context};
use sha2::{Digest, Sha256};

use self::markup::Markup;
use self::view::View;
use crate::artifact::Document;
use crate::error::{Error, Result};

/// Tells a page of ours, which may be replaced, from any other file.
pub const SIGNATURE: &str = r#"<meta name="generator" content="debate">"#;

const STYLE: &str = include_str!("../../../templates/report/page.css");
const SCRIPT: &str = include_str!("../../../templates/report/page.js");
const TEMPLATES: [(&str, &str); 7] = [
    ("page.html", include_str!("../../../templates/report/page.html")),
    ("outcome.html", include_str!("../../../templates/report/outcome.html")),
    ("concerns.html", include_str!("../../../templates/report/concerns.html")),
    ("implementation.html", include_str!("../../../templates/report/implementation.html")),
    ("sections.html", include_str!("../../../templates/report/sections.html")),
    ("rounds.html", include_str!("../../../templates/report/rounds.html")),
    ("pieces.html", include_str!("../../../templates/report/pieces.html")),
];

/// All paths are absolute.
pub struct Page<'a> {
    /// Where the page will lie, which is where its links start.
    pub path: &'a Path,
    /// `None` while a watched debate has yet to save a turn.
    pub artifact: Option<Shown<'a>>,
    /// Whether the open page keeps looking for a newer copy of itself.
    pub live: bool,
    /// Why the artifact cannot be read just now.
    pub trouble: Option<&'a Error>,
}

#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub path: &'a Path,
    /// The path as people see it.
    pub name: &'a str,
    pub document: &'a Document,
    /// Where the paths of the quoted files start.
    pub quoted_files: &'a Path,
}

impl Page<'_> {
    pub fn render(&self) -> Result<String> {
        self.fill().map_err(|cause| Error::input(format!("cannot make the page: {cause}"), "Report this as a bug."))
    }

    fn fill(&self) -> Result<String, minijinja::Error> {
        // A browser hashes these after it has made their line endings LF.
        let (style, script) = (STYLE.replace('\r', ""), SCRIPT.replace('\r', ""));
        let policy = format!(
            "default-src 'none'; base-uri 'none'; form-action 'none'; style-src {}; script-src {}{}",
            hash_source(&style),
            hash_source(&script),
            if self.live { "; frame-src 'self' file:" } else { "" }
        );
        environment(Markup::new(self))?.get_template("page.html")?.render(context! {
            signature => Value::from_safe_string(SIGNATURE.into()),
            policy => Value::from_safe_string(policy),
            style => Value::from_safe_string(style),
            script => Value::from_safe_string(script),
            live => self.live,
            trouble => Value::from(Serde(self.trouble)),
            debate => Value::from(Serde(self.artifact.map(View::of))),
        })
    }
}

fn environment(markup: Markup) -> Result<Environment<'static>, minijinja::Error> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_syntax(minijinja::syntax::SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    for (name, source) in TEMPLATES {
        environment.add_template(name, source)?;
    }
    let markup = Arc::new(markup);
    let mut html_filter = |name: &'static str, to_html: fn(&Markup, &str) -> String| {
        let markup = markup.clone();
        environment.add_filter(name, move |text: &str| Value::from_safe_string(to_html(&markup, text)));
    };
    html_filter("prose", Markup::prose);
    html_filter("line", Markup::line);
    html_filter("label", |_, text| markup::label(text));
    let links = markup.clone();
    environment.add_filter("file_url", move |path: &str, line: Option<u32>| links.file_url(path, line));
    let links = markup.clone();
    environment.add_function("artifact_url", move || links.artifact_url());
    environment.add_filter("link_url", move |target: &str| markup.link_url(target));
    Ok(environment)
}

fn hash_source(text: &str) -> String {
    format!("'sha256-{}'", STANDARD.encode(Sha256::digest(text)))
}
