//! Names that outlast a rename, so that what is not known of a block is the same in both revisions.

use super::Tree;
use crate::config::{Address, Module, Name};

/// The block `name` of the module instance `within`, by its names in the earlier of the `trees`.
pub fn identity(trees: Option<(&Tree, &Tree)>, within: &Address, name: &Name) -> String {
    let (mut path, mut earlier_path, mut identity) = (Vec::new(), Vec::new(), String::new());
    let calls = within.modules.iter().map(|(call, key)| (Name::Module(call.clone()), key.as_ref()));
    for (name, key) in calls.chain([(name.clone(), None)]) {
        let modules = trees.and_then(|(earlier, now)| earlier.module(&earlier_path).zip(now.module(&path)));
        let former = modules.and_then(|(earlier, now)| former_name(earlier, now, &name)).unwrap_or(name.clone());
        identity += &format!("{former}{}.", key.map(ToString::to_string).unwrap_or_default());
        path.push(name.last_word().clone());
        earlier_path.push(former.last_word().clone());
    }
    identity
}

fn former_name(earlier: &Module, now: &Module, name: &Name) -> Option<Name> {
    if earlier.declaration(name).is_some() {
        return Some(name.clone());
    }
    let whole_block = |block: &crate::syntax::Block, side: &str| {
        let address = Address::given_in(block, side)?;
        match (&address.modules[..], address.resource) {
            ([], Some((resource, None))) => Some(Name::Resource(resource)),
            ([(call, None)], None) => Some(Name::Module(call.clone())),
            _ => None,
        }
    };
    let before = |name: &Name| {
        whole_block(now.blocks_named("moved").find(|moved| whole_block(moved, "to").as_ref() == Some(name))?, "from")
    };
    std::iter::successors(Some(name.clone()), before)
        .take(now.blocks.len())
        .find(|name| earlier.declaration(name).is_some())
}
