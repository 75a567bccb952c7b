//! One resource's change, in the manner of Terraform's own plan.

use super::Options;
use super::page::{Line, Page};
use super::writer::{IDENTIFYING, Writer};
use crate::address::Mode;
use crate::plan::change::OutputChange;
use crate::plan::diff::{self, Cause, Diff, Leaf, Member};
use crate::plan::real::ProviderError;
use crate::plan::{Action, Change, Verdict};
use crate::schema::CONVENTIONS;
use crate::value::{PathStep, Value, key};

/// How many values say which object is destroyed.
const MAX_IDENTIFYING: usize = 3;
/// A longer value is a document, and no name.
const MAX_NAME_BYTES: usize = 160;

/// The address; a Terragrunt unit whose source is not at hand has none.
pub fn subject(change: &Change) -> String {
    Some(change.address.to_string()).filter(|address| !address.is_empty()).unwrap_or("the unit's module".into())
}

/// What follows the address: "will be created".
pub fn outlook(change: &Change) -> &'static str {
    match (change.action, change.reason.as_deref().unwrap_or_default()) {
        (Action::Delete, _) if change.is_of_a_call() => "will be destroyed, with all that is in it",
        (Action::Create, _) if change.is_of_a_call() => "will be added",
        (Action::Update, _) if change.is_of_a_call() && change.may_be_no_op => "may get other arguments",
        (Action::Update, _) if change.is_of_a_call() => "gets other arguments",
        (Action::NoOp, _) if change.importing.is_some() => "will be imported",
        (Action::NoOp, _) if change.previous_address.is_some() => "will be moved",
        (Action::NoOp, _) => "stays as it is",
        (Action::Create, _) => "will be created",
        (Action::Read, _) => "will be read during apply",
        (action, _) if change.may_be_no_op && action.replaces() => "may be replaced",
        (_, _) if change.may_be_no_op && !change.may_replace.is_empty() => "may be updated in-place or replaced",
        (_, _) if change.may_be_no_op => "may be updated in-place",
        (Action::Update, _) if !change.may_replace.is_empty() => "will be updated in-place or replaced",
        (Action::Update, _) => "will be updated in-place",
        (Action::Delete, _) => "will be destroyed",
        (Action::Forget, _) => "will no longer be managed, but will not be destroyed",
        (Action::CreateThenForget | Action::ForgetThenCreate, _) => {
            "will be created anew, and the old object will be forgotten, not destroyed"
        }
        (_, "replace_because_tainted") => "is tainted, so must be replaced",
        (_, "replace_by_triggers") => "will be replaced due to changes in replace_triggered_by",
        (_, "replace_by_request") => "will be replaced, as requested",
        _ => "must be replaced",
    }
}

fn sign(action: Action) -> &'static str {
    match action {
        Action::NoOp => "",
        Action::Create => "+",
        Action::Read => "<=",
        Action::Update => "~",
        Action::Replace => "-/+",
        Action::CreateThenDelete => "+/-",
        Action::Delete => "-",
        Action::Forget => ".",
        Action::CreateThenForget => "+/.",
        Action::ForgetThenCreate => "./+",
    }
}

pub fn notes(change: &Change) -> Vec<String> {
    let because = match change.reason.as_deref().unwrap_or_default() {
        "delete_because_no_resource_config" => "because it is not in the configuration",
        "delete_because_no_module" => "because its module is not in the configuration",
        "delete_because_wrong_repetition" => "because its block changed between count, for_each and neither",
        "delete_because_count_index" => "because its index is out of range for count",
        "delete_because_each_key" => "because its key is not in for_each",
        "delete_because_no_move_target" => "because it was moved to an address that is not in the configuration",
        "read_because_config_unknown" => "because its arguments are not yet known",
        "read_because_dependency_pending" => "because it depends on a pending change",
        _ => "",
    };
    let moved = change.previous_address.iter().map(|previous| format!("moved from {previous}"));
    let imported =
        change.importing.iter().filter_map(|import| Some(format!("imported from {}", import.children().next()?)));
    let deposed = change.deposed.iter().map(|name| format!("deposed object {}", key(name)));
    let is_opaque = change.is_of_a_call() && change.action == Action::Update;
    let opaque =
        is_opaque.then(|| "the module is not at hand, so what this does in it and to its outputs is not known".into());
    moved
        .chain(imported)
        .chain(deposed)
        .chain(opaque)
        .chain((!because.is_empty()).then(|| because.to_owned()))
        .collect()
}

pub fn outlook_with_verdict(change: &Change, options: Options) -> String {
    if !change.is_modification() {
        return outlook(change).to_owned();
    }
    let verdict = match change.verdict(&change.diff()) {
        Verdict::Noise if change.action.replaces() => ", because of noise alone",
        Verdict::Noise => ", but that is only noise",
        Verdict::Mixed if options.verdicts => ": a real change, with noise around it",
        Verdict::Real if options.verdicts => ": a real change",
        _ => "",
    };
    format!("{}{verdict}", outlook(change))
}

pub fn header(change: &Change) -> Line {
    let address = &change.address;
    let keyword = if address.mode() == Mode::Data { "data" } else { "resource" };
    let text = match (&address.resource, address.modules.last()) {
        (Some(_), _) => format!("{keyword} \"{}\" \"{}\" {{", address.type_name(), address.resource_name()),
        (None, Some((call, _))) => format!("module \"{call}\" {{"),
        (None, None) => "inputs {".to_owned(),
    };
    Line::new(0, sign(change.action), text)
}

