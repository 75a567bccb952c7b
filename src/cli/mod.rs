//! The command line: a thin front on `workspace`.
//!
//! Start with [`Command`]. Each command has a file with its arguments and a `run`.

mod bundle;
mod check;
mod diff;
mod eval;
mod explain;
mod fetch;
mod fmt;
mod inputs;
mod preview;
mod roots;
mod rules;
mod serve;
mod status;
mod test;
mod trust;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::logging::LogLevel;

const EXAMPLES: &str = "\
Examples:
  tfsight check                      report mistakes in every module under this folder
  tfsight check --fix                and apply the fixes that leave the plan as it is
  tfsight fetch                      download remote modules and providers, with no init
  tfsight preview --since main       show what this branch does to the plan
  tfsight preview --all --since main...
                                     the same for every root that it reaches
  tfsight test                       run the module's .tftest.hcl files
  tfsight eval 'local.subnets'       show a value, with no init
  terraform plan | tfsight explain   tell real changes from noise

Exit status: 0 nothing to report, 1 something to report, 2 a wrong call or unreadable input.";

/// Evaluates Terraform and OpenTofu configurations, with no init and no credentials.
#[derive(Parser)]
#[command(name = "tfsight", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How much to log on standard error
    #[arg(long, global = true, value_enum, default_value = "warn", env = "TFSIGHT_LOG", value_name = "LEVEL")]
    log_level: LogLevel,
}

#[derive(Subcommand)]
enum Command {
    /// Run the language server on standard input and output
    Serve(serve::Arguments),
    /// Report the mistakes in every module under the given folders
    Check(check::Arguments),
    /// Show the plan for a root module, with no init and no credentials
    Preview(preview::Arguments),
    /// Run a module's test files, with no init and no provider
    Test(test::Arguments),
    /// Say which of a real plan is noise, which is real, and why
    Explain(explain::Arguments),
    /// Download the remote modules and the providers that the modules need, into your cache
    Fetch(fetch::Arguments),
    /// List the roots: each module in each of its environments, and each Terragrunt unit
    Roots(roots::Arguments),
    /// Say what tfsight makes of a folder, and why
    Status(status::Arguments),
    /// Let tfsight run the providers installed under a folder
    Trust(trust::Arguments),
    /// List the rules, or explain one
    Rules(rules::Arguments),
    /// Evaluate an expression in a module
    Eval(eval::Arguments),
    /// Format files as `terraform fmt -recursive` does
    Fmt(fmt::Arguments),
    #[command(hide = true)]
    Bundle(bundle::Arguments),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// The formats of a command that has no others.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// How a command that ran to its end came out.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Clean,
    SomethingToReport,
}

impl Outcome {
    fn reporting(something: bool) -> Outcome {
        if something { Outcome::SomethingToReport } else { Outcome::Clean }
    }
}

fn dispatch(command: Command) -> anyhow::Result<Outcome> {
    match command {
        Command::Check(arguments) => check::run(arguments),
        Command::Preview(arguments) => preview::run(arguments),
        Command::Explain(arguments) => explain::run(arguments),
        Command::Test(arguments) => test::run(arguments),
        Command::Fetch(arguments) => fetch::run(arguments),
        Command::Roots(arguments) => roots::run(arguments),
        Command::Status(arguments) => status::run(arguments),
        Command::Trust(arguments) => trust::run(arguments),
        Command::Rules(arguments) => rules::run(arguments),
        Command::Eval(arguments) => eval::run(arguments),
        Command::Fmt(arguments) => fmt::run(arguments),
        Command::Serve(arguments) => serve::run(arguments),
        Command::Bundle(arguments) => bundle::run(arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tfsight", &mut script);
            std::io::stdout().write_all(&script)?;
            Ok(Outcome::Clean)
        }
    }
}

pub fn run() -> ExitCode {
    let cli = Cli::parse();
    crate::logging::start(cli.log_level);
    let outcome = dispatch(cli.command);
    crate::provider::stop_all();
    match outcome {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::SomethingToReport) => ExitCode::from(1),
        Err(error)
            if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
