//! What takes the place of an inlined module's variables and outputs: the reference that was passed, or a local.

use indexmap::IndexMap;
use smol_str::SmolStr;

use super::Inlining;
use crate::address::{Mention, Name};
use crate::config::Variable;
use crate::diagnostic::Edit;
use crate::eval::{constant, free_references};
use crate::ide::edit::{formatted, unused_name};
use crate::ide::names::names_a_managed_resource;
use crate::ide::restructure::Refusal;
use crate::ide::restructure::conversion::{converted, is_taken_as_it_is, literal};
use crate::ide::restructure::mentions::{Use, uses_in, values_in};
use crate::ide::restructure::selection::is_in_the_state;
use crate::ide::restructure::text::{edited_in, is_plain_reference};
use crate::ide::values::is_literal;
use crate::model::values::may_be_null;
use crate::syntax::{Expr, Span};
use crate::value::{Marks, Type, Value};

pub struct Values {
    /// A `locals` block, or nothing.
    pub locals: String,
    pub in_caller: Vec<Edit>,
}

/// The text of a local is known only once all that it reads has its new name.
enum Definition<'a> {
    Text(String),
    InCaller(Span),
    InChild(&'a Expr, Marks),
}

struct Builder<'a> {
    inlining: &'a Inlining<'a>,
    locals: IndexMap<String, Definition<'a>>,
}

impl Values {
    /// Adds to `inside` the edits for the module's own blocks, whose references are `uses`.
    pub fn new(inlining: &Inlining, uses: &[Use], inside: &mut Vec<Edit>) -> Result<Values, Refusal> {
        let module = &inlining.cursor.module;
        let child = &inlining.child;
        let call = Name::Module(inlining.name.clone());
        let uses_in_caller = uses_in(module);
        let reads: Vec<(&Use, Mention)> = (uses_in_caller.iter())
            .filter_map(|used| Some((used, used.mention().filter(|mention| mention.name == call)?)))
            .collect();
        let is_read = |output: &str| {
            let mut values = reads.iter().filter(|(used, _)| !used.is_listed);
            values.any(|(_, mention)| output_read(mention).is_none_or(|(name, _)| name == output))
        };
        // Only what is left of the module needs its variables.
        let is_left = |used: &&Use| match used.blocks[0].kind.text.as_str() {
            "variable" => false,
            "output" => used.attribute.name.text == "value" && is_read(&used.blocks[0].labels[0].text),
            _ => true,
        };

        let mut builder = Builder { inlining, locals: IndexMap::new() };
        for (name, variable) in &child.variables {
            let is_of_it = |used: &&Use| used.mention().is_some_and(|it| it.name == Name::Variable(name.clone()));
            let own: Vec<&Use> = uses.iter().filter(is_left).filter(is_of_it).collect();
            if !own.is_empty() {
                let text = builder.variable(name, variable, &own)?;
                inside.extend(own.iter().filter_map(|used| Some(Edit::replace(used.mention()?.span, &text))));
            }
        }
        let mut in_caller = Vec::new();
        for (used, mention) in &reads {
            in_caller.push(builder.read_of_module(used, mention, inside)?);
        }

        let mut lines = String::new();
        for (name, definition) in &builder.locals {
            let text = match definition {
                Definition::Text(text) => text.clone(),
                Definition::InCaller(span) => edited_in(module, *span, &in_caller),
                Definition::InChild(expr, marks) => marked(edited_in(child, expr.span, inside), *marks),
            };
            lines += &format!("{name} = {text}\n");
        }
        in_caller.retain(|edit| !inlining.call.block.span.contains(edit.span));
        let locals = if lines.is_empty() { lines } else { formatted(&format!("locals {{\n{lines}}}\n")) };
        Ok(Values { locals, in_caller })
    }
}

/// The output that a reference to the call reads, and the span up to there.
fn output_read<'m>(mention: &Mention<'m>) -> Option<(&'m SmolStr, Span)> {
    let step = mention.rest.first()?;
    Some((&step.attribute_name()?.text, mention.span.to(step.span)))
}

fn marked(text: String, marks: Marks) -> String {
    if marks.contains(Marks::SENSITIVE) { format!("sensitive({text})") } else { text }
}

/// True if `expr` can stand wherever `uses` are. A data source that named a resource would start to wait for it.
fn can_stand_in(expr: &Expr, uses: &[&Use]) -> bool {
    let is_in_data_source = |used: &&Use| used.blocks.iter().any(|block| block.kind.text == "data");
    is_plain_reference(expr) && !(names_a_managed_resource(expr) && uses.iter().any(is_in_data_source))
}

