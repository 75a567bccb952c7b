//! What tfsight has made of a module and why, for `tfsight status`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use semver::Version;

use super::{Environment, ModuleSetup, SETTINGS_FILE, TrustList};
use crate::address::{Address, ProviderAddress};
use crate::analysis::{Loader, ModuleRequest, Unresolved};
use crate::config::ModuleOrigin;
use crate::plan::forecast::ModuleTree;
use crate::schema::{ProviderSchema, SelectedSchema};
use crate::workspace::Snapshot;

pub struct Status {
    pub setup: ModuleSetup,
    /// The modules that call it directly.
    pub callers: Vec<PathBuf>,
    /// The `tfsight.hcl` files that apply, the strongest last.
    pub settings_files: Vec<PathBuf>,
    /// The tfvars files that apply in every environment, the strongest last.
    pub var_files: Vec<PathBuf>,
    /// The files with syntax errors, which may hide providers and calls.
    pub broken_files: Vec<PathBuf>,
    /// The files that a Terragrunt unit generates. One whose path is not known has none.
    pub generated_files: Vec<Option<String>>,
    pub providers: Vec<ProviderStatus>,
    pub calls: Vec<CallStatus>,
    pub trust: Trust,
}

pub struct ProviderStatus {
    pub address: ProviderAddress,
    pub locked: Option<Version>,
    pub constraints: Vec<String>,
    pub schema: Option<(SchemaOrigin, SelectedSchema)>,
}

#[derive(Clone, Copy)]
pub enum SchemaOrigin {
    Bundled,
    Installed,
    Fetched,
    /// It comes from `--schema`, `tfsight.hcl` or the editor's settings.
    Given,
}

pub struct CallStatus {
    /// The calls that lead to the module, without instance keys.
    pub address: Address,
    pub outcome: CallOutcome,
}

pub enum CallOutcome {
    Found(ModuleOrigin, PathBuf),
    Unresolved(Unresolved),
    /// The `source` is an expression, which only a run can evaluate.
    NotConstant,
}

pub enum Trust {
    /// The trust list has this folder, which is the module's or one above it.
    Listed(PathBuf),
    ByEditor,
    Untrusted,
}

impl Snapshot {
    pub fn status(&self, dir: &Path) -> anyhow::Result<Status> {
        self.check_is_runnable(dir)?;
        let module = self.root_module(dir);
        let setup = self.setup(dir);
        let (providers, calls) = self.with_loader(&setup, |loader| {
            let tree = ModuleTree::of(&module, loader);
            (self.provider_statuses(&setup, &tree, loader), call_statuses(&tree, loader))
        });
        let mut settings_files: Vec<PathBuf> = dir.ancestors().map(|above| above.join(SETTINGS_FILE)).collect();
        settings_files.retain(|path| self.reader().bytes(path).is_ok());
        settings_files.reverse();
        let inputs = self.reader().inputs_given(dir, &Environment::default(), &self.options);
        Ok(Status {
            callers: self.graph().callers(dir).to_vec(),
            settings_files,
            var_files: inputs.files.iter().map(|file| file.source.path.clone()).collect(),
            broken_files: module.broken_files().map(|file| file.path.clone()).collect(),
            generated_files: self
                .unit(dir)
                .iter()
                .flat_map(|unit| &unit.generated)
                .map(|file| file.path.clone())
                .collect(),
            providers,
            calls,
            trust: self.trust_in(dir, &TrustList::load()?),
            setup,
        })
    }

    pub(super) fn trust_in(&self, dir: &Path, list: &TrustList) -> Trust {
        if self.options.trusted && self.folders.iter().any(|folder| dir.starts_with(folder)) {
            return Trust::ByEditor;
        }
        list.covering(dir).map_or(Trust::Untrusted, |folder| Trust::Listed(folder.to_owned()))
    }

    fn provider_statuses(&self, setup: &ModuleSetup, tree: &ModuleTree, loader: &dyn Loader) -> Vec<ProviderStatus> {
        let addresses: BTreeSet<_> = tree.modules().flat_map(|(_, module)| module.provider_sources()).collect();
        let status = |address: ProviderAddress| ProviderStatus {
            locked: setup.locked_version(&address).cloned(),
            constraints: setup.constraints_on(&address).into_iter().map(str::to_owned).collect(),
            schema: loader.provider(&address).map(|selected| (self.origin_of_schema(setup, &selected), selected)),
            address,
        };
        addresses.into_iter().map(status).collect()
    }

    fn origin_of_schema(&self, setup: &ModuleSetup, selected: &SelectedSchema) -> SchemaOrigin {
        let is_selected = |schema: &Arc<ProviderSchema>| Arc::ptr_eq(schema, &selected.schema);
        let mut hosts = self.providers.roots_of(setup).flat_map(|root| &root.hosts);
        if selected.schema.is_bundled() {
            SchemaOrigin::Bundled
        } else if let Some((host, _)) = hosts.find(|(_, schema)| schema.as_ref().is_some_and(is_selected)) {
            if host.program.fetched_in.is_some() { SchemaOrigin::Fetched } else { SchemaOrigin::Installed }
        } else {
            SchemaOrigin::Given
        }
    }
}

fn call_statuses(tree: &ModuleTree, loader: &dyn Loader) -> Vec<CallStatus> {
    let mut statuses = Vec::new();
    for (path, caller) in tree.modules() {
        for (name, call) in &caller.calls {
            let calls = [path, std::slice::from_ref(name)].concat();
            let outcome =
                match ModuleRequest::as_written(caller, &calls).map(|request| loader.resolve(caller, &request)) {
                    Some(Ok(module)) => CallOutcome::Found(module.origin, module.dir.clone()),
                    Some(Err(why)) => CallOutcome::Unresolved(why),
                    None if call.source.is_some() => CallOutcome::Unresolved(Unresolved::NoAddress),
                    None => CallOutcome::NotConstant,
                };
            statuses.push(CallStatus { address: Address::of_calls(&calls), outcome });
        }
    }
    statuses.sort_by(|a, b| a.address.cmp(&b.address));
    statuses
}
