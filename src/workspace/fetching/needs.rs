//! What modules need that neither `init` has installed nor the cache holds.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::address::{Address, Mode, ProviderAddress};
use crate::analysis::{RunKind, Unresolved, analyse};
use crate::config::{ModuleOrigin, header};
use crate::fetch::{Need, Package, PackageKind, Selector};
use crate::schema::{ProviderSchema, is_bundled};
use crate::workspace::project::ResolvedCall;
use crate::workspace::runs::RunLoader;
use crate::workspace::{ModuleSetup, Snapshot};

/// How many types are looked at to tell whether a schema has descriptions.
const TYPES_SAMPLED: usize = 20;

pub struct Wanted {
    pub need: Need,
    /// The call or the root that has the need, in words.
    pub user: String,
}

impl Wanted {
    /// True for a provider that is checked even without it.
    pub fn is_bundled(&self) -> bool {
        let Package { kind, name, .. } = &self.need.package;
        *kind == PackageKind::Provider && is_bundled(&ProviderAddress::parse(name))
    }
}

impl Snapshot {
    /// The user's own modules in and under `folders`.
    pub fn modules_under(&self, folders: &[PathBuf]) -> Vec<PathBuf> {
        let graph = self.graph();
        let inside = graph.modules().filter(|dir| folders.iter().any(|folder| dir.starts_with(folder)));
        let own = inside.filter(|dir| self.origin_of(dir) == ModuleOrigin::Local && !self.settings(dir).excludes(dir));
        own.map(Path::to_owned).collect()
    }

    /// The folders in which `init` would be run for the modules in `dirs`.
    pub(super) fn initialized_for(&self, dirs: &[PathBuf]) -> BTreeSet<PathBuf> {
        let graph = self.graph();
        dirs.iter().flat_map(|dir| graph.with_callers(dir)).filter(|dir| self.chooses_providers(dir)).collect()
    }

    /// The modules and the providers that a fetch for the modules in `dirs` would start with.
    pub fn missing(&self, dirs: &[PathBuf]) -> Vec<Wanted> {
        let mut wanted = self.wanted_modules(dirs, false);
        wanted.extend(self.wanted_providers(dirs, false));
        wanted
    }

    pub(super) fn wanted_modules(&self, dirs: &[PathBuf], with_fetched: bool) -> Vec<Wanted> {
        let of_module = |dir: &PathBuf| {
            let setup = self.setup(dir);
            let mut calls = self.calls_from(&setup);
            calls.retain(|(_, outcome)| match outcome {
                Ok(module) => with_fetched && module.origin == ModuleOrigin::Fetched,
                Err(Unresolved::NotInPackage) => with_fetched,
                Err(why) => matches!(why, Unresolved::NotInstalled | Unresolved::Outdated),
            });
            let wanted = calls.into_iter().filter_map(|(request, _)| {
                let (package, selector) = Package::of_call(&request.written, request.version.as_deref())?;
                let user = match request.calls.first() {
                    Some(name) => {
                        let place = self.place(header(&self.root_module(dir).calls.get(name)?.block), &self.top());
                        format!("{} ({place})", Address::of_calls(&request.calls))
                    }
                    None => format!("the unit's source ({})", self.place(self.unit(dir)?.source_span, &self.top())),
                };
                Some(Wanted {
                    need: Need { package, selector, source: request.written.to_string(), dialect: setup.dialect },
                    user,
                })
            });
            wanted.collect::<Vec<_>>()
        };
        // The graph is built before the threads all ask for it.
        self.graph();
        dirs.par_iter().flat_map_iter(of_module).collect()
    }

    fn calls_from(&self, setup: &ModuleSetup) -> Vec<ResolvedCall> {
        let reader = self.reader();
        let mut tree = reader.call_tree(&setup.with_callers);
        if tree.is_partial {
            let loader = RunLoader::new(&reader, setup);
            for environment in setup.environments() {
                analyse(&reader.request(&setup.dir, RunKind::Root, &environment).0, &loader);
            }
            tree.calls.extend(loader.into_calls());
        }
        tree.calls
    }

    pub(super) fn wanted_providers(&self, dirs: &[PathBuf], with_fetched: bool) -> Vec<Wanted> {
        let mut wanted = Vec::new();
        for dir in self.initialized_for(dirs) {
            let reader = self.reader();
            let installed = self.installed_programs(&dir);
            for (address, selector) in reader.required_providers(&dir) {
                let is_installed = installed.iter().any(|program| program.source == address);
                if !is_installed && (with_fetched || reader.fetched_provider(&address, &selector).is_none()) {
                    wanted.push(self.wanted_by_root(&dir, Package::provider(&address), selector));
                }
            }
        }
        wanted
    }

    /// The pages of each provider whose schema, as far as it is known, does not describe its arguments.
    pub(super) fn wanted_documentation(&self, dirs: &[PathBuf]) -> Vec<Wanted> {
        let mut wanted = Vec::new();
        for dir in self.initialized_for(dirs) {
            let reader = self.reader();
            let setup = self.setup(&dir);
            for address in reader.required_providers(&dir).keys() {
                let selected = self.with_loader(&setup, |loader| loader.provider(address));
                let schema = selected.map(|selected| selected.schema);
                if address.in_public_registry().is_some()
                    && !schema.as_deref().is_some_and(has_descriptions)
                    && let Some(version) = self.version_in_use(&setup, address)
                {
                    let selector = Selector::Constraint(version.to_string());
                    wanted.push(self.wanted_by_root(&dir, Package::documentation(address), selector));
                }
            }
        }
        wanted
    }

    fn version_in_use(&self, setup: &ModuleSetup, address: &ProviderAddress) -> Option<semver::Version> {
        let locked = setup.locked_version(address);
        let programs = self.providers.roots_of(setup).flat_map(|root| &root.programs);
        let at_hand = programs.filter(|program| program.source == *address).map(|program| &program.version).max();
        locked.or(at_hand).cloned()
    }

    fn wanted_by_root(&self, dir: &Path, package: Package, selector: Selector) -> Wanted {
        let relative = pathdiff::diff_paths(dir, self.top()).filter(|way| !way.as_os_str().is_empty());
        Wanted {
            need: Need { source: package.name.clone(), package, selector, dialect: self.setup(dir).dialect },
            user: relative.map_or("this folder".to_owned(), |way| crate::paths::slashed(&way)),
        }
    }

    /// What places in messages are relative to.
    fn top(&self) -> PathBuf {
        match &self.folders[..] {
            [only] => only.clone(),
            _ => std::env::current_dir().unwrap_or_default(),
        }
    }
}

/// True if most arguments have one. Even aws describes a few.
fn has_descriptions(schema: &ProviderSchema) -> bool {
    let types =
        [Mode::Managed, Mode::Data].into_iter().flat_map(|mode| schema.type_names(mode).map(move |name| (mode, name)));
    let sampled: Vec<_> = types.take(TYPES_SAMPLED).filter_map(|(mode, name)| schema.resource(mode, name)).collect();
    let attributes: Vec<_> = sampled.iter().flat_map(|resource| &resource.block.attributes).collect();
    2 * attributes.iter().filter(|attribute| attribute.description.is_some()).count() > attributes.len()
}
