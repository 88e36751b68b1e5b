//! Where this user's own files are.

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UserDirs {
    pub home: PathBuf,
    pub config_file: PathBuf,
    /// Journals and locks.
    pub state: PathBuf,
    /// Downloads, such as the local model.
    pub data: PathBuf,
}

impl UserDirs {
    pub fn from_env() -> UserDirs {
        // With no home, no folder that other users can write to may stand in for it.
        let home = std::env::home_dir().filter(|home| home.is_absolute()).unwrap_or_else(|| MAIN_SEPARATOR_STR.into());
        UserDirs::on(std::env::consts::OS, home, |name| std::env::var_os(name))
    }

    pub(super) fn on(system: &str, home: PathBuf, variable: impl Fn(&str) -> Option<OsString>) -> UserDirs {
        let set = |name: &str| variable(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let ours = |name: &str| set(name).map(|path| std::path::absolute(&path).unwrap_or(path));
        let folder = |xdg: &str, unix: &str, windows: (&str, &str)| {
            let usual = || match system {
                "windows" => set(windows.0).unwrap_or_else(|| home.join(windows.1)),
                "macos" => home.join("Library/Application Support"),
                _ => home.join(unix),
            };
            set(xdg).filter(|path| path.has_root()).unwrap_or_else(usual).join("debate")
        };
        let (roaming, local) = (("APPDATA", "AppData/Roaming"), ("LOCALAPPDATA", "AppData/Local"));
        UserDirs {
            config_file: ours("DEBATE_CONFIG")
                .unwrap_or_else(|| folder("XDG_CONFIG_HOME", ".config", roaming).join("config.toml")),
            state: ours("DEBATE_STATE_DIR").unwrap_or_else(|| folder("XDG_STATE_HOME", ".local/state", local)),
            data: ours("DEBATE_DATA_DIR").unwrap_or_else(|| folder("XDG_DATA_HOME", ".local/share", local)),
            home,
        }
    }

    /// The path with `~` for the home folder.
    pub fn shown(&self, path: &Path) -> String {
        match path.strip_prefix(&self.home) {
            Ok(rest) => rest.iter().fold("~".into(), |shown, part| format!("{shown}/{}", part.display())),
            Err(_) => path.display().to_string(),
        }
    }
}
