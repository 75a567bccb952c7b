//! Which root writes the state that another reads.
//!
//! The forms of the keys are from each backend's page under developer.hashicorp.com/terraform/language/backend.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::config::{Backend, FileKind, constants_in};
use crate::paths::file_name;
use crate::value::Value;
use crate::workspace::queries::Reader;
use crate::workspace::{Snapshot, file_id, normalize, path_of};

const DEFAULT: &str = "default";
const LOCAL_STATE: &str = "terraform.tfstate";
/// The settings that say in which store a state is. A root may leave them to `-backend-config`.
const STORES: [&str; 7] =
    ["bucket", "storage_account_name", "container_name", "address", "datacenter", "organization", "hostname"];

/// Where each module of a repository would keep its state.
#[derive(Default, PartialEq)]
pub struct StateIndex {
    writers: Vec<Writer>,
    /// The backend that each module's own files have.
    declared: FxHashMap<PathBuf, Backend>,
}

// This lets two `Arc`s of one index be compared by their address.
impl Eq for StateIndex {}

#[derive(PartialEq)]
pub(super) struct Writer {
    pub dir: PathBuf,
    backend: Backend,
    /// A `.tfbackend` file that completes the backend names the environment that it is for.
    pub environment: Option<SmolStr>,
}

/// The workspace in which a root writes a state.
pub(super) enum Workspace {
    Named(SmolStr),
    /// The root picks its workspaces by tags, so only its environments can tell whether this is one of them.
    Tagged(SmolStr),
}

impl std::fmt::Debug for StateIndex {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        // A backend's settings may hold credentials.
        write!(f, "{} backends", self.writers.len())
    }
}

impl Snapshot {
    /// Where the root in `dir` keeps its state. A unit's `remote_state` wins over its module's backend.
    pub(in crate::workspace) fn backend_of(&self, dir: &Path) -> Option<Backend> {
        self.unit(dir).and_then(|unit| unit.backend.clone()).or_else(|| self.root_module(dir).backend())
    }

    /// Most edits change no backend, so the last index is kept while the edited modules' are the same.
    pub(in crate::workspace) fn state_index(&self, dir: &Path) -> Arc<StateIndex> {
        let top = self.reader().estate_top(dir);
        let memo = &self.shared.estate.states;
        if let Some(index) = self.cached(memo, &file_id(&top)) {
            return index;
        }
        let still_holds = |(epoch, index): &(_, Arc<StateIndex>)| {
            let is_same = |dir: &Path| self.module(dir).backend().as_ref() == index.declared.get(dir);
            let edited = if *epoch < self.epoch { self.shared.changes.only_modules_edited(*epoch) } else { None };
            edited.is_some_and(|edited| edited.into_iter().all(|dir| is_same(&path_of(dir))))
        };
        let index = memo
            .last(&file_id(&top))
            .filter(still_holds)
            .map_or_else(|| Arc::new(self.index_states(&top)), |(_, index)| index);
        self.remember(memo, file_id(&top), index.clone());
        index
    }

    fn index_states(&self, top: &Path) -> StateIndex {
        let files = self.reader().estate_files(top);
        let configurations = files.iter().filter(|path| FileKind::of(path) == FileKind::Configuration);
        let mut dirs: Vec<PathBuf> = configurations.filter_map(|path| Some(path.parent()?.to_owned())).collect();
        dirs.extend(self.reader().units_among(files.iter()));
        dirs.sort();
        dirs.dedup();
        let partial: Vec<&PathBuf> =
            files.iter().filter(|path| path.extension().is_some_and(|ending| ending == "tfbackend")).collect();
        StateIndex {
            writers: dirs.par_iter().flat_map_iter(|dir| self.reader().writers_in(dir, &partial)).collect(),
            declared: dirs.iter().filter_map(|dir| Some((dir.clone(), self.module(dir).backend()?))).collect(),
        }
    }
}

impl Reader<'_> {
    fn writers_in(&self, dir: &Path, partial: &[&PathBuf]) -> Vec<Writer> {
        let local = || Backend { kind: "local".into(), settings: Value::object(Vec::new()) };
        let backend = self.snapshot.backend_of(dir).unwrap_or_else(local);
        let is_own =
            |path: &&&PathBuf| path.ancestors().skip(1).find(|above| !self.module(above).files.is_empty()) == Some(dir);
        let completed = partial.iter().filter(|path| path.starts_with(dir)).filter(is_own).map(|path| {
            let given = constants_in(&self.source(path).syntax.body);
            let settings =
                [&backend.settings, &given].into_iter().flat_map(|all| all.entries().unwrap_or_default()).cloned();
            let environment = file_name(path).split('.').next().map(Into::into);
            Writer {
                dir: dir.to_owned(),
                backend: Backend { settings: Value::object(settings.collect()), ..backend.clone() },
                environment,
            }
        });
        let mut writers: Vec<Writer> = completed.collect();
        if writers.is_empty() {
            writers.push(Writer { dir: dir.to_owned(), backend, environment: None });
        }
        writers
    }
}

