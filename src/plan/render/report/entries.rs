//! Groups changes: equal ones into a variant, and the variants of one block into an entry.

use indexmap::{IndexMap, IndexSet};

use super::RootPlan;
use super::data_stores::holds_data;
use crate::address::Address;
use crate::plan::real::ProviderError;
use crate::plan::render::page::{Line, Page};
use crate::plan::render::{Options, resource};
use crate::plan::{Action, Change, Located};
use crate::syntax::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    ProviderErrors,
    Destroyed,
    Changed,
    Created,
    Other,
}

impl Section {
    pub fn title(self) -> &'static str {
        match self {
            Section::ProviderErrors => "Errors of providers",
            Section::Destroyed => "Destroyed or replaced",
            Section::Changed => "Changed",
            Section::Created => "Created",
            Section::Other => "Moved, imported, read or forgotten",
        }
    }

    fn of(action: Action) -> Section {
        match action {
            _ if action.destroys() => Section::Destroyed,
            Action::Update => Section::Changed,
            _ if action == Action::Create || action.replaces() => Section::Created,
            _ => Section::Other,
        }
    }
}

/// What one action does to the instances of a block, or one and the same update to those of several blocks.
pub struct Entry {
    pub section: Section,
    pub title: String,
    /// What follows the title: "will be created".
    pub outlook: String,
    pub action: Action,
    pub holds_data: bool,
    pub is_of_a_call: bool,
    pub is_noise: bool,
    /// How many addresses the title stands for, if it is a block's and not an instance's.
    instances: Option<usize>,
    /// How many addresses of other blocks it has besides its title.
    others: usize,
    pub span: Span,
    pub variants: Vec<Variant>,
}

/// One change, and the instances to which it is made.
pub struct Variant {
    /// Each address, with the roots that have it.
    pub members: IndexMap<String, Vec<usize>>,
    pub notes: Vec<String>,
    pub causes: IndexSet<Located>,
    /// The line that opens the block, if the members share it.
    pub header: Option<Line>,
    pub body: Page,
    pub advice: Vec<String>,
}

impl Entry {
    /// What follows a title that stands for more than one address.
    pub fn extent(&self) -> String {
        match (self.instances, self.others) {
            (Some(count), _) => format!(" ({count} instances)"),
            (None, 0) => String::new(),
            (None, others) => format!(" and {others} more"),
        }
    }

    pub fn roots(&self) -> Vec<usize> {
        let mut roots: Vec<usize> =
            self.variants.iter().flat_map(|it| it.members.values().flatten()).copied().collect();
        roots.sort_unstable();
        roots.dedup();
        roots
    }

    pub fn causes(&self) -> IndexSet<&Located> {
        self.variants.iter().flat_map(|variant| &variant.causes).collect()
    }

    /// For what is destroyed, the first identifying value of each object.
    pub fn identities(&self) -> Vec<String> {
        if self.action != Action::Delete {
            return Vec::new();
        }
        let first_values =
            self.variants.iter().filter_map(|variant| variant.body.lines.first()?.text.split_once(" = "));
        Vec::from_iter(first_values.map(|(_, value)| value.to_owned()).collect::<IndexSet<_>>())
    }
}

/// Two changes are equal if this is.
#[derive(PartialEq, Eq, Hash)]
struct VariantKey {
    /// An update may be the same in other blocks, as when the provider's tags change.
    block: Option<Address>,
    outlook: String,
    notes: Vec<String>,
    advice: Vec<String>,
    lines: Vec<(usize, &'static str, String)>,
}

struct Alike<'p> {
    variant: Variant,
    changes: Vec<&'p Change>,
}

/// What makes variants with one outlook share an entry.
#[derive(PartialEq, Eq, Hash)]
enum Group {
    Block(Address),
    /// A variant that spans several blocks has an entry of its own, known by the variant's position.
    Alone(usize),
}

