//! A module's declarations and references. It knows nothing of other modules.
//!
//! Start with [`Module`].

mod backend;
mod backend_schema;
mod declarations;
mod file;
mod generated;
mod json;
pub mod language;
mod overrides;
mod own_names;
mod releases;
mod sites;
pub mod stacks;

use std::path::PathBuf;
use std::sync::Arc;

pub use backend::{Backend, constants_in};
pub use backend_schema::{BackendSchema, backend_types, recorded_backends};
pub use declarations::{
    IgnoreChanges, ModuleCall, Output, ProviderBlock, ProviderRef, Repetition, Requirement, Resource, Variable,
    keyword, runs_at_destroy, text,
};
pub use file::{FileKind, SourceFile, active_files};
pub use generated::Generated;
use indexmap::IndexMap;
pub use json::json_blocks;
pub use language::Dialect;
pub use own_names::{OwnName, own_name_in};
pub use releases::first_allowed;
use rustc_hash::{FxBuildHasher, FxHashMap};
pub use sites::{Site, iterator_name};
use smol_str::SmolStr;

use crate::address::{Address, InstanceKey, Mode, Name, ProviderAddress, ResourceName, as_expression};
use crate::schema::provider_address;
use crate::syntax::{Attribute, Block, ExprKind, FileId, Span, quote};

pub type Declared<K, V> = IndexMap<K, V, FxBuildHasher>;

/// Where a module's files come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ModuleOrigin {
    /// The user's own files.
    #[default]
    Local,
    /// A copy that `init` made, and would overwrite.
    Installed,
    /// A copy in the cache of `tfsight fetch`.
    Fetched,
}

#[derive(Default)]
pub struct Module {
    pub dir: PathBuf,
    pub origin: ModuleOrigin,
    pub files: Vec<Arc<SourceFile>>,
    /// Every top-level block, with overrides applied.
    pub blocks: Vec<Arc<Block>>,
    pub variables: Declared<SmolStr, Variable>,
    pub locals: Declared<SmolStr, Arc<Attribute>>,
    pub outputs: Declared<SmolStr, Output>,
    pub resources: Declared<ResourceName, Resource>,
    pub calls: Declared<SmolStr, ModuleCall>,
    pub providers: Vec<ProviderBlock>,
    /// The entries of `required_providers`, by local name.
    pub requirements: Declared<SmolStr, Requirement>,
    pub duplicates: Vec<Duplicate>,
    /// Declarations in override files that have nothing to override.
    pub baseless_overrides: Vec<Span>,
    /// The positions in `blocks` of the `import` blocks for each resource, whose address has no keys.
    pub imports: FxHashMap<Address, Vec<usize>>,
    pub generated: Generated,
    /// Its `terraform` blocks, which rules ask about for each instance.
    settings: Vec<Arc<Block>>,
    /// The newest release of Terraform that `required_version` allows.
    newest_terraform: Option<semver::Version>,
    oldest_terraform: std::sync::OnceLock<Option<semver::Version>>,
}

pub struct Duplicate {
    pub name: String,
    pub first: Span,
    pub again: Span,
}

impl Module {
    /// `files` are the configuration files in use, in the order of their names.
    pub fn new(dir: PathBuf, origin: ModuleOrigin, files: Vec<Arc<SourceFile>>) -> Module {
        let (mut blocks, baseless_overrides) = overrides::merge(&files);
        let mut module = Module { dir, origin, files, baseless_overrides, ..Module::default() };
        if module.is_stack() {
            blocks = blocks.iter().filter_map(stacks::as_module_block).collect();
        }
        for (index, block) in blocks.iter().enumerate() {
            module.declare(block);
            if let Some(target) = import_target(block) {
                module.imports.entry(target).or_default().push(index);
            }
        }
        module.newest_terraform = releases::newest_allowed(&module.settings);
        module.blocks = blocks;
        module
    }

    pub fn with_generated(self, generated: Generated) -> Module {
        Module { generated, ..self }
    }

