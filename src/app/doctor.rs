//! `debate doctor`: what a run would use, and whether it works.

use serde::Serialize;
use strum::IntoEnumIterator;

use crate::engine::plan::Reviewer;
use crate::engine::prompt;
use crate::engine::reply::Reply;
use crate::engine::role::Role;
use crate::engine::schema::Field;
use crate::error::{Error, Result};
use crate::model::{ModelSpec, Provider, Request};
use crate::project::Project;
use crate::proposal::Brief;
use crate::research::Research;
use crate::run::turn::{ModelChoice, ask_once};
use crate::run::{Frontend, state_folder};
use crate::text::line::{counted, joined};
use crate::workspace::ThreadChoice;
use crate::workspace::agents::Agents;

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    pub topic: &'static str,
    pub health: Health,
    pub text: String,
    /// How to fix it.
    pub hint: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Ok,
    Warning,
    Failed,
}

impl Diagnosis {
    fn new(topic: &'static str, health: Health, text: impl Into<String>) -> Self {
        Self { topic, health, text: text.into(), hint: None }
    }

    pub fn of_error(topic: &'static str, health: Health, error: Error) -> Self {
        Self { topic, health, text: error.message, hint: Some(error.hint) }
    }
}

/// `consented` stands for the user's yes to a download.
pub async fn diagnose(
    project: &Project,
    thread: Option<&str>,
    frontend: &dyn Frontend,
    consented: bool,
) -> Vec<Diagnosis> {
    let research = project.research("", None);
    let mut diagnoses = workspace(project, thread);
    let settings =
        project.settings.origins().into_iter().map(|(key, value, origin)| format!("{key} = {value} ({origin})"));
    let config_file = project.dirs.shown(&project.dirs.config_file);
    let config = if project.dirs.config_file.exists() {
        format!("Your config file is {config_file}")
    } else {
        format!("You have no config file, and none is needed. It would be {config_file}")
    };
    diagnoses.extend([config].into_iter().chain(settings).map(|text| Diagnosis::new("Settings", Health::Ok, text)));
    diagnoses.extend(specialists(project));
    diagnoses.push(Diagnosis::new("Tools", Health::Ok, joined(research.tools().iter().map(|tool| tool.name))));
    diagnoses.extend(research.left_out().into_iter().map(|text| Diagnosis::new("Tools", Health::Warning, text)));
    let failed = |error| Diagnosis::of_error("Models", Health::Failed, error);
    match ModelChoice::choose(project).await {
        Ok(models) => {
            diagnoses.push(Diagnosis::new("Models", Health::Ok, format!("Chosen: {}", models.description())));
            diagnoses.extend(models.require_prices(project).err().map(failed));
            for spec in models.specs() {
                let named = |error: Error| Error { message: format!("{spec}: {}", error.message), ..error };
                let tried = try_model(project, &models, spec, &research, frontend, consented).await;
                diagnoses.push(tried.unwrap_or_else(|error| failed(named(error))));
            }
        }
        Err(error) => diagnoses.push(failed(error)),
    }
    diagnoses
}

fn workspace(project: &Project, thread: Option<&str>) -> Vec<Diagnosis> {
    let note = |health, text: String| Diagnosis::new("Workspace", health, text);
    let mut diagnoses =
        vec![note(Health::Ok, joined(project.workspace.roots.dirs().iter().map(|dir| project.dirs.shown(dir))))];
    diagnoses.push(match state_folder(&project.dirs, &project.start) {
        Ok(folder) => note(Health::Ok, format!("Journals are kept in {}", project.dirs.shown(&folder))),
        Err(error) => Diagnosis::of_error("Workspace", Health::Failed, error),
    });
    let briefed = project.workspace.choose_thread(thread, &project.start).and_then(|choice| match choice {
        ThreadChoice::None => Err(Error::input(
            "There is no thread",
            "Name a proposal, as in `debate docs/design.md`, or start a thread with `debate new NAME`.",
        )),
        ThreadChoice::Several(threads) => Ok((counted(threads.len(), "thread"), Vec::new())),
        ThreadChoice::One(thread) => {
            project.artifact(&thread.artifacts_dir().join("debate.md")).check_writable()?;
            Ok((
                format!("The thread {} has a proposal", thread.name),
                Brief::from_thread(&project.workspace, &thread)?
                    .with_checked_references(&project.workspace.roots)
                    .warnings,
            ))
        }
    });
    match briefed {
        Ok((text, warnings)) => {
            diagnoses.push(note(Health::Ok, text));
            diagnoses.extend(warnings.into_iter().map(|text| note(Health::Warning, text)));
        }
        Err(error) => diagnoses.push(Diagnosis::of_error("Workspace", Health::Warning, error)),
    }
    diagnoses
}

