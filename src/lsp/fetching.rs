//! Fetches for the editor: when the user asks, or by itself in a trusted folder if `autoFetch` is set.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use tower_lsp::lsp_types::*;

use super::actions::command_action;
use super::command_names::FETCH;
use super::convert::View;
use super::progress::Progress;
use super::session::{Session, show_message};
use crate::diagnostic::{Diagnostic, Severity};
use crate::workspace::{FetchEvent, FetchReport, FetchRequest, Options, Snapshot, Workspace};

/// The rules that report what a fetch would bring.
const CODES: [&str; 3] = ["invalid-unit", "module-source", "missing-schema"];
const MAX_FAILURES_SHOWN: usize = 3;

/// Fetches for the modules under `folders`, with their unsaved text. It returns at once, as editors give up on a
/// slow command, and says in a message how it went.
pub fn start(session: &Arc<Session>, folders: Vec<PathBuf>, refreshes: bool) {
    let session = session.clone();
    std::thread::spawn(move || {
        let snapshot = session.workspace.snapshot();
        let workspace = saved_copy(&snapshot);
        snapshot.open_documents().for_each(|path| workspace.set_text(path, snapshot.document(path)));
        let outcome = run(&session, &workspace, &FetchRequest { folders, refreshes, ..FetchRequest::default() });
        tell(&session, outcome);
    });
}

/// Fetches what the modules of the open documents lack, if the settings say so. It goes by the saved files, since
/// a half-typed source must not be sent anywhere, and it tries each download once.
pub fn start_if_automatic(session: &Arc<Session>) {
    if !session.view().settings.auto_fetch {
        return;
    }
    let session = session.clone();
    std::thread::spawn(move || {
        let snapshot = session.workspace.snapshot();
        let mut folders: Vec<PathBuf> =
            snapshot.open_documents().filter_map(Path::parent).map(Path::to_owned).collect();
        folders.retain(|dir| snapshot.is_trusted(dir) && !snapshot.module(dir).files.is_empty());
        let missing = snapshot.missing(&snapshot.modules_under(&folders));
        if missing.iter().all(|wanted| session.fetched_by_itself.contains(&wanted.need)) {
            return;
        }
        let workspace = saved_copy(&snapshot);
        let saved = workspace.snapshot();
        let missing = saved.missing(&saved.modules_under(&folders));
        let untried = missing.into_iter().filter(|wanted| session.fetched_by_itself.insert(wanted.need.clone()));
        if untried.count() > 0 {
            tell(&session, run(&session, &workspace, &FetchRequest { folders, ..FetchRequest::default() }));
        }
    });
}

/// A workspace of its own, which the user's typing does not interrupt.
fn saved_copy(snapshot: &Snapshot) -> Workspace {
    Workspace::new(snapshot.folders.to_vec(), Options::clone(&snapshot.options))
}

fn run(session: &Arc<Session>, workspace: &Workspace, request: &FetchRequest) -> anyhow::Result<FetchReport> {
    let progress = Progress::begin(session, "Fetching", "downloads");
    let done = AtomicUsize::new(0);
    let total = AtomicUsize::new(0);
    let index_file = Vec::from_iter(workspace.snapshot().options.cache.as_ref().map(|cache| cache.index_file()));
    let outcome = workspace.fetch(request, &|event| {
        match event {
            FetchEvent::Planned(count) => _ = total.fetch_add(count, Ordering::Relaxed),
            FetchEvent::Started(_) => {}
            _ => _ = done.fetch_add(1, Ordering::Relaxed),
        }
        progress
            .iter()
            .for_each(|progress| progress.report(done.load(Ordering::Relaxed), total.load(Ordering::Relaxed)));
    });
    session.changed_on_disk(index_file);
    if let Some(progress) = progress {
        session.runtime.block_on(progress.finish());
    }
    outcome
}

fn tell(session: &Session, outcome: anyhow::Result<FetchReport>) {
    let (kind, message) = match outcome {
        Ok(report) => {
            report.failed.iter().chain(&report.undocumented).for_each(|failure| tracing::warn!("{failure}"));
            let shown = report.failed.iter().take(MAX_FAILURES_SHOWN).map(|failure| format!(" tfsight {failure}"));
            let kind = if report.failed.is_empty() { MessageType::INFO } else { MessageType::WARNING };
            (kind, report.summary() + &shown.collect::<String>())
        }
        Err(error) => (MessageType::ERROR, format!("tfsight cannot fetch: {error:#}")),
    };
    session.runtime.block_on(show_message(&session.client, kind, &message));
}

/// The fix for the findings among `found` that are about something which is yet to be fetched.
pub fn quick_fix(view: &View, dir: &Path, found: &[&Diagnostic]) -> Option<CodeAction> {
    let is_about_a_download =
        |found: &&&Diagnostic| found.severity == Severity::Hint && CODES.contains(&found.code.name);
    let diagnostics: Vec<_> = found.iter().filter(is_about_a_download).map(|found| view.diagnostic(found)).collect();
    if diagnostics.is_empty() || view.snapshot.missing(&[dir.to_owned()]).is_empty() {
        return None;
    }
    let title = "Fetch the modules and providers that this module needs";
    let argument = json!({ "uri": Url::from_file_path(dir).ok()? });
    Some(CodeAction {
        diagnostics: Some(diagnostics),
        ..command_action(title, CodeActionKind::QUICKFIX, FETCH, argument)
    })
}
