//! A sandbox as a real git repository. Git is the only program on its PATH.

use std::path::PathBuf;

use super::sandbox::{Ran, Sandbox};

fn installed_git() -> PathBuf {
    let path = std::env::var_os("PATH").unwrap();
    let mut places = std::env::split_paths(&path).map(|dir| dir.join(format!("git{}", std::env::consts::EXE_SUFFIX)));
    places.find(|git| git.is_file()).expect("these tests need git on the PATH")
}

impl Sandbox {
    /// With all its files committed on `main`.
    pub fn in_git(self) -> Self {
        let sandbox = self.with_git();
        sandbox.git(&["init", "--initial-branch=main"]);
        sandbox.commit();
        sandbox
    }

    /// Another person's clone, with no model set.
    pub fn git_clone(&self, options: &[&str]) -> Self {
        let clone = Self::empty().with_git();
        let source = url::Url::from_directory_path(&self.root).unwrap();
        clone.git(&[&["clone"], options, &[source.as_str(), "."]].concat());
        clone
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        self.try_git(args).exits(0).stdout
    }

    pub fn try_git(&self, args: &[&str]) -> Ran {
        Ran::from(self.program(installed_git()).args(args).output().unwrap())
    }

    pub fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message", "Work"]);
    }

    pub fn branch(&self, name: &str) {
        self.git(&["switch", "--create", name]);
    }

    fn with_git(self) -> Self {
        self.write("../home/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
        #[cfg(unix)]
        let folder = {
            let folder = self.base.join("bin");
            std::fs::create_dir_all(&folder).unwrap();
            std::os::unix::fs::symlink(installed_git(), folder.join("git")).unwrap();
            folder
        };
        #[cfg(not(unix))]
        let folder = installed_git().parent().unwrap().to_owned();
        self.env("PATH", folder.to_str().unwrap()).env("GIT_CONFIG_NOSYSTEM", "1")
    }
}
