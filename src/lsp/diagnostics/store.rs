//! The latest findings of each job, and what the editor has been told of them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use rustc_hash::{FxHashMap, FxHashSet};
use tower_lsp::lsp_types::{self as lsp, Url};

use crate::diagnostic::Diagnostic;
use crate::lsp::convert::View;
use crate::lsp::session::Session;
use crate::syntax::{FileId, Span, TextChange};
use crate::workspace::{Cancelled, Job, file_id, merge, path_of};

/// It takes nothing from a stale view, whose places are those of an older text.
pub(super) struct DiagnosticStore {
    session: Arc<Session>,
    state: Mutex<State>,
}

impl DiagnosticStore {
    pub fn new(session: Arc<Session>) -> DiagnosticStore {
        DiagnosticStore { session, state: Mutex::default() }
    }

    fn state_for(&self, view: &View) -> Result<MutexGuard<'_, State>, Cancelled> {
        view.snapshot.unless_stale(self.state.lock())
    }

    pub fn record(&self, view: &View, jobs: &[Job], results: Vec<Arc<[Diagnostic]>>) -> Result<(), Cancelled> {
        let mut state = self.state_for(view)?;
        jobs.iter().zip(results).for_each(|(job, found)| state.record(job, found));
        Ok(())
    }

    pub fn keep_only(&self, view: &View, is_current: impl Fn(&Job) -> bool) -> Result<(), Cancelled> {
        let mut state = self.state_for(view)?;
        let gone: Vec<Job> = state.findings.keys().filter(|job| !is_current(job)).cloned().collect();
        gone.iter().for_each(|job| state.record(job, Arc::default()));
        Ok(())
    }

    /// Moves findings along with the text, until their jobs have run again.
    pub fn follow_edits(&self, view: &View) {
        self.state.lock().follow_edits(view);
    }

    /// `answered` is a document that gets its diagnostics even if they are as before.
    pub fn publish(&self, view: &View, answered: Option<&Path>) -> Result<(), Cancelled> {
        self.state_for(view)?.publish(&self.session, view, answered);
        Ok(())
    }
}

#[derive(Default)]
struct State {
    findings: FxHashMap<Job, Arc<[Diagnostic]>>,
    /// For each file, the jobs with a finding or a cause in it, so that an edit costs the same in any workspace.
    jobs_by_file: FxHashMap<FileId, BTreeSet<Job>>,
    /// The text of each open document that the findings refer to.
    texts: FxHashMap<FileId, Arc<str>>,
    /// Files whose diagnostics may differ from those last sent.
    touched: FxHashSet<FileId>,
    sent: FxHashMap<FileId, (Url, Vec<lsp::Diagnostic>)>,
}

impl State {
    fn record(&mut self, job: &Job, found: Arc<[Diagnostic]>) {
        let earlier =
            if found.is_empty() { self.findings.remove(job) } else { self.findings.insert(job.clone(), found.clone()) };
        let earlier = earlier.unwrap_or_default();
        if Arc::ptr_eq(&earlier, &found) {
            return;
        }
        for file in files_of(&earlier) {
            self.jobs_by_file.entry(file).or_default().remove(job);
        }
        for file in files_of(&found) {
            self.jobs_by_file.entry(file).or_default().insert(job.clone());
        }
        let changed = || earlier.iter().chain(found.iter());
        // A finding can hide those of other jobs that have its cause.
        let causes: FxHashSet<Span> =
            changed().filter(|found| found.is_inherent).filter_map(|found| found.cause).collect();
        let hidden = self
            .findings_about(causes.iter().map(|cause| cause.file))
            .filter(|other| other.cause.is_some_and(|cause| causes.contains(&cause)));
        let touched: Vec<FileId> = changed().chain(hidden).map(|found| found.span.file).collect();
        self.touched.extend(touched);
    }

    /// All the findings of the jobs that have one in, or caused in, any of `files`; in the jobs' order.
    fn findings_about<Files: Iterator<Item = FileId>>(
        &self,
        files: Files,
    ) -> impl Iterator<Item = &Diagnostic> + use<'_, Files> {
        let files: FxHashSet<FileId> = files.collect();
        let jobs: BTreeSet<&Job> = files.iter().filter_map(|file| self.jobs_by_file.get(file)).flatten().collect();
        jobs.into_iter().flat_map(|job| self.findings[job].iter())
    }

    fn follow_edits(&mut self, view: &View) {
        let open =
            view.snapshot.open_documents().filter_map(|path| Some((file_id(path), view.snapshot.document(path)?)));
        let earlier = std::mem::replace(&mut self.texts, open.collect());
        for (file, new) in &self.texts {
            let Some(old) = earlier.get(file).filter(|old| !Arc::ptr_eq(old, new)) else { continue };
            let change = TextChange::between(*file, old, new);
            for job in self.jobs_by_file.get(file).into_iter().flatten() {
                self.findings
                    .entry(job.clone())
                    .and_modify(|all| *all = all.iter().map(|found| moved_by(change, found)).collect());
            }
        }
    }

    fn publish(&mut self, session: &Session, view: &View, answered: Option<&Path>) {
        let answered = answered.map(file_id);
        self.touched.extend(answered);
        if self.touched.is_empty() || view.editor.pulls_diagnostics() {
            return;
        }
        let mut by_file: FxHashMap<FileId, Vec<lsp::Diagnostic>> =
            self.touched.drain().map(|file| (file, Vec::new())).collect();

        let is_touched = |found: &&Diagnostic| by_file.contains_key(&found.span.file);
        // Findings elsewhere matter only if they can hide one of these.
        let causes: FxHashSet<Span> =
            self.findings_about(by_file.keys().copied()).filter(is_touched).filter_map(|found| found.cause).collect();
        let matters =
            |found: &&Diagnostic| is_touched(found) || found.cause.is_some_and(|cause| causes.contains(&cause));
        let files = by_file.keys().copied().chain(causes.iter().map(|cause| cause.file));
        for found in merge(self.findings_about(files).filter(matters).collect::<Vec<_>>()) {
            by_file.entry(found.span.file).and_modify(|list| list.push(view.diagnostic(&found)));
        }
        for (file, list) in by_file {
            let path = path_of(file);
            let last = self.sent.remove(&file);
            let document = view.documents.get(&path);
            let uri = document
                .map(|open| open.uri.clone())
                .or(last.as_ref().map(|(uri, _)| uri.clone()))
                .or_else(|| view.documents.uri(&path));
            let Some(uri) = uri else { continue };
            if Some(file) == answered || last.map(|(_, last)| last).unwrap_or_default() != list {
                session.runtime.block_on(session.client.publish_diagnostics(
                    uri.clone(),
                    list.clone(),
                    document.map(|open| open.version),
                ));
            }
            if !list.is_empty() {
                self.sent.insert(file, (uri, list));
            }
        }
    }
}

fn files_of(findings: &[Diagnostic]) -> FxHashSet<FileId> {
    findings.iter().flat_map(|found| found.cause.into_iter().chain([found.span])).map(|place| place.file).collect()
}

fn moved_by(change: TextChange, found: &Diagnostic) -> Diagnostic {
    let mut moved = Diagnostic {
        span: change.moved(found.span),
        cause: found.cause.map(|cause| change.moved(cause)),
        ..found.clone()
    };
    moved.related.iter_mut().for_each(|related| related.span = change.moved(related.span));
    moved
}
