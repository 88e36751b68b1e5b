//! A case: a proposal, the code that it would change if there is any, and the flaws that are known in it.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Args, Outcome, matcher, tree};

pub struct Case {
    pub name: String,
    /// A case with none is a control.
    pub flaws: Vec<Flaw>,
    /// `None` for a document.
    pub code: Option<Code>,
    /// The proposal's name in a workspace.
    pub file: &'static str,
    pub proposal: String,
    pub uses_own_tools: bool,
    /// Where this case's runs are kept.
    pub out: PathBuf,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Flaw {
    pub id: String,
    pub summary: String,
}

#[derive(Deserialize)]
pub struct Code {
    repo: String,
    #[serde(skip)]
    pub clone: PathBuf,
    /// The commit before the change.
    pub base: String,
    /// The commit that built the proposal.
    pub change: String,
    /// Later commits that together fixed the flaw and kept the feature, the oldest first.
    #[serde(default)]
    pub fixes: Vec<String>,
}

#[derive(Deserialize)]
struct CaseFile {
    flaws: Vec<Flaw>,
    #[serde(flatten)]
    code: Option<Code>,
}

pub fn load_all(args: &Args) -> Outcome<Vec<Case>> {
    std::fs::create_dir_all(&args.out)?;
    let out = args.out.canonicalize()?;
    if out.ancestors().any(|folder| folder.join(".git").exists() || folder.join("threads").exists()) {
        return Err("--out lies in a repository or workspace that speakers could read. Choose another folder.".into());
    }
    args.cases.iter().map(|folder| load(args, folder, &out)).collect()
}

fn load(args: &Args, folder: &Path, out: &Path) -> Outcome<Case> {
    let name = folder.canonicalize()?.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let CaseFile { flaws, mut code } = serde_json::from_str(&read(&folder.join("case.json"))?)?;
    let (file, source) = match &mut code {
        Some(code) => {
            let clone = args.clones.iter().find_map(|given| given.strip_prefix(&format!("{}=", code.repo)));
            code.clone = clone.ok_or_else(|| format!("{name} needs --clone {}=PATH", code.repo))?.into();
            ("proposal.md", folder.to_owned())
        }
        None => {
            let documents = args.documents.as_ref().ok_or_else(|| format!("{name} needs --documents FOLDER"))?;
            ("proposal.rst", documents.join(&name))
        }
    };
    // Speakers see this path, and a case's name may say whether it is a control.
    let out = out.join(format!("case-{}", &matcher::digest(&name)[..4]));
    let uses_own_tools = args.own_tools.contains(&name);
    Ok(Case { name, flaws, code, file, proposal: read(&source.join(file))?, uses_own_tools, out })
}

fn read(path: &Path) -> Outcome<String> {
    Ok(std::fs::read_to_string(path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))?)
}

impl Case {
    pub fn is_reverted_change(&self) -> bool {
        self.code.is_some() && !self.flaws.is_empty()
    }

    /// A folder with the proposal and the code at `base`, but no history. Each system has its own.
    pub fn workspace(&self, name: &str) -> Outcome<PathBuf> {
        let folder = self.out.join(name);
        if !folder.join(self.file).exists() {
            std::fs::create_dir_all(&folder)?;
            if let Some(code) = &self.code {
                tree::export(&code.clone, &code.base, &folder)?;
            }
            std::fs::write(folder.join(self.file), &self.proposal)?;
        }
        Ok(folder)
    }

    /// Runs `step` until it has a result, which is then kept.
    pub fn once<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        step: impl FnOnce() -> Outcome<Option<T>>,
    ) -> Outcome<Option<T>> {
        let kept = self.out.join(format!("{name}.json"));
        if kept.exists() {
            return Ok(Some(serde_json::from_str(&read(&kept)?)?));
        }
        let result = step()?;
        if let Some(result) = &result {
            std::fs::write(kept, serde_json::to_string_pretty(result)?)?;
        }
        Ok(result)
    }
}
