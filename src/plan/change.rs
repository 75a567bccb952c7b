//! A plan, whether it was forecast here or read from Terraform.

use std::sync::Arc;

use smol_str::SmolStr;

use super::Undecided;
use super::diff::{self, Diff, Significance};
use crate::address::{Address, AttributePath};
use crate::model::secrets;
use crate::schema::ResourceSchema;
use crate::syntax::Span;
use crate::value::Value;

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub changes: Vec<Change>,
    /// Since a revision, the calls of modules that are not at hand. Their values are their arguments.
    pub calls: Vec<Change>,
    pub outputs: Vec<OutputChange>,
    pub undecided: Vec<Undecided>,
    /// What is taken from other roots, as if they were applied: the reader's address, and that root's name.
    pub assumed: Vec<(String, String)>,
    pub conditions: Vec<Condition>,
    /// What would stop Terraform, each with its place.
    pub errors: Vec<Located>,
    /// The variables could not be read, so it has nothing but errors.
    pub is_stopped: bool,
    pub is_since_a_revision: bool,
    /// Only a plan since a revision has this.
    pub ripple: Vec<RippleNode>,
}

/// What has become of a root since a revision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RootStatus {
    Existing,
    New,
    Deleted,
    /// It has the backend of a root that was in another folder.
    Moved,
}

impl RootStatus {
    pub fn word(self) -> &'static str {
        match self {
            RootStatus::Existing => "existing",
            RootStatus::New => "new",
            RootStatus::Deleted => "deleted",
            RootStatus::Moved => "moved",
        }
    }
}

/// A sentence about a place in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Located {
    pub text: String,
    pub span: Span,
}

/// An edited declaration or a changing block, in the picture of a change.
#[derive(Clone, Debug)]
pub struct RippleNode {
    /// The calls that lead to it, as an address.
    pub module: String,
    pub name: String,
    /// The gravest action of its instances, if any changes.
    pub action: Option<Action>,
    pub instances: usize,
    pub is_edited: bool,
    pub span: Span,
    /// The positions of the nodes that it changes with.
    pub causes: Vec<usize>,
}

impl Plan {
    /// A plan that has nothing but errors.
    pub fn stopped(errors: Vec<Located>) -> Plan {
        Plan { errors, is_stopped: true, ..Plan::default() }
    }

    /// The changes that a report mentions, of resources and then of calls.
    pub fn notable_changes(&self) -> impl Iterator<Item = &Change> + Clone {
        self.changes.iter().chain(&self.calls).filter(|change| change.is_notable())
    }

    pub fn destroys(&self) -> bool {
        self.notable_changes().any(|change| change.action.destroys())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    NoOp,
    Create,
    Read,
    Update,
    Replace,
    /// A replacement with `create_before_destroy`.
    CreateThenDelete,
    Delete,
    Forget,
    /// A replacement that keeps the old object, as Terraform orders it.
    CreateThenForget,
    /// A replacement that keeps the old object, as OpenTofu orders it.
    ForgetThenCreate,
}

impl Action {
    const WORDS: [(Action, &[&str]); 10] = [
        (Action::NoOp, &["no-op"]),
        (Action::Create, &["create"]),
        (Action::Read, &["read"]),
        (Action::Update, &["update"]),
        (Action::Replace, &["delete", "create"]),
        (Action::CreateThenDelete, &["create", "delete"]),
        (Action::Delete, &["delete"]),
        (Action::Forget, &["forget"]),
        (Action::CreateThenForget, &["create", "forget"]),
        (Action::ForgetThenCreate, &["forget", "create"]),
    ];

    pub fn words(self) -> &'static [&'static str] {
        Action::WORDS[self as usize].1
    }

    pub fn from_words(words: &[&str]) -> Option<Action> {
        Action::WORDS.iter().find(|(_, known)| *known == words).map(|(action, _)| *action)
    }

    fn includes(self, word: &str) -> bool {
        self.words().contains(&word)
    }

    /// True if a new object takes the place of an old one, whether that is destroyed or forgotten.
    pub fn replaces(self) -> bool {
        self != Action::Create && self.includes("create")
    }

    pub fn destroys(self) -> bool {
        self.includes("delete")
    }

    pub fn forgets(self) -> bool {
        self.includes("forget")
    }
}

#[derive(Clone, Debug)]
pub struct Change {
    pub address: Address,
    pub previous_address: Option<Address>,
    /// Names an old object that a failed replacement left behind.
    pub deposed: Option<SmolStr>,
    pub action: Action,
    /// Terraform's `action_reason`, such as `replace_because_tainted`.
    pub reason: Option<SmolStr>,
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub replace_paths: Vec<AttributePath>,
    /// Changed arguments of which it is not known whether they force replacement.
    pub may_replace: Vec<AttributePath>,
    /// All that differs is written differently, but may come out equal.
    pub may_be_no_op: bool,
    /// An object with `id` or `identity`.
    pub importing: Option<Value>,
    pub schema: Option<Arc<ResourceSchema>>,
    /// Top-level arguments whose new value may be unknown because of a reference.
    pub referring: Referring,
    /// What to do about it, in sentences.
    pub advice: Vec<String>,
    /// The header of the block, where that is still in the configuration.
    pub span: Span,
    /// The edit that destroys or replaces it, as `file:line`.
    pub cause: Option<Located>,
}

