//! What a test file declares. Reading is lenient: the rules report what is malformed.

use std::borrow::Cow;
use std::sync::Arc;

use smol_str::SmolStr;

use crate::address::list_items;
use crate::analysis::{Loader, ModuleRequest, Unresolved};
use crate::config::{Module, ModuleOrigin, ProviderRef, SourceFile, keyword, text};
use crate::syntax::{Attribute, Block, Body, Expr};

pub struct TestFile {
    pub source: Arc<SourceFile>,
    /// The file read as a module, which has its `variable` blocks.
    pub declared: Module,
}

#[derive(Clone, Copy)]
pub struct RunBlock<'a> {
    pub name: &'a SmolStr,
    pub block: &'a Arc<Block>,
}

impl TestFile {
    pub fn new(source: Arc<SourceFile>) -> TestFile {
        TestFile { declared: Module::new(source.path.clone(), ModuleOrigin::Local, vec![source.clone()]), source }
    }

    pub fn body(&self) -> &Body {
        &self.source.syntax.body
    }

    pub fn runs(&self) -> impl Iterator<Item = RunBlock<'_>> {
        self.body().blocks_named("run").filter_map(|block| Some(RunBlock { name: &block.labels.first()?.text, block }))
    }

    /// The values that every run is offered.
    pub fn variables(&self) -> impl Iterator<Item = &Arc<Attribute>> {
        variables_in(self.body())
    }

    /// The `provider` and `mock_provider` blocks, by their names.
    pub fn providers(&self) -> impl Iterator<Item = (ProviderRef, &Arc<Block>)> {
        let blocks = self.body().blocks.iter();
        blocks.filter(|block| matches!(block.kind.text.as_str(), "provider" | "mock_provider")).filter_map(|block| {
            Some((ProviderRef { name: block.labels.first()?.text.clone(), alias: text(&block.body, "alias") }, block))
        })
    }
}

impl<'a> RunBlock<'a> {
    pub fn applies(self) -> bool {
        keyword(&self.block.body, "command").is_none_or(|command| command != "plan")
    }

    pub fn variables(self) -> impl Iterator<Item = &'a Arc<Attribute>> {
        variables_in(&self.block.body)
    }

    pub fn assertions(self) -> impl Iterator<Item = &'a Arc<Block>> {
        self.block.body.blocks_named("assert")
    }

    pub fn expected_failures(self) -> impl Iterator<Item = Cow<'a, Expr>> {
        self.block.body.attribute("expect_failures").into_iter().flat_map(|list| list_items(&list.value))
    }

    pub fn plan_options(self) -> Option<&'a Body> {
        self.block.body.blocks_named("plan_options").next().map(|options| &options.body)
    }

    /// The `module` block, which names another module to run.
    pub fn module_block(self) -> Option<&'a Arc<Block>> {
        self.block.body.blocks_named("module").next()
    }

    /// The module that it runs, in a test file of `tested`.
    pub fn module(self, tested: &Arc<Module>, loader: &dyn Loader) -> Result<Arc<Module>, Unresolved> {
        let Some(named) = self.module_block() else { return Ok(tested.clone()) };
        let source = text(&named.body, "source").unwrap_or_default();
        let request = ModuleRequest::new(&source, text(&named.body, "version"), Vec::new());
        loader.resolve(tested, &request.ok_or(Unresolved::NoAddress)?)
    }

    /// Runs with the same key share a state.
    pub fn state_key(self) -> SmolStr {
        let source = || Some(text(&self.module_block()?.body, "source")?.trim_end_matches('/').into());
        text(&self.block.body, "state_key").or_else(source).unwrap_or_default()
    }

    /// The module's name for each provider, with the file's. This is empty if they have the same names.
    pub fn providers(self) -> Vec<(ProviderRef, ProviderRef)> {
        ProviderRef::passed_by(&self.block.body).unwrap_or_default()
    }
}

fn variables_in(body: &Body) -> impl Iterator<Item = &Arc<Attribute>> {
    body.blocks_named("variables").flat_map(|variables| &variables.body.attributes)
}
