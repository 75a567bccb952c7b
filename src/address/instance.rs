//! The addresses of modules, resources and their instances, and how they relate to each other.

use std::fmt;

use smol_str::SmolStr;

use super::reference::name_at;
use super::{InstanceKey, Mode, Name, ResourceName, Target, as_expression};
use crate::syntax::{Block, Expr, ExprKind, FileId, Step, StepKind, parse_expression};

/// A module or a resource, or one instance of it, as `moved`, `import` and a state name it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    pub modules: Vec<(SmolStr, Option<InstanceKey>)>,
    pub resource: Option<(ResourceName, Option<InstanceKey>)>,
}

impl Address {
    /// `key` turns the expression between brackets into a key.
    pub fn parse(expr: &Expr, mut key: impl FnMut(&Expr) -> Option<InstanceKey>) -> Option<Address> {
        let ExprKind::Reference(reference) = &expr.kind else {
            return None;
        };
        let mut address = Address { modules: Vec::new(), resource: None };
        let mut root = reference.root.text.clone();
        let mut steps = reference.steps.as_slice();
        loop {
            let (target, used) = Target::parse(&root, steps).ok()?;
            steps = &steps[used..];
            let mut instance = None;
            if let [Step { kind: StepKind::Index(index), .. }, rest @ ..] = steps {
                (instance, steps) = (Some(key(index)?), rest);
            }
            match target {
                Target::Declared(Name::Module(name)) => address.modules.push((name, instance)),
                Target::Declared(Name::Resource(name)) if steps.is_empty() => address.resource = Some((name, instance)),
                _ => return None,
            }
            if steps.is_empty() {
                return Some(address);
            }
            (root, steps) = (name_at(steps, 0)?, &steps[1..]);
        }
    }

    pub fn without_keys(&self) -> Address {
        let modules = self.modules.iter().map(|(name, _)| (name.clone(), None)).collect();
        Address { modules, resource: self.resource.as_ref().map(|(name, _)| (name.clone(), None)) }
    }

    /// An address whose keys are written out.
    pub fn constant(expr: &Expr) -> Option<Address> {
        Address::parse(&as_expression(expr), |key| InstanceKey::of(&crate::eval::constant(key).0))
    }

    /// Reads an address as plans and states write it. The empty text is the root module.
    pub fn from_text(text: &str) -> Option<Address> {
        if text.is_empty() {
            return Some(Address::default());
        }
        let (expr, errors) = parse_expression(FileId::NONE, text);
        if errors.is_empty() { Address::constant(&expr) } else { None }
    }

    /// The address of the resource or the module call `name` in this module instance, without a key.
    pub fn child(&self, name: &Name) -> Address {
        let mut address = self.clone();
        match name {
            Name::Resource(resource) => address.resource = Some((resource.clone(), None)),
            call => address.modules.push((call.last_word().clone(), None)),
        }
        address
    }

    /// The names of the module calls on the way to it, without their keys.
    pub fn call_names(&self) -> Vec<SmolStr> {
        self.modules.iter().map(|(name, _)| name.clone()).collect()
    }

    /// The calls on the way to it and then its resource, each with its key.
    pub fn steps(&self) -> impl Iterator<Item = (Name, Option<&InstanceKey>)> {
        let calls = self.modules.iter().map(|(name, key)| (Name::Module(name.clone()), key.as_ref()));
        calls.chain(self.resource.iter().map(|(name, key)| (Name::Resource(name.clone()), key.as_ref())))
    }

    /// The resource or the call that it names, unless that is inside a child module.
    pub fn own_name(&self) -> Option<Name> {
        let mut steps = self.steps();
        match (steps.next(), steps.next()) {
            (Some((name, _)), None) => Some(name),
            _ => None,
        }
    }

    /// The `from` or `to` of a `moved` or `removed` block.
    pub fn given_in(block: &Block, argument: &str) -> Option<Address> {
        Address::constant(&block.body.attribute(argument)?.value)
    }

