//! A plan as Terraform prints it for people.

use std::collections::HashSet;

use anyhow::Context;
use smol_str::SmolStr;

use super::log::Stream;
use super::schema_of;
use super::text_values::{Line, Reader};
use crate::address::Address;
use crate::plan::change::{Action, Change, OutputChange, Plan};
use crate::schema::Catalog;
use crate::value::{Entry, Value};

/// How a resource's heading ends, and what that says.
const HEADINGS: [(&str, Action, Option<&str>); 13] = [
    (" will be created", Action::Create, None),
    (" will be read during apply", Action::Read, None),
    (" will be updated in-place", Action::Update, None),
    (" is tainted, so must be replaced", Action::Replace, Some("replace_because_tainted")),
    (" is tainted, so it must be replaced", Action::Replace, Some("replace_because_tainted")),
    (" must be replaced", Action::Replace, Some("replace_because_cannot_update")),
    (" will be replaced, as requested", Action::Replace, Some("replace_by_request")),
    (" will be replaced due to changes in replace_triggered_by", Action::Replace, Some("replace_by_triggers")),
    (" will be destroyed", Action::Delete, None),
    (" will no longer be managed by", Action::Forget, None),
    (" will be removed from the", Action::Forget, None),
    (" will be imported", Action::NoOp, None),
    (" has moved to ", Action::NoOp, None),
];

/// Each plan in the stream, in order. One with no changes counts too.
pub fn read(stream: &Stream, catalog: &Catalog) -> anyhow::Result<Vec<Plan>> {
    let mut plans: Vec<Plan> = Vec::new();
    let mut current = Section::default();
    let mut reader = Reader::new(&stream.lines);
    while let Some(line) = reader.next_line() {
        let text = line.trim();
        if text == "Changes to Outputs:" {
            if !current.plan.outputs.is_empty() || current.is_over && !current.ends_just_before(reader.position) {
                current.finish(&mut plans);
            }
            current.plan.outputs = outputs(&mut reader);
            current.is_over = true;
        } else if let Some(mut change) = heading(line) {
            body(&mut reader, &mut change).with_context(|| {
                let line = stream.line_numbers.get(reader.position.saturating_sub(1)).or(stream.line_numbers.last());
                format!("the plan is cut short or garbled in {}, near line {}", change.address, line.unwrap_or(&1))
            })?;
            change.schema = schema_of(&change.address, None, catalog);
            let object = (change.address.clone(), change.deposed.clone());
            if current.is_over || current.objects.contains(&object) {
                current.finish(&mut plans);
            }
            current.objects.insert(object);
            current.plan.changes.push(change);
        } else if text.starts_with("Plan: ") {
            current.is_over = true;
            current.summary_line = Some(reader.position);
        } else if text.ends_with(" will perform the following actions:") {
            current.finish(&mut plans);
        } else if text.starts_with("No changes.") {
            current.finish(&mut plans);
            plans.push(Plan::default());
        }
    }
    current.finish(&mut plans);
    Ok(plans)
}

/// The plan that is being read.
#[derive(Default)]
struct Section {
    plan: Plan,
    /// Each address, with the key of a deposed object. A plan has each once.
    objects: HashSet<(Address, Option<SmolStr>)>,
    /// Any further resource belongs to the next plan.
    is_over: bool,
    summary_line: Option<usize>,
}

impl Section {
    /// A plan's outputs follow its summary after an empty line.
    fn ends_just_before(&self, position: usize) -> bool {
        self.summary_line.is_some_and(|summary| position - summary <= 2)
    }

    fn finish(&mut self, plans: &mut Vec<Plan>) {
        let plan = std::mem::take(self).plan;
        if !plan.changes.is_empty() || !plan.outputs.is_empty() {
            plans.push(plan);
        }
    }
}

fn heading(line: &str) -> Option<Change> {
    let text = line.trim().strip_prefix("# ")?;
    let (start, (words, action, reason)) =
        HEADINGS.iter().find_map(|heading| Some((text.rfind(heading.0)?, heading)))?;
    let (address, deposed) = match text[..start].rsplit_once(" (deposed object ") {
        Some((address, key)) => (address, Some(key.trim_end_matches(')').into())),
        None => (&text[..start], None),
    };
    let mut change =
        Change { deposed, reason: reason.map(Into::into), ..Change::new(Address::from_text(address)?, *action) };
    if *words == " has moved to " {
        let target = Address::from_text(&text[start + words.len()..])?;
        change.previous_address = Some(std::mem::replace(&mut change.address, target));
    } else if *words == " will be imported" {
        change.importing = Some(Value::object(Vec::new()));
    }
    Some(change)
}

fn body(reader: &mut Reader, change: &mut Change) -> Option<()> {
    let opening = loop {
        let line = reader.next_line()?.trim();
        let note = |start: &str| line.strip_prefix(start)?.strip_suffix(')');
        if let Some(previous) = note("# (moved from ") {
            change.previous_address = Address::from_text(previous);
        } else if let Some(id) = note("# (imported from ") {
            change.importing = Some(Value::object(vec![Entry::new("id", Value::string(id.trim_matches('"')))]));
        } else if !line.starts_with(['#', '(']) && !line.is_empty() {
            break line;
        }
    };
    // The heading is the same for each kind of replacement.
    change.action = match opening.get(..3) {
        Some("+/-") => Action::CreateThenDelete,
        Some("+/.") => Action::CreateThenForget,
        Some("./+") => Action::ForgetThenCreate,
        _ => change.action,
    };
    let sides = match opening {
        _ if opening.ends_with("{}") => return Some(()),
        _ if opening.ends_with('{') => reader.members(true)?,
        _ => return None,
    };
    change.replace_paths = std::mem::take(&mut reader.replace_paths);
    change.before = if !matches!(change.action, Action::Create | Action::Read) { sides.before } else { None };
    change.after = if !matches!(change.action, Action::Delete | Action::Forget) { sides.after } else { None };
    Some(())
}

fn outputs(reader: &mut Reader) -> Vec<OutputChange> {
    let mut outputs = Vec::new();
    while let Some(line) = reader.next_line().map(Line::new) {
        if line.text.starts_with('#') {
            continue;
        }
        let Some((name, sides)) = reader.attribute(line) else { break };
        let action = match (&sides.before, &sides.after) {
            (None, _) => Action::Create,
            (_, None) => Action::Delete,
            _ => Action::Update,
        };
        outputs.push(OutputChange { name, action, before: sides.before, after: sides.after });
    }
    outputs
}
