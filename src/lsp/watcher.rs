//! Notices changes on disk, whether or not the editor does.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use rustc_hash::FxHashMap;
use tower_lsp::lsp_types::*;

use super::session::Session;
use crate::config::FileKind;
use crate::workspace::{is_known, is_signal};

/// Changes that come within this time, as in a branch switch, are taken in together.
const SETTLING: Duration = Duration::from_millis(40);

/// File systems stamp their files by a coarser clock.
const CLOCK_TICK: Duration = Duration::from_millis(10);

enum Message {
    Watch(PathBuf, RecursiveMode),
    Unwatch(PathBuf),
    Happened(Event),
}

pub struct Watcher {
    sender: Sender<Message>,
    watched: FxHashMap<PathBuf, RecursiveMode>,
}

impl Watcher {
    pub fn start(session: &Arc<Session>) -> Watcher {
        let ((sender, receiver), session) = (channel(), session.clone());
        let events = sender.clone();
        std::thread::spawn(move || run(&session, events, &receiver));
        Watcher { sender, watched: FxHashMap::default() }
    }

    pub fn watch_folders(&mut self, folders: &[PathBuf]) {
        self.set(folders.iter().map(PathBuf::as_path).collect(), RecursiveMode::Recursive);
    }

    /// Watches those of `dirs` that the workspace's folders do not cover.
    pub fn watch_outside<'d>(&mut self, dirs: impl Iterator<Item = &'d Path>, folders: &[PathBuf]) {
        let outside = dirs.filter(|dir| !folders.iter().any(|folder| dir.starts_with(folder)) && dir.is_dir());
        self.set(outside.collect(), RecursiveMode::NonRecursive);
    }

    fn set(&mut self, wanted: Vec<&Path>, mode: RecursiveMode) {
        for (path, _) in self.watched.extract_if(|path, watched| *watched == mode && !wanted.contains(&path.as_path()))
        {
            _ = self.sender.send(Message::Unwatch(path));
        }
        for path in wanted {
            if self.watched.insert(path.to_owned(), mode) != Some(mode) {
                _ = self.sender.send(Message::Watch(path.to_owned(), mode));
            }
        }
    }
}

fn run(session: &Session, events: Sender<Message>, receiver: &Receiver<Message>) {
    let config = Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
    let forward = move |event: notify::Result<Event>| _ = event.map(|event| events.send(Message::Happened(event)));
    let mut watcher = match RecommendedWatcher::new(forward, config) {
        Ok(watcher) => watcher,
        Err(error) => return leave_to_editor(session, &error),
    };
    let mut has_failed = false;
    while let Ok(first) = receiver.recv() {
        if matches!(first, Message::Happened(_)) {
            std::thread::sleep(SETTLING);
        }
        let (mut changed, mut is_signalled) = (Vec::new(), false);
        for message in [first].into_iter().chain(receiver.try_iter()) {
            match message {
                Message::Watch(path, mode) => match watcher.watch(&path, mode) {
                    Err(error) if path.exists() && !std::mem::replace(&mut has_failed, true) => {
                        leave_to_editor(session, &error)
                    }
                    // Some of it may have been read, and changed again, before it was watched.
                    _ => {
                        changed.extend(session.workspace.snapshot().modified_since(&path, session.started - CLOCK_TICK))
                    }
                },
                Message::Unwatch(path) => _ = watcher.unwatch(&path),
                Message::Happened(event) if event.need_rescan() => {
                    changed.extend_from_slice(&session.workspace.snapshot().folders)
                }
                Message::Happened(event) => {
                    is_signalled |= event.paths.iter().any(|path| is_signal(path));
                    changed.extend(event.paths.iter().filter(|path| matters(path, event.kind)).cloned())
                }
            }
        }
        changed.sort();
        changed.dedup();
        session.changed_on_disk(changed);
        if is_signalled {
            session.wakeup.changed();
        }
    }
}

/// Builds and logs elsewhere in the workspace must not keep restarting the analysis.
fn matters(path: &Path, kind: EventKind) -> bool {
    let comes_or_goes =
        kind.is_create() || kind.is_remove() || matches!(kind, EventKind::Modify(notify::event::ModifyKind::Name(_)));
    let is_noise = path.components().any(|part| part.as_os_str() == ".git" || part.as_os_str() == "node_modules");
    let is_listed = || path.is_dir() || path.parent().is_some_and(is_known);
    !is_noise
        && (FileKind::of(path) != FileKind::Other
            || (is_known(path) && (comes_or_goes || !path.is_dir()))
            || (comes_or_goes && is_listed()))
}

fn leave_to_editor(session: &Session, error: &notify::Error) {
    let client = session.client.clone();
    if !session.editor.has("workspace/didChangeWatchedFiles/dynamicRegistration") {
        let message = format!("tfsight cannot watch files ({error}), so it sees only the changes made in this editor.");
        return session.runtime.block_on(client.show_message(MessageType::WARNING, message));
    }
    let everything = serde_json::json!({"watchers": [{"globPattern": "**/*"}]});
    let registration = Registration {
        id: "watch".into(),
        method: "workspace/didChangeWatchedFiles".into(),
        register_options: Some(everything),
    };
    session.runtime.spawn(async move { client.register_capability(vec![registration]).await });
}
