//! Which jobs a file has, and running them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::background::Kind;
use crate::config::FileKind;
use crate::rules::Diagnostic;
use crate::workspace::{Cancelled, Job, Snapshot, file_id, merge, path_of};

/// A job that panics finds nothing, and the others go on.
pub(super) fn diagnose_all(snapshot: &Snapshot, jobs: &[Job]) -> Result<Vec<Arc<[Diagnostic]>>, Cancelled> {
    let diagnose =
        |job: &Job| catch_unwind(AssertUnwindSafe(|| snapshot.diagnose(job))).unwrap_or_else(|_| Ok(Arc::default()));
    jobs.par_iter().map(diagnose).collect()
}

/// The jobs that can find something in a file or because of it, its own module's first.
pub(super) fn jobs_for<'a>(snapshot: &'a Snapshot, path: &Path) -> impl Iterator<Item = Job> + use<'a> {
    let graph = snapshot.graph();
    let modules = match FileKind::of(path) {
        FileKind::Other => snapshot.template_renderers(path),
        FileKind::OtherHcl => Vec::new(),
        _ => Vec::from_iter(graph.module_of(path).map(Path::to_owned)),
    };
    let own = (modules.is_empty() && FileKind::of(path) != FileKind::Other).then(|| Job::File(path.to_owned()));
    let with_callers = modules.into_iter().flat_map(move |dir| graph.with_callers(&dir));
    own.into_iter().chain(with_callers.take_while(|_| !snapshot.is_stale()).flat_map(|dir| snapshot.jobs_of(&dir)))
}

/// A file's diagnostics for this very revision.
pub fn in_file(snapshot: &Snapshot, path: &Path) -> Vec<Diagnostic> {
    let mut jobs: Vec<Job> = jobs_for(snapshot, path).collect();
    let graph = snapshot.graph();
    let slow =
        graph.module_of(path).into_iter().flat_map(|dir| Kind::ALL.map(|kind| kind.jobs_of(snapshot, dir))).flatten();
    jobs.extend(slow.filter(|job| snapshot.has_finished(job)));
    jobs.sort();
    let (mut results, file) = (diagnose_all(snapshot, &jobs).unwrap_or_default(), file_id(path));
    // A called module may own the cause of a finding here, which is then not reported twice.
    let causes = results
        .iter()
        .flat_map(|found| found.iter())
        .filter(|found| found.span.file == file)
        .filter_map(|found| found.cause);
    let owners: IndexSet<Job> = causes
        .filter_map(|cause| snapshot.jobs_of(graph.module_of(&path_of(cause.file))?).into_iter().next())
        .filter(|job| !jobs.contains(job))
        .collect();
    results.extend(diagnose_all(snapshot, &Vec::from_iter(owners)).unwrap_or_default());
    merge(results.iter().flat_map(|found| found.iter()))
        .into_iter()
        .filter(|found| found.span.file == file)
        .cloned()
        .collect()
}