#[derive(Clone, Debug, Default)]
pub enum Referring {
    #[default]
    Any,
    Only(Vec<SmolStr>),
}

#[derive(Clone, Debug)]
pub struct OutputChange {
    pub name: SmolStr,
    pub action: Action,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

/// A validation, a pre- or postcondition, or an assertion of a `check` block.
#[derive(Clone, Debug)]
pub struct Condition {
    pub address: String,
    /// This is `None` while it is undecided.
    pub holds: Option<bool>,
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Noise,
    Real,
    Mixed,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Verdict::Noise => "noise",
            Verdict::Real => "real",
            Verdict::Mixed => "mixed",
        }
    }
}

impl Change {
    pub fn new(address: Address, action: Action) -> Change {
        Change {
            address,
            previous_address: None,
            deposed: None,
            action,
            reason: None,
            before: None,
            after: None,
            replace_paths: Vec::new(),
            may_replace: Vec::new(),
            may_be_no_op: false,
            importing: None,
            schema: None,
            referring: Referring::Any,
            advice: Vec::new(),
            span: Span::NONE,
            cause: None,
        }
    }

    /// True if a plan mentions it.
    pub fn is_notable(&self) -> bool {
        self.action != Action::NoOp || self.previous_address.is_some() || self.importing.is_some()
    }

    /// True if it is about a whole module that is not at hand.
    pub fn is_of_a_call(&self) -> bool {
        self.address.resource.is_none()
    }

    pub fn is_modification(&self) -> bool {
        self.action == Action::Update || self.action.replaces()
    }

    pub fn diff(&self) -> Diff {
        diff::of_resource(self)
    }

    pub fn verdict(&self, diff: &Diff) -> Verdict {
        let has = |significance| diff.count(significance) > 0;
        let is_forced = self.action.replaces() && (self.replace_paths.is_empty() || self.is_replaced_on_request());
        match (has(Significance::Noise) && self.is_modification(), has(Significance::Real) || is_forced) {
            (true, false) => Verdict::Noise,
            (true, true) => Verdict::Mixed,
            (false, _) => Verdict::Real,
        }
    }

    pub fn is_only_noise(&self) -> bool {
        self.is_modification() && self.verdict(&self.diff()) == Verdict::Noise
    }

    /// Marks what the schema, or the resource's other values, show to be sensitive.
    pub(super) fn conceal(&mut self) {
        for value in [&mut self.before, &mut self.after].into_iter().flatten() {
            *value = secrets::conceal(self.address.type_name(), value, self.schema.as_deref());
        }
    }

    fn is_replaced_on_request(&self) -> bool {
        self.reason.as_ref().is_some_and(|reason| reason != "replace_because_cannot_update")
    }
}

/// "1 to add, 2 to change", leaving out what does not occur.
pub fn tally<'a>(changes: impl Iterator<Item = &'a Change>) -> String {
    let (calls, resources): (Vec<&Change>, Vec<&Change>) = changes.partition(|change| change.is_of_a_call());
    let of_resources = counts(&resources).map(|(count, words)| format!("{count} {words}"));
    let of_calls = counts(&calls).map(|(count, words)| format!("{} {words}", super::render::counted(count, "module")));
    of_resources.chain(of_calls).collect::<Vec<_>>().join(", ")
}

fn counts(changes: &[&Change]) -> impl Iterator<Item = (usize, &'static str)> {
    let count = |test: &dyn Fn(&Change) -> bool| changes.iter().filter(|change| test(change)).count();
    let certain = |test: &dyn Fn(&Change) -> bool| count(&|change| !change.may_be_no_op && test(change));
    let counts = [
        (count(&|c| c.importing.is_some()), "to import"),
        (certain(&|c| c.action.includes("create") && !c.action.destroys()), "to add"),
        (certain(&|c| c.action == Action::Update && c.may_replace.is_empty()), "to change"),
        (certain(&|c| c.action == Action::Update && !c.may_replace.is_empty()), "to change or replace"),
        (certain(&|c| c.action.replaces() && c.action.destroys()), "to replace"),
        (certain(&|c| c.action == Action::Delete), "to destroy"),
        (certain(&|c| c.action.forgets()), "to forget"),
        (count(&|c| c.previous_address.is_some()), "to move"),
        (count(&|c| c.action == Action::Read), "to read"),
        (count(&|c| c.may_be_no_op && !c.action.replaces()), "that may change"),
        (count(&|c| c.may_be_no_op && c.action.replaces()), "that may be replaced"),
    ];
    counts.into_iter().filter(|(count, _)| *count > 0)
}
