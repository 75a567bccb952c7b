//! Stacks, whose deployments are their environments.

use std::path::Path;
use std::sync::Arc;

use super::Environments;
use crate::analysis::Input;
use crate::config::stacks::Deployments;
use crate::config::{FileKind, Module, SourceFile};
use crate::value::{Type, Value};
use crate::workspace::Snapshot;
use crate::workspace::project::Environment;
use crate::workspace::queries::Reader;

impl Reader<'_> {
    pub fn deployments(&self, dir: &Path) -> Deployments {
        Deployments::new(self.files_in(dir, FileKind::Deployment).iter().map(|path| self.source(path)).collect())
    }

    pub(super) fn deployments_as_environments(&self, dir: &Path) -> Environments {
        let as_environment = |name| Environment { name: Some(name), ..Environment::default() };
        let mut named: Vec<_> = self.deployments(dir).all().map(|(name, _)| as_environment(name.clone())).collect();
        named.sort();
        named.dedup();
        Environments { is_named_as_root: !named.is_empty(), named }
    }

    /// Without a deployment, no default of the Stack is known to be used.
    pub fn inputs_of_deployment(&self, stack: &Module, environment: &Environment) -> Vec<Input> {
        let deployments = self.deployments(&stack.dir);
        let chosen = deployments.all().find(|(name, _)| Some(*name) == environment.name.as_ref());
        let given = chosen.map_or(Value::opaque(Type::Dynamic), |(_, block)| deployments.inputs(block));
        let input = |name: &smol_str::SmolStr| {
            let value = if given.is_known() { given.get(name)?.clone() } else { Value::opaque(Type::Dynamic) };
            Some(Input { name: name.clone(), value })
        };
        stack.variables.keys().filter_map(input).collect()
    }

    /// The files whose names a file can refer to, other than those of a module. It is among them.
    pub fn files_sharing_names(&self, file: &Arc<SourceFile>) -> Vec<Arc<SourceFile>> {
        match (file.kind, file.path.parent()) {
            (FileKind::Component | FileKind::Deployment | FileKind::Query, Some(dir)) => {
                self.files_in(dir, file.kind).iter().map(|path| self.source(path)).collect()
            }
            _ => vec![file.clone()],
        }
    }
}

impl Snapshot {
    pub fn deployments(&self, dir: &Path) -> Deployments {
        self.reader().deployments(dir)
    }

    pub fn files_sharing_names(&self, file: &Arc<SourceFile>) -> Vec<Arc<SourceFile>> {
        self.reader().files_sharing_names(file)
    }
}
