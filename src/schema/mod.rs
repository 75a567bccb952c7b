//! What is known of providers: schemas, probed facts, and which of them fits a configuration.
//!
//! Start with [`BlockSchema`]. [`Catalog::select`] chooses among the versions.

mod backends;
mod block;
mod builtin;
mod bundle;
mod catalog;
mod constraint;
mod conventions;
mod facts;
mod history;
mod import_id;
mod json;
mod knowledge;
mod knowledge_file;
pub mod limits;
mod lock_file;
mod name_pattern;
mod provider;
mod stored;
mod team_rules;

pub use backends::{BACKENDS, BackendBody, BackendMember, RecordedBackends};
pub use block::{AttributeSchema, BlockSchema, IdentityAttribute, NestedBlock, Nesting, ResourceSchema};
pub use builtin::builtin_block_since;
pub use bundle::{bundled, bundled_sources, is_bundled};
pub use catalog::{Catalog, SelectedSchema, VersionFit};
pub use constraint::Constraint;
pub use conventions::CONVENTIONS;
pub use facts::{AfterUpdate, Allowed, Facts, Range, Rewrite, Unset};
pub use history::{Absence, Declaration, Recording, Versions, record};
pub use import_id::ImportIds;
pub use json::parse_json;
pub use knowledge::{Knowledge, KnowledgeBlock};
pub use lock_file::LockFile;
pub use provider::{FunctionSchema, Parameter, ProviderParts, ProviderSchema};
pub use team_rules::TeamRule;

use crate::address::ProviderAddress;

/// Reads a provider's address. OpenTofu's mirror of a bundled provider counts as that provider.
pub fn provider_address(text: &str) -> ProviderAddress {
    let address = ProviderAddress::parse(text);
    match address.as_str().strip_prefix("opentofu/") {
        Some(name) if bundle::has(&ProviderAddress::parse(name)) => ProviderAddress::parse(name),
        _ => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_of_both_registries_are_one() {
        for source in
            ["aws", "HashiCorp/AWS", "registry.terraform.io/hashicorp/aws", "registry.opentofu.org/hashicorp/aws"]
        {
            assert_eq!(provider_address(source).as_str(), "hashicorp/aws");
        }
        assert_eq!(provider_address("example.com/a/aws").as_str(), "example.com/a/aws");
    }
}
