//! Notices changes on disk, whether or not the editor does.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use notify::event::ModifyKind;
use notify::{Config, ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use rustc_hash::FxHashSet;
use tower_lsp::lsp_types::*;

use super::routes::Routes;
use super::session::{Session, show_message};
use crate::config::FileKind;
use crate::workspace::{Extent, Snapshot, is_ignore_file, is_known, is_signal};

/// Changes that come within this time, as in a branch switch, are taken in together.
const SETTLING: Duration = Duration::from_millis(40);

/// File systems stamp their files by a coarser clock.
const CLOCK_TICK: Duration = Duration::from_millis(10);

enum Message {
    /// The workspace may have read something new.
    Extend,
    Happened(Event),
}

pub struct Watcher(Sender<Message>);

impl Watcher {
    pub fn start(session: &Arc<Session>) -> Watcher {
        let (sender, receiver) = channel();
        let session = session.clone();
        let events = sender.clone();
        std::thread::spawn(move || run(&session, events, &receiver));
        let watcher = Watcher(sender);
        watcher.extend();
        watcher
    }

    /// Watches the workspace's folders, and all else that has been read by now.
    pub fn extend(&self) {
        _ = self.0.send(Message::Extend);
    }
}

fn run(session: &Session, events: Sender<Message>, receiver: &Receiver<Message>) {
    let config = Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
    let forward = move |event: notify::Result<Event>| _ = event.map(|event| events.send(Message::Happened(event)));
    let system = match RecommendedWatcher::new(forward, config) {
        Ok(system) => system,
        Err(error) => return leave_to_editor(session, &error),
    };
    let mut watches = Watches {
        session,
        system,
        paths: FxHashSet::default(),
        routes: Routes::default(),
        folders: BTreeMap::new(),
        has_failed: false,
    };
    while let Ok(first) = receiver.recv() {
        if matches!(first, Message::Happened(_)) {
            std::thread::sleep(SETTLING);
        }
        let mut batch = Batch::default();
        for message in [first].into_iter().chain(receiver.try_iter()) {
            match message {
                Message::Extend => batch.extends = true,
                Message::Happened(event) => watches.take_in(&event, &mut batch),
            }
        }
        // The new watches come first, so that no change after the next read is missed.
        if batch.extends || batch.reroutes {
            watches.update(&mut batch);
        }
        batch.changed.sort();
        // A folder stands for all under it.
        batch.changed.dedup_by(|path, earlier| {
            path == earlier || path.starts_with(&earlier) && FileKind::of(earlier) == FileKind::Other
        });
        session.changed_on_disk(batch.changed);
        if batch.is_signalled {
            session.wakeup.changed();
        }
    }
}

/// What the messages that came together amount to.
#[derive(Default)]
struct Batch {
    changed: Vec<PathBuf>,
    is_signalled: bool,
    extends: bool,
    /// A watched path may now lead elsewhere.
    reroutes: bool,
}

struct Watches<'s> {
    session: &'s Session,
    system: RecommendedWatcher,
    paths: FxHashSet<(PathBuf, Extent)>,
    routes: Routes,
    /// The real folders that the system watches.
    folders: BTreeMap<PathBuf, RecursiveMode>,
    has_failed: bool,
}