    fn declare(&mut self, block: &Arc<Block>) {
        let labels: Vec<&SmolStr> = block.labels.iter().map(|label| &label.text).collect();
        let header = header(block);
        match (block.kind.text.as_str(), labels.as_slice()) {
            ("variable", &[name]) if self.is_new(&Name::Variable(name.clone()), header) => {
                self.variables.insert(name.clone(), Variable::new(block));
            }
            ("output", &[name]) if self.is_new(&Name::Output(name.clone()), header) => {
                self.outputs.insert(name.clone(), Output::new(block));
            }
            ("module", &[name]) if self.is_new(&Name::Module(name.clone()), header) => {
                self.calls.insert(name.clone(), ModuleCall::new(block));
            }
            ("locals", []) => {
                for local in &block.body.attributes {
                    // Twice in one block is a syntax error already.
                    let earlier = self.locals.get(&local.name.text);
                    if !earlier.is_some_and(|earlier| block.span.contains(earlier.span))
                        && self.is_new(&Name::Local(local.name.text.clone()), local.name.span)
                    {
                        self.locals.insert(local.name.text.clone(), local.clone());
                    }
                }
            }
            ("provider", [_]) => self.declare_provider(ProviderBlock::new(block)),
            ("check", _) => block.body.blocks_named("data").for_each(|data| self.declare(data)),
            ("terraform", []) => {
                self.settings.push(block.clone());
                let lists = block.body.blocks_named("required_providers");
                let entries = lists.flat_map(|list| &list.body.attributes);
                self.requirements.extend(entries.map(|entry| (entry.name.text.clone(), Requirement::new(entry))));
            }
            _ => {
                if let Some(name) = ResourceName::of(block)
                    && self.is_new(&Name::Resource(name.clone()), header)
                {
                    self.resources.insert(name.clone(), Resource::new(name, block));
                }
            }
        }
    }

    fn is_new(&mut self, name: &Name, again: Span) -> bool {
        let first = self.declaration(name);
        self.duplicates.extend(first.map(|first| Duplicate { name: name.to_string(), first, again }));
        first.is_none()
    }

    fn declare_provider(&mut self, provider: ProviderBlock) {
        match self.providers.iter().find(|other| other.name == provider.name) {
            Some(first) => {
                let name = format!("provider.{}", provider.name);
                self.duplicates.push(Duplicate { name, first: header(&first.block), again: header(&provider.block) });
            }
            None => self.providers.push(provider),
        }
    }

    /// The header of the block that declares `name`, or the name of a local.
    pub fn declaration(&self, name: &Name) -> Option<Span> {
        match name {
            Name::Local(name) => self.locals.get(name).map(|local| local.name.span),
            _ => self.block_of(name).map(|block| header(block)),
        }
    }

    pub fn block_of(&self, name: &Name) -> Option<&Arc<Block>> {
        match name {
            Name::Variable(name) => self.variables.get(name).map(|variable| &variable.block),
            Name::Output(name) => self.outputs.get(name).map(|output| &output.block),
            Name::Module(name) => self.calls.get(name).map(|call| &call.block),
            Name::Resource(name) => self.resources.get(name).map(|resource| &resource.block),
            Name::Local(_) => None,
        }
    }