pub fn entries(roots: &[RootPlan], provider_errors: &[ProviderError], options: Options) -> Vec<Entry> {
    let mut groups: IndexMap<(Group, String), Vec<Alike>> = IndexMap::new();
    for (position, (key, alike)) in variants(roots, options).into_iter().enumerate() {
        let block = alike.changes[0].address.without_keys();
        let is_one_block = alike.changes.iter().all(|change| change.address.without_keys() == block);
        let group = if is_one_block { Group::Block(block) } else { Group::Alone(position) };
        groups.entry((group, key.outlook)).or_default().push(alike);
    }
    let of_changes = groups.into_iter().map(|((group, outlook), alike)| entry(group, outlook, alike));
    let mut entries: Vec<Entry> = provider_errors.iter().map(|it| of_error(it, options)).chain(of_changes).collect();
    entries.sort_by_key(|entry| {
        let is_destroyed = entry.section == Section::Destroyed;
        (entry.section, !entry.holds_data, !(is_destroyed && entry.is_of_a_call), entry.is_noise)
    });
    entries
}

fn variants<'p>(roots: &[RootPlan<'p>], options: Options) -> IndexMap<VariantKey, Alike<'p>> {
    let mut variants: IndexMap<VariantKey, Alike> = IndexMap::new();
    let changes = roots.iter().enumerate().flat_map(|(root, it)| it.plan.notable_changes().map(move |it| (root, it)));
    for (root, change) in changes {
        let body = resource::body(change, options);
        let header = Some(resource::header(change));
        let key = VariantKey {
            block: (change.action != Action::Update).then(|| change.address.without_keys()),
            outlook: resource::outlook_with_verdict(change, options),
            notes: resource::notes(change),
            advice: change.advice.clone(),
            lines: body.lines.iter().filter(|line| !line.is_context).map(without_padding).collect(),
        };
        let new = || Variant {
            members: IndexMap::new(),
            notes: resource::notes(change),
            causes: IndexSet::new(),
            header: header.clone(),
            body: body.clone(),
            advice: change.advice.clone(),
        };
        let Alike { variant, changes } =
            variants.entry(key).or_insert_with(|| Alike { variant: new(), changes: Vec::new() });
        // What says which object this is stays only while it is true of all.
        variant.body.lines.retain(|line| !line.is_context || body.lines.contains(line));
        variant.header.take_if(|shared| header.as_ref() != Some(shared));
        variant.members.entry(resource::subject(change)).or_default().push(root);
        variant.causes.extend(change.cause.clone());
        changes.push(change);
    }
    variants
}

/// The `=` of a line is aligned with those of its neighbours.
fn without_padding(line: &Line) -> (usize, &'static str, String) {
    let text = match line.text.split_once(" = ") {
        Some((name, value)) if !line.sign.is_empty() => format!("{} = {value}", name.trim_end()),
        _ => line.text.clone(),
    };
    (line.depth, line.sign, text)
}

fn entry(group: Group, outlook: String, alike: Vec<Alike>) -> Entry {
    let first = alike[0].changes[0];
    let addresses: IndexSet<&String> = alike.iter().flat_map(|alike| alike.variant.members.keys()).collect();
    let (title, instances, others) = match (group, addresses.len()) {
        (_, 1) => (addresses[0].clone(), None, 0),
        (Group::Block(block), count) => (block.to_string(), Some(count), 0),
        (Group::Alone(_), count) => (addresses[0].clone(), None, count - 1),
    };
    Entry {
        section: Section::of(first.action),
        title,
        outlook,
        action: first.action,
        holds_data: first.action.destroys() && holds_data(first.address.type_name()),
        is_of_a_call: first.is_of_a_call(),
        is_noise: first.is_only_noise(),
        instances,
        others,
        span: first.span,
        variants: alike.into_iter().map(|alike| alike.variant).collect(),
    }
}

fn of_error(error: &ProviderError, options: Options) -> Entry {
    let variant = Variant {
        members: IndexMap::from([(error.address.to_string(), Vec::new())]),
        notes: Vec::new(),
        causes: IndexSet::new(),
        header: None,
        body: resource::provider_error(error, options),
        advice: error.advice(),
    };
    Entry {
        section: Section::ProviderErrors,
        title: error.address.to_string(),
        outlook: super::printable(&error.title),
        action: Action::NoOp,
        holds_data: false,
        is_of_a_call: false,
        is_noise: false,
        instances: None,
        others: 0,
        span: Span::NONE,
        variants: vec![variant],
    }
}
