//! Paths as text. Terraform writes them with forward slashes on every system.

use std::path::{Path, PathBuf};

/// The usual file systems of Windows and macOS find a file under any case of its name.
const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// As [`slashed`], but the empty path is `.`.
pub fn slashed_or_dot(path: &Path) -> String {
    if path.as_os_str().is_empty() { ".".to_owned() } else { slashed(path) }
}

/// The last name in a path. It is empty if there is none, or if that is not Unicode.
pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// The relative path from the folder `base` to `path`. Where there is none, as to another drive, it is `path` itself.
pub fn way_to(path: &Path, base: &Path) -> PathBuf {
    pathdiff::diff_paths(path, base).unwrap_or_else(|| path.to_owned())
}

/// The path with each name in the case that it has on disk, so that one file has one path. Links stay as they are.
pub fn in_real_case(path: PathBuf) -> PathBuf {
    if !IGNORES_CASE || dunce::canonicalize(&path).is_ok_and(|real| real == path) {
        return path;
    }
    let mut spelled = PathBuf::new();
    for step in path.components() {
        spelled.push(step);
        let Ok(real) = dunce::canonicalize(&spelled) else { continue };
        if let Some(name) = real.file_name()
            && name.to_string_lossy().to_lowercase() == step.as_os_str().to_string_lossy().to_lowercase()
        {
            spelled.set_file_name(name);
        }
    }
    spelled
}
