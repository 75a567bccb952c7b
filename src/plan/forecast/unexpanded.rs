//! The resources and calls whose instances cannot be listed.

use crate::address::{Address, Name};
use crate::analysis::{ModuleInstanceId, Run, RunErrorKind};
use crate::model::Existence;
use crate::value::Value;

pub struct UnexpandedBlock {
    pub address: Address,
    /// The `count` or `for_each`; absent for a module that cannot be read.
    pub cause: Option<Value>,
    pub reason: String,
}

pub fn unexpanded_blocks(run: &Run) -> Vec<UnexpandedBlock> {
    let inside = |instance: ModuleInstanceId, name: &Name| {
        let module = &run[instance];
        (module.existence == Existence::Certain).then(|| module.address.child(name))
    };
    let expansions = run.expansions.iter().filter_map(|expansion| {
        let cause = expansion.count.as_ref().err()?;
        let source = cause.find_unknown(|unknown| unknown.source.is_some()).and_then(|unknown| unknown.source_name());
        let reason = match source {
            Some(source) => format!("its instances depend on `{source}`, which is not known here"),
            None => "which instances it has is not known here".to_owned(),
        };
        Some(UnexpandedBlock {
            address: inside(expansion.module_instance, &expansion.name)?,
            cause: Some(cause.clone()),
            reason,
        })
    });
    let unresolved = run.errors.iter().filter_map(|error| {
        let reason = match &error.kind {
            RunErrorKind::Unresolved { why, .. } => why.with_remedy(),
            other => other.limit()?,
        };
        let mut calls = run[error.module_instance].module.calls.iter();
        let (name, _) = calls.find(|(_, call)| {
            call.block.body.attribute("source").is_some_and(|source| source.span.contains(error.span))
        })?;
        Some(UnexpandedBlock {
            address: inside(error.module_instance, &Name::Module(name.clone()))?,
            cause: None,
            reason: reason.into(),
        })
    });
    expansions.chain(unresolved).collect()
}
