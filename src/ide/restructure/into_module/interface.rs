//! The variables and outputs through which moved blocks and those that stay go on reading each other.

use indexmap::IndexMap;
use smol_str::SmolStr;

use super::Destination;
use crate::address::{Mention, Name};
use crate::config::language::{MODULE, RESERVED_INPUTS};
use crate::config::{Module, Variable};
use crate::diagnostic::{Edit, with_comments};
use crate::eval::free_references;
use crate::ide::Cursor;
use crate::ide::edit::unused_name;

use crate::ide::restructure::Refusal;
use crate::ide::restructure::crossing::{Crossing, Passing, variable_type};
use crate::ide::restructure::mentions::{NewNames, Use, uses_in, values_in};
use crate::ide::restructure::selection::Selection;
use crate::ide::restructure::text::{edited_in, is_plain_reference, removals_in};
use crate::model::values::has_after_apply_part;
use crate::syntax::{ExprKind, Span, quote};
use crate::value::{Marks, Value};

#[derive(Default)]
pub struct Interface {
    /// The lines to add to the call.
    pub arguments: String,
    /// The blocks to add to the called module.
    pub variables: String,
    pub outputs: String,
    pub in_moved_blocks: Vec<Edit>,
    /// The edits to the rest of both modules.
    pub elsewhere: Vec<Edit>,
}

/// For each expression that is passed, the references that need it.
type Passed<'u> = IndexMap<String, Vec<(&'u Use, Crossing)>>;

struct Builder<'a> {
    cursor: &'a Cursor<'a>,
    destination: &'a Destination<'a>,
    passing: Passing,
    interface: Interface,
}

impl Interface {
    pub fn between(
        cursor: &Cursor,
        selection: &Selection,
        destination: &Destination,
        names: &NewNames,
        passing: Passing,
    ) -> Result<Interface, Refusal> {
        let mut builder = Builder { cursor, destination, passing, interface: Interface::default() };
        let uses = uses_in(&cursor.module);
        let dropped_inputs = builder.drop_inputs_that_move(selection, &uses, names);
        let mut inputs = Passed::new();
        let mut outputs = Passed::new();
        for used in uses.iter().filter(|used| !dropped_inputs.contains(&used.attribute.span)) {
            let is_inside = selection.contains(used.span());
            let (passed, crossing) = match used.mention() {
                None if is_inside && used.is_path_module() => (&mut inputs, Crossing::of_path_module(used)),
                None => continue,
                Some(mention) => match (is_inside, selection.declares(&mention.name)) {
                    (false, false) => continue,
                    (true, true) => {
                        builder.interface.in_moved_blocks.extend(names.in_mention(&mention));
                        continue;
                    }
                    (true, false) if mention.name == Name::Module(destination.name.into()) => {
                        builder.read_output_directly(used, &mention)?;
                        continue;
                    }
                    (true, false) => (&mut inputs, Crossing::of(cursor, used, &mention, &mention.name, passing)),
                    (false, true) => {
                        (&mut outputs, Crossing::of(cursor, used, &mention, names.of(&mention.name), passing))
                    }
                },
            };
            used.check_can_cross(cursor.snapshot)?;
            passed.entry(crossing.expression.clone()).or_default().push((used, crossing));
        }
        builder
            .check_reads_keep_their_time(inputs.values().chain(outputs.values()).flatten().map(|(used, _)| *used))?;
        builder.add_variables(&inputs);
        builder.add_outputs(&outputs);
        Ok(builder.interface)
    }
}

