//! A schema as a flat list of members, and configurations as one optional value for each.
//! A nested block is absent or there once.

use std::collections::HashMap;

use smol_str::SmolStr;

use super::error_texts;
use crate::provider::messages::Diagnostic;
use crate::provider::wire::Wire;
use crate::schema::{AttributeSchema, BlockSchema, Nesting};

/// Some schemas repeat themselves into tens of thousands of members. Deeper levels get no facts.
const MAX_MEMBERS: usize = 900;

pub type Id = usize;
/// For a container, any value says that it is there.
pub type Config = Vec<Option<Wire>>;

pub struct Node<'s> {
    pub path: Vec<SmolStr>,
    pub parent: Option<Id>,
    /// This is `None` for a nested block.
    pub attribute: Option<&'s AttributeSchema>,
    /// Present for a container: a nested block or an attribute with members.
    pub inner: Option<(Nesting, &'s BlockSchema)>,
    pub required: bool,
    /// There may be several of this container.
    pub may_repeat: bool,
}

impl Node<'_> {
    pub fn name(&self) -> &SmolStr {
        &self.path[self.path.len() - 1]
    }

    pub fn is_leaf(&self) -> bool {
        self.inner.is_none()
    }

    pub fn is_computed(&self) -> bool {
        self.attribute.is_some_and(|attribute| attribute.computed)
    }

    pub fn is_write_only(&self) -> bool {
        self.attribute.is_some_and(|attribute| attribute.write_only)
    }

    /// The old SDK calls every `id` optional, though setting one does nothing.
    pub fn is_settable(&self) -> bool {
        let is_own_id = self.path == ["id"] && self.is_computed();
        self.attribute.is_none_or(AttributeSchema::is_configurable) && !is_own_id
    }
}

pub struct Members<'s> {
    root: &'s BlockSchema,
    /// Parents come before their children.
    pub nodes: Vec<Node<'s>>,
    children: HashMap<(Option<Id>, &'s str), Id>,
}

impl<'s> Members<'s> {
    pub fn new(root: &'s BlockSchema) -> Members<'s> {
        let mut shape = Members { root, nodes: Vec::new(), children: HashMap::new() };
        let mut level = vec![(None, root)];
        while !level.is_empty() {
            let first = shape.nodes.len();
            let size = |(_, block): &(_, &BlockSchema)| block.attributes.len() + block.blocks.len();
            if first > 0 && first + level.iter().map(size).sum::<usize>() > MAX_MEMBERS {
                break;
            }
            for (parent, block) in level {
                shape.add_members(parent, block);
            }
            let containers = (first..shape.nodes.len()).filter(|&id| shape.nodes[id].is_settable());
            level = containers.filter_map(|id| Some((Some(id), shape.nodes[id].inner?.1))).collect();
        }
        shape
    }

    fn add_members(&mut self, parent: Option<Id>, block: &'s BlockSchema) {
        let attributes = block.attributes.iter().map(|a| (&a.name, Some(a), a.required));
        let blocks = block.blocks.iter().map(|b| (&b.name, None, b.min_items > 0));
        for (name, attribute, required) in attributes.chain(blocks) {
            let mut path = parent.map(|id| self.nodes[id].path.clone()).unwrap_or_default();
            path.push(name.clone());
            self.children.insert((parent, name), self.nodes.len());
            let inner = block.inner(name);
            let may_repeat = inner.is_some_and(|(nesting, _)| !nesting.is_single())
                && block.block(name).is_none_or(|nested| nested.max_items != Some(1));
            self.nodes.push(Node { path, parent, attribute, inner, required, may_repeat });
        }
    }

    pub fn select(&self, wanted: impl Fn(&Node) -> bool) -> Vec<Id> {
        (0..self.nodes.len()).filter(|&id| wanted(&self.nodes[id])).collect()
    }

    pub fn child(&self, parent: Option<Id>, name: &str) -> Option<Id> {
        self.children.get(&(parent, name)).copied()
    }

    /// The deepest member along `names`.
    pub fn find<'n>(&self, names: impl Iterator<Item = &'n str>) -> Option<Id> {
        let mut found = None;
        for name in names {
            match self.child(found, name) {
                Some(child) => found = Some(child),
                None => break,
            }
        }
        found
    }

    /// The member that a message names, as in `rule.0.action`, if the whole path leads to one.
    pub fn named_by(&self, path: &str) -> Option<Id> {
        let id = self.find(error_texts::names(path))?;
        (self.nodes[id].path.len() == error_texts::names(path).count()).then_some(id)
    }

    /// The deepest member along a diagnostic's own path.
    pub fn pointed_at(&self, error: &Diagnostic) -> Option<Id> {
        self.find(error.path.as_ref()?.names())
    }

    /// The length of the longest path.
    pub fn depth(&self) -> usize {
        self.nodes.last().map_or(0, |node| node.path.len())
    }

    /// The member itself, then its containers.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self.nodes[id].parent)
    }

    pub fn is_in_a_set(&self, id: Id) -> bool {
        self.lineage(id).skip(1).any(|id| matches!(self.nodes[id].inner, Some((Nesting::Set, _))))
    }

    pub fn is_present(&self, config: &Config, container: Option<Id>) -> bool {
        container.is_none_or(|id| config[id].is_some())
    }

    pub fn encode(&self, config: &Config) -> Wire {
        self.encode_body(config, None, self.root)
    }

    fn encode_body(&self, config: &Config, parent: Option<Id>, block: &BlockSchema) -> Wire {
        let attributes = block.attributes.iter().map(|a| (&a.name, None));
        let blocks = block.blocks.iter().map(|b| (&b.name, Some(b.nesting)));
        let members = attributes.chain(blocks).map(|(name, block_nesting)| {
            let set = self.child(parent, name).and_then(|id| Some((id, config[id].as_ref()?)));
            let value = match (set, block.inner(name)) {
                (Some((_, value)), None) => value.clone(),
                (Some((id, _)), Some((nesting, inner))) => wrap(nesting, self.encode_body(config, Some(id), inner)),
                (None, _) => no_blocks(block_nesting),
            };
            (Wire::from(name.as_str()), value)
        });
        Wire::Map(members.collect())
    }

    /// The member's value in a whole resource, if its containers are there and known.
    pub fn read<'v>(&self, resource: &'v Wire, id: Id) -> Option<&'v Wire> {
        let node = &self.nodes[id];
        let body = match node.parent {
            None => resource,
            Some(parent) => match (self.nodes[parent].inner?.0, self.read(resource, parent)?) {
                (Nesting::Single | Nesting::Group, body) => body,
                (Nesting::Map, bodies) => &bodies.as_map()?.first()?.1,
                (_, bodies) => bodies.as_array()?.first()?,
            },
        };
        let mut members = body.as_map()?.iter();
        Some(&members.find(|(name, _)| name.as_str() == Some(node.name()))?.1)
    }
}

fn wrap(nesting: Nesting, body: Wire) -> Wire {
    match nesting {
        Nesting::Single | Nesting::Group => body,
        Nesting::List | Nesting::Set => Wire::Array(vec![body]),
        Nesting::Map => Wire::Map(vec![("key".into(), body)]),
    }
}

pub fn no_blocks(nesting: Option<Nesting>) -> Wire {
    match nesting {
        Some(Nesting::List | Nesting::Set) => Wire::Array(Vec::new()),
        Some(Nesting::Map) => Wire::Map(Vec::new()),
        _ => Wire::Nil,
    }
}
