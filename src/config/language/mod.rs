//! The shape of the language, for reading JSON, checking structure and completing.
//!
//! Start with [`BlockSpec`]. The tables are in `blocks.rs`, and those of other kinds of file beside it.

mod blocks;
mod stacks;
mod testing;

pub use blocks::{CONFIGURATION, CONTENT, MODULE, NESTED, PROVIDER, PROVISIONER, RESOURCE, UNCHECKED};
pub use stacks::{COMPONENT_FILE, DEPLOYMENT_FILE, QUERY_FILE};
pub use testing::{MOCK_FILE, TEST_FILE};

/// No variable can have one of these names, as each has its own meaning in a `module` block.
pub const RESERVED_INPUTS: [&str; 8] =
    ["source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    Terraform,
    OpenTofu,
}

impl Dialect {
    pub fn name(self) -> &'static str {
        match self {
            Dialect::Terraform => "Terraform",
            Dialect::OpenTofu => "OpenTofu",
        }
    }
}

/// How an argument's expression is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Expression,
    /// No references and no calls.
    Constant(ConstantType),
    Type,
    /// One of these words, or any word if there are none.
    Keyword(&'static [&'static str]),
    /// A list of references, written out.
    References,
    Address,
    Provider,
    ProviderMap,
    AttributePaths,
    Unchecked,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ConstantType {
    Text,
    Flag,
    Anything,
}

pub struct ArgumentSpec {
    pub name: &'static str,
    pub kind: Kind,
    pub summary: &'static str,
    pub required: bool,
    /// The one dialect that has it.
    pub dialect: Option<Dialect>,
    /// Terraform has it from 1.`since` on.
    pub since: u64,
}

pub struct BlockSpec {
    pub name: &'static str,
    pub summary: &'static str,
    pub labels: &'static [&'static str],
    pub arguments: &'static [ArgumentSpec],
    pub blocks: &'static [&'static BlockSpec],
    /// It has further arguments and blocks, which a provider or a module defines.
    pub open: bool,
    /// Those further arguments are expressions in the module's scope.
    pub evaluated: bool,
    /// It may stand only once in its parent.
    pub single: bool,
    pub dialect: Option<Dialect>,
    /// Terraform has it from 1.`since` on.
    pub since: u64,
}

const fn argument(name: &'static str, kind: Kind, summary: &'static str) -> ArgumentSpec {
    ArgumentSpec { name, kind, summary, required: false, dialect: None, since: 0 }
}

const fn block(name: &'static str, summary: &'static str) -> BlockSpec {
    BlockSpec {
        name,
        summary,
        labels: &[],
        arguments: &[],
        blocks: &[],
        open: false,
        evaluated: true,
        single: false,
        dialect: None,
        since: 0,
    }
}

impl ArgumentSpec {
    const fn required(self) -> ArgumentSpec {
        ArgumentSpec { required: true, ..self }
    }

    const fn since(self, minor: u64) -> ArgumentSpec {
        ArgumentSpec { since: minor, ..self }
    }

    const fn only(self, dialect: Dialect) -> ArgumentSpec {
        ArgumentSpec { dialect: Some(dialect), ..self }
    }
}

impl BlockSpec {
    pub fn argument(&self, name: &str) -> Option<&'static ArgumentSpec> {
        self.arguments.iter().find(|argument| argument.name == name)
    }

    pub fn block(&self, name: &str) -> Option<&'static BlockSpec> {
        self.blocks.iter().copied().find(|block| block.name == name)
    }

    /// As [`BlockSpec::block`], but an open block also takes blocks that it does not list.
    pub fn inner(&self, name: &str) -> Option<&'static BlockSpec> {
        let other = if self.evaluated { &NESTED } else { &UNCHECKED };
        self.block(name).or(self.open.then_some(other))
    }

    pub fn kind_of(&self, name: &str) -> Kind {
        let other = if self.open && self.evaluated { Kind::Expression } else { Kind::Unchecked };
        self.argument(name).map_or(other, |argument| argument.kind)
    }
}
