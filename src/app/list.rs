//! Every debate in the workspace.

use serde::Serialize;

use crate::error::{Error, Result};
use crate::gate;
use crate::project::Project;
use crate::workspace::ThreadChoice;

#[derive(Debug, Serialize)]
pub struct ListedDebate {
    pub artifact: String,
    pub title: String,
    /// As in the `done` event, such as "rework".
    pub outcome: String,
    /// For people, such as "Rework".
    #[serde(skip)]
    pub outcome_label: String,
    pub date: String,
    /// Whether the proposal has changed, or has gone, since it was debated.
    pub stale: bool,
    pub closed: bool,
}

#[derive(Debug, Default)]
pub struct DebateList {
    /// Newest first.
    pub debates: Vec<ListedDebate>,
    /// Why each artifact that is missing from `debates` could not be read.
    pub unreadable: Vec<Error>,
}

/// With `thread`, only that thread's debates.
pub fn list(project: &Project, thread: Option<&str>) -> Result<DebateList> {
    let folder = match thread.map(|name| project.workspace.choose_thread(Some(name), &project.start)).transpose()? {
        Some(ThreadChoice::One(thread)) => Some(thread.dir),
        _ => None,
    };
    let mut list = DebateList::default();
    for path in gate::all_artifacts(project)? {
        if folder.as_ref().is_some_and(|folder| !path.starts_with(folder)) {
            continue;
        }
        let file = project.artifact(&path);
        let debate = match file.require() {
            Ok(document) => document.debate,
            Err(error) => {
                list.unreadable.push(error);
                continue;
            }
        };
        // An artifact written by hand has no fingerprint, so nothing says what its proposal was.
        let is_current = debate.subject.fingerprint.is_none()
            || project.current_brief(&path, &debate).is_ok_and(|brief| brief.is_debated_text(&debate.subject));
        list.debates.push(ListedDebate {
            artifact: file.shown().to_owned(),
            title: debate.title.to_string(),
            outcome: debate.outcome_name(),
            outcome_label: debate.outcome_label(),
            stale: !is_current,
            closed: debate.closed.is_some(),
            date: debate.date,
        });
    }
    list.debates.sort_by(|a, b| b.date.cmp(&a.date));
    Ok(list)
}