impl<'a> Builder<'a> {
    /// Gives the reference to the new local.
    fn add_local(&mut self, word: &str, definition: Definition<'a>) -> String {
        let inlining = self.inlining;
        let is_taken = |word: &str| {
            let name = Name::Local(word.into());
            self.locals.contains_key(word)
                || inlining.cursor.module.declaration(&name).is_some()
                || inlining.declared.iter().any(|old| *inlining.names.of(old) == name)
        };
        let name = unused_name(&format!("{}_{word}", inlining.name), is_taken);
        let reference = format!("local.{name}");
        self.locals.insert(name, definition);
        reference
    }

    fn variable(&mut self, name: &str, variable: &Variable, uses: &[&Use]) -> Result<String, Refusal> {
        let Inlining { cursor, call, .. } = self.inlining;
        let settled = |value: &Value| {
            let value =
                value.conform(&variable.ty).map_err(|_| format!("The value of `var.{name}` does not fit it."))?;
            Ok::<String, Refusal>(literal(&value))
        };
        let default = variable.default.as_ref();
        let input = call.input(name).map(|input| &input.value);
        let Some(input) = input.filter(|input| !is_literal(input)) else {
            let given = input.map(|input| constant(input).0).filter(|value| variable.nullable || !value.is_null());
            let value = given.as_ref().or(default).ok_or(format!("The call gives no value for `var.{name}`."))?;
            return Ok(self.add_local(name, Definition::Text(marked(settled(value)?, variable.marks))));
        };

        let written = cursor.slice(input.span).to_owned();
        let given = values_in(cursor.snapshot, &cursor.module, std::slice::from_ref(&written)).pop().flatten();
        let given = given.unwrap_or(Value::opaque(Type::Dynamic));
        let fallback = if !variable.nullable && may_be_null(&given) { default } else { None };
        let is_as_it_is = is_taken_as_it_is(&given, &variable.ty)
            && fallback.is_none()
            && (given.is_secret() || !variable.marks.contains(Marks::SENSITIVE));
        let own_call = Name::Module(self.inlining.name.clone());
        let reads_the_call = free_references(input).into_iter().filter_map(Mention::of).any(|it| it.name == own_call);
        let is_listed = uses.iter().any(|used| used.is_listed);
        let can_stand = can_stand_in(input, uses) && !reads_the_call;
        if is_as_it_is && can_stand && !(is_listed && is_attribute(input)) {
            return Ok(written);
        }
        if is_as_it_is {
            return Ok(self.add_local(name, Definition::InCaller(input.span)));
        }
        let raw = if is_plain_reference(input) && !reads_the_call {
            written
        } else {
            self.add_local(&format!("{name}_input"), Definition::InCaller(input.span))
        };
        let mut text = converted(&raw, &given, &variable.ty);
        if let Some(fallback) = fallback {
            text = format!("{raw} == null ? {} : {text}", settled(fallback)?);
        }
        Ok(self.add_local(name, Definition::Text(marked(text, variable.marks))))
    }

    fn read_of_module(&mut self, used: &Use, mention: &Mention, inside: &[Edit]) -> Result<Edit, Refusal> {
        let inlining = self.inlining;
        if used.is_listed {
            let blocks = inlining.declared.iter().filter(|name| is_in_the_state(name));
            let names: Vec<String> = blocks.map(|name| inlining.names.of(name).to_string()).collect();
            return Ok(Edit::replace(used.span(), names.join(", ")));
        }
        if let Some((name, span)) = output_read(mention) {
            return Ok(Edit::replace(span, self.output(name, used, inside)?));
        }
        let mut entries = Vec::new();
        for name in inlining.child.outputs.keys() {
            entries.push(format!("{name} = {}", self.output(name, used, inside)?));
        }
        Ok(Edit::replace(mention.span, format!("({{ {} }})", entries.join(", "))))
    }

    fn output(&mut self, name: &str, used: &Use, inside: &[Edit]) -> Result<String, Refusal> {
        let inlining = self.inlining;
        let output = inlining.child.outputs.get(name);
        let Some((output, value)) = output.and_then(|it| Some((it, &it.block.body.attribute("value")?.value))) else {
            return Err(format!("`module.{}` has no output `{name}`.", inlining.name));
        };
        if output.block.body.attribute("depends_on").is_some() {
            return Err(format!("The output `{name}` has a `depends_on`, which a local cannot have."));
        }
        if can_stand_in(value, &[used]) && !output.marks.contains(Marks::SENSITIVE) {
            return Ok(edited_in(&inlining.child, value.span, inside));
        }
        let is_it =
            |definition: &Definition| matches!(definition, Definition::InChild(own, _) if own.span == value.span);
        match self.locals.iter().find(|(_, definition)| is_it(definition)) {
            Some((local, _)) => Ok(format!("local.{local}")),
            None => Ok(self.add_local(name, Definition::InChild(value, output.marks))),
        }
    }
}

/// True for a reference that looks inside a block, which `depends_on` cannot list.
fn is_attribute(expr: &Expr) -> bool {
    free_references(expr).into_iter().filter_map(Mention::of).any(|mention| !mention.rest.is_empty())
}
