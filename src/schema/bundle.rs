//! The schemas that are compiled in. `data/regenerate` writes them.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock, OnceLock};

use super::{CONVENTIONS, ProviderSchema, builtin};
use crate::address::ProviderAddress;

macro_rules! packed {
    ($($name:literal),*) => {
        [$(($name, include_bytes!(concat!("../../data/providers/", $name, ".bin")))),*]
    };
}

static PACKED: [(&str, &[u8]); 16] = packed![
    "archive",
    "aws",
    "azurerm",
    "cloudinit",
    "consul",
    "external",
    "google",
    "helm",
    "http",
    "kubernetes",
    "local",
    "null",
    "random",
    "template",
    "time",
    "tls"
];

pub fn bundled_sources() -> impl Iterator<Item = ProviderAddress> {
    PACKED.iter().map(|(name, _)| ProviderAddress::parse(name))
}

pub fn bundled(source: &ProviderAddress) -> Option<Arc<ProviderSchema>> {
    static BUILTIN: LazyLock<Arc<ProviderSchema>> = LazyLock::new(|| Arc::new(builtin::schema()));
    static OPENED: [OnceLock<Option<Arc<ProviderSchema>>>; 16] = [const { OnceLock::new() }; 16];
    if *source == ProviderAddress::BUILTIN {
        return Some(BUILTIN.clone());
    }
    let wanted = source.as_str().strip_prefix("hashicorp/")?;
    let position = PACKED.iter().position(|(name, _)| *name == wanted)?;
    let open = || ProviderSchema::unpack(Cow::Borrowed(PACKED[position].1)).ok().map(Arc::new);
    OPENED[position].get_or_init(open).clone()
}

/// The bundled provider whose facts hold for `source`: itself, or the one that it is a variant of.
pub fn bundled_facts(source: &ProviderAddress) -> Option<Arc<ProviderSchema>> {
    bundled(source).or_else(|| bundled_sibling(source))
}

/// The bundled provider that `source` is a variant of.
pub(super) fn bundled_sibling(source: &ProviderAddress) -> Option<Arc<ProviderSchema>> {
    let sibling = CONVENTIONS.variants.get(source.as_str())?;
    bundled(&ProviderAddress::parse(sibling))
}

pub(super) fn has(provider_name: &str) -> bool {
    PACKED.iter().any(|(name, _)| *name == provider_name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::address::Mode;

    #[test]
    fn every_bundled_provider_opens_and_has_no_descriptions() {
        for (name, _) in PACKED {
            let provider = bundled(&ProviderAddress::parse(name)).expect(name);
            assert!(provider.version.is_some(), "{name}");
            for mode in [Mode::Managed, Mode::Data] {
                for type_name in provider.type_names(mode).step_by(40) {
                    let block = &provider.resource(mode, type_name).expect(type_name).block;
                    assert!(block.attributes.iter().all(|a| a.description.is_none()));
                }
            }
        }
    }
}
