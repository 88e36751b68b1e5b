//! A scratch workspace and home folder for this module's tests.

use std::fs;
use std::path::PathBuf;

use super::Workspace;
use super::settings::UserDirs;

/// Paths start at the workspace. `../home` is the home folder.
pub struct Fixture(tempfile::TempDir);

impl Fixture {
    pub fn with(files: &[(&str, &str)]) -> Fixture {
        let fixture = Fixture(tempfile::tempdir().unwrap());
        fs::create_dir_all(fixture.path("threads")).unwrap();
        for (path, text) in files {
            fixture.write(path, text);
        }
        fixture
    }

    pub fn path(&self, path: &str) -> PathBuf {
        let top = dunce::canonicalize(self.0.path()).unwrap();
        path.strip_prefix("../").map_or_else(|| top.join("space").join(path), |beside| top.join(beside))
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn workspace(&self) -> Workspace {
        Workspace::find(&self.path(""), &[]).unwrap()
    }

    pub fn user_dirs(&self) -> UserDirs {
        let home = self.path("../home");
        UserDirs { config_file: home.join("config.toml"), state: home.join("state"), data: home.join("data"), home }
    }
}
