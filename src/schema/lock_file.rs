//! Reads `.terraform.lock.hcl`.

use std::collections::BTreeMap;

use semver::Version;

use super::normalize_source;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LockFile {
    /// By normalized source.
    pub versions: BTreeMap<String, Version>,
    /// It was written by `tofu init`.
    pub is_opentofu: bool,
}

impl LockFile {
    pub fn parse(text: &str) -> anyhow::Result<LockFile> {
        // hcl-rs recurses once for each bracket, and a real lock file nests two deep.
        let deepest = text.bytes().scan(0i32, |depth, byte| {
            *depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
            Some(*depth)
        });
        anyhow::ensure!(deepest.max().unwrap_or(0) < 16, "it nests deeper than a lock file does");
        let body = hcl::parse(text.trim_start_matches('\u{feff}'))?;
        let mut lock = LockFile { is_opentofu: text.contains("\"tofu init\""), ..LockFile::default() };
        for block in body.blocks().filter(|block| block.identifier() == "provider") {
            let Some(source) = block.labels().first().map(hcl::BlockLabel::as_str) else {
                continue;
            };
            lock.is_opentofu |= source.starts_with("registry.opentofu.org/");
            let version = block.body().attributes().find(|a| a.key() == "version");
            let Some(hcl::Expression::String(version)) = version.map(hcl::Attribute::expr) else {
                anyhow::bail!("provider \"{source}\" has no version");
            };
            let version = Version::parse(version)
                .map_err(|_| anyhow::anyhow!("\"{version}\" of provider \"{source}\" is no version"))?;
            lock.versions.insert(normalize_source(source), version);
        }
        Ok(lock)
    }

    /// `source` is normalized.
    pub fn version(&self, source: &str) -> Option<&Version> {
        self.versions.get(source)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_an_opentofu_lock_saved_on_windows() {
        let text = "\u{feff}provider \"registry.opentofu.org/hashicorp/aws\" {\r\n  version = \"4.67.0\"\r\n}";
        let lock = LockFile::parse(text).unwrap();
        assert!(lock.is_opentofu);
        assert_eq!(lock.version("hashicorp/aws"), Some(&Version::new(4, 67, 0)));
    }

    #[test]
    fn a_missing_version_is_named() {
        let error = LockFile::parse("provider \"a/b\" {}").unwrap_err();
        assert_eq!(error.to_string(), "provider \"a/b\" has no version");
    }
}
