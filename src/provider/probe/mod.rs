//! Learns facts by putting questions to a provider that has made-up credentials and no network.
//!
//! Only the regeneration of the bundle comes here: a workspace's providers are never configured.
//!
//! Start with [`probe`]. `stage.rs` has the made-up settings of each provider.

mod defaults;
mod dependencies;
mod error_texts;
mod experiment;
mod limits;
mod replacement;
mod rewrites;
mod samples;
mod session;
mod shape;
mod stage;
mod validation;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Context;
use indicatif::ProgressBar;
use parking_lot::Mutex;
use rayon::prelude::*;
use semver::Version;
use smol_str::SmolStr;

use self::experiment::Experiment;
use self::session::Session;
use self::stage::ProbeSettings;
use crate::address::Mode;
use crate::schema::limits::Limit;
use crate::schema::{ProviderParts, ResourceSchema};

/// More than there are processors, as a provider sometimes waits for a cloud that never answers.
const PARALLEL_TYPES: usize = 3;

/// The provider `name` in one release, and which of its types to ask about.
pub struct Subject<'a> {
    pub name: &'a str,
    pub version: &'a Version,
    pub program: &'a Path,
    pub wanted: &'a (dyn Fn(&str) -> bool + Sync),
}

/// The provider's schemas, with facts for the wanted types.
pub fn probe(provider: &Subject, progress: &ProgressBar) -> anyhow::Result<ProviderParts> {
    for_each_type(provider, progress, |stage, mut subject, schema| {
        validation::probe(&mut subject);
        if subject.mode == Mode::Managed {
            for (argument, values) in stage.samples(subject.type_name) {
                if let Some(id) = subject.shape.child(None, argument) {
                    subject.samples[id] = values.map(Into::into);
                }
            }
            defaults::probe(&mut subject);
            replacement::probe(&mut subject);
            rewrites::probe(&mut subject);
            dependencies::probe(&mut subject);
        }
        schema.legacy = subject.legacy;
        for (node, facts) in subject.shape.nodes.iter().zip(subject.facts) {
            if let Some(slot) = schema.block.facts_mut(&node.path) {
                *slot = facts;
            }
        }
    })
}

/// What the validators of the wanted types ask for, by their qualified names.
pub fn probe_limits(provider: &Subject, progress: &ProgressBar) -> anyhow::Result<BTreeMap<SmolStr, Limit>> {
    let found = Mutex::new(BTreeMap::new());
    for_each_type(provider, progress, |_, mut subject, _| {
        let body = limits::probe(&mut subject);
        if !body.members.is_empty() || !body.one_of.is_empty() {
            found.lock().insert(subject.mode.qualify(subject.type_name), body);
        }
    })?;
    Ok(found.into_inner())
}

fn for_each_type(
    &Subject { name, version, program, wanted }: &Subject,
    progress: &ProgressBar,
    study: impl Fn(&ProbeSettings, Experiment, &mut ResourceSchema) + Sync,
) -> anyhow::Result<ProviderParts> {
    let stage = ProbeSettings::open()?;
    let failed = || format!("the provider {}", program.display());
    let mut parts = session::start(program, &stage).and_then(|p| p.schemas()).with_context(failed)?;
    parts.drop_descriptions();
    let provider_block = parts.provider_block.clone().unwrap_or_default();
    let mut types: Vec<_> =
        parts.types.iter_mut().filter(|((mode, name), _)| *mode <= Mode::Data && wanted(name)).collect();
    if types.is_empty() {
        return Ok(parts);
    }
    let session = |variant| {
        let settings = samples::from_json(&stage.settings(name, version.major, variant), &provider_block);
        Session::open(program, &stage, settings).with_context(failed)
    };
    let sessions = [session(0)?, session(1)?];
    progress.set_length(types.len() as u64);
    let threads = rayon::ThreadPoolBuilder::new().num_threads(PARALLEL_TYPES).build()?;
    threads.install(|| {
        types.iter_mut().par_bridge().for_each(|((mode, type_name), schema)| {
            let block = schema.block.clone();
            study(&stage, Experiment::new(&sessions, *mode, type_name, &block), schema);
            progress.inc(1);
        });
    });
    Ok(parts)
}
