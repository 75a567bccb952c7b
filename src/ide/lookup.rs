//! What the features ask of the workspace. An answer that a change cut short is empty.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use smol_str::SmolStr;

use super::values::Sample;
use crate::analysis::{ModuleRequest, Run, RunKind, console};
use crate::config::{Dialect, FileKind, Module, ModuleCall, SourceFile};
use crate::paths::{file_name, slashed};
use crate::syntax::{Block, Expr, FileId, Span};
use crate::value::Value;
use crate::workspace::{Environment, ModuleSetup, SETTINGS_FILE, Snapshot, normalize, path_of};

/// How far above a tfvars, test or template file its module may be.
const MAX_FOLDERS_UP: usize = 4;
/// A module with more roots than this is shown with the values of the nearest.
const MAX_ROOTS: usize = 32;

impl Snapshot {
    /// The module that a file is part of, gives values to, tests or lies under.
    pub fn module_near(&self, file: &Path) -> Option<Arc<Module>> {
        let kind = FileKind::of(file);
        if matches!(kind, FileKind::Variables | FileKind::OtherHcl) && !file.ends_with(SETTINGS_FILE) {
            let graph = self.graph();
            if !graph.roots_served_by(file).is_empty() || file.parent().is_some_and(|dir| self.unit(dir).is_some()) {
                return graph.module_of(file).map(|root| self.root_module(root));
            }
        }
        let reach = match kind {
            FileKind::Configuration | FileKind::Component | FileKind::Deployment | FileKind::Query => 1,
            FileKind::OtherHcl => 0,
            _ => MAX_FOLDERS_UP,
        };
        file.ancestors().skip(1).take(reach).map(|dir| self.module(dir)).find(|module| !module.files.is_empty())
    }

    /// The units that a Terragrunt file is part of.
    pub(super) fn units_with(&self, file: &SourceFile) -> Vec<PathBuf> {
        if file.kind == FileKind::OtherHcl { self.graph().roots_served_by(&file.path).to_vec() } else { Vec::new() }
    }

    /// The values that the text at `span` has in the units that its file is part of.
    pub(super) fn sample_in_units(&self, file: &SourceFile, span: Span) -> Vec<Sample> {
        let units = self.units_with(file);
        let of_unit = |dir: &PathBuf| {
            let owner = if units.len() > 1 { self.name_of_root(dir) } else { String::new() };
            self.probe_unit(dir, span).into_iter().map(move |(span, value)| Sample {
                owner: owner.clone(),
                span,
                value,
            })
        };
        units.iter().take(MAX_ROOTS).flat_map(of_unit).collect()
    }

    pub(super) fn source_of(&self, file: FileId) -> Option<Arc<SourceFile>> {
        (file != FileId::NONE).then(|| self.source(&path_of(file)))
    }

    pub(super) fn all_modules(&self) -> Vec<Arc<Module>> {
        self.graph().modules().map(|dir| self.module(dir)).collect()
    }

    pub(super) fn calling(&self, module: &Module) -> Vec<Arc<Module>> {
        self.graph().callers(&module.dir).iter().map(|dir| self.module(dir)).collect()
    }

