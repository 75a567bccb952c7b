//! Fetching all that some modules need. A module's own calls show only once it is there, so it goes in rounds.
//!
//! Start with [`Workspace::fetch`].

mod needs;
mod report;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use indexmap::IndexMap;
use parking_lot::Mutex;
use rustc_hash::FxHashSet;

pub use self::needs::Wanted;
pub use self::report::{FetchEvent, FetchReport};
use super::{Snapshot, Workspace};
use crate::fetch::{Downloader, Need, PackageKind, Patience};

/// Each download is a process that mostly waits for the network.
const DOWNLOADS_AT_ONCE: usize = 6;
/// A server could make up one module after another, each of which calls the next.
const MAX_MODULES: usize = 2000;

#[derive(Clone, Default)]
pub struct FetchRequest {
    /// The modules in and under these folders.
    pub folders: Vec<PathBuf>,
    /// None means every kind.
    pub only: Vec<PackageKind>,
    /// Ask the servers again about all that can move.
    pub refreshes: bool,
    /// Also get the modules that this git revision calls, for a preview against it.
    pub since: Option<String>,
    pub patience: Patience,
}

struct Fetch<'a> {
    workspace: &'a Workspace,
    downloader: Downloader,
    index_file: PathBuf,
    on_event: &'a (dyn Fn(FetchEvent) + Sync),
    tried: FxHashSet<Need>,
    report: Mutex<FetchReport>,
}

impl Workspace {
    /// This is the only work that uses the network. A download that fails is in the report, and stops no other.
    pub fn fetch(&self, request: &FetchRequest, on_event: &(dyn Fn(FetchEvent) + Sync)) -> anyhow::Result<FetchReport> {
        let cache = self.snapshot().options.cache.clone().context("this user has no cache folder")?;
        let mut fetch = Fetch {
            workspace: self,
            index_file: cache.index_file(),
            downloader: Downloader::new(cache, request.patience.clone(), request.refreshes),
            on_event,
            tried: FxHashSet::default(),
            report: Mutex::default(),
        };
        let dirs = self.snapshot().modules_under(&request.folders);
        let wants = |kind: PackageKind| request.only.is_empty() || request.only.contains(&kind);
        if wants(PackageKind::Module) {
            while fetch.round_of_modules(modules_wanted(&self.snapshot(), &dirs, request)?)? {}
        }
        if wants(PackageKind::Provider) {
            fetch.round(self.snapshot().wanted_providers(&dirs, request.refreshes));
        }
        request.patience.unless_cancelled()?;
        let roots = self.snapshot().initialized_for(&dirs);
        self.load_providers(roots.iter().map(PathBuf::as_path));
        if wants(PackageKind::Documentation) {
            fetch.round(self.snapshot().wanted_documentation(&dirs));
        }
        request.patience.unless_cancelled()?;
        let mut report = fetch.report.into_inner();
        report.needs_trust = self.snapshot().providers.wait_for_trust();
        Ok(report)
    }
}

fn modules_wanted(snapshot: &Snapshot, dirs: &[PathBuf], request: &FetchRequest) -> anyhow::Result<Vec<Wanted>> {
    let mut wanted = snapshot.wanted_modules(dirs, request.refreshes);
    if let Some(revision) = &request.since {
        for folder in &request.folders {
            let earlier = snapshot.at_revision(snapshot.revision_of(folder, revision)?.into());
            wanted.extend(earlier.wanted_modules(&earlier.modules_under(std::slice::from_ref(folder)), false));
        }
    }
    Ok(wanted)
}

impl Fetch<'_> {
    fn round_of_modules(&mut self, wanted: Vec<Wanted>) -> anyhow::Result<bool> {
        let all: FxHashSet<&Need> = wanted.iter().map(|wanted| &wanted.need).chain(&self.tried).collect();
        ensure!(all.len() <= MAX_MODULES, "one fetch gets {MAX_MODULES} modules at most; name fewer folders at a time");
        Ok(self.round(wanted))
    }

    /// Downloads what has not been tried yet, and says whether there was any.
    fn round(&mut self, wanted: Vec<Wanted>) -> bool {
        let mut users: IndexMap<Need, Vec<String>> = IndexMap::new();
        for Wanted { need, user } in wanted.into_iter().filter(|wanted| !self.tried.contains(&wanted.need)) {
            let users = users.entry(need).or_default();
            if !users.contains(&user) {
                users.push(user);
            }
        }
        // An exact version comes first, as it may turn out to be the best for a range.
        users.sort_by_cached_key(|need, _| need.selector.can_move());
        let mut queues: IndexMap<String, Vec<(&Need, &[String])>> = IndexMap::new();
        for (need, users) in &users {
            queues.entry(need.queue_name()).or_default().push((need, users));
        }
        (self.on_event)(FetchEvent::Planned(users.len()));
        let queues = Mutex::new(queues.into_values());
        let next_queue = || queues.lock().next();
        std::thread::scope(|scope| {
            for _ in 0..DOWNLOADS_AT_ONCE.min(users.len()) {
                scope
                    .spawn(|| std::iter::from_fn(next_queue).flatten().for_each(|(need, users)| self.get(need, users)));
            }
        });
        self.tried.extend(users.keys().cloned());
        self.workspace.changed_on_disk(std::slice::from_ref(&self.index_file));
        !users.is_empty()
    }

    fn get(&self, need: &Need, users: &[String]) {
        (self.on_event)(FetchEvent::Started(&need.package.name));
        let outcome = self.downloader.get(need);
        let event = FetchEvent::of(need, users, outcome);
        self.report.lock().count(&event);
        (self.on_event)(event);
    }
}
