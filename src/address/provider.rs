//! The source address of a provider, such as `hashicorp/aws`.

use std::fmt;

use smol_str::{SmolStr, format_smolstr};

use super::PUBLIC_REGISTRIES;

/// `[HOST/]NAMESPACE/NAME` in lower case, so that two spellings of one address are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ProviderAddress(SmolStr);

impl ProviderAddress {
    /// The provider that is part of Terraform itself.
    pub const BUILTIN: ProviderAddress = ProviderAddress(SmolStr::new_static("terraform.io/builtin/terraform"));

    /// A bare name gets the namespace that Terraform implies for it. Text that a user wrote goes through
    /// `schema::provider_address`, which also knows OpenTofu's mirrors of the bundled providers.
    pub fn parse(text: &str) -> ProviderAddress {
        let text = text.trim().to_ascii_lowercase();
        let short =
            PUBLIC_REGISTRIES.iter().find_map(|host| text.strip_prefix(host)?.strip_prefix('/')).unwrap_or(&text);
        match short {
            "terraform" => ProviderAddress::BUILTIN,
            name if !name.contains('/') => ProviderAddress(format_smolstr!("hashicorp/{name}")),
            _ => ProviderAddress(short.into()),
        }
    }

    /// The last part, such as `aws`.
    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    /// The namespace and the name, unless the address has a host of its own.
    pub fn in_public_registry(&self) -> Option<(&str, &str)> {
        self.0.split_once('/').filter(|(_, name)| !name.contains('/'))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ProviderAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The local name of the provider that a resource of this type has, unless its `provider` names another.
pub fn implied_provider(type_name: &str) -> &str {
    type_name.split('_').next().unwrap_or_default()
}
