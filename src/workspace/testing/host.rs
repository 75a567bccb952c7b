//! The workspace as a test file sees it.

use std::path::Path;
use std::sync::Arc;

use crate::analysis::{Input, Loader, Request, Run, RunKind, analyse};
use crate::config::{FileKind, Module, SourceFile};
use crate::diagnostic::{Diagnostic, Severity};
use crate::rules::{self, Context};
use crate::testing::Host;
use crate::workspace::queries::Reader;
use crate::workspace::runs::RunLoader;
use crate::workspace::{ModuleSetup, normalize};

pub struct TestHost<'a> {
    reader: &'a Reader<'a>,
    setup: &'a Arc<ModuleSetup>,
    loader: RunLoader<'a>,
    /// The folder of the test file.
    test_dir: &'a Path,
}

impl<'a> TestHost<'a> {
    pub fn new(reader: &'a Reader<'a>, setup: &'a Arc<ModuleSetup>, file: &'a Path) -> TestHost<'a> {
        TestHost { reader, setup, loader: RunLoader::new(reader, setup), test_dir: file.parent().unwrap_or(file) }
    }
}

impl Host for TestHost<'_> {
    fn loader(&self) -> &dyn Loader {
        &self.loader
    }

    fn inputs(&self, module: &Module) -> Vec<Input> {
        self.reader.inputs_of_test(&self.setup.dir, self.test_dir, module).values
    }

    fn mock_files(&self, source: &str) -> Option<Vec<Arc<SourceFile>>> {
        let path = normalize(&self.setup.dir.join(source));
        if FileKind::of(&path) == FileKind::Mock {
            return Some(vec![self.reader.source(&path)]);
        }
        let files = self.reader.files_in(&path, FileKind::Mock);
        (!self.reader.listing(&path).is_empty()).then(|| files.iter().map(|file| self.reader.source(file)).collect())
    }

    fn refusals(&self, run: &Run) -> Vec<Diagnostic> {
        // A test gives all the inputs that there are, as an environment does, so none is left to a caller.
        let check = |context: &Context| rules::check_validators(&Context { is_named_environment: true, ..*context });
        self.loader.with_rule_context(run, &[], check)
    }

    /// The user's settings have no say here, as Terraform does not read them.
    fn mistakes(&self, module: &Module) -> Arc<[Diagnostic]> {
        let key = (self.setup.dir.clone(), module.dir.clone());
        let memo = &self.reader.snapshot.shared.tests.mistakes;
        self.reader.memoized_given(memo, key, self.setup.clone(), |reader| {
            let loader = RunLoader::new(reader, self.setup);
            let run = analyse(&Request::new(reader.module(&module.dir), RunKind::RootAlone), &loader);
            let mut found = loader.with_rule_context(&run, &[], |context| {
                let tests = if module.dir == self.setup.dir { context.tests } else { &[] };
                rules::check_validity(&Context { tests, ..*context })
            });
            found.retain(|found| found.severity <= Severity::Warning && !found.is_latent);
            found.into()
        })
    }
}
