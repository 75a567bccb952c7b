//! Terraform's names for things: resources, module instances, providers, and attributes inside a value.
//!
//! Start with [`Address`], which is what a plan, a state and a `moved` block use. [`Target`] says what a
//! reference in an expression names.

mod attribute;
mod instance;
mod key;
mod module_source;
mod provider;
mod quoted;
mod reference;
mod resource;

pub use attribute::{AttributePath, WrittenPath, path_step, value_at};
pub use instance::Address;
pub use key::InstanceKey;
pub use module_source::{ModuleSource, credentials_in};
pub use provider::{ProviderAddress, implied_provider};
pub use quoted::{as_expression, list_items};
pub use reference::{Mention, Name, Target, embedded_stack};
pub use resource::{Mode, ResourceName};

/// The hosts that an address without one means, to Terraform and to OpenTofu.
const PUBLIC_REGISTRIES: [&str; 2] = ["registry.terraform.io", "registry.opentofu.org"];
