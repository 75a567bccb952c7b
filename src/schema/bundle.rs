//! The schemas that are compiled in. `data/regenerate` writes them.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock, OnceLock};

use super::{BUILTIN_SOURCE, ProviderSchema, builtin};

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

pub fn bundled_sources() -> impl Iterator<Item = String> {
    PACKED.iter().map(|(name, _)| format!("hashicorp/{name}"))
}

/// `source` is normalized.
pub fn bundled(source: &str) -> Option<Arc<ProviderSchema>> {
    static BUILTIN: LazyLock<Arc<ProviderSchema>> = LazyLock::new(|| Arc::new(builtin::schema()));
    static OPENED: [OnceLock<Option<Arc<ProviderSchema>>>; 16] = [const { OnceLock::new() }; 16];
    if source == BUILTIN_SOURCE {
        return Some(BUILTIN.clone());
    }
    let wanted = source.strip_prefix("hashicorp/")?;
    let position = PACKED.iter().position(|(name, _)| *name == wanted)?;
    let open = || ProviderSchema::unpack(Cow::Borrowed(PACKED[position].1)).ok().map(Arc::new);
    OPENED[position].get_or_init(open).clone()
}

pub(super) fn has(provider_name: &str) -> bool {
    PACKED.iter().any(|(name, _)| *name == provider_name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Mode;

    #[test]
    fn every_bundled_provider_opens_and_has_no_descriptions() {
        for (name, _) in PACKED {
            let provider = bundled(&format!("hashicorp/{name}")).expect(name);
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
