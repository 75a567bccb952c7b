//! One resource's change, in the manner of Terraform's own plan.

use super::Options;
use super::page::Page;
use super::writer::{IDENTIFYING, Writer};
use crate::address::Mode;
use crate::plan::change::OutputChange;
use crate::plan::diff::{self, Cause, Diff, Leaf, Member};
use crate::plan::{Action, Change, Verdict};
use crate::value::{PathStep, key};

/// What follows the address: "will be created".
pub fn outlook(change: &Change) -> &'static str {
    match (change.action, change.reason.as_deref().unwrap_or_default()) {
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

fn notes(change: &Change) -> Vec<String> {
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
    moved.chain(imported).chain(deposed).chain((!because.is_empty()).then(|| because.to_owned())).collect()
}

pub fn resource(change: &Change, options: Options) -> Page {
    let diff = if change.is_modification() { change.diff() } else { Diff::Same };
    let mut writer = Writer::new(Some(change), options);
    let verdict = match change.verdict(&diff) {
        _ if !change.is_modification() => "",
        Verdict::Noise if change.action.replaces() => ", because of noise alone",
        Verdict::Noise => ", but that is only noise",
        Verdict::Mixed if options.verdicts => ": a real change, with noise around it",
        _ if options.verdicts => ": a real change",
        _ => "",
    };
    writer.page.push(0, "", format!("# {} {}{verdict}", change.address, outlook(change)));
    notes(change).iter().for_each(|note| writer.page.push(0, "", format!("# ({note})")));
    let keyword = if change.address.mode() == Mode::Data { "data" } else { "resource" };
    let header = format!("{keyword} \"{}\" \"{}\" {{", change.address.type_name(), change.address.resource_name());
    writer.page.push(0, sign(change.action), header);
    let schema = change.schema.as_ref().map(|schema| &schema.block);
    match (&diff, &change.before, &change.after) {
        (Diff::Nested(_, members), ..) => writer.members(1, members, schema),
        (_, None, Some(after)) if change.action != Action::NoOp => writer.page.body(1, "+", after, schema),
        (_, Some(before), None) if change.action == Action::Delete => writer.page.body(1, "-", before, schema),
        (_, before, after) => {
            let body = after.as_ref().or(before.as_ref());
            for (name, value) in IDENTIFYING.iter().filter_map(|name| Some((name, body?.get(name)?))) {
                writer.page.push(1, "", format!("{name} = {value}"));
            }
        }
    }
    writer.close_fold(1);
    writer.page.push(0, "", "}");
    writer.page
}

/// An instance as it will be, with no signs.
pub fn instance(change: &Change) -> Page {
    let mut page = Page::default();
    if let Some(after) = &change.after {
        page.body(0, "", after, change.schema.as_ref().map(|schema| &schema.block));
    }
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
    free_members(&changed.collect::<Vec<_>>(), Options { unfolds_noise: true, ..options })
}

pub fn free_members(members: &[Member], options: Options) -> Page {
    let mut writer = Writer::new(None, options);
    writer.members(0, members, None);
    writer.page
}
