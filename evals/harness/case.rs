//! A case: a workspace or a lone proposal, and the flaws that are known in it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::{Args, Outcome};

pub struct Case {
    pub name: String,
    pub truth: Truth,
    /// Where this case's runs are kept.
    pub out: PathBuf,
    /// The name of the proposal's file, for a case with no workspace.
    pub file: Option<String>,
    source: PathBuf,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Truth {
    pub sound: bool,
    pub flaws: Vec<Flaw>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Flaw {
    pub id: String,
    pub summary: String,
}

pub fn load_all(args: &Args) -> Outcome<Vec<Case>> {
    std::fs::create_dir_all(&args.out)?;
    let out = args.out.canonicalize()?;
    if out.ancestors().any(|folder| folder.join(".git").exists() || folder.join("threads").exists()) {
        return Err(
            "--out lies in a repository or workspace that speakers could read. Choose a folder elsewhere.".into()
        );
    }
    let listed: BTreeMap<String, Truth> = args.flaws.as_deref().map(read_json).transpose()?.unwrap_or_default();
    let mut cases = Vec::new();
    for given in &args.cases {
        let folders = walkdir::WalkDir::new(given.canonicalize()?).max_depth(1).sort_by_file_name();
        for folder in folders {
            cases.extend(load(folder?.path(), &out, &listed)?);
        }
    }
    if cases.is_empty() {
        Err("no case found: each is a folder with workspace/ or a proposal file".into())
    } else {
        Ok(cases)
    }
}

fn load(folder: &Path, out: &Path, listed: &BTreeMap<String, Truth>) -> Outcome<Option<Case>> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let file = ["proposal.md", "proposal.rst", "proposal.txt"].into_iter().find(|file| folder.join(file).exists());
    if file.is_none() && !folder.join("workspace").is_dir() {
        return Ok(None);
    }
    let truth = listed.get(&name).cloned().map_or_else(|| read_json(&folder.join("flaws.json")), Ok)?;
    // Speakers see this path, and a case's name may say whether it is sound.
    let out = out.join(format!("case-{}", &crate::matcher::digest(&name)[..4]));
    Ok(Some(Case { name, truth, out, file: file.map(String::from), source: folder.to_owned() }))
}

fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Outcome<T> {
    let text = std::fs::read_to_string(path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
    Ok(serde_json::from_str(&text).map_err(|cause| format!("{}: {cause}", path.display()))?)
}

impl Case {
    /// A copy for one system, with nothing but what its speakers may see.
    pub fn workspace(&self, system: &str) -> Outcome<PathBuf> {
        let copy = self.out.join(system);
        if copy.exists() {
            return Ok(copy);
        }
        std::fs::create_dir_all(&copy)?;
        if let Some(file) = &self.file {
            std::fs::copy(self.source.join(file), copy.join(file))?;
            return Ok(copy);
        }
        let source = self.source.join("workspace");
        for entry in walkdir::WalkDir::new(&source) {
            let entry = entry?;
            let target = copy.join(entry.path().strip_prefix(&source)?);
            if entry.file_type().is_dir() {
                std::fs::create_dir_all(target)?;
            } else {
                std::fs::copy(entry.path(), target)?;
            }
        }
        Ok(copy)
    }

    /// The arguments that tell `debate` where the proposal is.
    pub fn proposal_args(&self) -> Vec<&str> {
        self.file.iter().flat_map(|file| ["--file", file]).collect()
    }
}