    /// Every instance of the module that a chain of calls leads to.
    pub fn of_calls(calls: &[SmolStr]) -> Address {
        Address { modules: calls.iter().map(|name| (name.clone(), None)).collect(), resource: None }
    }

    pub fn type_name(&self) -> &str {
        self.resource.as_ref().map_or("", |(name, _)| &name.ty)
    }

    pub fn resource_name(&self) -> &str {
        self.resource.as_ref().map_or("", |(name, _)| &name.name)
    }

    pub fn mode(&self) -> Mode {
        self.resource.as_ref().map_or(Mode::Managed, |(name, _)| name.mode)
    }

    pub fn module_part(&self) -> Address {
        Address { modules: self.modules.clone(), resource: None }
    }

    /// The resource's key, or else the innermost module's.
    pub fn last_key(&self) -> Option<&InstanceKey> {
        self.resource.as_ref().map(|(_, key)| key).or(self.modules.last().map(|(_, key)| key))?.as_ref()
    }

    pub fn with_last_key(&self, key: Option<InstanceKey>) -> Address {
        let mut address = self.clone();
        let of_module = address.modules.last_mut().map(|(_, key)| key);
        if let Some(last) = address.resource.as_mut().map(|(_, key)| key).or(of_module) {
            *last = key;
        }
        address
    }

    /// `inner`, which is written inside this module instance, as seen from the root.
    pub fn followed_by(&self, inner: &Address) -> Address {
        Address { modules: [&self.modules[..], &inner.modules[..]].concat(), resource: inner.resource.clone() }
    }

    /// Each module instance on the way to it, outermost first, and then the resource instance.
    pub fn enclosing(&self) -> impl Iterator<Item = Address> {
        let module = |depth: usize| Address { modules: self.modules[..depth].to_vec(), resource: None };
        (1..=self.modules.len()).map(module).chain(self.resource.is_some().then(|| self.clone()))
    }

    /// True if `other` is this or lies in it. Without a last key this stands for all instances.
    pub fn encloses(&self, other: &Address) -> bool {
        match (&self.resource, &other.resource, self.modules.split_last()) {
            (Some(ours), Some(theirs), _) => self.modules == other.modules && covers(ours, theirs),
            (Some(_), None, _) => false,
            (None, _, None) => true,
            (None, _, Some((last, outer))) => {
                other.modules.starts_with(outer) && other.modules.get(outer.len()).is_some_and(|m| covers(last, m))
            }
        }
    }
}

fn covers<Name: PartialEq>(ours: &(Name, Option<InstanceKey>), theirs: &(Name, Option<InstanceKey>)) -> bool {
    ours.0 == theirs.0 && (ours.1.is_none() || ours.1 == theirs.1)
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let modules = self.modules.iter().map(|(name, key)| (format!("module.{name}"), key));
        let resource = self.resource.iter().map(|(name, key)| (name.to_string(), key));
        for (index, (name, key)) in modules.chain(resource).enumerate() {
            write!(f, "{}{name}", if index > 0 { "." } else { "" })?;
            key.iter().try_for_each(|key| key.fmt(f))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(text: &str) -> Address {
        Address::from_text(text).expect(text)
    }

    #[test]
    fn prints_what_it_reads() {
        for text in ["a.b", "data.a.b[0]", r#"module.m["x.y]\"é"].module.n.a.b["$${k}"]"#, "module.m[1]"] {
            assert_eq!(address(text).to_string(), text);
        }
        for text in ["a", "a.b.c", "a.b[x]", "module", "a b.c"] {
            assert_eq!(Address::from_text(text), None, "{text}");
        }
    }

    #[test]
    fn a_missing_last_key_covers_all_instances() {
        assert!(address("module.m").encloses(&address("module.m[1].a.b")));
        assert!(address("a.b").encloses(&address("a.b[1]")));
        assert!(!address("module.m.a.b").encloses(&address("module.m[1].a.b")));
        assert!(!address("a.b[0]").encloses(&address("a.b[1]")));
    }
}
