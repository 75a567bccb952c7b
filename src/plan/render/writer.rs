//! Writes a diff as lines, with its noise folded and what is unchanged counted.

use std::collections::BTreeSet;

use super::Options;
use super::page::{Page, several_lines};
use super::words::{counted, padded};
use crate::address::AttributePath;
use crate::plan::Change;
use crate::plan::diff::{Cause, Container, Diff, Leaf, Member, Significance};
use crate::schema::{BlockSchema, NestedBlock};
use crate::value::{PathStep, Value, key, path_text};

/// Shown even when unchanged, as they say which object this is.
pub const IDENTIFYING: [&str; 2] = ["id", "name"];

pub struct Writer<'c> {
    pub page: Page,
    change: Option<&'c Change>,
    options: Options,
    path: AttributePath,
    folded: Vec<Cause>,
}

impl<'c> Writer<'c> {
    pub fn new(change: Option<&'c Change>, options: Options) -> Writer<'c> {
        Writer { page: Page::default(), change, options, path: Vec::new(), folded: Vec::new() }
    }

    /// Counts and leaves out a part that holds nothing but noise. What forces replacement stays.
    fn folds(&mut self, member: &Member) -> bool {
        let here = [&self.path[..], std::slice::from_ref(&member.step)].concat();
        let mut forcing = self.change.iter().flat_map(|change| &change.replace_paths);
        let is_loud = forcing.any(|path| path.starts_with(&here) || here.starts_with(path));
        let folds = !self.options.unfolds_noise
            && !is_loud
            && member.diff.count(Significance::Real) == 0
            && member.diff.count(Significance::Noise) > 0;
        if folds {
            let causes = member.diff.leaves().into_iter().map(|(_, leaf)| leaf.cause);
            self.folded.extend(causes.filter(|cause| cause.significance() == Significance::Noise));
        }
        folds
    }

    pub fn close_fold(&mut self, depth: usize) {
        if !self.folded.is_empty() {
            let causes: BTreeSet<&str> = self.folded.iter().map(|cause| cause.text()).collect();
            let causes = causes.into_iter().collect::<Vec<_>>().join("; ");
            let count = counted(self.folded.len(), "change");
            self.page.note(depth, format!("({count} folded as noise: {causes})"));
        }
    }

    pub fn members(&mut self, depth: usize, members: &[Member], schema: Option<&BlockSchema>) {
        let nested = |member: &Member| schema?.block(member.name()?);
        let is_context = |member: &Member| is_context(member, depth);
        let shown: Vec<&Member> =
            members.iter().filter(|m| is_context(m) || !m.diff.is_same() && !is_blank(m) && !self.folds(m)).collect();
        let (blocks, attributes): (Vec<&Member>, Vec<&Member>) =
            shown.into_iter().partition(|member| nested(member).is_some() && matches!(member.diff, Diff::Nested(..)));
        let name = |member: &Member| member.name().map(|name| key(name)).unwrap_or_default();
        let width = attributes.iter().map(|member| name(member).chars().count()).max().unwrap_or(0);
        for member in attributes {
            self.member(depth, padded(&name(member), width) + " = ", member);
        }
        let is_hidden =
            |member: &&Member| member.kept.as_ref().is_some_and(|value| !value.is_null()) && !is_context(member);
        self.page.hidden(depth, members.iter().filter(|member| is_blank(member)).count(), "recomputed attribute");
        self.page.hidden(depth, members.iter().filter(is_hidden).count(), "unchanged attribute");
        for (member, nested) in blocks.into_iter().filter_map(|member| Some((member, nested(member)?))) {
            self.path.push(member.step.clone());
            self.blocks(depth, nested, &member.diff);
            self.path.pop();
        }
    }

    fn blocks(&mut self, depth: usize, nested: &NestedBlock, diff: &Diff) {
        let Diff::Nested(Container::Sequence, bodies) = diff else {
            return self.block(depth, &nested.name, None, diff, &nested.block);
        };
        for body in bodies.iter().filter(|body| !body.diff.is_same()) {
            if !self.folds(body) {
                self.block(depth, &nested.name, Some(&body.step), &body.diff, &nested.block);
            }
        }
        self.page.hidden(depth, bodies.iter().filter(|body| body.diff.is_same()).count(), "unchanged block");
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
        // The name of a nested block says which of them changes, so it is part of the change.
        if member.diff.is_same() && (self.path.is_empty() || member.name().is_none()) {
            self.page.mark_as_context(first_line);
        }
    }

    fn annotate(&mut self, line: usize, cause: Option<Cause>) {
        let mut notes = Vec::new();
        match cause {
            Some(cause) if cause.significance() == Significance::Noise => {
                notes.push(format!("noise: {}", cause.text()))
            }
            Some(cause @ (Cause::ZeroMayMatter | Cause::Sensitivity)) => notes.push(cause.text().to_owned()),
            _ => {}
        }
        let is_here = |paths: &[AttributePath]| paths.iter().any(|path| path_text(path) == path_text(&self.path));
        if self.change.is_some_and(|change| is_here(&change.replace_paths)) {
            notes.insert(0, "forces replacement".to_owned());
        } else if self.change.is_some_and(|change| is_here(&change.may_replace)) {
            notes.insert(0, "may force replacement".to_owned());
        }
        if let Some(line) = self.page.lines.get_mut(line)
            && !notes.is_empty()
        {
            line.text.push_str(&format!(" # {}", notes.join("; ")));
        }
    }

    fn diff(&mut self, depth: usize, sign: &'static str, diff: &Diff) {
        match diff {
            Diff::Same => {}
            Diff::Leaf(leaf) => self.leaf(depth, sign, leaf),
            Diff::Nested(Container::Json, members) => {
                self.page.append("jsonencode(");
                members.iter().for_each(|document| self.diff(depth, sign, &document.diff));
                self.page.append(")");
            }
            Diff::Nested(Container::Object, members) => {
                self.page.append("{");
                self.members(depth + 1, members, None);
                self.page.push(depth, "", "}");
            }
            Diff::Nested(Container::Sequence, members) => {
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
                self.page.hidden(depth, std::mem::take(&mut hidden), "unchanged element");
                self.member(depth, String::new(), member);
            }
        }
        self.page.hidden(depth, hidden, "unchanged element");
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
            (Some(before), Some(after)) if before.is_secret() && after.is_secret() => {
                self.page.append(&after.to_string())
            }
            (Some(before), Some(after)) if let Some((old, new)) = several_lines(before).zip(several_lines(after)) => {
                self.page.append("<<-EOT");
                for change in similar::TextDiff::from_lines(&old, &new).iter_all_changes() {
                    let sign = match change.tag() {
                        similar::ChangeTag::Delete => "-",
                        similar::ChangeTag::Insert => "+",
                        similar::ChangeTag::Equal => "",
                    };
                    self.page.push(depth + 1, sign, change.value().trim_end_matches('\n'));
                }
                self.page.push(depth, "", "EOT");
                self.page.note_if_pending(after);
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

/// An unchanged member that says which object this is.
fn is_context(member: &Member, depth: usize) -> bool {
    let is_set = member.kept.as_ref().and_then(Value::as_str).is_some_and(|text| !text.is_empty());
    let name = member.name().map_or("", |name| name);
    is_set && (IDENTIFYING.contains(&name) || depth > 1 && matches!(name, "key" | "path"))
}

/// A computed value says nothing where it is not known here.
fn is_blank(member: &Member) -> bool {
    let Diff::Leaf(leaf) = &member.diff else { return false };
    let mut unknowns = [&leaf.before, &leaf.after].into_iter().flatten().filter_map(Value::as_unknown);
    leaf.cause == Cause::Recomputed && unknowns.any(|unknown| !unknown.is_after_apply())
}
