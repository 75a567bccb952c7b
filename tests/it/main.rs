//! Tests of the `tfsight` program as its users run it.

mod adoption;
mod cases;
mod check;
#[cfg(unix)]
mod confinement;
mod data_sources;
mod environments;
mod every_root;
mod explain;
mod expressions;
mod fmt;
mod layers;
mod limits;
#[cfg(unix)]
mod losses;
mod lsp;
mod one_answer;
mod other_roots;
mod partly_known;
mod preview;
mod preview_actions;
mod preview_inputs;
mod program;
mod provider_versions;
mod providers;
mod random_changes;
mod report;
mod secrets;
mod stacks;
mod status;
mod stored;
#[cfg(target_os = "linux")]
mod team_rules;
mod terragrunt;
mod test_command;
mod trust;
mod tutorial;
