//! `import` blocks, which only the root may have.

use std::rc::Rc;
use std::sync::Arc;

use super::engine::{Engine, Frame, Instance};
use super::repetition::{Repeat, iterator};
use super::{Existence, Import};
use crate::config::{Address, Key, as_expression};
use crate::eval::{Basis, supposed_element};
use crate::syntax::Block;
use crate::value::{Data, Type, Value};

impl Engine<'_> {
    /// `index` is among the module's blocks.
    pub fn import(&self, root: &Instance, index: usize) -> Option<Rc<Vec<Import>>> {
        self.demand(root, &root.imports, index, || {
            let imports = self.frame(root, |frame| frame.imports(&root.module().blocks[index]));
            self.run.borrow_mut().imports.extend(imports.iter().cloned());
            Rc::new(imports)
        })
    }

    /// The import that adopts an instance, or that may do so once its keys are known.
    pub fn import_of(&self, address: &Address) -> Option<Import> {
        let candidates = self.import_targets.get(&address.without_keys())?;
        let imports: Vec<_> = candidates.iter().filter_map(|index| self.import(&self.instance(0), *index)).collect();
        let all = || imports.iter().flat_map(|imports| imports.iter());
        all()
            .find(|import| import.to.as_ref() == Some(address))
            .or_else(|| all().find(|import| import.to.is_none()))
            .cloned()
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
            let key = match (collection.entries(), &collection.data) {
                (Some(entries), _) => Value::string(entries[index].key.clone()),
                (_, Data::Set(_)) => value.clone(),
                _ => Value::int(index as i64),
            };
            repeat(key, value.clone(), basis | Basis::PLANNED, Existence::Certain)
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