impl Builder<'_> {
    /// Where the call passes something that now moves into the module, the module reads that itself. Gives the
    /// arguments that go.
    fn drop_inputs_that_move(&mut self, selection: &Selection, uses: &[Use], names: &NewNames) -> Vec<Span> {
        let child = &self.destination.module;
        let uses_in_child = uses_in(child);
        let mut arguments = Vec::new();
        let mut declarations = Vec::new();
        for input in self.destination.call.iter().flat_map(|call| call.inputs()) {
            let used = uses.iter().find(|used| used.span() == input.value.span);
            let Some(mention) = used.and_then(Use::mention).filter(|it| selection.declares(&it.name)) else { continue };
            let Some(variable) = child.variables.get(&input.name.text) else { continue };
            let does_more = !variable.block.body.blocks.is_empty() || !variable.marks.is_empty();
            if does_more || !is_plain_reference(&input.value) || free_references(&input.value).len() > 1 {
                continue;
            }
            let text = edited_in(&self.cursor.module, input.value.span, &Vec::from_iter(names.in_mention(&mention)));
            let reads = uses_in_child.iter().filter_map(Use::mention);
            let reads = reads.filter(|read| read.name == Name::Variable(input.name.text.clone()));
            self.interface.elsewhere.extend(reads.map(|read| Edit::replace(read.span, &text)));
            arguments.push(input.span);
            let block = variable.block.span;
            declarations.extend(child.file(block.file).map(|file| with_comments(file, block)));
        }
        self.interface.elsewhere.extend(removals_in(&self.cursor.module, &arguments));
        self.interface.elsewhere.extend(removals_in(child, &declarations));
        arguments
    }

    /// A moved block that read an output of the module reads what that output is made of.
    fn read_output_directly(&mut self, used: &Use, mention: &Mention) -> Result<(), Refusal> {
        let child = &self.destination.module;
        let step = if used.is_listed { None } else { mention.rest.first() };
        let output = step.and_then(|step| child.outputs.get(&step.attribute_name()?.text));
        let Some((step, value)) = step.zip(output.and_then(|output| output.block.body.attribute("value"))) else {
            let place = self.cursor.snapshot.label(used.span());
            return Err(format!("At {place} a block that would move into `{}` needs all of it.", mention.name));
        };
        let mut text = edited_in(child, value.value.span, &self.interface.elsewhere);
        if output.is_some_and(|output| output.marks.contains(Marks::SENSITIVE)) {
            text = format!("sensitive({text})");
        } else if !is_plain_reference(&value.value)
            && !matches!(value.value.kind, ExprKind::Template(_) | ExprKind::Call(_))
        {
            text = format!("({text})");
        }
        self.interface.in_moved_blocks.push(Edit::replace(mention.span.to(step.span), text));
        Ok(())
    }

    /// A data source waits for the resources that it names. Behind a variable or an output, only a value that is
    /// known after apply makes it wait.
    fn check_reads_keep_their_time<'u>(&self, crossing: impl Iterator<Item = &'u Use>) -> Result<(), Refusal> {
        let module = &self.cursor.module;
        for used in crossing {
            let Some((reader, mention)) = used.waiting_data_source().zip(used.mention()) else { continue };
            let whole = edited_in(module, used.span(), &[]);
            let value = values_in(self.cursor.snapshot, module, &[whole]).pop().flatten();
            if value.is_some_and(|value| value.is_wholly_known() || !has_after_apply_part(&value)) {
                return Err(format!(
                    "`{reader}` waits for `{}` because it names it, and in another module it would be read too early. \
                     Move both, or neither.",
                    mention.name
                ));
            }
        }
        Ok(())
    }

    fn add_variables(&mut self, inputs: &Passed) {
        let module = &self.cursor.module;
        let values = values_in(self.cursor.snapshot, module, &Vec::from_iter(inputs.keys().cloned()));
        let mut taken: Vec<SmolStr> = self.destination.module.variables.keys().cloned().collect();
        for ((expression, uses), value) in inputs.iter().zip(values) {
            let declared = match uses[0].0.mention().map(|mention| mention.name) {
                Some(Name::Variable(name)) => module.variables.get(&name),
                _ => None,
            };
            let name = self.passed_already(expression, declared, value.as_ref()).unwrap_or_else(|| {
                let is_reserved = |name: &str| MODULE.argument(name).is_some() || RESERVED_INPUTS.contains(&name);
                let name = unused_name(&uses[0].1.name, |name| is_reserved(name) || taken.iter().any(|it| it == name));
                let body = match declared {
                    Some(variable) => copied_arguments(module, variable),
                    None => format!(
                        "description = {}\ntype = {}\n{}",
                        description("The caller's", uses),
                        variable_type(self.cursor, uses, value.as_ref(), self.passing),
                        ephemeral_line(value.as_ref()),
                    ),
                };
                self.interface.variables += &format!("variable \"{name}\" {{\n{body}}}\n\n");
                self.interface.arguments += &format!("{name} = {expression}\n");
                taken.push(name.as_str().into());
                name
            });
            let edits = uses.iter().flat_map(|(_, crossing)| crossing.edits(&format!("var.{name}")));
            self.interface.in_moved_blocks.extend(edits);
        }
    }

    /// The variable that the call gives this very expression, and that takes it as it is.
    fn passed_already(&self, expression: &str, declared: Option<&Variable>, value: Option<&Value>) -> Option<String> {
        let ty = declared.map(|variable| variable.ty.clone()).or(value.map(Value::ty))?;
        let mut inputs = self.destination.call?.inputs();
        let same = inputs.find(|input| edited_in(&self.cursor.module, input.value.span, &[]) == expression)?;
        let variable = self.destination.module.variables.get(&same.name.text)?;
        let takes_it =
            (variable.ty == ty || variable.ty.is_dynamic()) && variable.nullable && variable.marks.is_empty();
        takes_it.then(|| same.name.text.to_string())
    }

    fn add_outputs(&mut self, outputs: &Passed) {
        let child = &self.destination.module;
        let values = values_in(self.cursor.snapshot, &self.cursor.module, &Vec::from_iter(outputs.keys().cloned()));
        let mut taken: Vec<SmolStr> = child.outputs.keys().cloned().collect();
        for ((expression, uses), value) in outputs.iter().zip(values) {
            let name = unused_name(&uses[0].1.name, |name| taken.iter().any(|it| it == name));
            self.interface.outputs += &format!(
                "output \"{name}\" {{\ndescription = {}\nvalue = {expression}\n{}}}\n\n",
                description("This module's", uses),
                ephemeral_line(value.as_ref()),
            );
            let read = format!("module.{}.{name}", self.destination.name);
            self.interface.elsewhere.extend(uses.iter().flat_map(|(_, crossing)| crossing.edits(&read)));
            taken.push(name.into());
        }
    }
}

/// The caller's variable keeps its default and its validations, so the module's needs neither.
fn copied_arguments(module: &Module, variable: &Variable) -> String {
    let body = &variable.block.body;
    let mut lines = String::new();
    for name in ["description", "type", "sensitive", "ephemeral"] {
        let value = match body.attribute(name) {
            Some(_) if name == "type" && body.json => variable.ty.to_multiline(),
            Some(written) => edited_in(module, written.value.span, &[]),
            None if name == "type" => "any".to_owned(),
            None => continue,
        };
        lines += &format!("{name} = {value}\n");
    }
    lines
}

fn description(whose: &str, uses: &[(&Use, Crossing)]) -> String {
    let purpose = if uses.iter().all(|(used, _)| used.is_listed) { ", to wait for" } else { "" };
    quote(&format!("{whose} {}{purpose}.", uses[0].1.subject))
}

/// Sensitive values keep their marks by themselves, but an ephemeral one has to be let through.
fn ephemeral_line(value: Option<&Value>) -> &'static str {
    if value.is_some_and(|value| value.deep_marks().contains(Marks::EPHEMERAL)) { "ephemeral = true\n" } else { "" }
}
