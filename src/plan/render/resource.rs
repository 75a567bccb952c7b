//! One resource's change, in the manner of Terraform's own plan.

use std::collections::BTreeSet;

use super::Options;
use super::page::{Page, counted, label, several_lines};
use crate::plan::change::{Action, Change, OutputChange, Path};
use crate::plan::diff::{self, Cause, Diff, Form, Leaf, Member, Nature};
use crate::plan::path_text;
use crate::schema::{BlockSchema, Mode};
use crate::value::{PathStep, Value};

/// Shown even when unchanged, as they say which object this is.
const IDENTIFYING: [&str; 2] = ["id", "name"];

/// What follows the address: "will be created".
pub fn outlook(change: &Change) -> &'static str {
    match (change.action, change.reason.as_deref().unwrap_or_default()) {
        (Action::NoOp, _) if change.importing.is_some() => "will be imported",
        (Action::NoOp, _) if change.previous_address.is_some() => "will be moved",
        (Action::NoOp, _) => "stays as it is",
        (Action::Create, _) => "will be created",
        (Action::Read, _) => "will be read during apply",
        (Action::Update, _) if !change.may_replace.is_empty() => "will be updated in-place or replaced",
        (Action::Update, _) => "will be updated in-place",
        (Action::Delete, _) => "will be destroyed",
        (Action::Forget, _) => "will no longer be managed, but will not be destroyed",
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
    let deposed = change.deposed.iter().map(|key| format!("deposed object {}", label(key)));
    moved.chain(imported).chain(deposed).chain((!because.is_empty()).then(|| because.to_owned())).collect()
}

pub fn resource(change: &Change, options: Options) -> Page {
    let diff = if change.is_modification() { change.diff() } else { Diff::Same };
    let mut writer =
        Writer { page: Page::default(), change: Some(change), options, path: Vec::new(), folded: Vec::new() };
    let verdict = match change.verdict(&diff) {
        _ if !change.is_modification() => "",
        crate::plan::Verdict::Noise if change.action.replaces() => ", because of noise alone",
        crate::plan::Verdict::Noise => ", but that is only noise",
        crate::plan::Verdict::Mixed if options.verdicts => ": a real change, with noise around it",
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
    let mut writer = Writer { page: Page::default(), change: None, options, path: Vec::new(), folded: Vec::new() };
    writer.members(0, members, None);
    writer.page
}

struct Writer<'c> {
    page: Page,
    change: Option<&'c Change>,
    options: Options,
    path: Path,
    folded: Vec<Cause>,
}

