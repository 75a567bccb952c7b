//! The plans of one or more roots, in the order in which a reader wants them, and with what is equal said once.
//!
//! Start with [`Report::of`]. Text, Markdown and an editor's panel all lay out the same report.

mod data_stores;
mod entries;
mod headline;
mod lists;

use indexmap::IndexMap;

pub use self::entries::{Entry, Section, Variant};
pub use self::lists::{Item, List};
use super::page::Page;
use super::words::printable;
use super::{Options, resource};
use crate::plan::real::ProviderError;
use crate::plan::{Plan, RootStatus};
use crate::syntax::Span;

/// One root's plan, with the names that a report gives the root.
#[derive(Clone, Copy)]
pub struct RootPlan<'p> {
    pub dir: &'p str,
    pub environment: Option<&'p str>,
    pub status: RootStatus,
    pub plan: &'p Plan,
}

impl<'p> RootPlan<'p> {
    /// The plan of a root that needs no name, as it is the only one.
    pub fn alone(plan: &'p Plan) -> RootPlan<'p> {
        RootPlan { dir: "", environment: None, status: RootStatus::Existing, plan }
    }
}

/// Roots are named by their positions in `roots`.
pub struct Report<'p> {
    pub roots: &'p [RootPlan<'p>],
    pub headline: String,
    /// The gravest comes first. It is empty for a root that needs no name.
    pub table: Vec<Row>,
    pub errors: List,
    /// These are in the order of their sections.
    pub entries: Vec<Entry>,
    pub outputs: Vec<Outputs>,
    pub undecided: List,
    /// Conditions, and what is assumed.
    pub notes: Vec<List>,
}

/// The environments of one folder whose plans have the same counts.
pub struct Row {
    pub dir: String,
    pub environments: Vec<String>,
    pub summary: String,
    pub destroys: bool,
}

pub struct Outputs {
    pub roots: Vec<usize>,
    pub count: usize,
    pub page: Page,
}

impl<'p> Report<'p> {
    pub fn of(roots: &'p [RootPlan<'p>], provider_errors: &[ProviderError], options: Options) -> Report<'p> {
        let has_only_errors = !provider_errors.is_empty() && roots.iter().all(|root| root.plan.changes.is_empty());
        Report {
            roots,
            headline: if has_only_errors { String::new() } else { headline::headline(roots, options) },
            table: table(roots),
            errors: lists::errors(roots),
            entries: entries::entries(roots, provider_errors, options),
            outputs: outputs(roots, options),
            undecided: lists::undecided(roots),
            notes: lists::notes(roots),
        }
    }

    /// Names the changed modules and files that no root uses, of which a reader would otherwise hear nothing.
    pub fn with_unused_changes(mut self, paths: Vec<String>) -> Report<'p> {
        if !paths.is_empty() {
            if self.roots.is_empty() {
                self.headline = "No root is known to be affected.".to_owned();
            }
            let subjects = paths.iter().map(|path| printable(path)).collect();
            let item = Item {
                subjects,
                text: "no plan shows what the change does".into(),
                roots: Vec::new(),
                span: Span::NONE,
            };
            self.notes.insert(0, List { title: "Changed, but not known to be used by any root", items: vec![item] });
        }
        self
    }

    pub fn sections(&self) -> impl Iterator<Item = (Section, &[Entry])> {
        self.entries.chunk_by(|a, b| a.section == b.section).map(|entries| (entries[0].section, entries))
    }

    /// Names some of the roots, one name for each folder. It gives none if the report has a single root.
    pub fn names_of(&self, roots: &[usize]) -> Vec<String> {
        if self.roots.len() < 2 {
            return Vec::new();
        }
        let mut by_dir: IndexMap<&str, Vec<&str>> = IndexMap::new();
        for root in roots.iter().map(|&root| &self.roots[root]) {
            by_dir.entry(root.dir).or_default().extend(root.environment);
        }
        let shared = self.shared_folders();
        let has_one_dir = self.roots.iter().all(|root| root.dir == self.roots[0].dir && root.environment.is_some());
        let name = |(dir, environments): (&str, Vec<&str>)| match environments.join(", ") {
            environments if has_one_dir => environments,
            environments if environments.is_empty() => dir[shared..].to_owned(),
            environments => format!("{} ({environments})", &dir[shared..]),
        };
        by_dir.into_iter().map(name).map(|name| printable(&name)).collect()
    }

    /// The length of the folders that all roots are under, which tell none of them apart.
    fn shared_folders(&self) -> usize {
        let first = self.roots[0].dir;
        let ends = first.match_indices('/').map(|(slash, _)| slash + 1);
        ends.take_while(|&end| self.roots.iter().all(|root| root.dir.starts_with(&first[..end]))).last().unwrap_or(0)
    }
}

fn table(roots: &[RootPlan]) -> Vec<Row> {
    let mut rows: IndexMap<(&str, String), (Row, &Plan)> = IndexMap::new();
    for root in roots.iter().filter(|root| !root.dir.is_empty()) {
        let summary = headline::of_row(root);
        let new = || Row {
            dir: printable(root.dir),
            environments: Vec::new(),
            summary: summary.clone(),
            destroys: root.plan.destroys(),
        };
        let (row, _) = rows.entry((root.dir, summary.clone())).or_insert_with(|| (new(), root.plan));
        row.environments.extend(root.environment.map(printable));
    }
    rows.sort_by_cached_key(|_, (row, plan)| {
        let is_decided = plan.undecided.iter().all(|item| !item.is_reached);
        (plan.errors.is_empty(), !row.destroys, plan.notable_changes().next().is_none(), is_decided)
    });
    rows.into_values().map(|(row, _)| row).collect()
}

fn outputs(roots: &[RootPlan], options: Options) -> Vec<Outputs> {
    let mut alike: IndexMap<String, Outputs> = IndexMap::new();
    for (position, root) in roots.iter().enumerate() {
        let page = resource::outputs(&root.plan.outputs, options);
        let count = root.plan.outputs.iter().filter(|output| output.action != crate::plan::Action::NoOp).count();
        if !page.lines.is_empty() {
            alike.entry(page.to_diff()).or_insert(Outputs { roots: Vec::new(), count, page }).roots.push(position);
        }
    }
    alike.into_values().collect()
}
