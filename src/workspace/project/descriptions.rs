//! Adds the words of a provider's fetched documentation to a schema that lacks them.

use std::path::PathBuf;
use std::sync::Arc;

use dashmap::DashMap;

use super::ModuleSetup;
use crate::address::{Mode, ProviderAddress};
use crate::config::Module;
use crate::fetch::{Package, Page, page_path};
use crate::schema::{BlockSchema, ProviderSchema, ResourceSchema};
use crate::workspace::Snapshot;

/// By its page, each schema as it was and as it is described. A page in the cache never changes.
pub type DescribedSchemas = DashMap<PathBuf, (Arc<ResourceSchema>, Arc<ResourceSchema>)>;

impl Snapshot {
    /// The schema of a type in `module`, with a description for all that the provider has words for.
    pub fn described_resource(
        &self,
        module: &Module,
        provider: &ProviderSchema,
        address: &ProviderAddress,
        (mode, type_name): (Mode, &str),
    ) -> Option<Arc<ResourceSchema>> {
        let plain = provider.resource(mode, type_name)?;
        let Some(pages) = self.documentation_folder(module, address) else { return Some(plain) };
        let file = pages.join(page_path(Some((mode, type_name))));
        if let Some(known) = self.shared.described.get(&file).filter(|known| Arc::ptr_eq(&known.0, &plain)) {
            return Some(known.1.clone());
        }
        let mut described = ResourceSchema::clone(&plain);
        self.describe(&mut described.block, &file);
        let described = Arc::new(described);
        self.shared.described.insert(file, (plain, described.clone()));
        Some(described)
    }

    /// As [`Snapshot::described_resource`], for the provider's own block.
    pub fn described_provider(
        &self,
        module: &Module,
        provider: &ProviderSchema,
        address: &ProviderAddress,
    ) -> Option<Arc<BlockSchema>> {
        let mut block = provider.provider_block()?;
        if let Some(pages) = self.documentation_folder(module, address) {
            self.describe(Arc::make_mut(&mut block), &pages.join(page_path(None)));
        }
        Some(block)
    }

    fn describe(&self, block: &mut BlockSchema, page_file: &std::path::Path) {
        let page = Page::parse(&String::from_utf8_lossy(&self.shared.disk.read(page_file).unwrap_or_default()));
        block.description = block.description.take().or(page.summary.clone());
        describe_members(block, None, &page);
    }

    /// The pages of the locked version, or else of the newest one that the constraints allow.
    fn documentation_folder(&self, module: &Module, address: &ProviderAddress) -> Option<PathBuf> {
        let index = self.reader().fetched();
        let record = index.record(&Package::documentation(address))?;
        let release = record.newest_allowed(&allowed_versions(&self.setup_at_once(&module.dir), address))?;
        Some(self.options.cache.as_ref()?.folder_of(release))
    }
}

fn allowed_versions(setup: &ModuleSetup, address: &ProviderAddress) -> String {
    match setup.locked_version(address) {
        Some(locked) => locked.to_string(),
        None => setup.constraints_on(address).join(", "),
    }
}

fn describe_members(block: &mut BlockSchema, parent: Option<&str>, page: &Page) {
    let attributes = block.attributes.iter().map(|attribute| attribute.name.clone());
    let names: Vec<_> = attributes.chain(block.blocks.iter().map(|nested| nested.name.clone())).collect();
    let words_for =
        |name: &str| page.describe(parent, name, &|other| names.iter().any(|own| own == other)).map(str::to_owned);
    for attribute in &mut block.attributes {
        attribute.description = attribute.description.take().or_else(|| words_for(&attribute.name));
        if let Some(nested) = &mut attribute.nested {
            describe_members(&mut nested.block, Some(&attribute.name), page);
        }
    }
    for nested in &mut block.blocks {
        nested.block.description = nested.block.description.take().or_else(|| words_for(&nested.name));
        describe_members(&mut nested.block, Some(&nested.name), page);
    }
}