    /// All that a reference can name.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        let variables = self.variables.keys().cloned().map(Name::Variable);
        let locals = self.locals.keys().cloned().map(Name::Local);
        let resources = self.resources.keys().cloned().map(Name::Resource);
        variables.chain(locals).chain(resources).chain(self.calls.keys().cloned().map(Name::Module))
    }

    pub fn blocks_named<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Arc<Block>> {
        self.blocks.iter().filter(move |block| block.kind.text == kind)
    }

    pub fn file(&self, id: FileId) -> Option<&Arc<SourceFile>> {
        self.files.iter().find(|file| file.syntax.id == id)
    }

    /// The address of the provider that this module calls `name`.
    pub fn provider_source(&self, name: &str) -> ProviderAddress {
        match self.requirements.get(name) {
            Some(requirement) => requirement.source.clone(),
            None => provider_address(name),
        }
    }

    /// What `required_providers` calls a provider.
    pub fn name_of_provider(&self, source: &ProviderAddress) -> Option<&SmolStr> {
        self.requirements.iter().find(|(_, required)| required.source == *source).map(|(name, _)| name)
    }

    /// True if it has a variable of this name that is sensitive or ephemeral.
    pub fn has_secret_variable(&self, name: &str) -> bool {
        self.variables.get(name).is_some_and(|variable| !variable.marks.is_empty())
    }

    /// The providers that it requires, configures or uses. One may come more than once.
    pub fn provider_sources(&self) -> impl Iterator<Item = ProviderAddress> {
        let configured = self.providers.iter().map(|provider| &provider.name.name);
        let used = self.resources.values().map(|resource| &resource.provider.name);
        self.requirements.keys().chain(configured).chain(used).map(|name| self.provider_source(name))
    }

    /// Each version constraint with its provider's source.
    pub fn provider_constraints(&self) -> impl Iterator<Item = (ProviderAddress, &str)> {
        let required = self
            .requirements
            .values()
            .filter_map(|required| Some((required.source.clone(), required.version.as_deref()?)));
        let legacy = self
            .providers
            .iter()
            .filter_map(|provider| Some((self.provider_source(&provider.name.name), provider.version.as_deref()?)));
        required.chain(legacy)
    }

    /// An argument of its `terraform` blocks.
    pub fn setting(&self, name: &str) -> Option<&Arc<Attribute>> {
        self.settings.iter().find_map(|block| block.body.attribute(name))
    }

    pub fn required_providers_blocks(&self) -> impl Iterator<Item = &Arc<Block>> {
        self.settings.iter().flat_map(|block| block.body.blocks_named("required_providers"))
    }

    /// True if it is made of a Stack's component files.
    pub fn is_stack(&self) -> bool {
        self.files.first().is_some_and(|file| file.kind == FileKind::Component)
    }

    pub fn has_backend(&self) -> bool {
        let mut nested = self.settings.iter().flat_map(|settings| &settings.body.blocks);
        nested.any(|block| matches!(block.kind.text.as_str(), "backend" | "cloud" | "state_store"))
    }

    /// True if `required_version` allows only releases of Terraform before 1.`minor`.
    pub fn predates(&self, minor: u64) -> bool {
        self.newest_terraform.as_ref().is_some_and(|newest| (newest.major, newest.minor) < (1, minor))
    }

    /// True if `required_version` has a lower bound, and that lets in a release of Terraform before 1.`minor`.
    pub fn allows_releases_before(&self, minor: u64) -> bool {
        let oldest = self.oldest_terraform.get_or_init(|| releases::oldest_allowed(&self.settings));
        oldest.as_ref().is_some_and(|oldest| (oldest.major, oldest.minor) < (1, minor))
    }

    /// The place of `required_version`'s value and a new text for it, if it allows releases on both sides of 1.`minor`.
    pub fn raised_required_version(&self, minor: u64) -> Option<(Span, String)> {
        if !self.allows_releases_before(minor) || self.predates(minor) {
            return None;
        }
        let constraint = &self.setting("required_version")?.value;
        let ExprKind::String(old) = &constraint.kind else { return None };
        let bound = format!(">= 1.{minor}");
        let others = old.split(',').map(str::trim).filter(|part| !part.starts_with('>'));
        Some((constraint.span, quote(&[bound.as_str()].into_iter().chain(others).collect::<Vec<_>>().join(", "))))
    }

    /// True if the module is for Terraform 0.x, and so may need syntax that 1.x lacks.
    pub fn needs_old_terraform(&self) -> bool {
        self.predates(0)
    }

    pub fn broken_files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.files.iter().filter(|file| !file.syntax.errors.is_empty())
    }

    /// True if none of its files has a syntax error.
    pub fn is_intact(&self) -> bool {
        self.broken_files().next().is_none()
    }

    /// True if a syntax error, or a file that Terragrunt generates, could be hiding a declaration of `word`.
    pub fn may_hide(&self, word: &str) -> bool {
        self.generated.may_declare(word)
            || self.broken_files().any(|file| {
                let text = &file.syntax.text;
                text.is_empty() || text.match_indices(word).any(|(at, _)| !text[..at].ends_with('.'))
            })
    }

    /// The `from` and the `to` of each `moved` block that has no key, as the calls and the block that they name.
    pub fn whole_moves(&self) -> impl Iterator<Item = (Vec<Name>, Vec<Name>)> {
        let names = |moved: &Block, side: &str| {
            let address = Address::given_in(moved, side).filter(|address| *address == address.without_keys())?;
            Some(address.steps().map(|(name, _)| name).collect())
        };
        self.blocks_named("moved").filter_map(move |moved| names(moved, "from").zip(names(moved, "to")))
    }

    pub fn managed_resources(&self) -> impl Iterator<Item = &Resource> {
        self.resources.values().filter(|resource| resource.name.mode == Mode::Managed)
    }
}

/// The resource that a block imports into, without any keys.
fn import_target(block: &Block) -> Option<Address> {
    if block.kind.text != "import" {
        return None;
    }
    let to = as_expression(&block.body.attribute("to")?.value);
    Some(Address::parse(&to, |_| Some(InstanceKey::Index(0)))?.without_keys())
}

/// A block's kind and labels.
pub fn header(block: &Block) -> Span {
    match block.labels.last() {
        // In JSON the kind and the labels are keys far apart.
        Some(last) if block.body.json => last.span,
        Some(last) => block.kind.span.to(last.span),
        None => block.kind.span,
    }
}

/// The type of a nested block. For a `dynamic` block, that is the type of the blocks that it makes.
pub fn block_type(block: &Block) -> &SmolStr {
    match block.labels.first() {
        Some(label) if block.kind.text == "dynamic" => &label.text,
        _ => &block.kind.text,
    }
}
