//! `import` blocks.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::engine::{Engine, InstanceState};
use super::frame::Frame;
use super::repetition::{RepetitionData, iterator};
use super::{Import, ModuleInstanceId};
use crate::address::{Address, InstanceKey, as_expression};
use crate::eval::{Basis, placeholder_element};
use crate::model::Existence;
use crate::syntax::Block;
use crate::value::{Type, Value};

/// The first import into each instance of one resource. The key is `None` for one whose target is not known.
pub(super) type ImportsByTarget = FxHashMap<Option<Address>, Import>;

impl Engine<'_> {
    /// The instances of the `import` block that has the position `index` among the module's blocks.
    pub fn import(&self, instance: &InstanceState, index: usize) -> Option<Rc<[Import]>> {
        self.demand(instance, &instance.imports, index, || {
            let imports = self.frame(instance, |frame| frame.imports(&instance.module().blocks[index]));
            self.run.borrow_mut().imports.extend(imports.iter().cloned());
            imports.into()
        })
    }

    /// The import that adopts an instance of a resource of `instance`, or that may do so once its keys are known.
    pub fn import_of(&self, instance: &InstanceState, address: &Address) -> Option<Import> {
        let (importer, resource) = self.importer(instance.id, address)?;
        let imports = self.imports_by_target(&importer, &importer.module().imports[&resource])?;
        imports.get(&Some(address.clone())).or(imports.get(&None)).cloned()
    }

    /// Gathers the `blocks` for one resource once, as there may be one for each of thousands of instances.
    fn imports_by_target(&self, instance: &InstanceState, blocks: &[usize]) -> Option<Rc<ImportsByTarget>> {
        self.demand(instance, &instance.import_groups, blocks[0], || {
            let mut by_target = ImportsByTarget::default();
            for imports in blocks.iter().filter_map(|index| self.import(instance, *index)) {
                for import in imports.iter() {
                    by_target.entry(import.to.clone()).or_insert_with(|| import.clone());
                }
            }
            self.shorten_demands();
            Rc::new(by_target)
        })
    }

    /// The outermost module with `import` blocks for a resource, and the resource as that module names it. Its blocks
    /// override any further in.
    fn importer(&self, id: ModuleInstanceId, address: &Address) -> Option<(Rc<InstanceState>, Address)> {
        let instance = self.instance(id);
        let outer = instance.about.parent.and_then(|parent| self.importer(parent, address));
        if outer.is_some() || instance.module().imports.is_empty() {
            return outer;
        }
        let mut relative = address.without_keys();
        relative.modules.drain(..instance.about.address.modules.len());
        instance.module().imports.contains_key(&relative).then_some((instance, relative))
    }
}

impl Frame<'_> {
    fn imports(&mut self, block: &Arc<Block>) -> Vec<Import> {
        let Some(for_each) = block.body.attribute("for_each") else {
            return vec![self.import(block)];
        };
        // Unlike a resource's, this `for_each` takes any collection.
        let (collection, basis) = self.evaluate(&for_each.value);
        let repeat = |key: Value, value: Value, basis: Basis, existence| RepetitionData {
            key: None,
            binding: Some(iterator("each".into(), key, value, basis)),
            existence,
        };
        let known = |(index, value): (usize, &Value)| {
            repeat(collection.key_at(index), value.clone(), basis | Basis::PLANNED, Existence::Certain)
        };
        let repeats: Vec<RepetitionData> = match collection.length() {
            Some(_) => collection.children().enumerate().map(known).collect(),
            None => {
                let (key, (value, _)) = placeholder_element(&collection, 0);
                vec![repeat(key, value, basis | Basis::PLACEHOLDER, Existence::Possible)]
            }
        };
        repeats.iter().map(|repeat| self.repeating(repeat, |frame| frame.import(block))).collect()
    }

    fn import(&mut self, block: &Arc<Block>) -> Import {
        let value = |name: &str| block.body.attribute(name).map(|attribute| &attribute.value);
        let to =
            value("to").and_then(|to| Address::parse(&as_expression(to), |key| InstanceKey::of(&self.evaluate(key).0)));
        let within = &self.instance.about.address.modules;
        Import {
            module_instance: self.instance.id,
            block: block.clone(),
            to: to.map(|to| Address { modules: [within.clone(), to.modules].concat(), ..to }),
            id: value("id")
                .map(|id| self.with_evaluator(|evaluator| evaluator.evaluate_as(id, &Type::String, "an ID")).0),
            identity: value("identity").map(|identity| self.evaluate(identity).0),
            existence: self.existence,
        }
    }
}
