//! Which jobs a file has, and running them.

use std::path::Path;

use indexmap::IndexSet;

use crate::config::FileKind;
use crate::diagnostic::Diagnostic;
use crate::workspace::{Job, Snapshot, file_id, merge, path_of};

/// The jobs that can find something in a file or because of it, its own module's first.
pub(super) fn jobs_for<'a>(snapshot: &'a Snapshot, path: &Path) -> impl Iterator<Item = Job> + use<'a> {
    let graph = snapshot.graph();
    let modules = match FileKind::of(path) {
        FileKind::Other => snapshot.template_renderers(path),
        _ if !graph.roots_served_by(path).is_empty() => graph.roots_served_by(path).to_vec(),
        FileKind::OtherHcl | FileKind::Mock | FileKind::Query => Vec::new(),
        _ => Vec::from_iter(graph.module_of(path).map(Path::to_owned)),
    };
    let kind = FileKind::of(path);
    let own =
        (modules.is_empty() && kind != FileKind::Other || kind.has_own_language()).then(|| Job::File(path.to_owned()));
    let with_callers = modules.into_iter().flat_map(move |dir| graph.with_callers(&dir));
    own.into_iter().chain(with_callers.take_while(|_| !snapshot.is_stale()).flat_map(|dir| snapshot.jobs_of(&dir)))
}

/// A file's diagnostics for this very revision.
pub fn in_file(snapshot: &Snapshot, path: &Path) -> Vec<Diagnostic> {
    found_by(jobs_for(snapshot, path).collect(), snapshot, path)
}

/// As [`in_file`], but a caller or a test that has found nothing in the file is not run again, as that can take a
/// second. What only such a run would find has not reached the editor yet either.
pub fn known_in_file(snapshot: &Snapshot, path: &Path) -> Vec<Diagnostic> {
    let file = file_id(path);
    let (Some(dir), FileKind::Configuration) = (path.parent(), FileKind::of(path)) else {
        return in_file(snapshot, path);
    };
    let had_nothing =
        |job: &Job| snapshot.last_findings(job).is_some_and(|all| all.iter().all(|it| it.span.file != file));
    found_by(jobs_for(snapshot, path).filter(|job| job.is_run_of(dir) || !had_nothing(job)).collect(), snapshot, path)
}

fn found_by(mut jobs: Vec<Job>, snapshot: &Snapshot, path: &Path) -> Vec<Diagnostic> {
    let graph = snapshot.graph();
    let slow = graph
        .module_of(path)
        .into_iter()
        .flat_map(|dir| SlowJobs::ALL.map(|kind| kind.jobs_of(snapshot, dir)))
        .flatten();
    jobs.extend(slow.filter(|job| snapshot.has_finished(job)));
    jobs.sort();
    let mut results = snapshot.diagnose_all(&jobs).unwrap_or_default();
    let file = file_id(path);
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
    results.extend(snapshot.diagnose_all(&Vec::from_iter(owners)).unwrap_or_default());
    merge(results.iter().flat_map(|found| found.iter())).into_iter().filter(|found| found.span.file == file).collect()
}

/// The kinds of job that wait for something outside, and so run in the background.
#[derive(Clone, Copy)]
pub(super) enum SlowJobs {
    Providers,
    Edits,
}

impl SlowJobs {
    pub const ALL: [SlowJobs; 2] = [SlowJobs::Providers, SlowJobs::Edits];

    pub fn owns(self, job: &Job) -> bool {
        matches!((self, job), (SlowJobs::Providers, Job::Providers(_)) | (SlowJobs::Edits, Job::Edits(_)))
    }

    pub fn jobs_of(self, snapshot: &Snapshot, dir: &Path) -> Vec<Job> {
        match self {
            SlowJobs::Providers => {
                snapshot.graph().with_callers(dir).iter().filter_map(|dir| snapshot.provider_job(dir)).collect()
            }
            SlowJobs::Edits => snapshot
                .roots_planning(dir)
                .into_iter()
                .filter(|root| snapshot.last_commit_of(root).is_some())
                .map(Job::Edits)
                .collect(),
        }
    }
}
