//! Addresses as plans and states write them, and how they relate to each other.

use smol_str::SmolStr;

use crate::config::{Address, Key, ResourceName};
use crate::schema::Mode;
use crate::syntax::Block;

type Segment = (SmolStr, Option<Key>);

impl Key {
    pub fn from_json(json: &serde_json::Value) -> Option<Key> {
        json.as_u64().map(Key::Index).or_else(|| Some(Key::Name(json.as_str()?.into())))
    }

    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Key::Index(index) => (*index).into(),
            Key::Name(name) => name.as_str().into(),
        }
    }
}

impl Address {
    pub fn from_text(text: &str) -> Option<Address> {
        let mut segments = segments(text)?.into_iter().peekable();
        let mut address = Address::default();
        while segments.next_if(|(word, _)| word == "module").is_some() {
            address.modules.push(segments.next()?);
        }
        let mode = match segments.next_if(|(word, _)| word == "data" || word == "ephemeral") {
            Some((word, _)) if word == "data" => Mode::Data,
            Some(_) => Mode::Ephemeral,
            None => Mode::Managed,
        };
        if let Some((ty, _)) = segments.next() {
            let (name, key) = segments.next()?;
            address.resource = Some((ResourceName { mode, ty, name }, key));
        }
        segments.next().is_none().then_some(address)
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
    pub fn last_key(&self) -> Option<&Key> {
        self.resource.as_ref().map(|(_, key)| key).or(self.modules.last().map(|(_, key)| key))?.as_ref()
    }

    pub fn with_last_key(&self, key: Option<Key>) -> Address {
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

    /// Whether `other` is this or lies in it. Without a last key this stands for all instances.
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

fn covers<Name: PartialEq>(ours: &(Name, Option<Key>), theirs: &(Name, Option<Key>)) -> bool {
    ours.0 == theirs.0 && (ours.1.is_none() || ours.1 == theirs.1)
}

fn segments(mut text: &str) -> Option<Vec<Segment>> {
    let mut segments = Vec::new();
    while !text.is_empty() {
        let (name, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
        if !crate::syntax::is_identifier(name) {
            return None;
        }
        let (key, rest) = match rest.strip_prefix('[') {
            None => (None, rest),
            Some(inner) if inner.starts_with('"') => {
                let (name, rest) = take_quoted(inner)?;
                (Some(Key::Name(name.replace("$${", "${").replace("%%{", "%{").into())), rest.strip_prefix(']')?)
            }
            Some(inner) => {
                let (digits, rest) = inner.split_once(']')?;
                (Some(Key::Index(digits.parse().ok()?)), rest)
            }
        };
        segments.push((name.into(), key));
        text = if rest.is_empty() { rest } else { rest.strip_prefix('.')? };
    }
    Some(segments)
}

/// Decodes the string, quoted as Go or HCL do it, at the start of `text`, and gives what follows.
pub(super) fn take_quoted(text: &str) -> Option<(String, &str)> {
    let mut characters = text.strip_prefix('"')?.chars();
    let mut decoded = String::new();
    loop {
        decoded.push(match characters.next()? {
            '"' => return Some((decoded, characters.as_str())),
            '\\' => match characters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'a' => '\x07',
                'b' => '\x08',
                'f' => '\x0c',
                'v' => '\x0b',
                'x' => code_point(&mut characters, 2)?,
                'u' => code_point(&mut characters, 4)?,
                'U' => code_point(&mut characters, 8)?,
                other => other,
            },
            other => other,
        });
    }
}

fn code_point(characters: &mut std::str::Chars, digits: usize) -> Option<char> {
    char::from_u32(u32::from_str_radix(&characters.take(digits).collect::<String>(), 16).ok()?)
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
