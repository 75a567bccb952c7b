//! The resources and calls whose instances cannot be listed.

use crate::analysis::{Existence, Fault, Run, Unresolved};
use crate::config::{Address, Name};
use crate::value::Value;

pub struct Open {
    pub address: Address,
    /// The `count` or `for_each`; absent for a module that cannot be read.
    pub cause: Option<Value>,
    pub reason: String,
}

pub fn open_blocks(run: &Run) -> Vec<Open> {
    let inside = |instance: usize, name: &Name| {
        let mut address = run.modules[instance].address.clone();
        match name {
            Name::Resource(name) => address.resource = Some((name.clone(), None)),
            other => address.modules.push((other.last_word().clone(), None)),
        }
        (run.modules[instance].existence == Existence::Certain).then_some(address)
    };
    let expansions = run.expansions.iter().filter_map(|expansion| {
        let cause = expansion.count.as_ref().err()?;
        let source = cause.find_unknown(|unknown| unknown.source.is_some()).and_then(|unknown| unknown.source_name());
        let reason = match source {
            Some(source) => format!("its instances depend on `{source}`, which is not known here"),
            None => "which instances it has is not known here".to_owned(),
        };
        Some(Open { address: inside(expansion.module_instance, &expansion.name)?, cause: Some(cause.clone()), reason })
    });
    let unresolved = run.incidents.iter().filter_map(|incident| {
        let reason = match &incident.fault {
            Fault::Unresolved { why: Unresolved::NotInstalled, .. } => {
                "the module is not installed; `terraform get` installs it"
            }
            Fault::Unresolved { why: Unresolved::Outdated, .. } => {
                "another source or version of the module is installed; `terraform get` replaces it"
            }
            Fault::Unresolved { why: Unresolved::NotCheckedOut, .. } => {
                "the module is in a git submodule that is not checked out; `git submodule update --init` does that"
            }
            Fault::Unresolved { why: Unresolved::Outside, .. } => {
                "the module is outside the repository; `--allow-read` lets tfsight read its folder"
            }
            Fault::Unresolved { .. } => "the module cannot be read",
            other => other.limit()?,
        };
        let mut calls = run.modules[incident.module_instance].module.calls.iter();
        let (name, _) = calls.find(|(_, call)| {
            call.block.body.attribute("source").is_some_and(|source| source.span.contains(incident.span))
        })?;
        Some(Open {
            address: inside(incident.module_instance, &Name::Module(name.clone()))?,
            cause: None,
            reason: reason.into(),
        })
    });
    expansions.chain(unresolved).collect()
}
