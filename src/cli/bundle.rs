//! `tfsight bundle`, for tfsight's own developers: `data/regenerate` calls it.

use std::path::{Path, PathBuf};

use anyhow::Context;
use indicatif::ProgressBar;
use semver::Version;

use super::Outcome;
use crate::address::{Mode, ProviderAddress};
use crate::provider;
use crate::schema::{BlockSchema, ProviderSchema, Recording, record};

const COMPRESSION_LEVEL: i32 = 12;

/// Marks a recording that has facts.
const PROBED: &str = "+facts";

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
    /// Probe what the validators ask of texts, and write that as `NAME-MAJOR.jsonl` in place of the schemas.
    #[arg(long)]
    limits: bool,
    /// A provider's folder of packed schemas, named `VERSION.bin` or `VERSION+facts.bin`, to make its history from.
    #[arg(long, value_name = "DIR")]
    releases: Option<PathBuf>,
    /// A release that is known to be the last of its major version.
    #[arg(long, value_name = "VERSION")]
    last_of_major: Vec<Version>,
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
        let subject = provider::Subject { name, version: &version, program, wanted: &wanted };
        if arguments.limits {
            write_limits(&subject, &progress, &arguments.out)?;
            continue;
        }
        let mut parts = provider::probe(&subject, &progress)?;
        progress.finish_and_clear();
        parts.source = ProviderAddress::parse(name);
        parts.version = Some(version);
        std::fs::write(&file, parts.pack(COMPRESSION_LEVEL)?)?;
        eprintln!("wrote {}", file.display());
    }
    if let Some(releases) = &arguments.releases {
        write_history(releases, &arguments.last_of_major, &arguments.out)?;
    }
    Ok(Outcome::Clean)
}

fn write_limits(subject: &provider::Subject, progress: &ProgressBar, out: &Path) -> anyhow::Result<()> {
    let mut table = format!("{} {}\n", subject.name, subject.version);
    for (key, body) in provider::probe_limits(subject, progress)? {
        table += &format!("{key}\t{}\n", serde_json::to_string(&body)?);
    }
    progress.finish_and_clear();
    Ok(std::fs::write(out.join(format!("{}-{}.jsonl", subject.name, subject.version.major)), table)?)
}

/// Writes `NAME.bin`, which is the newest release, and `NAME.history`.
fn write_history(releases: &Path, last_of_major: &[Version], out: &Path) -> anyhow::Result<()> {
    let mut recordings = Vec::new();
    for entry in std::fs::read_dir(releases).with_context(|| format!("cannot list {}", releases.display()))? {
        let path = entry?.path();
        let damaged = || format!("{} is no packed schema", path.display());
        let schema = ProviderSchema::unpack(std::fs::read(&path)?.into()).with_context(damaged)?;
        let version = schema.version.clone().with_context(damaged)?;
        let is_probed = path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with(PROBED));
        recordings.push((Recording { version, schema, is_probed }, path));
    }
    // Of two recordings of one release, that with facts stays.
    recordings.sort_by_key(|(recording, _)| (recording.version.clone(), !recording.is_probed));
    recordings.dedup_by_key(|(recording, _)| recording.version.clone());
    let (recordings, paths): (Vec<_>, Vec<_>) = recordings.into_iter().unzip();
    let (newest, path) = recordings.last().zip(paths.last()).context("no release is recorded")?;
    let name = newest.schema.name();
    std::fs::write(out.join(format!("{name}.history")), record(&recordings, last_of_major)?)?;
    std::fs::copy(path, out.join(format!("{name}.bin")))?;
    eprintln!("recorded {} releases of {name}", recordings.len());
    Ok(())
}

fn name_and_version(program: &Path) -> Option<(&str, Version)> {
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
