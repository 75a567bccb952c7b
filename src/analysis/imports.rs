//! `import` blocks, which only the root may have.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::engine::{Engine, Instance};
use super::frame::Frame;
use super::repetition::{Repeat, iterator};
use super::{Existence, Import};
use crate::config::{Address, Key, as_expression};
use crate::eval::{Basis, supposed_element};
use crate::syntax::Block;
use crate::value::{Type, Value};

/// The instances of one `import` block.
pub(super) struct ImportNode {
    all: Vec<Import>,
    /// The position of the first for each target.
    by_target: FxHashMap<Option<Address>, usize>,
}

impl Engine<'_> {
    /// `index` is among the module's blocks.
    pub fn import(&self, root: &Instance, index: usize) -> Option<Rc<ImportNode>> {
        self.demand(root, &root.imports, index, || {
            let imports = self.frame(root, |frame| frame.imports(&root.module().blocks[index]));
            self.run.borrow_mut().imports.extend(imports.iter().cloned());
            let by_target =
                imports.iter().enumerate().rev().map(|(position, import)| (import.to.clone(), position)).collect();
            Rc::new(ImportNode { all: imports, by_target })
        })
    }

    /// The import that adopts an instance, or that may do so once its keys are known.
    pub fn import_of(&self, address: &Address) -> Option<Import> {
        let candidates = self.import_targets.get(&address.without_keys())?;
        let imports: Vec<_> = candidates.iter().filter_map(|index| self.import(&self.instance(0), *index)).collect();
        let first_for =
            |to: Option<Address>| imports.iter().find_map(|node| Some(node.all[*node.by_target.get(&to)?].clone()));
        first_for(Some(address.clone())).or_else(|| first_for(None))
    }
}

/// The resource that a block imports into, without any keys.
pub(super) fn import_target(block: &Block) -> Option<Address> {
    let to = block.body.attribute("to").filter(|_| block.kind.text == "import")?;
    Some(Address::parse(&as_expression(&to.value), |_| Some(Key::Index(0)))?.without_keys())
}

impl Frame<'_> {
    fn imports(&mut self, block: &Arc<Block>) -> Vec<Import> {
        let Some(for_each) = block.body.attribute("for_each") else {
            return vec![self.import(block)];
        };
        // Unlike a resource's, this `for_each` takes any collection.
        let (collection, basis) = self.evaluate(&for_each.value);
        let repeat = |key: Value, value: Value, basis: Basis, existence| Repeat {
            key: None,
            binding: Some(iterator("each".into(), key, value, basis)),
            existence,
        };
        let known = |(index, value): (usize, &Value)| {
            repeat(collection.key_at(index), value.clone(), basis | Basis::PLANNED, Existence::Certain)
        };
        let repeats: Vec<Repeat> = match collection.length() {
            Some(_) => collection.children().enumerate().map(known).collect(),
            None => {
                let (key, (value, _)) = supposed_element(&collection, 0);
                vec![repeat(key, value, basis | Basis::SUPPOSED, Existence::Supposed)]
            }
        };
        repeats.iter().map(|repeat| self.repeating(repeat, |frame| frame.import(block))).collect()
    }

    fn import(&mut self, block: &Arc<Block>) -> Import {
        let value = |name: &str| block.body.attribute(name).map(|attribute| &attribute.value);
        Import {
            block: block.clone(),
            to: value("to").and_then(|to| Address::parse(&as_expression(to), |key| Key::of(&self.evaluate(key).0))),
            id: value("id")
                .map(|id| self.with_evaluator(|evaluator| evaluator.evaluate_as(id, &Type::String, "an ID")).0),
            identity: value("identity").map(|identity| self.evaluate(identity).0),
            existence: self.existence,
        }
    }
}
