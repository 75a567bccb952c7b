//! The lists around a report's changes: errors, what is undecided, conditions and assumptions.

use indexmap::{IndexMap, IndexSet};

use super::{RootPlan, printable};
use crate::plan::change::Condition;
use crate::plan::render::counted;
use crate::plan::{Plan, RootStatus, Subject};
use crate::syntax::Span;

/// A block with more undecided instances than this is named once.
const MAX_INSTANCES_NAMED: usize = 2;

pub struct List {
    pub title: &'static str,
    pub items: Vec<Item>,
}

/// One sentence, with all that it is true of.
pub struct Item {
    pub subjects: Vec<String>,
    pub text: String,
    pub roots: Vec<usize>,
    pub span: Span,
}

impl List {
    pub fn subjects(&self) -> usize {
        self.items.iter().map(|item| item.subjects.len().max(1)).sum()
    }
}

/// `statements` gives the subjects, the text and the place of what there is to say of a root.
fn list(
    title: &'static str,
    roots: &[RootPlan],
    statements: impl Fn(&RootPlan) -> Vec<(Option<String>, String, Span)>,
) -> List {
    let mut by_text: IndexMap<String, (IndexSet<String>, IndexSet<usize>, Span)> = IndexMap::new();
    for (position, root) in roots.iter().enumerate() {
        for (subject, text, span) in statements(root) {
            let (subjects, roots, _) =
                by_text.entry(printable(&text)).or_insert((IndexSet::new(), IndexSet::new(), span));
            subjects.extend(subject.as_deref().map(printable));
            roots.insert(position);
        }
    }
    let items = by_text.into_iter().map(|(text, (subjects, roots, span))| Item {
        subjects: subjects.into_iter().collect(),
        text,
        roots: roots.into_iter().collect(),
        span,
    });
    List { title, items: items.collect() }
}

pub fn errors(roots: &[RootPlan]) -> List {
    list("Terraform would stop at these errors, so this plan is incomplete", roots, |root| {
        root.plan.errors.iter().map(|error| (None, error.text.clone(), error.span)).collect()
    })
}

pub fn undecided(roots: &[RootPlan]) -> List {
    list("Not decided here", roots, |root| {
        let mut by_block: IndexMap<(String, &String), Vec<&Subject>> = IndexMap::new();
        for item in root.plan.undecided.iter().filter(|item| item.is_reached && !item.follows_a_replacement) {
            let block = item.address().map_or_else(|| item.subject.to_string(), |it| it.without_keys().to_string());
            by_block.entry((block, &item.reason)).or_default().push(&item.subject);
        }
        let mut statements = Vec::new();
        for ((block, reason), instances) in by_block {
            let names = match instances.len() {
                count if count > MAX_INSTANCES_NAMED => vec![format!("{block} ({count} instances)")],
                _ => instances.iter().map(ToString::to_string).collect(),
            };
            statements.extend(names.into_iter().map(|name| (Some(name), reason.clone(), Span::NONE)));
        }
        let followers = root.plan.undecided.iter().filter(|item| item.follows_a_replacement).count();
        if followers > 0 {
            let text = "what refers to a resource that may be replaced may change with it".to_owned();
            statements.push((Some(counted(followers, "resource")), text, Span::NONE));
        }
        statements
    })
}

pub fn notes(roots: &[RootPlan]) -> Vec<List> {
    let deleted = list("Deleted roots", roots, |root| {
        let text = "deleting a root's files destroys nothing by itself: its objects stay, with nothing to manage \
                    them, until `terraform destroy` is run on the old files";
        Vec::from_iter((root.status == RootStatus::Deleted).then(|| (None, text.to_owned(), Span::NONE)))
    });
    let assumed = list("Assuming that these other roots are applied as they are written", roots, |root| {
        root.plan.assumed.iter().map(|(reader, other)| (Some(reader.clone()), other.clone(), Span::NONE)).collect()
    });
    let conditions = list("Conditions", roots, |root| conditions(root.plan));
    [deleted, conditions, assumed].into_iter().filter(|list| !list.items.is_empty()).collect()
}

/// Since a revision, only those that fail are news.
fn conditions(plan: &Plan) -> Vec<(Option<String>, String, Span)> {
    let with = |holds| plan.conditions.iter().filter(move |condition| condition.holds == holds);
    let about = |condition: &Condition, text: String| (Some(condition.address.clone()), text, Span::NONE);
    let failing = with(Some(false)).map(|condition| match &condition.message {
        Some(message) => about(condition, format!("fails: {message}")),
        None => about(condition, "fails".to_owned()),
    });
    if plan.is_since_a_revision || plan.conditions.is_empty() {
        return failing.collect();
    }
    let [passes, fails, open] = [Some(true), Some(false), None].map(|holds| with(holds).count());
    let totals = (None, format!("{passes} passing, {fails} failing, {open} undecided"), Span::NONE);
    [totals].into_iter().chain(failing).chain(with(None).map(|it| about(it, "undecided".to_owned()))).collect()
}