fn specialists(project: &Project) -> Vec<Diagnosis> {
    let agents = Agents::discover(&project.workspace, &project.dirs);
    let note = |health, text: String| Diagnosis::new("Specialists", health, text);
    let (all, shown) = (agents.specialists(), 8);
    let more =
        if all.len() > shown { format!(" and {} more (`debate agents`)", all.len() - shown) } else { String::new() };
    let mut diagnoses =
        vec![note(Health::Ok, format!("{}{more}", joined(all.iter().take(shown).map(|agent| &agent.name))))];
    let overrides = Role::iter().filter_map(|role| Some((role, agents.role_override(role)?)));
    diagnoses.extend(
        overrides.map(|(role, agent)| note(Health::Ok, format!("{} replaces the {role}'s instructions", agent.path))),
    );
    diagnoses.extend(agents.skipped.iter().take(shown).map(|why| note(Health::Warning, format!("Skipped {why}"))));
    let unknown = project
        .settings
        .specialists
        .iter()
        .flatten()
        .filter(|name| agents.choose(name).is_err() && Reviewer::described(name, 1).is_none());
    let error = |name| {
        Error::input(format!("The settings name `{name}`, which is not installed"), "`debate agents` lists the names.")
    };
    diagnoses.extend(unknown.map(|name| Diagnosis::of_error("Specialists", Health::Failed, error(name))));
    diagnoses
}

/// The call has the shape of a real turn, since a bare "hello" can pass where turns fail.
async fn try_model(
    project: &Project,
    models: &ModelChoice,
    spec: &ModelSpec,
    research: &Research,
    frontend: &dyn Frontend,
    consented: bool,
) -> Result<Diagnosis> {
    if spec.provider == Provider::Relay {
        return Ok(Diagnosis::new(
            "Models",
            Health::Ok,
            "relay: your coding agent speaks, so there is nothing to call",
        ));
    }
    let model = models.connect(spec, project, frontend, consented).await?;
    let record = Field::object([("note", Field::LINE)]);
    let enforced = model.traits().constrained.then(|| record.with_prose().bounded_json());
    let task = format!(
        "This is a test of the connection: use no tool, and say that you are ready. {}",
        prompt::closing(&record, enforced.as_ref())
    );
    let request =
        Request { tools: research.tools(), system: prompt::RULES.into(), task, schema: enforced, ..Request::default() };
    let answered = ask_once(&model, research, request).await?;
    Reply::with_schema(&answered.text, &record, &str::to_owned).map_err(|fault| {
        Error::model(format!("its reply could not be used: {fault}"), "Choose a more capable model.")
    })?;
    let tools =
        (!model.has_tools()).then(|| "It cannot call tools, so it would argue from the brief alone.".to_owned());
    let caveats: Vec<String> = tools.into_iter().chain(model.traits().caveat).collect();
    let text = format!("{} answered ({} tokens). {}", model.profile().label, answered.tokens, caveats.join(" "));
    Ok(Diagnosis::new("Models", if caveats.is_empty() { Health::Ok } else { Health::Warning }, text.trim_end()))
}
