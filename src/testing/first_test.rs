//! A first test for a module, which asserts what its plan has now.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::computed::{Draw, RandomStrings};
use super::run::Session;
use super::{Host, TestFile};
use crate::address::Mode;
use crate::analysis::{Input, Request, Run, RunKind, analyse, given_value};
use crate::config::{Module, SourceFile};
use crate::diagnostic::placeholder;
use crate::eval::free_references;
use crate::model::values::is_zero;
use crate::schema::CONVENTIONS;
use crate::syntax::{self, FileId, quote};
use crate::value::{Type, Value};

const MAX_ASSERTIONS: usize = 40;
/// A longer value makes an assertion that nobody reads.
const MAX_VALUE_BYTES: usize = 200;

/// The text of the test file. `inputs` are the module's present ones, and `read` parses a draft of the file.
pub fn first_test(
    module: &Arc<Module>,
    inputs: Vec<Input>,
    host: &dyn Host,
    read: &dyn Fn(String) -> SourceFile,
) -> String {
    let variables = variables(module, &inputs);
    let run = analyse(&Request { inputs, ..Request::new(module.clone(), RunKind::Root) }, host.loader());
    let with_assertions = |assertions: String| {
        let text = format!("{}{variables}run \"plan\" {{\ncommand = plan\n{assertions}}}\n", mock_providers(&run));
        syntax::format(&syntax::parse(FileId::NONE, text.as_str().into())).unwrap_or(text)
    };
    // A draft has each expression as a condition, only for its value to be seen.
    let subjects = subjects(&run);
    let draft = with_assertions(subjects.iter().map(|subject| assertion(subject, "")).collect());
    let draft = TestFile::new(Arc::new(read(draft)));
    let [values, others] = [Draw::First, Draw::Mirrored].map(|draw| conditions_of(module, &draft, host, draw));
    let settled = subjects.iter().zip(values).zip(others).filter(|((_, value), other)| value == other);
    let mut settled: Vec<_> = settled.filter_map(|((subject, value), _)| Some((subject, value?))).collect();
    // A large module has many features that are switched off, and those say the least.
    settled.sort_by_key(|(_, value)| is_zero(value));
    let assertions = settled.iter().filter_map(|(subject, value)| asserting(subject, value));
    with_assertions(assertions.take(MAX_ASSERTIONS).collect())
}

fn conditions_of(module: &Arc<Module>, draft: &TestFile, host: &dyn Host, draw: Draw) -> Vec<Option<Value>> {
    let Some(run) = draft.runs().next() else { return Vec::new() };
    let probed = Session::new(module, draft, host, &RandomStrings::new(draw)).probe(run.block.span);
    let conditions = run.assertions().filter_map(|assertion| assertion.body.attribute("condition"));
    let value_at = |span| probed.iter().rfind(|probed| probed.span == span).map(|probed| probed.value.clone());
    conditions.map(|condition| value_at(condition.value.span)).collect()
}

/// A mock for each of the root's provider configurations that the run uses.
fn mock_providers(run: &Run) -> String {
    let mocked = || run.resources.iter().filter(|resource| resource.provider_source.name() != "terraform");
    let names: BTreeSet<_> =
        mocked().filter_map(|it| it.root_provider.as_ref()).map(|it| (&it.name, &it.alias)).collect();
    let mut text = String::new();
    for (name, alias) in names {
        let mut items = Vec::from_iter(alias.iter().map(|alias| format!("alias = {}\n", quote(alias))));
        let own =
            mocked().filter(|it| it.root_provider.as_ref().is_some_and(|it| (&it.name, &it.alias) == (name, alias)));
        let read: BTreeSet<_> = own.filter(|it| it.name.mode == Mode::Data).map(|it| it.name.ty.as_str()).collect();
        for (ty, defaults) in read.into_iter().filter_map(|ty| Some((ty, CONVENTIONS.mock_data.get(ty)?))) {
            let entries: String = defaults.iter().map(|(name, value)| format!("{name} = {value}\n")).collect();
            items.push(format!("mock_data {} {{\ndefaults = {{\n{entries}}}\n}}\n", quote(ty)));
        }
        let body = if items.is_empty() { String::new() } else { format!("\n{}", items.join("\n")) };
        text += &format!("mock_provider {} {{{body}}}\n\n", quote(name));
    }
    text
}

/// The present inputs, and a stand-in for each required variable that has none or a sensitive one.
fn variables(module: &Module, inputs: &[Input]) -> String {
    let assignments = module.variables.iter().filter_map(|(name, variable)| {
        let given = given_value(inputs, name);
        let value = match given.filter(|it| it.is_wholly_known() && !it.holds_secret() && variable.marks.is_empty()) {
            Some(value) => format!("{value:#}"),
            None if variable.is_required() => stand_in(&variable.ty),
            None => return None,
        };
        Some(format!("{name} = {value}\n"))
    });
    let assignments: String = assignments.collect();
    if assignments.is_empty() { assignments } else { format!("variables {{\n{assignments}}}\n\n") }
}

fn stand_in(ty: &Type) -> String {
    match ty {
        Type::String | Type::Dynamic => quote("example"),
        Type::Number => "1".into(),
        Type::Object(fields) if fields.iter().any(|field| !field.optional) => {
            let required = fields.iter().filter(|field| !field.optional);
            let entries: String = required.map(|field| format!("{} = {}\n", field.name, stand_in(&field.ty))).collect();
            format!("{{\n{entries}}}")
        }
        _ => placeholder(ty).into(),
    }
}

/// What is worth asserting: outputs, numbers of instances, and the arguments that are worked out.
fn subjects(run: &Run) -> Vec<String> {
    let module = run.module();
    let mut subjects: Vec<String> = module.outputs.keys().map(|name| format!("output.{name}")).collect();
    let with_keys = module.managed_resources().filter(|resource| resource.repetition.has_keys());
    subjects.extend(with_keys.map(|resource| format!("length({})", resource.name)));
    let mut seen = BTreeSet::new();
    let own = run.certain_resources().filter(|it| it.module_instance.is_outermost() && it.name.mode == Mode::Managed);
    for resource in own.filter(|resource| seen.insert(&resource.name)) {
        let arguments = resource.body.arguments.iter().filter(|argument| !argument.value.is_null());
        let worked_out = arguments.filter(|argument| !free_references(&argument.attribute.value).is_empty());
        subjects.extend(worked_out.map(|argument| format!("{}.{}", resource.address, argument.name())));
    }
    subjects
}

fn assertion(condition: &str, message: &str) -> String {
    format!("\nassert {{\ncondition = {condition}\nerror_message = {}\n}}\n", quote(message))
}

fn asserting(subject: &str, value: &Value) -> Option<String> {
    let literal = value.to_string();
    if !value.is_wholly_known() || value.holds_secret() || value.is_null() || literal.len() > MAX_VALUE_BYTES {
        return None;
    }
    let condition = match value.length() {
        None => format!("{subject} == {literal}"),
        Some(0) => format!("length({subject}) == 0"),
        // A list or a map never equals the tuple or the object that a literal is.
        Some(_) => format!("jsonencode({subject}) == jsonencode({literal})"),
    };
    Some(assertion(&condition, &format!("{subject} has changed.")))
}
