//! Which mock or override gives an instance its values.

use std::sync::Arc;

use smol_str::SmolStr;

use super::file::{RunBlock, TestFile};
use super::variables::FileScope;
use super::{Host, doubt};
use crate::address::{Address, Mode};
use crate::analysis::ResourceInstance;
use crate::config::{Module, ProviderRef, header, keyword, text};
use crate::diagnostic::Diagnostic;
use crate::eval::free_references;
use crate::syntax::{Block, Body};
use crate::value::Value;

/// What a `mock_resource`, a `mock_data` or an `override_*` block gives.
#[derive(Clone)]
pub(super) struct MockValues {
    pub values: Value,
    /// A plan has the computed attributes already.
    pub during_plan: bool,
}

#[derive(Default)]
struct MockData {
    /// For each type, the first counts.
    defaults: Vec<(Mode, SmolStr, MockValues)>,
    /// For each target, the first counts.
    overrides: Vec<(Address, MockValues)>,
}

/// One of the test file's `provider` and `mock_provider` blocks.
struct TestProvider {
    /// What the module that is run calls it.
    name: ProviderRef,
    block: Arc<Block>,
    /// This is `None` for a real provider.
    mock: Option<MockData>,
}

/// The mocks and overrides of one run.
#[derive(Default)]
pub(super) struct Mocks {
    /// The run's overrides, and then the file's.
    own: MockData,
    providers: Vec<TestProvider>,
}

struct Reading<'a> {
    scope: &'a FileScope<'a>,
    host: &'a dyn Host,
    problems: Vec<Diagnostic>,
}

impl Mocks {
    /// `module` is the one that is run, and `tested` the one whose names for providers the file uses.
    pub fn read(
        file: &TestFile,
        run: RunBlock,
        [tested, module]: [&Module; 2],
        scope: &FileScope,
        host: &dyn Host,
    ) -> Result<Mocks, Vec<Diagnostic>> {
        let mut reading = Reading { scope, host, problems: Vec::new() };
        let mut mocks = Mocks::default();
        reading.add(&mut mocks.own, &run.block.body, false);
        reading.add(&mut mocks.own, file.body(), false);
        let mut passed = run.providers();
        if passed.is_empty() {
            passed = file.providers().map(|(name, _)| (renamed(&name, tested, module), name)).collect();
        }
        for (name, in_file) in passed {
            let Some((_, block)) = file.providers().find(|(name, _)| *name == in_file) else {
                let message = format!("this file has no `provider` or `mock_provider` block for `{in_file}`");
                reading.problems.push(Diagnostic::error(header(run.block), message));
                continue;
            };
            let mock = (block.kind.text == "mock_provider").then(|| reading.mock_provider(block));
            mocks.providers.push(TestProvider { name, block: block.clone(), mock });
        }
        if reading.problems.is_empty() { Ok(mocks) } else { Err(reading.problems) }
    }

    /// Gives `None` if the real provider is asked.
    pub fn of(&self, resource: &ResourceInstance) -> Option<MockValues> {
        let mock = resource.root_provider.as_ref().and_then(|name| self.provider(name)?.mock.as_ref());
        let all = || std::iter::once(&self.own).chain(mock).flat_map(|data| &data.overrides);
        let targeting = |address: &Address| all().find(|(target, _)| target == address);
        let overridden = targeting(&resource.address)
            .or_else(|| targeting(&resource.address.with_last_key(None)))
            .or_else(|| targeting(&resource.address.without_keys()));
        if let Some((_, values)) = overridden {
            return Some(values.clone());
        }
        let defaults =
            mock?.defaults.iter().find(|(mode, ty, _)| (*mode, ty) == (resource.name.mode, &resource.name.ty));
        let nothing = || MockValues { values: Value::object(Vec::new()), during_plan: false };
        Some(defaults.map_or_else(nothing, |(.., values)| values.clone()))
    }

    pub fn outputs_of(&self, module: &Address) -> Option<Value> {
        let targeting = |address: &Address| self.own.overrides.iter().find(|(target, _)| target == address);
        let (_, given) = targeting(module).or_else(|| targeting(&module.with_last_key(None)))?;
        Some(given.values.clone())
    }

    /// The `provider` block that the file has for one of the root's providers.
    pub fn real_provider(&self, name: &ProviderRef) -> Option<&Arc<Block>> {
        self.provider(name).filter(|provider| provider.mock.is_none()).map(|provider| &provider.block)
    }

    pub fn has_provider(&self, name: &ProviderRef) -> bool {
        self.provider(name).is_some()
    }

    fn provider(&self, name: &ProviderRef) -> Option<&TestProvider> {
        self.providers.iter().find(|provider| provider.name == *name)
    }
}

/// What `module` calls the provider that `tested` calls `name`.
fn renamed(name: &ProviderRef, tested: &Module, module: &Module) -> ProviderRef {
    let source = tested.provider_source(&name.name);
    match module.name_of_provider(&source) {
        Some(own) if module.provider_source(&name.name) != source => ProviderRef { name: own.clone(), ..name.clone() },
        _ => name.clone(),
    }
}

fn is_during_plan(body: &Body, default: bool) -> bool {
    keyword(body, "override_during").map_or(default, |phase| phase == "plan")
}

impl Reading<'_> {
    fn mock_provider(&mut self, block: &Block) -> MockData {
        let during_plan = is_during_plan(&block.body, false);
        let mut data = MockData::default();
        self.add(&mut data, &block.body, during_plan);
        let Some(source) = text(&block.body, "source") else { return data };
        let Some(files) = self.host.mock_files(&source) else {
            self.problems.push(Diagnostic::error(header(block), format!("there are no mock files at `{source}`")));
            return data;
        };
        for file in files {
            self.problems.extend(file.syntax.errors.first().map(|error| Diagnostic::error(error.span, &error.message)));
            self.add(&mut data, &file.syntax.body, during_plan);
        }
        data
    }

    fn add(&mut self, data: &mut MockData, body: &Body, during_plan: bool) {
        for block in &body.blocks {
            let ty = || block.labels.first().map(|label| label.text.clone()).unwrap_or_default();
            let target = || Address::given_in(block, "target");
            let mut values = |argument: &str| self.values(&block.body, argument, during_plan);
            match block.kind.text.as_str() {
                "mock_resource" => data.defaults.push((Mode::Managed, ty(), values("defaults"))),
                "mock_data" => data.defaults.push((Mode::Data, ty(), values("defaults"))),
                "override_resource" | "override_data" => data.overrides.extend(target().zip(Some(values("values")))),
                "override_module" => data.overrides.extend(target().zip(Some(values("outputs")))),
                _ => {}
            }
        }
    }

    fn values(&mut self, body: &Body, argument: &str, during_plan: bool) -> MockValues {
        let mut given =
            MockValues { values: Value::object(Vec::new()), during_plan: is_during_plan(body, during_plan) };
        let Some(expr) = body.attribute(argument).map(|argument| &argument.value) else { return given };
        if !free_references(expr).is_empty() {
            self.problems.push(doubt(expr.span, "releases differ in whether a mock's values may refer to anything"));
            return given;
        }
        match self.scope.evaluate(expr) {
            Ok(values) if values.entries().is_some() => given.values = values,
            Ok(_) => self.problems.push(Diagnostic::error(expr.span, format!("`{argument}` must be an object"))),
            Err(problem) => self.problems.push(*problem),
        }
        given
    }
}
