//! Where a module call leads: to a folder, or to what `init` installed for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use semver::Version;

use super::changes::Reader;
use super::env_vars::DEFAULT_DATA_DIR;
use super::{Snapshot, file_id, normalize};
use crate::analysis::{ModuleRequest, Unresolved};
use crate::config::{Module, ModuleCall, ModuleSource};
use crate::schema::Constraint;

/// By the names of the calls from the root, joined by dots.
pub(super) type Manifest = FxHashMap<String, Installed>;

/// What `init` recorded for one call.
pub(super) struct Installed {
    source: Option<ModuleSource>,
    version: Option<Version>,
    dir: PathBuf,
}

impl Installed {
    /// False if the next `init` would replace it.
    fn suits(&self, source: &ModuleSource, constraint: Option<&str>) -> bool {
        let allows =
            |(version, text)| Constraint::parse(text).is_ok_and(|constraint| constraint.allows_module(version));
        self.source.as_ref() == Some(source) && self.version.as_ref().zip(constraint).is_none_or(allows)
    }
}

impl Reader<'_> {
    /// `callee.key` starts at the first of `dirs`. The others are its callers, whose `init` may have installed the module.
    pub fn resolve(&self, caller: &Path, callee: ModuleRequest, dirs: &[PathBuf]) -> Result<Arc<Module>, Unresolved> {
        if !ModuleCall::is_local_source(callee.source) {
            return self.installed(callee, dirs);
        }
        let dir = self.local_target(caller, callee.source);
        if !self.snapshot.shared.disk.allows(&dir.join("main.tf")) {
            return Err(Unresolved::Outside);
        }
        match self.module_in(&dir) {
            Some(module) => Ok(module),
            None if self.is_in_absent_submodule(&dir) => Err(Unresolved::NotCheckedOut),
            None => Err(Unresolved::NoSuchFolder),
        }
    }

    fn module_in(&self, dir: &Path) -> Option<Arc<Module>> {
        let module = self.module(dir);
        if module.files.is_empty() && self.listing(dir).is_empty() { None } else { Some(module) }
    }

    /// The folder that a local `source` leads to.
    pub fn local_target(&self, caller: &Path, source: &str) -> PathBuf {
        let target = normalize(&caller.join(source.replace('\\', "/")));
        let is_link = target
            .parent()
            .is_some_and(|parent| self.listing(parent).iter().any(|entry| entry.is_link && entry.path == target));
        is_link.then(|| self.snapshot.shared.disk.link_target(&target)).flatten().unwrap_or(target)
    }

    fn installed(&self, callee: ModuleRequest, dirs: &[PathBuf]) -> Result<Arc<Module>, Unresolved> {
        let source = ModuleSource::parse(callee.source).ok_or(Unresolved::NoAddress)?;
        let start = dirs[0].as_path();
        // A module that is itself installed has no callers in the graph.
        let above = start.ancestors().filter(|above| above.ends_with(DEFAULT_DATA_DIR)).filter_map(Path::parent);
        let mut why = Unresolved::NotInstalled;
        for root in dirs.iter().map(PathBuf::as_path).chain(above) {
            let manifest = self.manifest(root);
            let mut keys = vec![callee.key.to_owned()];
            if root != start {
                let leading_here = manifest.iter().filter(|(_, installed)| installed.dir == start);
                keys = leading_here.map(|(key, _)| format!("{key}.{}", callee.key)).collect();
            }
            for installed in keys.iter().filter_map(|key| manifest.get(key)) {
                if !installed.suits(&source, callee.version) {
                    why = Unresolved::Outdated;
                } else if let Some(module) = self.module_in(&installed.dir) {
                    return Ok(module);
                }
            }
        }
        Err(why)
    }

    /// Empty if there is none, or it cannot be read.
    fn manifest(&self, root: &Path) -> Arc<Manifest> {
        #[derive(Default, serde::Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct File {
            modules: Vec<Record>,
        }
        #[derive(serde::Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Record {
            key: String,
            source: String,
            version: Option<String>,
            dir: String,
        }
        self.memoized(&self.snapshot.shared.files.manifests, file_id(root), |reader| {
            let data_dir = reader.snapshot.options.env_vars.data_dir(root);
            let bytes = reader.bytes(&data_dir.join("modules/modules.json")).unwrap_or_default();
            let file: File = serde_json::from_slice(&bytes).unwrap_or_default();
            let entry = |record: Record| {
                let installed = Installed {
                    source: ModuleSource::parse(&record.source),
                    version: record.version.and_then(|text| Version::parse(text.trim_start_matches('v')).ok()),
                    dir: normalize(&root.join(record.dir.replace('\\', "/"))),
                };
                (record.key, installed)
            };
            Arc::new(file.modules.into_iter().map(entry).collect())
        })
    }

    /// True if `path` is in a git submodule whose folder is still empty.
    pub fn is_in_absent_submodule(&self, path: &Path) -> bool {
        let mut submodules = path.ancestors().skip(1).flat_map(|top| self.submodules_of(top));
        submodules.any(|dir| path.starts_with(&dir) && self.listing(&dir).is_empty())
    }

    fn submodules_of(&self, top: &Path) -> Vec<PathBuf> {
        let text = self.text(&top.join(".gitmodules")).unwrap_or_default();
        let Ok(file) = text.parse::<gix::config::File>() else { return Vec::new() };
        let sections = file.sections_by_name("submodule").into_iter().flatten();
        sections.filter_map(|section| Some(normalize(&top.join(section.value("path")?.to_string())))).collect()
    }
}

impl Snapshot {
    /// The module that the call `name` in `dir` leads to.
    pub fn callee(&self, dir: &Path, source: &str, name: &str) -> Option<Arc<Module>> {
        let caller = self.module(dir);
        let version = caller.calls.get(name).and_then(|call| call.version.as_deref());
        let dirs = Vec::from_iter(self.graph_if_built().unwrap_or_default().with_callers(dir));
        let module = self.reader().resolve(dir, ModuleRequest { source, version, key: name }, &dirs).ok()?;
        if module.files.is_empty() { None } else { Some(module) }
    }
}
