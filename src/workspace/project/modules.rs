//! Where a module call leads: to a folder, to what `init` installed for it, or to what was fetched.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use semver::Version;

use super::DEFAULT_DATA_DIR;
use crate::address::ModuleSource;
use crate::analysis::{ModuleRequest, Unresolved};
use crate::config::stacks::is_embedded_stack;
use crate::config::{Module, ModuleOrigin};
use crate::paths::in_real_case;
use crate::schema::Constraint;
use crate::workspace::queries::Reader;
use crate::workspace::{Snapshot, file_id, normalize};

/// What `init` installed, by the names of the calls from the root, joined by dots.
pub type Manifest = FxHashMap<String, Installed>;

/// What `init` recorded for one call.
pub struct Installed {
    source: Option<ModuleSource>,
    version: Option<Version>,
    dir: PathBuf,
}

impl Installed {
    /// Gives false if the next `init` would replace it.
    fn suits(&self, request: &ModuleRequest) -> bool {
        if self.source.as_ref() != Some(&request.source) {
            return false;
        }
        let (Some(version), Some(constraint)) = (&self.version, &request.version) else { return true };
        Constraint::parse(constraint).is_ok_and(|constraint| constraint.allows_module(version))
    }
}

impl Reader<'_> {
    /// The request's calls start at the first of `dirs`. The others call that one, and their `init` may have
    /// installed the module.
    pub fn resolve(&self, caller: &Path, request: &ModuleRequest, dirs: &[PathBuf]) -> Result<Arc<Module>, Unresolved> {
        let module = match &request.source {
            ModuleSource::Local(path) => self.local_module(self.local_target(caller, path)),
            ModuleSource::Registry { .. } | ModuleSource::Remote { .. } => self.remote_module(request, dirs),
        }?;
        // A folder that has both a module's files and a Stack's is read as the module.
        let wants_a_stack = request.calls.last().is_some_and(|call| is_embedded_stack(call));
        if wants_a_stack && !module.is_stack() { Err(Unresolved::NotInstalled) } else { Ok(module) }
    }

    fn remote_module(&self, request: &ModuleRequest, dirs: &[PathBuf]) -> Result<Arc<Module>, Unresolved> {
        self.installed_module(request, dirs).or_else(|why| match self.fetched_module(request) {
            Some(module) => self.module_in(&module.dir).ok_or(Unresolved::NotInPackage),
            None => {
                tracing::debug!(caller = ?dirs[0], calls = ?request.calls, ?why, "a remote module is not at hand");
                Err(why)
            }
        })
    }

    pub fn local_module(&self, dir: PathBuf) -> Result<Arc<Module>, Unresolved> {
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
        let target = in_real_case(normalize(&caller.join(source.replace('\\', "/"))));
        let is_link = target
            .parent()
            .is_some_and(|parent| self.listing(parent).iter().any(|entry| entry.is_link && entry.path == target));
        is_link.then(|| self.snapshot.shared.disk.link_target(&target)).flatten().unwrap_or(target)
    }

    fn installed_module(&self, request: &ModuleRequest, dirs: &[PathBuf]) -> Result<Arc<Module>, Unresolved> {
        let own_key = request.calls.join(".");
        let start = dirs[0].as_path();
        // A module that is itself installed has no callers in the graph.
        let above = start.ancestors().filter(|above| above.ends_with(DEFAULT_DATA_DIR)).filter_map(Path::parent);
        let mut why = Unresolved::NotInstalled;
        for root in dirs.iter().map(PathBuf::as_path).chain(above) {
            let manifest = self.manifest(root);
            let mut keys = vec![own_key.clone()];
            if root != start {
                let leading_here = manifest.iter().filter(|(_, installed)| installed.dir == start);
                keys = leading_here.map(|(key, _)| format!("{key}.{own_key}")).collect();
            }
            if self.snapshot.options.finds_moved_calls {
                keys.extend(manifest.iter().filter(|(_, it)| it.suits(request)).map(|(key, _)| key.clone()).min());
            }
            for installed in keys.iter().filter_map(|key| manifest.get(key)) {
                if !installed.suits(request) {
                    why = Unresolved::Outdated;
                } else if let Some(module) = self.module_in(&installed.dir) {
                    return Ok(module);
                }
            }
        }
        Err(why)
    }

    /// Gives nothing if there is none, or it cannot be read.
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
    /// Where the file or the folder at `path` comes from.
    pub fn origin_of(&self, path: &Path) -> ModuleOrigin {
        if self.options.cache.as_ref().is_some_and(|cache| path.starts_with(&cache.top)) {
            ModuleOrigin::Fetched
        } else if self.options.env_vars.is_installed(path) {
            ModuleOrigin::Installed
        } else {
            ModuleOrigin::Local
        }
    }

    /// The module that the call `name` in `caller` leads to.
    pub fn child_module(&self, caller: &Module, name: &str) -> Option<Arc<Module>> {
        self.requested_module(caller, &ModuleRequest::as_written(caller, &[name.into()])?)
    }

    /// The module that a request from `caller` leads to, if it has any configuration files.
    pub fn requested_module(&self, caller: &Module, request: &ModuleRequest) -> Option<Arc<Module>> {
        let dirs = Vec::from_iter(self.graph_if_built().unwrap_or_default().with_callers(&caller.dir));
        let module = self.reader().resolve(&caller.dir, request, &dirs).ok()?;
        if module.files.is_empty() { None } else { Some(module) }
    }
}
