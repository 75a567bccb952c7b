//! Which test files a module has, and what their runs give.
//!
//! Start with `Snapshot::run_tests`. `host.rs` has what a run asks of the workspace.

mod host;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use host::TestHost;

use super::queries::{Memo, Reader};
use super::runs::RunLoader;
use super::{Cancelled, ModuleSetup, Options, Snapshot, file_id};
use crate::analysis::Probed;
use crate::config::{FileKind, SourceFile, active_files};
use crate::diagnostic::Diagnostic;
use crate::rules::{TestEvent, WorkspaceEvent, check_event};
use crate::syntax::Span;
use crate::testing::{self, RunReport, TestFile};

/// Each key is the folder that the tests run in, with a test file or with a module.
#[derive(Default)]
pub struct TestMemos {
    reports: Memo<(PathBuf, PathBuf), Arc<[RunReport]>, Arc<ModuleSetup>>,
    mistakes: Memo<(PathBuf, PathBuf), Arc<[Diagnostic]>, Arc<ModuleSetup>>,
}

impl Reader<'_> {
    fn run_tests(&self, setup: &Arc<ModuleSetup>, path: &Path) -> Arc<[RunReport]> {
        let key = (setup.dir.clone(), path.to_owned());
        self.memoized_given(&self.snapshot.shared.tests.reports, key, setup.clone(), |reader| {
            let file = TestFile::new(reader.source(path));
            testing::run_file(&reader.module(&setup.dir), &file, &TestHost::new(reader, setup, path)).into()
        })
    }

    pub(super) fn diagnose_test(&self, setup: &Arc<ModuleSetup>, path: &Path) -> Vec<Diagnostic> {
        let file = TestFile::new(self.source(path));
        let event = TestEvent { file: &file, module: &self.module(&setup.dir), loader: &RunLoader::new(self, setup) };
        let mut found = check_event(&WorkspaceEvent::Test(event));
        let mut failures = check_event(&WorkspaceEvent::TestsRan(&self.run_tests(setup, path)));
        // A mistake that the text shows needs no second word from the run that it stops.
        failures.retain(|failure| found.iter().all(|found| !failure.span.contains(found.span)));
        found.append(&mut failures);
        found
    }
}

impl Snapshot {
    /// The test files that surely test the module. If it lies in another's `tests`, they may as well test that one.
    pub fn test_files_of(&self, setup: &ModuleSetup) -> Vec<PathBuf> {
        let is_a_test_directory = |dir: &Path| {
            (dir.ends_with("tests") || dir.ends_with("test"))
                && dir.parent().is_some_and(|above| !self.module(above).files.is_empty())
        };
        if setup.test_files.is_empty() || setup.dir.ancestors().take(2).any(is_a_test_directory) {
            return Vec::new();
        }
        setup.test_files.clone()
    }

    /// The files that `terraform test` would run in `dir`, in its order.
    pub fn test_files_in(&self, dir: &Path, test_directory: &Path) -> Vec<PathBuf> {
        let reader = self.reader();
        let mut files = [dir, test_directory].map(|folder| reader.files_in(folder, FileKind::Test)).concat();
        files.sort();
        files.dedup();
        active_files(&files, reader.chosen_dialect(dir)).cloned().collect()
    }

    /// The module that an editor runs a test file for.
    pub fn tested_by(&self, file: &Path) -> Option<PathBuf> {
        let dir = self.graph().module_of(file)?.to_owned();
        self.test_files_of(&self.setup(&dir)).iter().any(|own| own == file).then_some(dir)
    }

    /// The modules that have a test file beside them or in a folder under them.
    pub fn modules_with_tests(&self) -> Vec<PathBuf> {
        let graph = self.graph();
        let has_tests = |dir: &&Path| {
            graph.adopted(dir).iter().any(|path| FileKind::of(path) == FileKind::Test)
                || !self.reader().files_in(dir, FileKind::Test).is_empty()
        };
        let checked = graph.modules().filter(has_tests).filter(|dir| !self.jobs_of(dir).is_empty());
        checked.map(Path::to_owned).collect()
    }

    /// The text for a test file at `path`, with the inputs of the module's chosen environment.
    pub fn first_test(&self, dir: &Path, path: &Path) -> String {
        let reader = self.reader();
        let setup = Arc::new(self.setup(dir));
        let environment = self.shown_environments(dir).into_iter().next().unwrap_or_default();
        // What this machine's environment holds does not belong in a file.
        let given = Options { env_vars: Default::default(), ..Options::clone(&self.options) };
        let inputs = reader.inputs_given(dir, &environment, &given).values;
        let read = |text: String| SourceFile::parse(file_id(path), path.to_owned(), text.into());
        testing::first_test(&self.module(dir), inputs, &TestHost::new(&reader, &setup, path), &read)
    }

    /// The verdict of each run of a test file of the module in `dir`.
    pub fn run_tests(&self, dir: &Path, file: &Path) -> Result<Arc<[RunReport]>, Cancelled> {
        self.unless_stale(self.reader().run_tests(&Arc::new(self.setup(dir)), file))
    }

    /// The values that the text at `span` of a test file has when that is run.
    pub fn probe_test(&self, dir: &Path, path: &Path, span: Span) -> Vec<Probed> {
        let reader = self.reader();
        let setup = Arc::new(self.setup(dir));
        testing::probe(
            &self.module(dir),
            &TestFile::new(self.source(path)),
            &TestHost::new(&reader, &setup, path),
            span,
        )
    }
}