impl StateIndex {
    /// The roots that may write the state that the root in `dir` reads with this backend and workspace.
    pub(super) fn writers(&self, dir: &Path, read: &Backend, workspace: &str) -> Vec<(&Writer, Workspace)> {
        let text = |backend: &Backend, name: &str| backend.get(name).and_then(Value::as_text).cloned();
        let is_same_store = |writer: &&Writer| {
            let is_same_kind =
                writer.backend.kind == read.kind || writer.backend.kind == "cloud" && read.kind == "remote";
            is_same_kind
                && STORES
                    .iter()
                    .all(|name| text(read, name).zip(text(&writer.backend, name)).is_none_or(|(a, b)| a == b))
        };
        self.writers
            .iter()
            .filter(is_same_store)
            .filter_map(|writer| Some((writer, writer.workspace_of(dir, read, workspace)?)))
            .collect()
    }
}

/// A setting's text, or `default` if it is left out. Gives `None` if it is not known.
fn setting<'b>(backend: &'b Backend, name: &str, default: Option<&'b str>) -> Option<&'b str> {
    backend.get(name).map_or(default, Value::as_str)
}

/// The name of a state in its store, for the backends that derive it from a key and a workspace.
fn state_name(backend: &Backend, workspace: &str) -> Option<String> {
    let in_default = workspace == DEFAULT;
    Some(match backend.kind.as_str() {
        "s3" if in_default => setting(backend, "key", None)?.to_owned(),
        "s3" => {
            let prefix = setting(backend, "workspace_key_prefix", Some("env:"))?;
            format!("{prefix}/{workspace}/{}", setting(backend, "key", None)?).trim_start_matches('/').to_owned()
        }
        // Without a bucket either, the prefix is likely to be given at `init`.
        "gcs" => {
            let prefix = setting(backend, "prefix", backend.get("bucket").map(|_| ""))?;
            format!("{}/{workspace}", prefix.trim_matches('/'))
        }
        "azurerm" if in_default => setting(backend, "key", None)?.to_owned(),
        "azurerm" => format!("{}env:{workspace}", setting(backend, "key", None)?),
        "consul" if in_default => setting(backend, "path", None)?.to_owned(),
        "consul" => format!("{}-env:{workspace}", setting(backend, "path", None)?),
        _ => return None,
    })
}

fn local_state(dir: &Path, backend: &Backend, workspace: &str) -> Option<String> {
    let path = match workspace {
        DEFAULT => dir.join(setting(backend, "path", Some(LOCAL_STATE))?),
        _ => {
            dir.join(setting(backend, "workspace_dir", Some("terraform.tfstate.d"))?).join(workspace).join(LOCAL_STATE)
        }
    };
    Some(normalize(&path).to_string_lossy().into_owned())
}

impl Writer {
    fn workspace_of(&self, dir: &Path, read: &Backend, workspace: &str) -> Option<Workspace> {
        if read.kind == "remote" {
            return self.remote_workspace(read, workspace);
        }
        let name_in = |dir: &Path, backend: &Backend, workspace: &str| {
            if backend.kind == "local" { local_state(dir, backend, workspace) } else { state_name(backend, workspace) }
        };
        // A reader often spells the workspace out in its key.
        let wanted = name_in(dir, read, workspace)?;
        if name_in(&self.dir, &self.backend, DEFAULT)? == wanted {
            return Some(Workspace::Named(DEFAULT.into()));
        }
        let pattern = name_in(&self.dir, &self.backend, "\0")?;
        let (before, after) = pattern.split_once('\0')?;
        let name = wanted.strip_prefix(before)?.strip_suffix(after)?;
        (!name.is_empty() && !name.contains('/')).then(|| Workspace::Named(name.into()))
    }

    fn remote_workspace(&self, read: &Backend, workspace: &str) -> Option<Workspace> {
        let wanted = match read.of_workspaces("name") {
            Some(name) => name.as_str()?.to_owned(),
            None => format!("{}{workspace}", read.of_workspaces("prefix")?.as_str()?),
        };
        if let Some(name) = self.backend.of_workspaces("name") {
            let own = if self.backend.kind == "cloud" { &wanted } else { DEFAULT };
            return (name.as_str()? == wanted).then(|| Workspace::Named(own.into()));
        }
        match self.backend.of_workspaces("prefix") {
            Some(prefix) => Some(Workspace::Named(wanted.strip_prefix(prefix.as_str()?)?.into())),
            None => Some(Workspace::Tagged(wanted.into())),
        }
    }
}
