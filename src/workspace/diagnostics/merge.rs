//! Puts the results of several jobs together.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Severity};
use crate::syntax::Span;
use crate::workspace::path_of;

/// Reports each cause once, and drops what is silenced. Give it the results of all jobs, in the
/// jobs' order; it sorts what is left by place.
pub fn merge<'d>(results: impl IntoIterator<Item = &'d Diagnostic>) -> Vec<&'d Diagnostic> {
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
    all.sort_by_key(|found| (found.span, found.code, found.severity, !found.is_inherent));
    all.dedup_by(|later, earlier| {
        (later.span, later.code) == (earlier.span, earlier.code)
            && (later.message == earlier.message || !later.is_distinct)
    });
    all.retain(|found| !found.silenced);
    let mut by_file: Vec<&[&Diagnostic]> = all.chunk_by(|a, b| a.span.file == b.span.file).collect();
    by_file.sort_by_cached_key(|in_file| path_of(in_file[0].span.file));
    by_file.concat()
}
