//! Keeps moved blocks on the provider configurations that they had.

use std::path::Path;

use indexmap::IndexSet;
use smol_str::SmolStr;

use super::Refusal;
use super::text::{append, edited_in};
use crate::address::{Name, ProviderAddress};
use crate::config::{Module, ModuleCall, ProviderRef, SourceFile};
use crate::diagnostic::{Edit, add_item_in};
use crate::ide::edit::formatted;
use crate::ide::names::span_of;
use crate::syntax::{Block, ExprKind, quote};
use crate::workspace::Snapshot;

pub fn default_of(name: &SmolStr) -> ProviderRef {
    ProviderRef { name: name.clone(), alias: None }
}

/// The configurations of `module` that the blocks `names` use, name in a function, or hand to the modules they call.
pub fn used_by(snapshot: &Snapshot, module: &Module, names: &[Name]) -> IndexSet<ProviderRef> {
    let mut used = IndexSet::new();
    for name in names {
        match name {
            Name::Resource(name) => used.extend(module.resources.get(name).map(|it| it.provider.clone())),
            Name::Module(name) => match &module.calls[name].providers {
                Some(passed) => used.extend(passed.iter().map(|(_, outer)| outer.clone())),
                None => used.extend(inherited_by(snapshot, module, name)),
            },
            _ => {}
        }
        let text = span_of(module, name).map(|span| edited_in(module, span, &[])).unwrap_or_default();
        let with_functions = module.requirements.keys().filter(|name| text.contains(&format!("provider::{name}::")));
        used.extend(with_functions.map(default_of));
    }
    used.retain(|provider| module.provider_source(&provider.name) != ProviderAddress::BUILTIN);
    used
}

/// The default configurations that a call with no `providers` may use.
fn inherited_by(snapshot: &Snapshot, module: &Module, call: &str) -> Vec<ProviderRef> {
    let configured = module.providers.iter().map(|provider| &provider.name.name);
    let known: IndexSet<&SmolStr> = module.requirements.keys().chain(configured).collect();
    let child = snapshot.child_module(module, call).filter(|child| child.calls.is_empty());
    let may_use = |name: &&SmolStr| {
        let source = module.provider_source(name);
        child.as_ref().is_none_or(|child| child.provider_sources().any(|own| own == source))
    };
    known.into_iter().filter(may_use).map(default_of).collect()
}

/// Gives the module `to` an entry of `required_providers` for each of `used` that it lacks. `from` has them today.
/// With `declares_aliases`, the entries say that the caller passes the aliases.
pub fn require(
    snapshot: &Snapshot,
    (from, like): (&Module, &SourceFile),
    (to, dir): (&Module, &Path),
    used: &IndexSet<ProviderRef>,
    declares_aliases: bool,
) -> Result<Option<Edit>, Refusal> {
    let names: IndexSet<&SmolStr> = used.iter().map(|provider| &provider.name).collect();
    let mut entries = String::new();
    for name in names {
        let source = from.provider_source(name);
        if to.requirements.contains_key(name) {
            if to.provider_source(name) != source {
                return Err(format!("The provider `{name}` is `{source}` in one module and another in the other."));
            }
            continue;
        }
        let required = from.requirements.get(name);
        // A module that is written without requirements stays so, where Terraform would pick the same provider.
        if !to.files.is_empty() && required.is_none() {
            continue;
        }
        let mut lines = format!("source = {}\n", quote(source.as_str()));
        if let Some(version) = required.and_then(|required| required.version.as_ref()) {
            lines += &format!("version = {}\n", quote(version));
        }
        let aliases = used.iter().filter(|provider| provider.name == *name && provider.alias.is_some());
        let aliases: Vec<String> = aliases.map(ToString::to_string).collect();
        if declares_aliases && !aliases.is_empty() {
            lines += &format!("configuration_aliases = [{}]\n", aliases.join(", "));
        }
        entries += &format!("{name} = {{\n{lines}}}\n");
    }
    if entries.is_empty() {
        return Ok(None);
    }
    // A module may have only one such block.
    if let Some(block) = to.required_providers_blocks().next() {
        return Ok(add_to(to, block, &formatted(&entries)));
    }
    // A new module gets the `required_version` of the one that it comes from.
    let version = match from.setting("required_version") {
        Some(required) if to.files.is_empty() => edited_in(from, required.span, &[]) + "\n\n",
        _ => String::new(),
    };
    let block = format!("terraform {{\n{version}required_providers {{\n{entries}}}\n}}\n");
    Ok(append(snapshot, &dir.join("versions.tf"), &formatted(&block), like))
}

fn add_to(module: &Module, block: &Block, lines: &str) -> Option<Edit> {
    let file = module.file(block.span.file).filter(|file| !file.syntax.body.json)?;
    add_item_in(&file.syntax.text, block.body.span, false, lines.trim_end())
}

/// A `providers` argument that passes each configuration under the name beside it.
pub fn providers_argument(passed: impl IntoIterator<Item = (ProviderRef, ProviderRef)>) -> String {
    let lines: String = passed.into_iter().map(|(inner, outer)| format!("{inner} = {outer}\n")).collect();
    formatted(&format!("providers = {{\n{lines}}}\n"))
}

/// Makes the block `name` of `module` use what `renamed` gives for each of its provider configurations. The second
/// part is an argument to add to the block, or empty.
pub fn redirect(
    snapshot: &Snapshot,
    module: &Module,
    name: &Name,
    renamed: &dyn Fn(&ProviderRef) -> ProviderRef,
) -> (Vec<Edit>, String) {
    match name {
        Name::Resource(name) => {
            let resource = &module.resources[name];
            let new = renamed(&resource.provider);
            match resource.block.body.attribute("provider") {
                _ if new == resource.provider => Default::default(),
                Some(written) => (vec![Edit::replace(written.value.span, new.to_string())], String::new()),
                None => (Vec::new(), format!("provider = {new}\n")),
            }
        }
        Name::Module(name) => redirect_call(&module.calls[name], inherited_by(snapshot, module, name), renamed),
        _ => Default::default(),
    }
}

fn redirect_call(
    call: &ModuleCall,
    inherited: Vec<ProviderRef>,
    renamed: &dyn Fn(&ProviderRef) -> ProviderRef,
) -> (Vec<Edit>, String) {
    match call.block.body.attribute("providers").map(|providers| &providers.value.kind) {
        Some(ExprKind::Object(items)) => {
            let edits = items.iter().filter_map(|item| {
                let old = ProviderRef::parse(&item.value)?;
                let new = renamed(&old);
                (new != old).then(|| Edit::replace(item.value.span, new.to_string()))
            });
            (edits.collect(), String::new())
        }
        None if inherited.iter().any(|old| renamed(old) != *old) => {
            (Vec::new(), providers_argument(inherited.iter().map(|old| (old.clone(), renamed(old)))))
        }
        _ => Default::default(),
    }
}
