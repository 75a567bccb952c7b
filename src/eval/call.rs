//! Function calls, and the forms that look like calls but do not evaluate their arguments first.

use super::budget::breadth;
use super::functions::{self, CallError, CallSite, FileError};
use super::{Basis, EvalErrorKind, Evaluator, Event, ProviderFunction, likeness};
use crate::syntax::{Call, Expr, ExprKind, Span};
use crate::value::{Term, Type, Unknown, Value};

impl Evaluator<'_> {
    pub(super) fn call(&mut self, call: &Call, span: Span) -> Value {
        let name = call.function();
        match (name, call.arguments.as_slice()) {
            ("try", [_, ..]) if !call.expands_last => return self.first_that_works(call, span),
            ("can", [only]) if !call.expands_last => return self.can(only),
            ("convert", [value, ty]) => return self.convert(value, ty),
            _ => {}
        }
        let before = self.eval_errors.len();
        let arguments = self.arguments(call);
        let outcome = match (&arguments, name, functions::find(name)) {
            (_, _, None) if !name.starts_with("provider::") => {
                return self.own_call(call, arguments.as_deref().unwrap_or_default(), span);
            }
            _ if self.eval_errors.len() > before => return Value::opaque(Type::Dynamic),
            (Err(unexpanded), ..) => {
                let parts = || unexpanded.last().map(|list| list.likely_parts(None)).unwrap_or_default();
                return self
                    .resembling(Value::derived(name, Type::Dynamic, unexpanded), || likeness::of_call(name, &parts()));
            }
            (Ok(arguments), "try", _) => {
                arguments.first().cloned().ok_or(CallError::Arity("it takes at least 1".into()))
            }
            (Ok(arguments), "can", _) if arguments.len() == 1 => Ok(Value::bool(true)),
            (Ok(_), "can", _) => Err(CallError::Arity("it takes 1".into())),
            (Ok(_), "convert", _) => Err(CallError::Arity("it takes 2".into())),
            (Ok(arguments), "templatefile" | "templatestring", _) => self.template_call(call, arguments, span),
            (Ok(arguments), _, Some(function)) => {
                let site = CallSite { files: self.scope, features: self.scope.features(), span };
                match arguments.as_slice() {
                    [text] if name.ends_with("decode") => {
                        self.scope.decode(span, text, &|| function.call(arguments, &site))
                    }
                    _ => function.call(arguments, &site),
                }
            }
            (Ok(arguments), _, None) => self.provider_call(name, arguments, span),
        };
        let arguments = arguments.unwrap_or_default();
        let result = match outcome {
            Ok(result) => {
                let result = self.spell_call(name, &arguments, result.or_at(span));
                let result = self.with_known_size(name, &arguments, result);
                self.resembling(result, || likeness::of_call(name, &arguments))
            }
            Err(CallError::PastLimit(limit) | CallError::File(FileError::PastLimit(limit))) => {
                self.past_limit(span, limit)
            }
            Err(CallError::File(FileError::NotKnownHere)) => Value::derived(name, Type::Dynamic, &arguments),
            Err(error) => {
                let at = match error {
                    CallError::Argument(index, _) => call.arguments.get(index).map_or(span, |argument| argument.span),
                    _ => span,
                };
                return self.fail(at, EvalErrorKind::Call { name: call.name.text.clone(), error, arguments });
            }
        };
        if !matches!(name, "lookup" | "element" | "length" | "one") {
            // The others go over what they take, or build what they give.
            self.charge(arguments.iter().chain([&result]).map(breadth).sum());
        }
        self.scope.observe(Event::Called { call, span, arguments: &arguments, result: &result });
        result
    }

    /// Calls a function that Terraform does not have, but the scope may.
    fn own_call(&mut self, call: &Call, arguments: &[Value], span: Span) -> Value {
        match self.scope.own_function(&call.name.text, arguments) {
            Some(Ok(value)) => {
                arguments.iter().take(1).fold(value.or_at(span), |value, first| value.marked(first.marks))
            }
            Some(Err(message)) => self.fail(span, EvalErrorKind::Other(message)),
            None => self.fail(call.name.span, EvalErrorKind::UnknownFunction(call.name.text.clone())),
        }
    }

    /// The error holds the arguments as written, when it is not known what `...` expands to.
    fn arguments(&mut self, call: &Call) -> Result<Vec<Value>, Vec<Value>> {
        let mut arguments: Vec<Value> = call.arguments.iter().map(|argument| self.value_of(argument)).collect();
        if !call.expands_last {
            return Ok(arguments);
        }
        let (Some(last), Some(expr)) = (arguments.last().cloned(), call.arguments.last()) else {
            return Ok(arguments);
        };
        let ty = last.ty();
        if last.is_null() || !ty.is_sequence() && !ty.is_dynamic() {
            let what = if last.is_null() { "null".into() } else { ty.in_words() };
            self.fail(
                expr.span,
                EvalErrorKind::Other(format!("`...` needs a list, a set or a tuple, but this is {what}")),
            );
        }
        let Some(items) = last.items() else {
            return Err(arguments);
        };
        arguments.pop();
        arguments.extend(items.iter().map(|item| item.clone().marked(last.marks)));
        Ok(arguments)
    }

    fn first_that_works(&mut self, call: &Call, span: Span) -> Value {
        for (index, expr) in call.arguments.iter().enumerate() {
            let guesses = self.guesses;
            let rest = &call.arguments[index + 1..];
            // The last argument's own error is the best account of why all of them fail.
            let (value, failed) = if rest.is_empty() {
                (self.value_of(expr), false)
            } else {
                self.quietly(|evaluator| {
                    let before = evaluator.eval_errors.len();
                    let value = evaluator.value_of(expr);
                    evaluator
                        .eval_errors
                        .get(before)
                        .into_iter()
                        .for_each(|eval_error| evaluator.scope.observe(Event::Absorbed(eval_error)));
                    value
                })
            };
            if failed {
                continue;
            }
            let cannot_fail = guesses == self.guesses && matches!(expr.kind, ExprKind::Reference(_));
            let arguments = std::slice::from_ref(&value);
            if index == 0 {
                self.scope.observe(Event::Called { call, span, arguments, result: &value });
            }
            if value.is_wholly_known() {
                self.show_unused(rest);
                return value;
            }
            self.basis |= Basis::PLANNED;
            let pending = value.find_unknown(Unknown::is_after_apply);
            // If the last argument fails there is no result at all, so any result is its value.
            if (cannot_fail || rest.is_empty()) && pending.is_none() {
                self.show_unused(rest);
                return value;
            }
            let fallbacks: Vec<Value> =
                rest.iter().map(|expr| self.quietly(|evaluator| evaluator.value_of(expr)).0).collect();
            let terms = fallbacks.iter().map(Value::term).collect::<Vec<_>>();
            let term = value.term().map(|term| if cannot_fail { term } else { Term::of(("try", term, terms)) });
            let keeps_type = pending.is_none() && fallbacks.iter().all(Value::is_null);
            let ty = if keeps_type { value.ty() } else { Type::Dynamic };
            let blamed = match pending {
                Some(pending) if cannot_fail => pending.clone().into(),
                _ => value.clone(),
            };
            let same = value.as_unknown().filter(|_| cannot_fail && self.is_shown).and_then(Unknown::expression);
            let result = Unknown { term, ..Unknown::derived((), ty, [&blamed]).written_as(same) };
            let result = Value::from(result).marked(value.marks);
            return self.resembling(result, || [vec![value], fallbacks].concat());
        }
        Value::opaque(Type::Dynamic)
    }

    /// An editor asks about fallbacks that are not needed too.
    fn show_unused(&mut self, exprs: &[Expr]) {
        for expr in
            exprs.iter().filter(|expr| self.probe.is_some_and(|probe| probe.overlaps(expr.span))).collect::<Vec<_>>()
        {
            self.quietly(|evaluator| evaluator.value_of(expr));
        }
    }

    fn can(&mut self, expr: &Expr) -> Value {
        match self.quietly(|evaluator| evaluator.value_of(expr)) {
            (value, false) if !value.is_wholly_known() => {
                Unknown::derived("can", Type::Bool, [&value]).not_null().into()
            }
            (_, failed) => Value::bool(!failed),
        }
    }

    fn convert(&mut self, value: &Expr, constraint: &Expr) -> Value {
        let given = self.value_of(value);
        let (ty, eval_errors) = super::type_constraint(constraint);
        self.eval_errors.extend(eval_errors);
        given
            .conform(&ty)
            .map(|converted| converted.marked(given.deep_marks()))
            .unwrap_or_else(|error| self.fail(value.span, EvalErrorKind::WrongType { role: "converted", error }))
    }

    /// The result of a function that has no model is typed and no more.
    fn provider_call(&mut self, name: &str, arguments: &[Value], span: Span) -> Result<Value, CallError> {
        let (provider, function) = name["provider::".len()..].split_once("::").unwrap_or_default();
        let ty = match self.scope.provider_function(provider, function) {
            ProviderFunction::Untyped => Type::Dynamic,
            ProviderFunction::Missing(reason, basis) => {
                self.basis |= basis;
                return Err(CallError::Failed(reason));
            }
            ProviderFunction::Typed { parameters, variadic, result, basis, model } => {
                self.basis |= basis;
                if arguments.len() < parameters.len() || variadic.is_none() && arguments.len() > parameters.len() {
                    return Err(CallError::Arity(format!("it takes {}", parameters.len())));
                }
                for (index, (argument, ty)) in
                    arguments.iter().zip(parameters.iter().chain(variadic.iter().cycle())).enumerate()
                {
                    argument.convert(ty).map_err(|error| CallError::Argument(index, error.to_string()))?;
                }
                let site = CallSite { files: self.scope, features: self.scope.features(), span };
                if let Some(model) = model
                    && let Ok(value) = model.call(arguments, &site)?.convert(&result)
                {
                    return Ok(value);
                }
                result
            }
        };
        Ok(Value::derived(name, ty, arguments))
    }
}
