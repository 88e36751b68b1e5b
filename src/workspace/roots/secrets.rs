//! Which files hold credentials, judged by their names.

use std::path::Path;

/// Folders in which other tools keep credentials. Nothing in them is read.
const TOOL_FOLDERS: &[&str] = &[".ssh", ".gnupg", ".aws", ".azure", ".kube", ".password-store", ".secrets"];
const NAMES: &[&str] = &[
    ".envrc",
    ".netrc",
    "_netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".my.cnf",
    ".htpasswd",
    ".git-credentials",
    ".dockercfg",
    ".vault-token",
    ".vault_pass",
    ".dev.vars",
    ".s3cfg",
    "credentials",
    "kubeconfig",
];
const EXTENSIONS: &[&str] = &[
    "env",
    "pem",
    "key",
    "p8",
    "p12",
    "pfx",
    "ppk",
    "jks",
    "keystore",
    "keytab",
    "kdbx",
    "tfstate",
    "tfvars",
    "secret",
    "secrets",
    "kubeconfig",
];
/// These words mark a data file as secret (`secrets.yaml`), but not code or prose (`secrets.rs`).
const SECRET_WORDS: &[&str] = &["secret", "secrets", "credentials"];
const DATA_EXTENSIONS: &[&str] =
    &["json", "jsonc", "yaml", "yml", "toml", "ini", "cfg", "conf", "txt", "xml", "properties", "csv"];
/// Files without an extension that are known to hold no secret, even in a folder or a thread named `secrets`.
const PLAIN_NAMES: &[&str] = &["schema-version", "readme", "license", "makefile", "dockerfile", "build", ".gitignore"];
/// Text files that hold a single credential.
const CREDENTIAL_STEMS: &[&str] = &["password", "passwords", "db_password", "token", "api_key", "apikey"];
/// Files in which other tools keep their tokens, as (folder, file).
const TOKEN_FILES: &[(&str, &str)] =
    &[(".docker", "config.json"), (".codex", "auth.json"), ("gh", "hosts.yml"), (".gemini", "oauth_creds.json")];
const SECRET_PREFIXES: &[&str] = &[".env.", ".env-", ".env_", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
/// Parts of a name that mark the file as safe to publish, as in `.env.example` and `secrets.sample.yaml`.
const SAMPLE_PARTS: &[&str] = &["example", "sample", "template", "dist", "pub", "schema"];
const BACKUP_ENDINGS: &[&str] = &["~", ".bak", ".backup", ".old", ".orig"];

pub fn is_secret_path(path: &Path) -> bool {
    let name = normalised_file_name(path);
    let folder = path.parent().map(normalised_file_name).unwrap_or_default();
    is_in_tool_folder(path) || is_secret_name(&name) || TOKEN_FILES.contains(&(folder.as_str(), name.as_str()))
}

/// Whether the file is data in a folder such as `secrets/`. Code and prose there, such as `secrets/mod.rs`, are not.
///
/// `path` starts at a root, so that a project which is itself kept in such a folder stays readable.
pub fn is_data_in_secrets_folder(path: &Path) -> bool {
    let mut folders = path.parent().into_iter().flat_map(Path::iter);
    if !folders.any(|folder| SECRET_WORDS.contains(&normalised(&folder.to_string_lossy()).as_str())) {
        return false;
    }
    let name = normalised_file_name(path);
    let name = without_backup_ending(&name);
    let is_data = match name.trim_start_matches('.').rsplit_once('.') {
        Some((_, extension)) => DATA_EXTENSIONS.contains(&extension),
        None => !PLAIN_NAMES.contains(&name),
    };
    is_data && !is_sample(name)
}

pub fn is_in_tool_folder(path: &Path) -> bool {
    path.iter().any(|name| TOOL_FOLDERS.contains(&normalised(&name.to_string_lossy()).as_str()))
}

pub fn is_in_git_folder(path: &Path) -> bool {
    path.iter().any(|name| normalised(&name.to_string_lossy()) == ".git")
}

fn normalised_file_name(path: &Path) -> String {
    normalised(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// macOS and Windows ignore case. Windows also ignores trailing dots and spaces, and a `:stream` suffix.
fn normalised(name: &str) -> String {
    name.split(':').next().unwrap_or(name).trim_end_matches(['.', ' ']).to_ascii_lowercase()
}

fn without_backup_ending(name: &str) -> &str {
    BACKUP_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name)
}

/// The marker must be the extension, or come just before that of a data file: `example.com.key` is a real key.
fn is_sample(name: &str) -> bool {
    match name.split('.').collect::<Vec<_>>()[..] {
        [_, .., marker] if SAMPLE_PARTS.contains(&marker) => true,
        [_, .., marker, extension] => SAMPLE_PARTS.contains(&marker) && DATA_EXTENSIONS.contains(&extension),
        _ => false,
    }
}

fn is_secret_name(name: &str) -> bool {
    let name = without_backup_ending(name);
    if is_sample(name) {
        return false;
    }
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    NAMES.contains(&name)
        || EXTENSIONS.contains(&extension)
        || SECRET_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || (DATA_EXTENSIONS.contains(&extension) && stem.split('.').any(marks_data_as_secret))
        || (extension == "txt" && CREDENTIAL_STEMS.contains(&stem.replace('-', "_").as_str()))
}

/// `part` is one of the dotted parts of a data file's name, such as `secrets` or `prod` in `secrets.prod.yaml`.
fn marks_data_as_secret(part: &str) -> bool {
    let words: Vec<&str> = part.split(['-', '_']).collect();
    match words[..] {
        ["tfvars" | "tfstate"] | ["secrets" | "credentials", ..] | ["client", "secret", ..] => true,
        // `app-secret.yaml` holds a secret, while `secret-scanning.yml` is about secrets.
        [.., last] => SECRET_WORDS.contains(&last),
        [] => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_withheld(path: &str) -> bool {
        is_secret_path(Path::new(path)) || is_data_in_secrets_folder(Path::new(path))
    }

    #[test]
    fn secret_data_is_known_under_its_usual_names() {
        for path in [
            "secrets.prod.yaml",
            "config/prod.secrets.yml",
            "k8s/app-secret.yaml",
            "secrets-staging.json",
            "client_secret_123.apps.json",
            "gcp_credentials.json",
            "prod.tfvars.json",
            "prod.auto.tfvars",
            "terraform.tfstate.backup",
            "db_password.txt",
            "example.com.key",
            "secrets/db_password.txt",
            "deploy/Secrets/prod/eu/stripe",
            "config/credentials/production.yml.bak",
        ] {
            assert!(is_withheld(path), "{path}");
        }
    }

    #[test]
    fn code_prose_and_samples_about_secrets_are_not_secret() {
        for path in [
            "src/secrets/mod.rs",
            "secrets/README.md",
            "threads/secrets/schema-version",
            "secrets/db_password.txt.example",
            "secrets.example.yaml",
            "secrets.schema.json",
            ".github/workflows/secret-scanning.yml",
            "docs/secrets.md",
            "secretary.json",
            "templates/password_reset.txt",
            "tokens.json",
        ] {
            assert!(!is_withheld(path), "{path}");
        }
    }
}
