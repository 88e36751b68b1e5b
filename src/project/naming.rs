//! From what the user typed to a proposal, fetching it if it is a web page.

use url::Url;

use super::Project;
use crate::engine::subject::Origin;
use crate::error::{Error, Result};
use crate::proposal::arguments::{Argument, Shell};
use crate::proposal::{Given, beside, layout};
use crate::research;
use crate::workspace::Thread;

/// What the positional arguments of a command name.
#[derive(Debug)]
pub enum Named {
    Thread(Thread),
    Proposal(Given),
}

impl Project {
    /// `arguments` is not empty and has no ROUNDS. A stray word is compared with `commands` for a suggestion.
    pub fn name_proposal(&self, arguments: &[String], commands: &[&str]) -> Result<Named> {
        let shell = Shell { workspace: &self.workspace, start: &self.start, home: &self.dirs.home, commands };
        Ok(match shell.classify(arguments)? {
            Argument::Thread(thread) => Named::Thread(thread),
            Argument::Proposal(given) => Named::Proposal(given),
            Argument::Url(url) => Named::Proposal(Given::Page { text: self.fetch(&url)?, url }),
        })
    }

    /// The proposal folder that holds the working directory: one in a known layout, or one debated before.
    pub fn enclosing_proposal(&self) -> Option<Given> {
        let was_debated = || {
            let mut folders = self.start.ancestors().take_while(|folder| folder.starts_with(&self.workspace.root));
            folders.find(|folder| {
                let origin = Origin::Folder(self.workspace.roots.relative(folder));
                beside::artifacts_in(folder).iter().any(|path| self.origin_in(path).as_ref() == Some(&origin))
            })
        };
        let folder = layout::proposal_folder_of(&self.start, &self.workspace.root).or_else(was_debated)?;
        Some(Given::Folder(folder.to_owned()))
    }

    fn fetch(&self, url: &Url) -> Result<String> {
        let failed =
            |cause: String, hint| Error::input(format!("cannot fetch {}: {cause}", Given::shown_url(url)), hint);
        if self.web().is_none() {
            return Err(failed("the web is off".into(), "Turn the web on, or save the page and name the file."));
        }
        let fetch = || {
            let runtime = tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()
                .map_err(|cause| cause.to_string())?;
            let allowed = self.settings.allow_hosts.clone().unwrap_or_default();
            let fetched = runtime.block_on(research::fetch_named_page(url.clone(), allowed));
            // A slow name look-up must not hold up the command.
            runtime.shutdown_background();
            fetched
        };
        // The caller may be inside a runtime already, where another cannot start.
        let fetched = std::thread::scope(|scope| scope.spawn(fetch).join());
        let fetched = fetched.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        fetched.map_err(|cause| {
            failed(cause, "Check the address, or save the page as HTML or Markdown and name the file.")
        })
    }
}
