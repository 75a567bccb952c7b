//! Writes a history from the schemas of its releases. Only the regeneration of the bundle comes here.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Context;
use rayon::prelude::*;
use semver::Version;
use smol_str::SmolStr;

use super::change::{Change, differences};
use super::{History, Release, TypeEntry, TypeHead, TypeHistory};
use crate::address::Mode;
use crate::schema::{BlockSchema, FunctionSchema, ProviderSchema, ResourceSchema, stored};

const COMPRESSION_LEVEL: i32 = 19;

pub struct Recording {
    pub version: Version,
    pub schema: ProviderSchema,
    pub is_probed: bool,
}

/// Gives the packed history of `recordings`, which have the oldest first. No release is known to have followed
/// those in `last_of_major` within their major version.
pub fn record(recordings: &[Recording], last_of_major: &[Version]) -> anyhow::Result<Vec<u8>> {
    let names: BTreeSet<(Mode, &str)> = recordings.iter().flat_map(|recording| recording.schema.all_types()).collect();
    let recorded = names.into_par_iter().map(|(mode, name)| {
        let (releases, past) = record_type(recordings, mode, name).with_context(|| format!("{name} is damaged"))?;
        let is_unchanged = past.removed.is_none() && past.heads.is_empty() && past.changes.is_empty();

        let frame = if is_unchanged { Vec::new() } else { stored::to_frame(&past, COMPRESSION_LEVEL)? };
        Ok((TypeEntry { mode, name: name.into(), releases, frame: 0..0 }, frame))
    });
    let mut types = Vec::new();
    let mut frames = Vec::new();
    for (entry, frame) in recorded.collect::<anyhow::Result<Vec<_>>>()? {
        types.push(TypeEntry { frame: frames.len()..frames.len() + frame.len(), ..entry });
        frames.extend(frame);
    }
    let history = History {
        releases: releases(recordings, last_of_major),
        provider_block: provider_block(recordings),
        functions: functions(recordings),
        types,
        frames: &[],
    };
    Ok([postcard::to_stdvec(&history)?, frames].concat())
}

fn releases(recordings: &[Recording], last_of_major: &[Version]) -> Vec<Release> {
    let directly_follows = |earlier: &Version, later: &Version| {
        *later == Version::new(earlier.major, earlier.minor, earlier.patch + 1)
            || *later == Version::new(earlier.major, earlier.minor + 1, 0)
            || *later == Version::new(earlier.major + 1, 0, 0) && last_of_major.contains(earlier)
    };
    let release = |(position, recording): (usize, &Recording)| Release {
        version: recording.version.clone(),
        is_probed: recording.is_probed,
        follows_a_gap: position == 0 || !directly_follows(&recordings[position - 1].version, &recording.version),
        is_last_of_major: last_of_major.contains(&recording.version),
    };
    recordings.iter().enumerate().map(release).collect()
}

fn provider_block(recordings: &[Recording]) -> Vec<Change> {
    let block = |release: usize| recordings[release].schema.provider_block().unwrap_or_default();
    let mut changes = Vec::new();
    for release in (1..recordings.len()).rev() {
        differences(&block(release - 1), &block(release), release, &[], &mut changes);
    }
    changes
}

fn functions(recordings: &[Recording]) -> Vec<(Range<usize>, SmolStr, Arc<FunctionSchema>)> {
    let mut found: Vec<(Range<usize>, SmolStr, Arc<FunctionSchema>)> = Vec::new();
    for (release, Recording { schema, .. }) in recordings.iter().enumerate() {
        for (name, function) in schema.function_names().filter_map(|name| Some((name, schema.function(name)?))) {
            let same = found.iter_mut().find(|(releases, known, signature)| {
                releases.end == release && known == name && stored::are_equal(signature, &function)
            });
            match same {
                Some((releases, ..)) => releases.end += 1,
                None => found.push((release..release + 1, name.into(), function)),
            }
        }
    }
    found
}

/// Gives the stretches of releases that have the type, and its changes.
fn record_type(recordings: &[Recording], mode: Mode, name: &str) -> Option<(Vec<Range<usize>>, TypeHistory)> {
    let mut stretches: Vec<Range<usize>> = Vec::new();
    let mut past = TypeHistory::default();
    let mut newer: Option<(usize, ResourceSchema)> = None;
    for (release, recording) in recordings.iter().enumerate().rev() {
        let Some(frame) = recording.schema.frame(mode, name) else { continue };
        match stretches.last_mut() {
            Some(stretch) if stretch.start == release + 1 => stretch.start = release,
            _ => stretches.push(release..release + 1),
        }
        if let Some((next, _)) = &mut newer {
            let is_probed = recordings[release..=*next].iter().any(|recording| recording.is_probed);
            if !is_probed && recordings[*next].schema.frame(mode, name) == Some(frame) {
                *next = release;
                continue;
            }
        }
        let schema = with_facts(recordings, release, mode, name)?;
        match &newer {
            Some((next, newer)) => {
                if !stored::are_equal(&TypeHead::of(&schema), &TypeHead::of(newer)) {
                    past.heads.push((*next, TypeHead::of(&schema)));
                }
                differences(&schema.block, &newer.block, *next, &[], &mut past.changes);
            }
            None if release + 1 < recordings.len() => past.removed = Some(schema.clone()),
            None => {}
        }
        newer = Some((release, schema));
    }
    Some((stretches, past))
}

/// A release that was not probed has the facts of the nearest ones that were.
fn with_facts(recordings: &[Recording], release: usize, mode: Mode, name: &str) -> Option<ResourceSchema> {
    let mut schema = recordings[release].schema.decode(mode, name)?;
    if recordings[release].is_probed {
        return Some(schema);
    }
    let decode = |recording: &Recording| recording.schema.decode(mode, name);
    let older = recordings[..release].iter().rfind(|recording| recording.is_probed).and_then(decode);
    let newer = recordings[release..].iter().find(|recording| recording.is_probed).and_then(decode);
    for probed in older.iter().chain(&newer) {
        schema.adopt_facts(probed);
    }
    if let Some(older) = &older {
        keep_what_both_show(&mut schema.block, &older.block);
    }
    Some(schema)
}

/// Where an older release behaves otherwise, it is not known when that changed, so neither way is ruled out.
/// Defaults stay, as a provider changes them only with its major version.
fn keep_what_both_show(block: &mut BlockSchema, older: &BlockSchema) {
    for attribute in &mut block.attributes {
        if let Some(theirs) = older.facts(&attribute.name) {
            attribute.facts.keep_what_both_show(theirs, older);
        }
        if let Some((nested, (_, theirs))) = attribute.nested.as_mut().zip(older.inner(&attribute.name)) {
            keep_what_both_show(&mut nested.block, theirs);
        }
    }
    for nested in &mut block.blocks {
        if let Some(theirs) = older.block(&nested.name) {
            nested.facts.keep_what_both_show(&theirs.facts, older);
            keep_what_both_show(&mut nested.block, &theirs.block);
        }
    }
}
