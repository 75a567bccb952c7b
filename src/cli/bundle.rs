//! `tfsight bundle`, for tfsight's own developers: `data/regenerate` calls it.

use std::path::{Path, PathBuf};

use anyhow::Context;
use indicatif::ProgressBar;

use super::Outcome;
use crate::address::{Mode, ProviderAddress};
use crate::provider;
use crate::schema::{BlockSchema, ProviderSchema};

const COMPRESSION_LEVEL: i32 = 12;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of the packed schemas.
    #[arg(long)]
    out: PathBuf,
    /// Probe only the types whose names match, and leave the others without facts.
    #[arg(long, value_name = "REGEX")]
    only: Option<regex::Regex>,
    /// Probe nothing: print the facts in the folder, a line of JSON for each argument.
    #[arg(long)]
    print: bool,
    /// Providers' programs, each named `terraform-provider-NAME_vVERSION`.
    programs: Vec<PathBuf>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let wanted = |type_name: &str| arguments.only.as_ref().is_none_or(|only| only.is_match(type_name));
    for program in &arguments.programs {
        let (name, version) = name_and_version(program)
            .with_context(|| format!("{} is not named terraform-provider-NAME_vVERSION", program.display()))?;
        let file = arguments.out.join(format!("{name}.bin"));
        if arguments.print {
            let schema = ProviderSchema::unpack(std::fs::read(&file)?.into())?;
            for type_name in schema.type_names(Mode::Managed).filter(|name| wanted(name)) {
                let resource = schema.resource(Mode::Managed, type_name).context("the file is damaged")?;
                print_facts(type_name, &[], &resource.block);
            }
            continue;
        }
        let progress = ProgressBar::no_length();
        let mut parts = provider::probe(name, program, wanted, &progress)?;
        progress.finish_and_clear();
        parts.source = ProviderAddress::parse(name);
        parts.version = Some(version);
        std::fs::write(&file, parts.pack(COMPRESSION_LEVEL)?)?;
        eprintln!("wrote {}", file.display());
    }
    Ok(Outcome::Clean)
}

fn name_and_version(program: &Path) -> Option<(&str, semver::Version)> {
    let (name, version) = program.file_name()?.to_str()?.strip_prefix("terraform-provider-")?.split_once("_v")?;
    Some((name, version.split('_').next()?.parse().ok()?))
}

fn print_facts(type_name: &str, path: &[&str], block: &BlockSchema) {
    let attributes = block.attributes.iter().map(|a| (&a.name, a.is_configurable(), &a.facts));
    for (name, configurable, facts) in attributes.chain(block.blocks.iter().map(|b| (&b.name, true, &b.facts))) {
        let path = [path, &[name.as_str()]].concat();
        let inner = block.inner(name);
        let line = serde_json::json!({
            "type": type_name, "path": path, "configurable": configurable, "block": inner.is_some(), "facts": facts,
        });
        println!("{line}");
        if let Some((_, inner)) = inner {
            print_facts(type_name, &path, inner);
        }
    }
}
