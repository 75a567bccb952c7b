//! Names that outlast a move, so that what is not known of a block is the same in both revisions.

use super::ModuleTree;
use crate::address::{Address, InstanceKey, Mode, Name};
use crate::config::Module;

/// A call on the way to a block, or the block itself.
type Step = (Name, Option<InstanceKey>);

/// The block `name` of the module instance `within`, by its names in the earlier of the `trees`.
pub fn identity(trees: Option<(&ModuleTree, &ModuleTree)>, within: &Address, name: &Name) -> String {
    let calls = within.modules.iter().map(|(call, key)| (Name::Module(call.clone()), key.clone()));
    let mut steps: Vec<Step> = calls.chain([(name.clone(), None)]).collect();
    if let Some((earlier, now)) = trees {
        // The statements may form a cycle.
        for _ in 0..=now.move_count() + 1 {
            if declares(earlier, &steps) {
                break;
            }
            let Some(former) = before_a_move(now, &steps).or_else(|| former_data_source(earlier, now, &steps)) else {
                break;
            };
            steps = former;
        }
    }
    let write = |(name, key): &Step| format!("{name}{}.", key.as_ref().map(ToString::to_string).unwrap_or_default());
    steps.iter().map(write).collect()
}

fn module_at<'t>(tree: &'t ModuleTree, calls: &[Step]) -> Option<&'t Module> {
    tree.module(&Vec::from_iter(calls.iter().map(|(call, _)| call.last_word().clone())))
}

fn declares(tree: &ModuleTree, steps: &[Step]) -> bool {
    let Some(((name, _), calls)) = steps.split_last() else { return false };

    module_at(tree, calls).is_some_and(|module| module.declaration(name).is_some())
}

/// Undoes the innermost `moved` block that leads to the block or to a call around it.
fn before_a_move(now: &ModuleTree, steps: &[Step]) -> Option<Vec<Step>> {
    let names: Vec<Name> = steps.iter().map(|(name, _)| name.clone()).collect();
    let (end, moved) = (1..=names.len()).rev().find_map(|end| Some((end, now.move_to(&names[..end])?)))?;
    let mut former = steps[..moved.depth].to_vec();
    former.extend(moved.from.iter().map(|name| (name.clone(), None)));
    former.last_mut()?.1 = steps[end - 1].1.clone();
    former.extend_from_slice(&steps[end..]);
    Some(former)
}

/// A data source needs no `moved` block. It is taken for the one of its name that is gone from the caller, or from
/// a module that was called here.
fn former_data_source(earlier: &ModuleTree, now: &ModuleTree, steps: &[Step]) -> Option<Vec<Step>> {
    let (last, calls) = steps.split_last()?;
    if !matches!(&last.0, Name::Resource(name) if name.mode == Mode::Data) {
        return None;
    }

    let in_caller = calls.split_last().map(|(_, outer)| outer.to_vec());
    let children = module_at(earlier, calls).into_iter().flat_map(|module| module.calls.keys());
    let in_children = children.map(|call| [calls, &[(Name::Module(call.clone()), None)]].concat());
    let mut candidates = in_caller.into_iter().chain(in_children).map(|calls| [calls, vec![last.clone()]].concat());
    candidates.find(|candidate| declares(earlier, candidate) && !declares(now, candidate))
}
