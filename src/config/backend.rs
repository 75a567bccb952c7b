//! Where a root keeps its state.

use smol_str::SmolStr;

use super::Module;
use crate::eval::constant;
use crate::syntax::Body;
use crate::value::{Entry, Value};

#[derive(Clone, PartialEq)]
pub struct Backend {
    /// The backend's type, or `cloud`.
    pub kind: SmolStr,
    /// An object, in which a nested block is an object too.
    pub settings: Value,
}

impl Module {
    pub fn backend(&self) -> Option<Backend> {
        let mut nested = self.settings.iter().flat_map(|settings| &settings.body.blocks);
        let block = nested.find(|block| matches!(block.kind.text.as_str(), "backend" | "cloud"))?;
        Some(Backend {
            kind: block.labels.first().unwrap_or(&block.kind).text.clone(),
            settings: constants_in(&block.body),
        })
    }
}

/// What is not a constant is unknown.
pub fn constants_in(body: &Body) -> Value {
    let arguments = body.attributes.iter().map(|given| Entry::new(given.name.text.clone(), constant(&given.value).0));
    let blocks = body.blocks.iter().map(|block| Entry::new(block.kind.text.clone(), constants_in(&block.body)));
    Value::object(arguments.chain(blocks).collect())
}

impl Backend {
    /// A setting, which is `None` if it is left out or null.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.settings.get(name).filter(|value| !value.is_null())
    }

    /// A setting of `workspaces`, which `terraform_remote_state` also takes as a list of one.
    pub fn of_workspaces(&self, name: &str) -> Option<&Value> {
        let workspaces = self.get("workspaces")?;
        workspaces.items().and_then(<[Value]>::first).unwrap_or(workspaces).get(name).filter(|value| !value.is_null())
    }
}