impl Writer<'_> {
    /// Counts and leaves out a part that holds nothing but noise. What forces replacement stays.
    fn folds(&mut self, member: &Member) -> bool {
        let here = [&self.path[..], std::slice::from_ref(&member.step)].concat();
        let mut forcing = self.change.iter().flat_map(|change| &change.replace_paths);
        let is_loud = forcing.any(|path| path.starts_with(&here) || here.starts_with(path));
        let folds = !self.options.unfolds_noise
            && !is_loud
            && member.diff.count(Nature::Real) == 0
            && member.diff.count(Nature::Noise) > 0;
        if folds {
            let causes = member.diff.leaves().into_iter().map(|(_, leaf)| leaf.cause);
            self.folded.extend(causes.filter(|cause| cause.nature() == Nature::Noise));
        }
        folds
    }

    fn close_fold(&mut self, depth: usize) {
        if !self.folded.is_empty() {
            let causes: BTreeSet<&str> = self.folded.iter().map(|cause| cause.text()).collect();
            let causes = causes.into_iter().collect::<Vec<_>>().join("; ");
            let count = counted(self.folded.len(), "change");
            self.page.push(depth, "", format!("# ({count} folded as noise: {causes})"));
        }
    }

    fn members(&mut self, depth: usize, members: &[Member], schema: Option<&BlockSchema>) {
        let nested = |member: &Member| schema?.block(member.name()?);
        let is_context = |member: &Member| {
            let is_set = member.kept.as_ref().is_some_and(|value| value.as_str().is_some_and(|text| !text.is_empty()));
            is_set
                && member.name().is_some_and(|name| {
                    IDENTIFYING.contains(&name.as_str()) || depth > 1 && (name == "key" || name == "path")
                })
        };
        // A computed value says nothing where neither side of it is known.
        let is_blank = |member: &Member| match &member.diff {
            Diff::Leaf(leaf) => {
                leaf.cause == Cause::Recomputed
                    && [&leaf.before, &leaf.after]
                        .into_iter()
                        .flatten()
                        .any(|side| side.as_unknown().is_some_and(|u| !u.is_after_apply()))
            }
            _ => false,
        };
        let shown: Vec<&Member> =
            members.iter().filter(|m| is_context(m) || !m.diff.is_same() && !is_blank(m) && !self.folds(m)).collect();
        let (blocks, attributes): (Vec<&Member>, Vec<&Member>) =
            shown.into_iter().partition(|member| nested(member).is_some() && matches!(member.diff, Diff::Nested(..)));
        let name = |member: &Member| member.name().map(|name| label(name)).unwrap_or_default();
        let width = attributes.iter().map(|member| name(member).chars().count()).max().unwrap_or(0);
        for member in attributes {
            self.member(depth, format!("{:width$} = ", name(member)), member);
        }
        let is_hidden =
            |member: &&Member| member.kept.as_ref().is_some_and(|value| !value.is_null()) && !is_context(member);
        self.hidden(depth, members.iter().filter(|member| is_blank(member)).count(), "recomputed attribute");
        self.hidden(depth, members.iter().filter(is_hidden).count(), "unchanged attribute");
        for (member, nested) in blocks.into_iter().filter_map(|member| Some((member, nested(member)?))) {
            self.path.push(member.step.clone());
            match &member.diff {
                Diff::Nested(Form::Sequence, bodies) => {
                    for body in bodies.iter().filter(|body| !body.diff.is_same()) {
                        if !self.folds(body) {
                            self.block(depth, &nested.name, Some(&body.step), &body.diff, &nested.block);
                        }
                    }
                    self.hidden(depth, bodies.iter().filter(|body| body.diff.is_same()).count(), "unchanged block");
                }
                diff => self.block(depth, &nested.name, None, diff, &nested.block),
            }
            self.path.pop();
        }
    }

    fn block(&mut self, depth: usize, name: &str, step: Option<&PathStep>, diff: &Diff, schema: &BlockSchema) {
        if self.page.lines.last().is_some_and(|line| !line.text.ends_with('{')) {
            self.page.push(0, "", "");
        }
        let first_line = self.page.lines.len();
        match diff {
            Diff::Nested(_, members) => {
                self.page.push(depth, "~", format!("{name} {{"));
                self.path.extend(step.cloned());
                self.members(depth + 1, members, Some(schema));
                self.path.truncate(self.path.len() - usize::from(step.is_some()));
                self.page.push(depth, "", "}");
            }
            Diff::Leaf(leaf) => {
                leaf.before.iter().for_each(|body| self.page.block(depth, "-", name, body, schema));
                leaf.after.iter().for_each(|body| self.page.block(depth, "+", name, body, schema));
            }
            Diff::Same => return,
        }
        self.annotate(first_line, None);
    }

    fn hidden(&mut self, depth: usize, count: usize, noun: &str) {
        if count > 0 {
            self.page.push(depth, "", format!("# ({} hidden)", counted(count, noun)));
        }
    }

    fn member(&mut self, depth: usize, start: String, member: &Member) {
        let is_there = |value: &Option<Value>| value.as_ref().is_some_and(|value| !value.is_null());
        let sign = match &member.diff {
            Diff::Same => "",
            Diff::Leaf(leaf) if !is_there(&leaf.before) && leaf.after.is_some() => "+",
            Diff::Leaf(leaf) if !is_there(&leaf.after) => "-",
            _ => "~",
        };
        let first_line = self.page.lines.len();
        self.page.push(depth, sign, start);
        self.path.push(member.step.clone());
        match &member.kept {
            Some(value) => self.page.value(depth, "", value),
            None => self.diff(depth, sign, &member.diff),
        }
        if member.name().is_none() {
            self.page.append(",");
        }
        self.annotate(first_line, if let Diff::Leaf(leaf) = &member.diff { Some(leaf.cause) } else { None });
        self.path.pop();
    }

    fn annotate(&mut self, line: usize, cause: Option<Cause>) {
        let mut notes = Vec::new();
        match cause {
            Some(cause) if cause.nature() == Nature::Noise => notes.push(format!("noise: {}", cause.text())),
            Some(cause @ (Cause::ZeroMayMatter | Cause::Sensitivity)) => notes.push(cause.text().to_owned()),
            _ => {}
        }
        let is_here = |paths: &[Path]| paths.iter().any(|path| path_text(path) == path_text(&self.path));
        if self.change.is_some_and(|change| is_here(&change.replace_paths)) {
            notes.insert(0, "forces replacement".to_owned());
        } else if self.change.is_some_and(|change| is_here(&change.may_replace)) {
            notes.insert(0, "may force replacement".to_owned());
        }
        if let Some(line) = self.page.lines.get_mut(line).filter(|_| !notes.is_empty()) {
            line.text.push_str(&format!(" # {}", notes.join("; ")));
        }
    }

    fn diff(&mut self, depth: usize, sign: &'static str, diff: &Diff) {
        match diff {
            Diff::Same => {}
            Diff::Leaf(leaf) => self.leaf(depth, sign, leaf),
            Diff::Nested(Form::Json, members) => {
                self.page.append("jsonencode(");
                members.iter().for_each(|document| self.diff(depth, sign, &document.diff));
                self.page.append(")");
            }
            Diff::Nested(Form::Object, members) => {
                self.page.append("{");
                self.members(depth + 1, members, None);
                self.page.push(depth, "", "}");
            }
            Diff::Nested(Form::Sequence, members) => {
                self.page.append("[");
                self.elements(depth + 1, members);
                self.page.push(depth, "", "]");
            }
        }
    }

    /// Keeps one unchanged neighbour of each change.
    fn elements(&mut self, depth: usize, members: &[Member]) {
        let mut hidden = 0;
        for (index, member) in members.iter().enumerate() {
            let around = &members[index.saturating_sub(1)..members.len().min(index + 2)];
            let is_small = member.kept.as_ref().is_some_and(|value| value.children().next().is_none());
            if member.diff.is_same() && !(is_small && around.iter().any(|member| !member.diff.is_same())) {
                hidden += 1;
            } else if !self.folds(member) {
                self.hidden(depth, std::mem::take(&mut hidden), "unchanged element");
                self.member(depth, String::new(), member);
            }
        }
        self.hidden(depth, hidden, "unchanged element");
    }

    fn leaf(&mut self, depth: usize, sign: &'static str, leaf: &Leaf) {
        match (&leaf.before, &leaf.after) {
            (_, Some(after)) if sign == "+" => self.page.value(depth, sign, after),
            (Some(before), after) if sign == "-" => {
                self.page.value(depth, sign, before);
                if after.is_some() || matches!(self.path.last(), Some(PathStep::Key(_))) {
                    self.page.append(" -> null");
                }
            }
            (Some(before), Some(after)) if before.is_sensitive() && after.is_sensitive() => {
                self.page.append(&after.to_string())
            }
            (Some(before), Some(after)) if let Some((old, new)) = several_lines(before).zip(several_lines(after)) => {
                self.page.append("<<-EOT");
                for change in similar::TextDiff::from_lines(old, new).iter_all_changes() {
                    let sign = match change.tag() {
                        similar::ChangeTag::Delete => "-",
                        similar::ChangeTag::Insert => "+",
                        similar::ChangeTag::Equal => "",
                    };
                    self.page.push(depth + 1, sign, change.value().trim_end_matches('\n'));
                }
                self.page.push(depth, "", "EOT");
            }
            (_, Some(after)) if leaf.cause == Cause::JsonLayout => self.page.value(depth, "", after),

            (Some(before), Some(after)) => {
                self.page.value(depth, "-", before);
                self.page.append(" -> ");
                self.page.value(depth, "+", after);
            }
            _ => self.page.append("null"),
        }
    }
}
