//! A module's environments: those that `tfsight.hcl` declares, or else those of `atlantis.yaml`, or else those that
//! its tfvars files and its workspaces suggest.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::workspaces::keyed_workspaces;
use crate::config::FileKind;
use crate::value::Value;
use crate::workspace::project::{Environment, is_automatic};
use crate::workspace::queries::Reader;
use crate::workspace::{Snapshot, file_id};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Environments {
    pub named: Vec<Environment>,
    /// Something outside the module's folder names it as a root.
    pub(super) is_named_as_root: bool,
}

impl Environments {
    /// The module graph may not have walked to the module's tfvars files, as when an editor has opened no folder.
    pub fn make_a_root(&self) -> bool {
        self.is_named_as_root
            || self.named.iter().any(|environment| environment.var_files.len() > environment.shared_files.len())
    }
}

impl Reader<'_> {
    pub fn environments(&self, dir: &Path) -> Arc<Environments> {
        self.memoized(&self.estate().environments, file_id(dir), |reader| {
            if reader.module(dir).is_stack() {
                return Arc::new(reader.deployments_as_environments(dir));
            }
            let declared = reader.declared_environments(dir);
            if !declared.named.is_empty() || reader.unit(dir).is_some() {
                return Arc::new(declared);
            }
            let projects = reader.atlantis_environments(dir);
            if !projects.is_empty() {
                return Arc::new(Environments { named: projects, is_named_as_root: true });
            }
            Arc::new(reader.inferred_environments(dir))
        })
    }

    fn inferred_environments(&self, dir: &Path) -> Environments {
        let mut named = self.environments_beside(dir);
        let is_named_as_root = !named.is_empty();
        for below in self.environments_below(dir) {
            match named.iter_mut().find(|known| known.name == below.name) {
                Some(known) => known.var_files.extend(below.var_files),
                None => named.push(below),
            }
        }
        for workspace in keyed_workspaces(&self.module(dir)) {
            match named.iter_mut().find(|known| known.name.as_ref() == Some(&workspace)) {
                Some(known) => known.workspace = Some(workspace),
                None => named.push(Environment {
                    name: Some(workspace.clone()),
                    workspace: Some(workspace),
                    ..Default::default()
                }),
            }
        }
        // Such a file is filled in by another program before it is HCL.
        let is_template = |path: &PathBuf| {
            let file = &self.source(path).syntax;
            !file.errors.is_empty() && ["{{", "{%"].iter().any(|mark| file.text.contains(mark))
        };
        named.retain(|environment| !(environment.is_example() && environment.var_files.iter().any(is_template)));
        named.sort();
        Environments { named, is_named_as_root }
    }

    /// The environment that `--env` or the editor has chosen, if the root has it, and otherwise the default one.
    pub fn chosen_environment(&self, dir: &Path) -> Environment {
        let Some(name) = &self.snapshot.options.environment else { return Environment::default() };
        let environments = self.environments(dir);
        environments.named.iter().find(|known| known.name.as_ref() == Some(name)).cloned().unwrap_or_default()
    }

    /// The environments in which a root is really run. The default one is among them if there is no other, or if
    /// the files that always apply have values of their own for what the others set.
    pub fn real_environments(&self, dir: &Path) -> Vec<Environment> {
        let mut real = self.environments(dir).named.clone();
        real.retain(|environment| !environment.is_example());
        let automatic = self.files_in(dir, FileKind::Variables).into_iter().filter(|path| is_automatic(path));
        let always_set = self.variables_set_by(&Environment { var_files: automatic.collect(), ..Default::default() });
        let module = self.module(dir);
        let is_complete =
            module.variables.iter().all(|(name, variable)| !variable.is_required() || always_set.contains(name));
        let is_overridden = real.iter().any(|environment| !self.variables_set_by(environment).is_disjoint(&always_set));
        if real.is_empty()
            || is_complete && is_overridden && real.iter().all(|environment| environment.workspace.is_none())
        {
            real.insert(0, Environment::default());
        }
        real
    }

    /// Gives false if the root is only ever run in one of its named environments.
    pub fn is_run_by_default(&self, dir: &Path) -> bool {
        self.real_environments(dir).contains(&Environment::default())
    }

    pub fn variables_set_by(&self, environment: &Environment) -> FxHashSet<SmolStr> {
        let sources: Vec<_> = environment.var_files.iter().map(|path| self.source(path)).collect();
        sources
            .iter()
            .flat_map(|file| &file.syntax.body.attributes)
            .map(|assignment| assignment.name.text.clone())
            .collect()
    }
}

impl Snapshot {
    /// The environments that values are shown for: the chosen one, or all in which the root is really run.
    pub fn shown_environments(&self, dir: &Path) -> Vec<Environment> {
        let reader = self.reader();
        let chosen = reader.chosen_environment(dir);
        if chosen.name.is_some() || self.options.chooses_var_file() {
            return vec![chosen];
        }
        let mut real = reader.real_environments(dir);
        let selected = reader.workspace(dir, &chosen, &self.options);
        let selected = selected.as_ref().and_then(Value::as_text);
        real.retain(|environment| {
            environment.workspace.as_ref().zip(selected).is_none_or(|(own, selected)| own == selected)
        });
        // One tfvars file may well be the exception to defaults that are in use.
        let has_complete_defaults = reader.module(dir).variables.values().all(|variable| !variable.is_required());
        let is_exception =
            matches!(&real[..], [only] if only.name.is_some() && only.workspace.is_none() && has_complete_defaults);
        if real.is_empty() || is_exception {
            real.insert(0, chosen);
        }
        real
    }

    pub fn environment_names(&self, dir: &Path) -> Vec<SmolStr> {
        self.reader().environments(dir).named.iter().filter_map(|environment| environment.name.clone()).collect()
    }
}
