//! tfsight evaluates Terraform and OpenTofu configurations for editors and CI.
//!
//! The supported interface is the `tfsight` program; this crate exports only its entry point.

mod address;
mod analysis;
mod cli;
mod config;
mod diagnostic;
mod eval;
mod fetch;
#[cfg(fuzzing)]
pub mod fuzz;
mod ide;
mod logging;
mod lsp;
mod model;
mod paths;
mod plan;
mod policy;
mod provider;
mod rules;
mod schema;
mod syntax;
mod terragrunt;
mod testing;
mod value;
mod workspace;

/// Runs the `tfsight` program with this process's arguments.
pub fn run() -> std::process::ExitCode {
    // The main thread has only one megabyte of stack on Windows.
    let thread = std::thread::Builder::new().stack_size(lsp::STACK_BYTES).spawn(cli::run).expect("a thread to run on");
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
