//! What happens to an object that the configuration no longer wants: it is destroyed, or forgotten.

use rustc_hash::FxHashMap;

use super::tree::ModuleTree;
use crate::address::{Address, InstanceKey};
use crate::config::{Dialect, Repetition};
use crate::plan::change::Action;
use crate::plan::state::Instance;
use crate::syntax::{Attribute, Block};

pub struct Removals<'t> {
    tree: &'t ModuleTree,
    is_opentofu: bool,
    /// For what each `removed` block names, whether it is destroyed.
    removed: FxHashMap<Address, bool>,
}

pub fn lifecycle_argument<'b>(block: &'b Block, name: &str) -> Option<&'b Attribute> {
    block.body.blocks_named("lifecycle").find_map(|lifecycle| Some(&**lifecycle.body.attribute(name)?))
}

/// The `destroy` in the `lifecycle` of a resource or a `removed` block.
pub fn destroy_setting(block: &Block) -> Option<bool> {
    crate::eval::constant(&lifecycle_argument(block, "destroy")?.value).0.as_bool()
}

impl<'t> Removals<'t> {
    pub fn new(tree: &'t ModuleTree, dialect: Option<Dialect>) -> Removals<'t> {
        let is_opentofu = dialect == Some(Dialect::OpenTofu);
        let mut removed = FxHashMap::default();
        for (within, module) in tree.modules() {
            for block in module.blocks_named("removed") {
                let Some(from) = Address::given_in(block, "from") else { continue };
                // Where the block does not say, Terraform destroys and OpenTofu forgets.
                let destroys = destroy_setting(block).unwrap_or(!is_opentofu);
                *removed.entry(Address::of_calls(within).followed_by(&from)).or_insert(true) &= destroys;
            }
        }
        Removals { tree, is_opentofu, removed }
    }

    fn is_kept_by_its_block(&self, address: &Address) -> bool {
        self.tree.resource(address).is_some_and(|resource| destroy_setting(&resource.block) == Some(false))
    }

    /// What the `removed` blocks that name it say, if there are any.
    pub fn destroys_as_named(&self, address: &Address) -> Option<bool> {
        address.without_keys().enclosing().filter_map(|from| self.removed.get(&from).copied()).min()
    }

    /// Decides between destroying and forgetting an object that nothing takes the place of.
    pub fn action(&self, address: &Address, stored: &Instance) -> Action {
        let named = self.destroys_as_named(address);
        let destroys = named.unwrap_or_else(|| !stored.skips_destroy && !self.is_kept_by_its_block(address));
        if destroys { Action::Delete } else { Action::Forget }
    }

    /// The kind of replacement.
    pub fn replacement(&self, address: &Address, creates_first: bool) -> Action {
        match self.is_kept_by_its_block(address) {
            true if self.is_opentofu => Action::ForgetThenCreate,
            true => Action::CreateThenForget,
            false if creates_first => Action::CreateThenDelete,
            false => Action::Replace,
        }
    }
}

/// Terraform's `action_reason` for an instance that the configuration no longer has.
pub fn reason_for_deleting(address: &Address, was_moved: bool, tree: &ModuleTree, has_module: bool) -> &'static str {
    match (tree.resource(address).map(|resource| &resource.repetition), address.last_key()) {
        (None, _) if was_moved => "delete_because_no_move_target",
        (None, _) if has_module || tree.call(&address.call_names()).is_none() => "delete_because_no_resource_config",
        _ if !has_module => "delete_because_no_module",
        (Some(Repetition::Count(_)), Some(InstanceKey::Index(_))) => "delete_because_count_index",
        (Some(Repetition::ForEach(_)), Some(InstanceKey::Name(_))) => "delete_because_each_key",
        _ => "delete_because_wrong_repetition",
    }
}
