//! What a function takes and gives.

use super::call::{Call, Outcome};
use crate::eval::Features;
use crate::value::Type;

pub struct Parameter {
    pub name: &'static str,
    pub ty: Type,
    /// What it takes for null to be accepted. Absent if it never is.
    pub(super) accepts_null: Option<Features>,
    /// Otherwise an unknown argument makes the result unknown without running the body.
    pub(super) accepts_unknown: bool,
    /// Otherwise an argument of no known type gives a result of no known type.
    pub(super) accepts_untyped: bool,
    /// Otherwise any mark inside the argument moves to the whole result.
    pub(super) keeps_marks: bool,
}

pub struct Function {
    pub name: &'static str,
    pub summary: &'static str,
    pub parameters: Vec<Parameter>,
    pub variadic: Option<Parameter>,
    /// Where this is `any`, the body works the type out.
    pub returns: Type,
    /// Terraform does not have it.
    pub opentofu_only: bool,
    pub(super) may_return_null: bool,
    pub(super) body: fn(&Call) -> Outcome,
}

pub(super) fn function(name: &'static str, summary: &'static str) -> Function {
    Function {
        name,
        summary,
        parameters: Vec::new(),
        variadic: None,
        returns: Type::Dynamic,
        opentofu_only: false,
        may_return_null: false,
        body: |call| Ok(call.unknown_result()),
    }
}

impl Function {
    pub(super) fn takes(self, parameters: impl Into<Vec<Parameter>>) -> Function {
        Function { parameters: parameters.into(), ..self }
    }

    pub(super) fn takes_many(self, parameter: Parameter) -> Function {
        Function { variadic: Some(parameter), ..self }
    }

    /// Without a body, the result is never known.
    pub(super) fn gives_unknown(self, returns: Type) -> Function {
        Function { returns, ..self }
    }

    pub(super) fn gives(self, returns: Type, body: fn(&Call) -> Outcome) -> Function {
        Function { returns, body, ..self }
    }

    pub(super) fn or_null(self) -> Function {
        Function { may_return_null: true, ..self }
    }

    pub(super) fn in_opentofu(self) -> Function {
        Function { opentofu_only: true, ..self }
    }

    /// The parameter that takes the argument at `index`.
    pub fn parameter(&self, index: usize) -> Option<&Parameter> {
        self.parameters.get(index).or(self.variadic.as_ref())
    }
}

pub(super) fn parameter(name: &'static str, ty: Type) -> Parameter {
    Parameter { name, ty, accepts_null: None, accepts_unknown: false, accepts_untyped: false, keeps_marks: false }
}

pub(super) fn any(name: &'static str) -> Parameter {
    parameter(name, Type::Dynamic)
}

pub(super) fn string(name: &'static str) -> Parameter {
    parameter(name, Type::String)
}

pub(super) fn number(name: &'static str) -> Parameter {
    parameter(name, Type::Number)
}

impl Parameter {
    pub(super) fn unknown(self) -> Parameter {
        Parameter { accepts_unknown: true, ..self }
    }

    pub(super) fn untyped(self) -> Parameter {
        Parameter { accepts_untyped: true, ..self.unknown() }
    }

    /// Null, unknown or untyped.
    pub(super) fn whatever(self) -> Parameter {
        Parameter { accepts_null: Some(Features::empty()), ..self.untyped() }
    }

    pub(super) fn null_with(self, features: Features) -> Parameter {
        Parameter { accepts_null: Some(features), ..self }
    }

    pub(super) fn marked(self) -> Parameter {
        Parameter { keeps_marks: true, ..self }
    }
}
