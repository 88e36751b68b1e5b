//! Which files hold credentials, by name and by content.

use std::path::Path;

const FOLDERS: &[&str] = &[".ssh", ".gnupg", ".aws", ".azure", ".kube", ".password-store", ".secrets"];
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
    ".dev.vars",
    ".s3cfg",
    "credentials",
    "kubeconfig",
];
const EXTENSIONS: &[&str] =
    &["env", "pem", "key", "p8", "p12", "pfx", "ppk", "jks", "keystore", "keytab", "kdbx", "tfstate", "tfvars"];
/// Secret as data (`secrets.yaml`), but not as code or prose (`secrets.rs`).
const DATA_STEMS: &[&str] = &["secret", "secrets", "credentials", ".secrets", ".credentials"];
const DATA_EXTENSIONS: &[&str] = &["json", "yaml", "yml", "toml", "ini", "txt", "xml", "properties", "csv"];
/// Files in which other tools keep their tokens.
const IN_FOLDER: &[(&str, &str)] = &[(".docker", "config.json"), (".codex", "auth.json"), ("gh", "hosts.yml")];
const SSH_KEYS: &[&str] = &["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const SAMPLE_ENDINGS: &[&str] = &[".example", ".sample", ".template", ".dist", ".pub"];
const BACKUP_ENDINGS: &[&str] = &["~", ".bak", ".backup", ".old", ".orig"];

pub fn is_secret_path(path: &Path) -> bool {
    let names: Vec<String> = path.iter().map(|name| folded(&name.to_string_lossy())).collect();
    let in_tool_folder = |(folder, file): &(&str, &str)| matches!(&names[..], [.., a, b] if a == folder && b == file);
    is_in_secret_folder(path)
        || names.last().is_some_and(|name| is_secret_name(name))
        || IN_FOLDER.iter().any(in_tool_folder)
}

pub fn is_in_secret_folder(path: &Path) -> bool {
    path.iter().any(|name| FOLDERS.contains(&folded(&name.to_string_lossy()).as_str()))
}

pub fn is_in_git_folder(path: &Path) -> bool {
    path.iter().any(|name| folded(&name.to_string_lossy()) == ".git")
}

/// macOS and Windows ignore case. Windows also ignores trailing dots and spaces, and a `:stream` suffix.
fn folded(name: &str) -> String {
    name.split(':').next().unwrap_or(name).trim_end_matches(['.', ' ']).to_ascii_lowercase()
}

fn is_secret_name(name: &str) -> bool {
    let name = BACKUP_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
    if SAMPLE_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        return false;
    }
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    NAMES.contains(&name)
        || EXTENSIONS.contains(&extension)
        || [".env.", ".env-", ".env_"].iter().chain(SSH_KEYS).any(|start| name.starts_with(start))
        || (DATA_STEMS.contains(&stem) && DATA_EXTENSIONS.contains(&extension))
}

/// Whether a private key is in the text. Prose or code that only names a key's header does not count.
pub fn holds_private_key(text: &str) -> bool {
    let follows = |marker: &'static str| text.match_indices(marker).map(move |(at, _)| &text[at + marker.len()..]);
    let mut armoured = text.match_indices("-----BEGIN ").filter_map(|(at, _)| {
        let header = text[at..].get(..text[at..].floor_char_boundary(600))?;
        let (label, rest) = header.trim_start_matches('-').split_once("-----")?;
        label.contains("PRIVATE KEY").then_some(rest)
    });
    armoured.any(starts_with_key_material)
        || follows("PuTTY-User-Key-File-").next().is_some() && text.contains("\nPrivate-Lines:")
        || follows("AGE-SECRET-KEY-1").any(|rest| rest.bytes().take(50).filter(u8::is_ascii_alphanumeric).count() == 50)
}

fn starts_with_key_material(rest: &str) -> bool {
    let is_encoded = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    let rest = rest.replace("\\n", "\n");
    let next_line = rest.lines().skip(1).map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    let is_one_token =
        next_line.starts_with(is_encoded) && next_line.chars().all(|c| is_encoded(c) || "-_".contains(c));
    is_one_token || rest.split(|c| !is_encoded(c)).any(|run| run.len() >= 60)
}