    /// The calls in `caller` of the module in `dir`.
    pub(super) fn calls_to<'m>(&self, caller: &'m Module, dir: &Path) -> Vec<(&'m SmolStr, &'m ModuleCall)> {
        let leads_there = |name: &str| self.child_module(caller, name).is_some_and(|called| called.dir == dir);
        caller.calls.iter().filter(|(name, _)| leads_there(name)).collect()
    }

    /// True if the module is a root, or the source of a Terragrunt unit.
    pub(super) fn has_a_state(&self, module: &Module) -> bool {
        self.setup(&module.dir).is_root() || self.graph().units_running(&module.dir).next().is_some()
    }

    /// The modules that a tfvars or Terragrunt file gives inputs to.
    pub(super) fn modules_served_by(&self, file: &Path) -> Vec<Arc<Module>> {
        self.graph().roots_served_by(file).iter().map(|root| self.root_module(root)).collect()
    }

    pub(super) fn called_by_block(&self, caller: &Module, block: &Block) -> Option<Arc<Module>> {
        self.child_module(caller, &crate::config::stacks::call_name(block)?)
    }

    /// The module at the end of a chain of calls.
    pub(super) fn descend<'a>(
        &self,
        from: &Arc<Module>,
        calls: impl IntoIterator<Item = &'a str>,
    ) -> Option<Arc<Module>> {
        calls.into_iter().try_fold(from.clone(), |module, name| self.child_module(&module, name))
    }

    /// The module that a test's `run` block names, or else the one given.
    pub(super) fn tested_in(&self, module: &Arc<Module>, run: Option<&Block>) -> Arc<Module> {
        let named = run.filter(|run| run.kind.text == "run").and_then(|run| run.body.blocks_named("module").next());
        let Some(source) = named.and_then(|named| named.body.attribute("source")) else { return module.clone() };
        let source = crate::eval::constant(&source.value).0;
        let request = source.as_str().and_then(|source| ModuleRequest::new(source, None, Vec::new()));
        request.and_then(|request| self.requested_module(module, &request)).unwrap_or_default()
    }

    /// A module's tfvars and test files, and the files of its environments and its units.
    pub(super) fn companions(&self, module: &Module) -> Vec<Arc<SourceFile>> {
        let listing = self.listing(&module.dir);
        let beside = listing.iter().map(|entry| &entry.path).filter(|path| {
            matches!(FileKind::of(path), FileKind::Variables | FileKind::Test | FileKind::Query | FileKind::Deployment)
        });
        let graph = self.graph();
        let mut paths: BTreeSet<&PathBuf> = graph.adopted(&module.dir).iter().chain(beside).collect();
        let roots = graph.units_running(&module.dir).chain([&module.dir]);
        paths.extend(roots.filter_map(|root| graph.summary(root)).flat_map(|summary| &summary.input_files));
        let own = paths.into_iter().map(|path| self.source(path));
        own.chain(self.tests_naming(module)).collect()
    }

    /// The test files of the modules above, in which a run names this one.
    fn tests_naming(&self, module: &Module) -> Vec<Arc<SourceFile>> {
        let graph = self.graph();
        let mut files = Vec::new();
        for dir in module.dir.ancestors().skip(1).filter(|dir| graph.summary(dir).is_some()) {
            let tested = self.module(dir);
            let names_it = |file: &Arc<SourceFile>| {
                file.syntax.body.blocks_named("run").any(|run| self.tested_in(&tested, Some(run)).dir == module.dir)
            };
            let paths = self.test_files_in(dir, dir).into_iter().chain(graph.adopted(dir).iter().cloned());
            files.extend(
                paths
                    .filter(|path| FileKind::of(path) == FileKind::Test)
                    .map(|path| self.source(&path))
                    .filter(names_it),
            );
        }
        files
    }

    pub(super) fn dialect_of(&self, module: &Module) -> Option<Dialect> {
        self.setup_at_once(&module.dir).dialect
    }

    pub(super) fn sample_alone(&self, module: &Module, span: Span) -> Vec<Sample> {
        let setup = self.setup_at_once(&module.dir);
        self.probe(&setup, setup.kind_alone(), &Environment::default(), span)
            .map(|run| samples_of(run, ""))
            .unwrap_or_default()
    }

    /// The values from each root that leads to the module, in each environment unless one is chosen.
    pub(super) fn sample_as_called(&self, module: &Module, span: Span) -> Vec<Sample> {
        self.in_concrete_runs(&module.dir, |setup, kind, root| {
            let environments =
                if kind.is_alone() { vec![Environment::default()] } else { self.shown_environments(&setup.dir) };
            let in_environment = |environment: &Environment| {
                let name = environment.name.as_deref().unwrap_or("with no environment");
                let root = if environments.len() > 1 { owner(root, name) } else { root.to_owned() };
                self.probe(setup, kind, environment, span).map(|run| samples_of(run, &root)).unwrap_or_default()
            };
            environments.par_iter().take(MAX_ROOTS).flat_map_iter(in_environment).collect()
        })
    }

    /// `work` also gets a name for the root, which is empty if there is no other.
    fn in_concrete_runs<T: Send>(
        &self,
        dir: &Path,
        work: impl Fn(&ModuleSetup, RunKind, &str) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let runs: Vec<(ModuleSetup, RunKind)> = self.concrete_runs(dir).take(MAX_ROOTS).collect();
        let name = |root: &Path| if runs.len() > 1 { self.name_of_root(root) } else { String::new() };
        runs.par_iter().flat_map_iter(|(setup, kind)| work(setup, *kind, &name(&setup.dir))).collect()
    }

    /// The root's folder as seen from the workspace's, or else its own name.
    pub fn name_of_root(&self, root: &Path) -> String {
        let inside = self.folders.iter().find_map(|folder| root.strip_prefix(folder).ok()).filter(|path| *path != "");
        slashed(inside.or(root.file_name().map(Path::new)).unwrap_or(root))
    }

    pub(super) fn evaluate_alone(&self, module: &Module, exprs: &[Expr]) -> Vec<Option<Value>> {
        let setup = self.setup_at_once(&module.dir);
        let request = self.request(&module.dir, setup.kind_alone());
        self.with_loader(&setup, |loader| {
            console(&request, loader, |evaluate| exprs.iter().map(|expr| evaluate(expr).ok()).collect())
        })
    }

    /// What each call that renders a template passes to it, with the call's owner.
    pub(super) fn template_variables(&self, template: &SourceFile) -> Vec<(String, Value)> {
        let passed = |setup: &ModuleSetup, kind: RunKind, root: &str| -> Vec<(String, Value)> {
            let run = self.run_to_show(setup, self.request(&setup.dir, kind));
            let ours = run
                .observations
                .renderings
                .iter()
                .filter(|rendering| rendering.template.expr.span.file == template.syntax.id);
            ours.map(|rendering| (owner(root, &run[rendering.module_instance].label), rendering.variables.clone()))
                .collect()
        };
        let renderers = self.template_renderers(&template.path).into_iter().flat_map(|dir| {
            let as_called = self.in_concrete_runs(&dir, passed);
            let setup = self.setup_at_once(&dir);
            if as_called.is_empty() { passed(&setup, setup.kind_alone(), "") } else { as_called }
        });
        renderers.collect()
    }

    /// The modules that may render a template: the one above it, and those that spell its name.
    pub fn template_renderers(&self, template: &Path) -> Vec<PathBuf> {
        let name = file_name(template);
        let names_it = |module: &Arc<Module>| module.files.iter().any(|file| file.syntax.text.contains(&*name));
        let near = self.module_near(template);
        let modules = match near.clone().filter(names_it) {
            Some(module) => vec![module],
            None => self.all_modules().into_iter().filter(names_it).chain(near).take(MAX_ROOTS).collect(),
        };
        modules.iter().map(|module| normalize(&module.dir)).collect()
    }
}

/// The file that an editor opens for a whole module.
pub(super) fn main_file(module: &Module) -> Option<&Arc<SourceFile>> {
    module.files.iter().find(|file| file.name().starts_with("main.")).or(module.files.first())
}

fn owner(root: &str, instance: &str) -> String {
    if root.is_empty() || instance.is_empty() { format!("{root}{instance}") } else { format!("{root}: {instance}") }
}

fn samples_of(run: Run, root: &str) -> Vec<Sample> {
    run.probed
        .into_iter()
        .map(|probed| Sample { owner: owner(root, &probed.owner), span: probed.span, value: probed.value })
        .collect()
}
