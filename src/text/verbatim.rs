//! Text that must keep its characters, such as a quote of code.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

/// Text in which every sign counts. Unlike a `Line` or `Prose` it is never read as markup, and is shown as code.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Verbatim(String);

impl Verbatim {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Deref for Verbatim {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<String> for Verbatim {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl From<&str> for Verbatim {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl fmt::Display for Verbatim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
