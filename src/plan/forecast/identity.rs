//! Names that outlast a rename, so that what is not known of a block is the same in both revisions.

use super::ModuleTree;
use crate::address::{Address, Name};

/// The block `name` of the module instance `within`, by its names in the earlier of the `trees`.
pub fn identity(trees: Option<(&ModuleTree, &ModuleTree)>, within: &Address, name: &Name) -> String {
    let mut path = Vec::new();
    let mut earlier_path = Vec::new();
    let mut identity = String::new();
    let calls = within.modules.iter().map(|(call, key)| (Name::Module(call.clone()), key.as_ref()));
    for (name, key) in calls.chain([(name.clone(), None)]) {
        let former = trees.and_then(|(earlier, now)| {
            let earlier = earlier.module(&earlier_path)?;
            now.former_names(&path, &name).find(|name| earlier.declaration(name).is_some()).cloned()
        });
        let former = former.unwrap_or(name.clone());
        identity += &format!("{former}{}.", key.map(ToString::to_string).unwrap_or_default());
        path.push(name.last_word().clone());
        earlier_path.push(former.last_word().clone());
    }
    identity
}
