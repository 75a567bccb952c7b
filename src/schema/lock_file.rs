//! Reads `.terraform.lock.hcl`.

use std::collections::BTreeMap;

use anyhow::bail;
use semver::Version;

use super::provider_address;
use crate::address::ProviderAddress;
use crate::syntax::{self, ExprKind, FileId, LineIndex};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LockFile {
    pub versions: BTreeMap<ProviderAddress, Version>,
    /// It was written by `tofu init`.
    pub is_opentofu: bool,
}

impl LockFile {
    pub fn parse(text: &str) -> anyhow::Result<LockFile> {
        let file = syntax::parse(FileId::NONE, text.into());
        if let Some(error) = file.errors.first() {
            bail!("line {}: {}", LineIndex::new(file.text.clone()).line_of(error.span.start) + 1, error.message);
        }
        let mut lock = LockFile { is_opentofu: text.contains("\"tofu init\""), ..LockFile::default() };
        for block in file.body.blocks_named("provider") {
            let Some(source) = block.labels.first().map(|label| &label.text) else { continue };
            lock.is_opentofu |= source.starts_with("registry.opentofu.org/");
            let Some(ExprKind::String(version)) = block.body.attribute("version").map(|given| &given.value.kind) else {
                bail!("provider \"{source}\" has no version");
            };
            let Ok(version) = Version::parse(version) else {
                bail!("\"{version}\" of provider \"{source}\" is no version");
            };
            lock.versions.insert(provider_address(source), version);
        }
        Ok(lock)
    }

    pub fn version(&self, source: &ProviderAddress) -> Option<&Version> {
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
        assert_eq!(lock.version(&ProviderAddress::parse("aws")), Some(&Version::new(4, 67, 0)));
    }

    #[test]
    fn a_long_chain_of_operators_is_an_error() {
        assert!(LockFile::parse(&format!("a = {}", "!".repeat(100_000))).is_err());
    }

    #[test]
    fn a_missing_version_is_named() {
        let error = LockFile::parse("provider \"a/b\" {}").unwrap_err();
        assert_eq!(error.to_string(), "provider \"a/b\" has no version");
    }
}