impl Watches<'_> {
    fn take_in(&mut self, event: &Event, batch: &mut Batch) {
        if event.need_rescan() {
            self.unwatch(|_, _| true);
            batch.changed.extend(self.paths.iter().map(|(path, _)| path.clone()));
            batch.reroutes = true;
            return;
        }
        let comes_or_goes =
            matches!(event.kind, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        for real in &event.paths {
            let affected = self.routes.leading_to(real, comes_or_goes);
            if comes_or_goes && !affected.is_empty() {
                // A watch follows a folder that is moved away, and ends with one that is deleted.
                self.unwatch(|folder, _| folder.starts_with(real));
                batch.reroutes = true;
            }
            batch.changed.extend(affected);
            for path in self.routes.names_of(real) {
                batch.is_signalled |= is_signal(&path);
                if matters(&self.session.workspace.snapshot(), &path, comes_or_goes) {
                    batch.changed.push(path);
                }
            }
        }
    }

    fn unwatch(&mut self, is_outdated: impl Fn(&Path, RecursiveMode) -> bool) {
        for (folder, _) in self.folders.extract_if(.., |folder, mode| is_outdated(folder, *mode)) {
            _ = self.system.unwatch(&folder);
        }
    }

    fn update(&mut self, batch: &mut Batch) {
        let snapshot = self.session.workspace.snapshot();
        let watched = snapshot.watched_paths();
        let earlier = std::mem::replace(&mut self.paths, watched.iter().cloned().collect());
        if earlier == self.paths && !batch.reroutes {
            return;
        }
        self.routes = Routes::new(&watched);
        let wanted = self.routes.folders();
        self.unwatch(|folder, mode| wanted.get(folder) != Some(&mode));
        for (folder, mode) in wanted {
            if !self.folders.contains_key(&folder) {
                self.watch(folder, mode);
            }
        }
        // Some of it may have been read, and changed again, before it was watched.
        for (path, extent) in self.paths.difference(&earlier) {
            if *extent == Extent::Tree {
                batch.changed.extend(snapshot.modified_since(path, self.session.started - CLOCK_TICK));
            } else if snapshot.changed_since_read(path) {
                batch.changed.push(path.clone());
            }
        }
    }

    fn watch(&mut self, folder: PathBuf, mode: RecursiveMode) {
        if let Err(error) = self.system.watch(&folder, mode) {
            // A folder above the workspace may well be closed to this user.
            let is_grave = mode == RecursiveMode::Recursive || matches!(error.kind, ErrorKind::MaxFilesWatch);
            if is_grave && folder.exists() && !self.has_failed {
                self.has_failed = true;
                leave_to_editor(self.session, &error);
            }
        }
        self.folders.insert(folder, mode);
    }
}

/// Builds and logs elsewhere in the workspace must not keep restarting the analysis.
fn matters(snapshot: &Snapshot, path: &Path, comes_or_goes: bool) -> bool {
    if path.components().any(|part| part.as_os_str() == ".git" || part.as_os_str() == "node_modules") {
        return false;
    }
    if FileKind::of(path) != FileKind::Other || is_ignore_file(path) {
        return true;
    }
    if comes_or_goes {
        return is_known(path) || path.is_dir() || path.parent().is_some_and(is_known);
    }
    snapshot.has_read(path) && !path.is_dir()
}

fn leave_to_editor(session: &Session, error: &notify::Error) {
    let client = session.client.clone();
    if !session.editor.has("workspace/didChangeWatchedFiles/dynamicRegistration") {
        let message = format!("tfsight cannot watch files ({error}), so it sees only the changes made in this editor.");
        return session.runtime.block_on(show_message(&client, MessageType::WARNING, &message));
    }
    let everything = serde_json::json!({"watchers": [{"globPattern": "**/*"}]});
    let registration = Registration {
        id: "watch".into(),
        method: "workspace/didChangeWatchedFiles".into(),
        register_options: Some(everything),
    };
    session.runtime.spawn(async move { client.register_capability(vec![registration]).await });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::{Options, Workspace};

    #[test]
    fn writing_to_a_file_matters_only_once_it_has_been_read() {
        let folder = tempfile::tempdir().unwrap();
        let log = folder.path().join("plan.log");
        let workspace = Workspace::new(vec![folder.path().to_owned()], Options::default());
        std::fs::write(&log, "").unwrap();
        workspace.changed_on_disk(std::slice::from_ref(&log));
        assert!(!matters(&workspace.snapshot(), &log, false));
        workspace.snapshot().text(&log);
        assert!(matters(&workspace.snapshot(), &log, false));
    }
}
