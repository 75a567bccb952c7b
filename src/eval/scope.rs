//! What the evaluator asks of its surroundings, and what it tells them.

use std::sync::Arc;

use smol_str::SmolStr;

use super::functions::{CallError, FileContent, Files, Function};
use super::{Features, ParsedTemplate};
use crate::syntax::{Call, Reference, Span};
use crate::value::{Type, Value};

bitflags::bitflags! {
    /// What a value rests on beyond what `terraform validate` knows. It decides how sure a
    /// finding about the value may sound.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Basis: u8 {
        /// Something that Terraform works out only in a plan, such as a module's output.
        const PLANNED = 1;
        /// An element of a collection that may turn out to be empty.
        const PLACEHOLDER = 1 << 1;
        /// A schema of a version that the configuration allows but does not pin.
        const LIKELY_SCHEMA = 1 << 2;
        /// A schema of another version than the one in use.
        const DOUBTFUL_SCHEMA = 1 << 3;
        /// A conditional whose other branch has a type that only Terraform knows, and would convert to.
        const LOOSE_TYPE = 1 << 4;
        /// A side of `&&` or `||` that fails only because this release of Terraform evaluates both.
        const BOTH_SIDES = 1 << 5;
        /// The doubts may concern any part of the value. Without this, they come from single entries of
        /// an object that was written out, and reading another entry leaves them behind.
        const THROUGHOUT = 1 << 6;
        /// The outputs of another root, which is taken to be applied as it is written.
        const ASSUMED = 1 << 7;
    }
}

impl Basis {
    /// What weakens a finding.
    pub const DOUBTS: Basis = Basis::PLACEHOLDER
        .union(Basis::LIKELY_SCHEMA)
        .union(Basis::DOUBTFUL_SCHEMA)
        .union(Basis::ASSUMED)
        .union(Basis::LOOSE_TYPE)
        .union(Basis::THROUGHOUT);

    /// The same, with any doubts taken to concern the whole value.
    pub fn throughout(self) -> Basis {
        if self.intersects(Basis::DOUBTS) { self | Basis::THROUGHOUT } else { self }
    }
}

/// A name that `for`, `dynamic`, `count` or `for_each` brings into scope.
#[derive(Clone, Debug)]
pub struct Binding {
    pub name: SmolStr,
    pub value: Value,
    pub basis: Basis,
}

pub struct Resolved {
    pub value: Value,
    /// How many of the reference's steps name the value; the rest look inside it.
    pub steps: usize,
    pub basis: Basis,
}

pub enum ProviderFunction {
    Typed {
        parameters: Vec<Type>,
        variadic: Option<Type>,
        result: Type,
        basis: Basis,
        /// What works the result out, for a function that is modelled.
        model: Option<&'static Function>,
    },
    /// The provider's schema is not at hand.
    Untyped,
    Missing(String, Basis),
}

/// Something that happened during evaluation and that a rule or an editor wants to see.
pub enum Event<'a> {
    Called {
        call: &'a Call,
        span: Span,
        arguments: &'a [Value],
        result: &'a Value,
    },
    Compared {
        operands: [(Span, &'a Value); 2],
        basis: Basis,
    },
    Interpolated {
        span: Span,
        value: &'a Value,
    },
    /// `guarded` is true inside `try`, `can` or a branch that is not known to be taken.
    Rendered {
        call: Span,
        template: &'a Arc<ParsedTemplate>,
        variables: &'a Value,
        result: &'a Value,
        guarded: bool,
    },
    /// An entry was read by its key, which was written here.
    KeyRead(Span),
    Iterated(&'a Value),
    /// An argument of `try` failed, and the next is tried.
    Absorbed(&'a super::EvalError),
    /// A read of a name that is not there, in a branch that some inputs may take.
    FailsIfTaken(&'a super::EvalError),
    /// The entry whose key is written here has a value with these doubts.
    DoubtfulEntry(Span, Basis),
    /// A value went somewhere that may use all of it.
    Consumed(&'a Value),
    Probed {
        span: Span,
        value: &'a Value,
    },
}

pub trait Scope: Files {
    /// The error says why the reference names nothing.
    fn resolve(&self, reference: &Reference) -> Result<Resolved, String>;

    fn provider_function(&self, _provider: &str, _name: &str) -> ProviderFunction {
        ProviderFunction::Untyped
    }

    /// Calls a function that only this scope has. Gives `None` if it has none of that name.
    fn own_function(&self, _name: &str, _arguments: &[Value]) -> Option<Result<Value, String>> {
        None
    }

    /// A scope may keep the result, as one file is often rendered many times.
    fn parse_template(&self, file: &FileContent, text: &str) -> Arc<ParsedTemplate> {
        ParsedTemplate::new(file.id, text)
    }

    /// Gives what the call at `_call` decodes `_text` to. A scope may keep that, as instances often decode the same text.
    fn decode(
        &self,
        _call: Span,
        _text: &Value,
        work: &dyn Fn() -> Result<Value, CallError>,
    ) -> Result<Value, CallError> {
        work()
    }

    fn features(&self) -> Features {
        Features::WITHOUT_A_MODULE
    }

    /// All that [`Event::DoubtfulEntry`] has said of the entry whose key is written at `key`.
    fn doubts_of_entry(&self, _key: Span) -> Basis {
        Basis::empty()
    }

    /// Loops then stop, with results of no use.
    fn is_cancelled(&self) -> bool {
        false
    }

    fn observe(&self, _event: Event) {}
}

/// The scope of defaults, tfvars and the like, where nothing can be referred to.
pub struct Constants;

impl Scope for Constants {
    fn resolve(&self, reference: &Reference) -> Result<Resolved, String> {
        Err(format!("only a constant may stand here, not a reference to `{}`", reference.root.text))
    }
}

impl Files for Constants {}
