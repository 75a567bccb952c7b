//! What the files add up to: which folders are modules and roots, what they call, and their inputs and settings.
//!
//! Start with [`ModuleSetup`], which gathers all that a run of one module needs to know about its surroundings.

mod descriptions;
mod env_vars;
mod fetched;
mod given_data;
mod graph;
mod inputs;
mod modules;
mod options;
mod providers;
mod requirements;
mod root;
mod secrets;
mod settings;
mod setup;
mod status;
mod status_report;
mod summary;
mod trust;

pub use descriptions::DescribedSchemas;
pub use env_vars::{DEFAULT_DATA_DIR, EnvVars};
pub use graph::Graph;
pub use inputs::{command_line_value, is_automatic};
pub use modules::Manifest;
pub use options::{GivenInput, Options};
pub use providers::{Hosted, Providers};
pub use requirements::ResolvedCall;
pub use root::{Environment, Role, Root, stem_of};
pub use settings::{Pattern, SETTINGS_FILE, Settings};
pub use setup::ModuleSetup;
pub use trust::{TrustList, trust_file};