/// The lines between the braces.
pub fn body(change: &Change, options: Options) -> Page {
    let diff = if change.is_modification() { change.diff() } else { Diff::Same };
    let mut writer = Writer::new(Some(change), options);
    let schema = change.schema.as_ref().map(|schema| &schema.block);
    match (&diff, &change.before, &change.after) {
        (Diff::Nested(_, members), ..) => writer.members(1, members, schema),
        (_, None, Some(after)) if change.action != Action::NoOp => writer.page.body(1, "+", after, schema),
        (_, Some(before), None) if change.action == Action::Delete => {
            writer.page.assignments(1, "-", identifying(change, before));
        }
        (_, before, after) => {
            let body = after.as_ref().or(before.as_ref());
            for (name, value) in IDENTIFYING.iter().filter_map(|name| Some((name, body?.get(name)?))) {
                writer.page.push(1, "", format!("{name} = {value}"));
            }
            writer.page.mark_as_context(0);
        }
    }
    writer.close_fold(1);
    writer.page
}

/// The values that say which object this is: its name and its ID, or else what its type requires, or else any.
fn identifying<'v>(change: &Change, object: &'v Value) -> Vec<(&'v str, &'v Value)> {
    let tells = |value: &Value| {
        let Some(text) = value.heredoc_text() else { return false };
        (1..=MAX_NAME_BYTES).contains(&text.len()) && !text.contains('\n') && !text.starts_with(['{', '['])
    };
    let rank = |name: &str| {
        let attribute = change.schema.as_ref().and_then(|schema| schema.block.attribute(name));
        match name {
            _ if CONVENTIONS.names.iter().any(|known| known == name) => 0,
            "id" => 1,
            "source" if change.is_of_a_call() => 1,
            _ if attribute.is_some_and(|attribute| attribute.required) || name.ends_with("_name") => 2,
            _ => 3,
        }
    };
    let entries = if object.is_secret() { &[] } else { object.entries().unwrap_or_default() };
    let mut found: Vec<_> =
        entries.iter().filter(|it| tells(&it.value)).map(|it| (it.key.as_str(), &it.value)).collect();
    found.sort_by_key(|(name, _)| (rank(name), CONVENTIONS.names.iter().position(|known| known == name)));
    let last_rank = found.first().map_or(0, |(name, _)| rank(name).max(1));
    found.retain(|(name, _)| rank(name) <= last_rank);
    found.truncate(MAX_IDENTIFYING);
    found
}

pub fn resource(change: &Change, options: Options) -> Page {
    let mut page = Page::default();
    page.note(0, format!("{} {}", subject(change), outlook_with_verdict(change, options)));
    notes(change).iter().for_each(|note| page.note(0, format!("({note})")));
    page.lines.push(header(change));
    page.lines.extend(body(change, options).lines);
    page.push(0, "", "}");
    page
}

/// How the value that a provider gave differs from the one that Terraform expected.
pub fn provider_error(error: &ProviderError, options: Options) -> Page {
    let mut page = Page::default();
    match error.diff().filter(|diff| !diff.is_same()) {
        Some(diff) => {
            page.note(0, "(from the value that Terraform expected to the one that the provider gave)");
            let name = if error.path.is_empty() { "resource" } else { &error.path };
            let member = Member { step: PathStep::Key(name.into()), diff, kept: None };
            page.lines.extend(free_members(1, &[member], Options { unfolds_noise: true, ..options }).lines);
        }
        None => page.note(0, format!("(Terraform does not show how the two values of {} differ)", error.path)),
    }
    page
}

/// What is known of an instance as it will be, with no signs.
pub fn instance(change: &Change) -> Page {
    let mut page = Page::default();
    let Some(after) = &change.after else { return page };
    let (known, unknown): (Vec<_>, Vec<_>) = after
        .entries()
        .unwrap_or_default()
        .iter()
        .cloned()
        .partition(|it| it.value.is_known() || it.value.is_partly_known());
    let shown = if after.entries().is_some() { Value::object(known).marked(after.marks) } else { after.clone() };
    page.body(0, "", &shown, change.schema.as_ref().map(|schema| &schema.block));
    page.hidden(0, unknown.len(), "unknown attribute");
    page
}

pub fn outputs(outputs: &[OutputChange], options: Options) -> Page {
    let changed = outputs.iter().filter(|output| output.action != Action::NoOp).map(|output| {
        let leaf = |cause| Diff::Leaf(Leaf { before: output.before.clone(), after: output.after.clone(), cause });
        let diff = match output.before.as_ref().zip(output.after.as_ref()) {
            Some((before, after)) => Some(diff::of_free_values(before, after)).filter(|diff| !diff.is_same()),
            None => None,
        };
        Member {
            step: PathStep::Key(output.name.clone()),
            diff: diff.unwrap_or_else(|| leaf(Cause::Edited)),
            kept: None,
        }
    });
    free_members(0, &changed.collect::<Vec<_>>(), Options { unfolds_noise: true, ..options })
}

fn free_members(depth: usize, members: &[Member], options: Options) -> Page {
    let mut writer = Writer::new(None, options);
    writer.members(depth, members, None);
    writer.page
}
