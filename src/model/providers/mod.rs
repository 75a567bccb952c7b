//! What each provider does beyond its schema and its probed facts, in a file for each provider.
//!
//! To model one more data source, add a [`DataSourceModel`] to its provider's list. A new provider needs a file
//! and a line in [`model_of`].
//!
//! Start with [`ProviderModel`]. `tls.rs` is a small one.

mod archive;
mod aws;
mod builtin;
mod checksums;
mod cloudinit;
mod google;
mod local;
mod random;
mod template;
mod time;
mod tls;

use std::hash::Hash;

use smol_str::SmolStr;

use super::settings::Proposal;
use super::{Argument, Proposer, ResourceConfig};
use crate::address::{Mode, ResourceName, implied_provider};
use crate::value::{Entry, KnownParts, Marks, Term, Type, Unknown, UnknownKind, Value};

/// Attributes by name, each with the value that it gets.
pub type Attributes = Vec<(&'static str, Value)>;

/// Each method's default says that the provider does nothing special.
pub trait ProviderModel: Sync {
    /// The data sources that can be read with no network.
    fn data_sources(&self) -> &'static [DataSourceModel] {
        &[]
    }

    /// What a data source makes of its local files. `files` is their digest, which only a plan works out.
    fn pack(&self, _resource: ResourceConfig, _files: Option<&Value>) -> Attributes {
        Vec::new()
    }

    /// The settings of the `provider` block whose effect [`ProviderModel::plan`] works out.
    fn settings(&self) -> &'static [&'static str] {
        &[]
    }

    /// What the provider plans, on top of what the schema and the facts give.
    fn plan(&self, _proposal: &Proposal) -> Attributes {
        Vec::new()
    }

    /// What an update in place computes anew, given the arguments that have changed.
    fn update(&self, _proposer: &Proposer, _planned: &Value, _changed: &[SmolStr]) -> Attributes {
        Vec::new()
    }

    /// The attributes that are unknown in the plan, but whose values after the apply can be foreseen.
    fn apply(&self, _type_name: &str, _planned: &Value) -> Attributes {
        Vec::new()
    }

    /// The object that an ID imports, for types whose ID holds all of it.
    fn import(&self, _type_name: &str, _id: &str) -> Option<Attributes> {
        None
    }

    /// The stored object of the type `from`, once a `moved` block has given it this provider's type `to`.
    fn convert(&self, _from: &str, _to: &str, _stored: &Value) -> Option<Value> {
        None
    }

    /// A reason why a stored object may change although no attribute differs.
    fn hidden_change(&self, _object: &StoredObject) -> Option<String> {
        None
    }
}

/// Gives the computed attributes of a data source, or `None` if they cannot be worked out.
type Reader = fn(ResourceConfig, &mut dyn DataSourceHost) -> Option<Vec<Entry>>;

pub struct DataSourceModel {
    pub type_name: &'static str,
    pub read: Reader,
    pub depends_on: Dependence,
}

/// What a data source's result depends on, besides its arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dependence {
    Nothing,
    LocalFiles,
    ProviderSettings,
    /// Some attributes follow from the provider's settings, and only the cloud has the others.
    Cloud,
}

/// What a data source can ask of the run that it is in.
pub trait DataSourceHost {
    /// True if people will see the result. What serves only them need not slow the checks down.
    fn is_shown(&self) -> bool;

    /// Calls one of Terraform's functions. Gives `None` if that fails or the result is not known.
    fn call(&self, function: &str, argument: &Value) -> Option<Value>;

    /// Renders the template that an argument holds, and reports its mistakes.
    fn render(&mut self, template: &Argument, variables: &Value) -> Option<Value>;
}

/// An object in a state or in an earlier revision, and what is configured for it now.
pub struct StoredObject<'a> {
    pub type_name: &'a str,
    pub value: &'a Value,
    /// The arguments that made it. Only an earlier revision has them.
    pub old_arguments: Option<&'a Value>,
    pub new_arguments: &'a Value,
}

struct Unmodelled;

impl ProviderModel for Unmodelled {}

/// Goes by the first word of the type, so that a provider's mirrors and variants share its model.
pub fn model_of(type_name: &str) -> &'static dyn ProviderModel {
    match implied_provider(type_name) {
        "archive" => &archive::Archive,
        "aws" => &aws::Aws,
        "cloudinit" => &cloudinit::CloudInit,
        "google" => &google::Google,
        "local" => &local::Local,
        "random" => &random::Random,
        "template" => &template::Template,
        "terraform" => &builtin::Builtin,
        "time" => &time::Time,
        "tls" => &tls::Tls,
        _ => &Unmodelled,
    }
}

pub fn data_source_model(name: &ResourceName) -> Option<&'static DataSourceModel> {
    if name.mode != Mode::Data {
        return None;
    }
    model_of(&name.ty).data_sources().iter().find(|model| model.type_name == name.ty)
}

/// The entries for attributes that are all strings, with the marks of what they are made from.
fn texts<const N: usize>(attributes: [(&str, &str); N], marks: Marks) -> Vec<Entry> {
    attributes.map(|(name, text)| Entry::new(name, Value::string(text).marked(marks))).into()
}

/// A hash or a compressed form, which only the provider can make of `content`. `form` is all else that decides it.
fn packed(ty: Type, content: Term, form: impl Hash) -> Value {
    let unknown = Unknown::new(ty, UnknownKind::NotHere, Some(Term::of((content, form)))).not_null();
    Unknown { parts: KnownParts::PackedFrom(content), ..unknown }.into()
}
