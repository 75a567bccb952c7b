//! Which arguments and blocks may stand in a `backend` or a `cloud` block.

use super::Dialect;
use crate::schema::{BACKENDS, BackendBody, BackendMember, RecordedBackends};
use crate::syntax::Block;

/// One body of a backend, as each dialect that may run the module has it.
pub struct BackendSchema {
    /// The backend's type, or `cloud`.
    pub kind: String,
    bodies: Vec<&'static BackendBody>,
}

/// Terraform's first. Both count where the dialect is not known.
pub fn recorded_backends(dialect: Option<Dialect>) -> impl Iterator<Item = (Dialect, &'static RecordedBackends)> {
    let both = [(Dialect::Terraform, &BACKENDS.terraform), (Dialect::OpenTofu, &BACKENDS.opentofu)];
    both.into_iter().filter(move |(own, _)| dialect.is_none_or(|dialect| dialect == *own))
}

/// The labels that a `backend` block can have. `inmem` is only for Terraform's own tests.
pub fn backend_types(dialect: Option<Dialect>) -> std::collections::BTreeSet<&'static str> {
    let names = recorded_backends(dialect).flat_map(|(_, recorded)| recorded.backends.keys());
    names.map(String::as_str).filter(|name| !matches!(*name, "cloud" | "inmem")).collect()
}

impl BackendSchema {
    /// Gives `None` for any other block, and for a type of backend that is not known.
    pub fn of(block: &Block, dialect: Option<Dialect>) -> Option<BackendSchema> {
        let kind = match (block.kind.text.as_str(), &block.labels[..]) {
            ("backend", [kind]) if kind.text != "cloud" => kind.text.as_str(),
            ("cloud", []) => "cloud",
            _ => return None,
        };
        let bodies: Vec<_> = recorded_backends(dialect).filter_map(|(_, it)| it.backends.get(kind)).collect();
        (!bodies.is_empty()).then(|| BackendSchema { kind: kind.to_owned(), bodies })
    }

    /// What `name` is in each dialect that has it.
    pub fn meanings(&self, name: &str) -> Vec<&'static BackendMember> {
        self.bodies.iter().filter_map(|body| body.get(name)).collect()
    }

    pub fn members(&self) -> std::collections::BTreeMap<&'static str, &'static BackendMember> {
        self.bodies.iter().rev().flat_map(|body| body.iter()).map(|(name, member)| (name.as_str(), member)).collect()
    }

    pub fn block(&self, name: &str) -> Option<BackendSchema> {
        let blocks = self.meanings(name).into_iter().filter_map(|member| match member {
            BackendMember::Block(body) => Some(body),
            BackendMember::Argument(_) => None,
        });
        let bodies: Vec<_> = blocks.collect();
        (!bodies.is_empty()).then(|| BackendSchema { kind: self.kind.clone(), bodies })
    }

    /// The minor version of Terraform 1 that brought an argument, or zero.
    pub fn since(&self, name: &str) -> u64 {
        BACKENDS.terraform.since.get(&self.kind).and_then(|names| names.get(name)).copied().unwrap_or(0)
    }
}
