//! What every call has in common: counting and converting arguments, nulls, unknowns and marks.

use std::fmt::Display;

use super::{CallError, CallSite, Function};
use crate::value::{MAX_VALUE_BYTES, MAX_VALUE_DEPTH, Marks, Number, Type, Unknown, Value, unify};

pub(super) type Outcome = Result<Value, CallError>;

/// A call whose arguments fit the function's parameters.
pub(super) struct Call<'a> {
    function: &'a Function,
    pub arguments: Vec<Value>,
    pub site: &'a CallSite<'a>,
    /// An argument held a marked value, so messages quote none.
    is_secret: bool,
}

impl Function {
    /// Checks and converts the arguments, and handles nulls, unknowns and marks as Terraform does.
    pub fn call(&self, arguments: &[Value], site: &CallSite) -> Result<Value, CallError> {
        self.check_arity(arguments.len())?;
        let mut call = Call { function: self, arguments: Vec::with_capacity(arguments.len()), site, is_secret: false };
        let mut marks = Marks::empty();
        let mut is_unknown = false;
        let mut is_untyped = false;
        let parameters = self.parameters.iter().chain(self.variadic.iter().cycle());
        for (index, (given, parameter)) in arguments.iter().zip(parameters).enumerate() {
            let mut argument = given.convert(&parameter.ty).map_err(|error| invalid(index, error))?;
            let accepts_null = parameter.accepts_null.is_some_and(|needed| site.features.contains(needed));
            if argument.is_null() && !accepts_null && !is_untyped {
                return Err(invalid(index, "it must not be null"));
            }
            if !argument.deep_marks().is_empty() {
                call.is_secret = true;
                if !parameter.keeps_marks {
                    marks |= argument.deep_marks();
                    argument = argument.without_marks();
                }
            }
            let has_no_content = !argument.is_known() || argument.is_null();
            is_untyped |= has_no_content && !parameter.accepts_untyped && argument.ty().is_dynamic();
            is_unknown |= !argument.is_known() && !parameter.accepts_unknown;
            call.arguments.push(argument);
        }
        let result = match (is_untyped, is_unknown) {
            (true, _) => call.unknown(Type::Dynamic),
            (_, true) => call.unknown_result(),
            _ => (self.body)(&call)?,
        };
        if result.exceeds_limits() {
            return Err(past_size_limit());
        }
        Ok(result.marked(marks))
    }

    fn check_arity(&self, given: usize) -> Result<(), CallError> {
        let needed = self.parameters.len();
        if given == needed || (given > needed && self.variadic.is_some()) {
            return Ok(());
        }
        let names: Vec<&str> = self.parameters.iter().map(|parameter| parameter.name).collect();
        let count = match needed {
            0 => "no arguments".to_owned(),
            1 => format!("1 argument ({})", names[0]),
            _ => format!("{needed} arguments ({})", names.join(", ")),
        };
        let at_least = if self.variadic.is_some() { "at least " } else { "" };
        Err(CallError::Arity(format!("`{}` takes {at_least}{count}, not {given}", self.name)))
    }
}

impl std::ops::Index<usize> for Call<'_> {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        &self.arguments[index]
    }
}

impl Call<'_> {
    pub fn name(&self) -> &'static str {
        self.function.name
    }

    pub fn returns(&self) -> &Type {
        &self.function.returns
    }

    pub fn text(&self, index: usize) -> &str {
        self[index].as_str().unwrap_or_default()
    }

    pub fn number(&self, index: usize) -> Number {
        self[index].as_number().cloned().unwrap_or(Number::from(0))
    }

    pub fn integer(&self, index: usize) -> Result<i64, CallError> {
        let problem = || format!("a whole number of at most 64 bits is needed, but this is {}", self.shown(index));
        self[index].as_i64().ok_or_else(|| invalid(index, problem()))
    }

    /// Gives `None` if the argument is unknown.
    pub fn integer_if_known(&self, index: usize) -> Result<Option<i64>, CallError> {
        self[index].is_known().then(|| self.integer(index)).transpose()
    }

    pub fn items(&self, index: usize) -> &[Value] {
        self[index].items().unwrap_or_default()
    }

    /// The element type of a collection argument.
    pub fn element(&self, index: usize) -> Type {
        self[index].ty().element().cloned().unwrap_or_default()
    }

    pub fn all_known(&self) -> bool {
        self.arguments.iter().all(Value::is_known)
    }

    pub fn all_wholly_known(&self) -> bool {
        self.arguments.iter().all(Value::is_wholly_known)
    }

    /// The marks on the arguments themselves, not on what they hold.
    pub fn outer_marks(&self) -> Marks {
        self.arguments.iter().fold(Marks::empty(), |marks, argument| marks | argument.marks)
    }

    /// An argument as a message may quote it.
    pub fn shown(&self, index: usize) -> String {
        self.unless_secret(self[index].brief())
    }

    /// Gives `text`, which is derived from the arguments, unless one of them is secret.
    pub fn unless_secret(&self, text: impl Display) -> String {
        if self.is_secret { "(sensitive)".to_owned() } else { text.to_string() }
    }

    pub fn wrong_type(&self, index: usize, wanted: &str) -> CallError {
        invalid(index, format!("{wanted} is needed, but this is {}", self[index].ty().in_words()))
    }

    /// The one type that `types` take together. Where a type is missing, none can be ruled out.
    pub fn common_type(&self, types: &[Type]) -> Option<Type> {
        let is_open = || !self.all_wholly_known() && types.iter().any(Type::has_dynamic);
        unify(types).or_else(|| is_open().then_some(Type::Dynamic))
    }

    /// The result of this call, of which only the type is known.
    pub fn pending(&self, ty: Type) -> Unknown {
        let not_null = !self.function.may_return_null && !ty.is_dynamic();
        Unknown { not_null, ..Unknown::strict(self.function.name, ty, &self.arguments) }
    }

    pub fn unknown(&self, ty: Type) -> Value {
        self.pending(ty).into()
    }

    pub fn unknown_result(&self) -> Value {
        self.unknown(self.function.returns.clone())
    }

    /// An unknown result, for a function that might not need every unknown argument.
    pub fn undecided(&self, ty: Type) -> Value {
        let not_null = !ty.is_dynamic();
        Unknown { not_null, ..Unknown::derived(self.function.name, ty, &self.arguments) }.into()
    }

    /// A result that differs in each run.
    pub fn impure(&self) -> Outcome {
        Ok(Value::impure(self.function.name, Type::String, self.site.span))
    }
}

pub(super) fn invalid(index: usize, problem: impl Display) -> CallError {
    CallError::Argument(index, problem.to_string())
}

pub(super) fn failed(problem: impl Display) -> CallError {
    CallError::Failed(problem.to_string())
}

/// Call this before building a result that can be far larger than the arguments.
pub(super) fn within_size_limit(bytes: usize) -> Result<(), CallError> {
    if bytes > MAX_VALUE_BYTES { Err(past_size_limit()) } else { Ok(()) }
}

pub(super) fn past_size_limit() -> CallError {
    let mebibytes = MAX_VALUE_BYTES >> 20;
    CallError::PastLimit(format!(
        "the result is past the limit of {mebibytes} MiB or {MAX_VALUE_DEPTH} levels for a value"
    ))
}
