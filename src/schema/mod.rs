//! What is known of providers: schemas, probed facts, and which of them fits a configuration.

mod block;
mod builtin;
mod bundle;
mod catalog;
mod constraint;
mod facts;
mod import_id;
mod json;
mod knowledge;
mod lock_file;
mod provider;
mod stored;

pub use block::{AttributeSchema, BlockSchema, IdentityAttribute, NestedBlock, Nesting, ResourceSchema};
pub use bundle::{bundled, bundled_sources};
pub use catalog::{Catalog, Fit, Selected};
pub use constraint::Constraint;
pub use facts::{AfterUpdate, Allowed, Facts, Range, Rewrite, Unset, escaped_as_go_does};
pub use import_id::ImportIds;
pub use json::parse_json;
pub use knowledge::{Knowledge, Lore};
pub use lock_file::LockFile;
pub use provider::{FunctionSchema, Mode, Parameter, ProviderParts, ProviderSchema};

pub const BUILTIN_SOURCE: &str = "terraform.io/builtin/terraform";

/// The form in which sources are compared: lower case, without a public registry's host.
pub fn normalize_source(source: &str) -> String {
    let source = source.trim().to_ascii_lowercase();
    let short = ["registry.terraform.io/", "registry.opentofu.org/"]
        .iter()
        .find_map(|host| source.strip_prefix(host))
        .unwrap_or(&source);
    match short.split_once('/') {
        None if short == "terraform" => BUILTIN_SOURCE.to_owned(),
        None => format!("hashicorp/{short}"),
        Some(("opentofu", name)) if bundle::has(name) => format!("hashicorp/{name}"),
        Some(_) => short.to_owned(),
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
            assert_eq!(normalize_source(source), "hashicorp/aws");
        }
        assert_eq!(normalize_source("example.com/a/aws"), "example.com/a/aws");
    }
}
