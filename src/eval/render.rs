//! Templates that are kept apart from the expression that renders them.

use std::sync::Arc;

use super::functions::{CallError, FileContent, FileError};
use super::{Binding, EvalErrorKind, Evaluator, Event, free_references};
use crate::syntax::{Call, Expr, ExprKind, FileId, Span, SyntaxError, is_identifier, parse_template};
use crate::value::{Type, Unknown, Value};

const MAX_TEMPLATE_DEPTH: usize = 16;

pub struct ParsedTemplate {
    pub text: Arc<str>,
    pub expr: Expr,
    pub errors: Vec<SyntaxError>,
}

impl ParsedTemplate {
    pub fn new(file: FileId, text: &str) -> Arc<ParsedTemplate> {
        let (expr, errors) = parse_template(file, text);
        Arc::new(ParsedTemplate { text: text.into(), expr, errors })
    }
}

impl Evaluator<'_> {
    /// `templatefile` and `templatestring`.
    pub(super) fn template_call(&mut self, call: &Call, arguments: &[Value], span: Span) -> Result<Value, CallError> {
        let [source, variables] = arguments else {
            return Err(CallError::Arity("it takes 2".into()));
        };
        if !self.rendering.is_empty() && !self.scope.features().contains(super::Features::NESTED_TEMPLATES) {
            return Err(CallError::Failed("Terraform does not let a template render another".into()));
        }
        let of_file = call.name.text.ends_with("file");
        let invalid = |index: usize, text: &str| Err(CallError::Argument(index, text.into()));
        if !of_file && !matches!(call.arguments[0].kind, ExprKind::Reference(_)) {
            return invalid(0, "it must be a plain reference to a string that is defined elsewhere");
        }
        let Some(source) = source.convert(&Type::String).ok().filter(|source| !source.is_null()) else {
            return invalid(0, "a string is needed");
        };
        if variables.is_null() || !variables.ty().is_mapping() && !variables.ty().is_dynamic() {
            return invalid(1, "a map or an object is needed");
        }
        let mut names = variables.entries().unwrap_or_default().iter();
        if let Some(entry) = names.find(|entry| !is_identifier(&entry.key)) {
            return invalid(1, &format!("`{}` is not a valid name for a variable", entry.key));
        }
        let unknown =
            || Ok(Value::derived(&call.name.text, if of_file { Type::Dynamic } else { Type::String }, arguments));
        let template = match source.as_str() {
            None => return unknown(),
            Some(path) if of_file => match self.scope.read(path) {
                Err(FileError::NotKnownHere) => return unknown(),
                file => self
                    .template_in(&file.map_err(CallError::File)?)
                    .ok_or(CallError::Failed("the file is not UTF-8".into()))?,
            },
            Some(text) => ParsedTemplate::new(FileId::NONE, text),
        };
        let mut result = self.render(&template, variables, span);
        if !of_file {
            result = self.require(result, span, &Type::String, "a template's result");
        }
        Ok(result.at(span).marked(source.marks))
    }

    pub fn template_in(&self, file: &FileContent) -> Option<Arc<ParsedTemplate>> {
        Some(self.scope.parse_template(file, str::from_utf8(&file.bytes).ok()?))
    }

    /// Renders as a provider would, which `terraform validate` does not do.
    pub fn render_apart(&mut self, template: &Arc<ParsedTemplate>, variables: &Value, call: Span) -> Value {
        self.basis |= super::Basis::PLANNED;
        self.render(template, variables, call)
    }

    /// Renders with `variables`, a map or an object, as the only names in scope.
    fn render(&mut self, template: &Arc<ParsedTemplate>, variables: &Value, call: Span) -> Value {
        if self.rendering.len() >= MAX_TEMPLATE_DEPTH {
            return self.past_limit(call, format!("templates may nest {MAX_TEMPLATE_DEPTH} deep at most"));
        }
        self.rendering.push(call);
        let before = self.eval_errors.len();
        let result = match template.errors.first() {
            Some(error) => self.fail(error.span, EvalErrorKind::TemplateSyntax(error.message.clone())),
            None => self.render_parsed(template, variables),
        };
        self.rendering.pop();
        for eval_error in self.eval_errors[before..].iter_mut().filter(|eval_error| !eval_error.span.is_in_a_file()) {
            eval_error.span = call;
        }
        let result = result.marked(variables.marks);
        self.scope.observe(Event::Rendered {
            call,
            template,
            variables,
            result: &result,
            guarded: self.guarded || self.in_placeholder_body,
        });
        result
    }

    fn render_parsed(&mut self, template: &ParsedTemplate, variables: &Value) -> Value {
        let ty = variables.ty();
        let basis = self.basis;
        let bind = |name: &smol_str::SmolStr, value: Value| Binding {
            name: name.clone(),
            value: value.marked(variables.marks),
            basis,
        };
        let bindings: Vec<Binding> = match variables.entries() {
            Some(entries) => entries.iter().map(|entry| bind(&entry.key, entry.value.clone())).collect(),
            None if matches!(ty, Type::Object(_)) => {
                let unknown = |name: &str, ty: &Type| Value::derived(name, ty.clone(), [variables]);
                ty.fields().iter().map(|field| bind(&field.name, unknown(&field.name, &field.ty))).collect()
            }
            None => return Unknown::strict(&template.text, Type::Dynamic, [variables]).into(),
        };
        for reference in free_references(&template.expr) {
            let name = &reference.root;
            if !bindings.iter().any(|binding| binding.name == name.text) {
                self.fail(
                    name.span,
                    EvalErrorKind::TemplateVariable { name: name.text.clone(), given: variables.clone() },
                );
            }
        }
        let outer = std::mem::replace(&mut self.bindings, bindings);
        let result = self.value_of(&template.expr);
        self.bindings = outer;
        result
    }
}
