//! Puts the results of several jobs together.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::diagnostic::{Diagnostic, Severity};
use crate::rules::{foresees_validation, is_said_by_a_provider};
use crate::syntax::Span;
use crate::workspace::path_of;

const MAX_ENVIRONMENTS_NAMED: usize = 8;

/// Reports each cause once, and drops what is silenced. Give it the results of all jobs, in the
/// jobs' order; it sorts what is left by place.
pub fn merge<'d>(results: impl IntoIterator<Item = &'d Diagnostic>) -> Vec<Diagnostic> {
    let mut all: Vec<&Diagnostic> = results.into_iter().collect();
    // What a module does whoever calls it is not held against its callers.
    let mut own_causes: FxHashMap<Span, Severity> = FxHashMap::default();
    for found in all.iter().filter(|found| found.is_inherent && (!found.is_latent || found.silenced)) {
        let severity = if found.silenced { Severity::Error } else { found.severity };
        if let Some(cause) = found.cause {
            own_causes.entry(cause).and_modify(|gravest| *gravest = severity.min(*gravest)).or_insert(severity);
        }
    }
    all.retain(|found| {
        let own = found.cause.and_then(|cause| own_causes.get(&cause));
        // A mere hint hides no warning.
        found.is_inherent || own.is_none_or(|own| *own > found.severity.max(Severity::Warning))
    });
    let by_providers = all.iter().filter(|found| is_said_by_a_provider(found.code));
    let refused: FxHashSet<Span> = by_providers.flat_map(|found| found.places()).collect();
    all.retain(|found| !foresees_validation(found.code) || !found.places().any(|place| refused.contains(&place)));
    all.sort_by_key(|found| {
        (found.span, found.code, found.severity, !found.is_inherent, !found.environments.is_empty())
    });
    let is_same = |earlier: &&Diagnostic, later: &&Diagnostic| {
        (later.span, later.code) == (earlier.span, earlier.code)
            && (later.message == earlier.message || !later.is_distinct)
    };
    let merged: Vec<Diagnostic> =
        all.chunk_by(is_same).filter(|alike| !alike[0].silenced).map(in_environments).collect();
    let mut by_file: Vec<&[Diagnostic]> = merged.chunk_by(|a, b| a.span.file == b.span.file).collect();
    by_file.sort_by_cached_key(|in_file| path_of(in_file[0].span.file));
    by_file.concat()
}

/// The first of the findings, with a note that names the environments of them all, unless one holds in any.
fn in_environments(alike: &[&Diagnostic]) -> Diagnostic {
    let first = alike[0].clone();
    if first.environments.is_empty() {
        return first;
    }
    let environments: BTreeSet<&SmolStr> = alike.iter().flat_map(|found| &found.environments).collect();
    let mut names: Vec<String> =
        environments.iter().take(MAX_ENVIRONMENTS_NAMED).map(|name| format!("`{name}`")).collect();
    names.extend((environments.len() > names.len()).then(|| format!("{} more", environments.len() - names.len())));
    let note = match &names[..] {
        [others @ .., last] if !others.is_empty() => {
            format!("this happens in the environments {} and {last}", others.join(", "))
        }
        _ => format!("this happens in the environment {}", names.concat()),
    };
    Diagnostic { environments: environments.into_iter().cloned().collect(), ..first.note(note) }
}
