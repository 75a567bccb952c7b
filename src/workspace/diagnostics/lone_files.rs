//! The files that have a language of their own, and so are checked apart from any module: those of mocks, of
//! queries and of Stacks.

use std::path::Path;
use std::sync::Arc;

use super::stacks::is_allowed_in_a_stack;
use crate::analysis::{Run, RunKind};
use crate::config::{FileKind, Module};
use crate::diagnostic::Diagnostic;
use crate::rules::{self, Context, OwnLanguageEvent, TestEvent, WorkspaceEvent, check_event};
use crate::testing::TestFile;
use crate::workspace::queries::Reader;
use crate::workspace::runs::RunLoader;

/// How far above a mock file its module may be.
const MAX_FOLDERS_UP: usize = 4;

impl Reader<'_> {
    pub(super) fn diagnose_own_language(&self, path: &Path) -> Vec<Diagnostic> {
        let file = self.source(path);
        let reach = if file.kind == FileKind::Mock { MAX_FOLDERS_UP } else { 1 };
        let mut near = path.ancestors().skip(1).take(reach).map(|dir| self.module(dir));
        let module = near.find(|module| !module.files.is_empty());
        let dir = module.as_ref().map_or(path.parent().unwrap_or(path), |module| &module.dir);
        let setup = self.setup(dir, &Default::default());
        let loader = RunLoader::new(self, &setup);

        let nothing = Run::unevaluated(Arc::new(Module::default()), RunKind::Library);
        let mut found = loader.with_rule_context(&nothing, &[], |context| {
            rules::check_text(&Context { tests: std::slice::from_ref(&file), ..*context })
        });
        found.retain(|found| file.kind != FileKind::Component || !is_allowed_in_a_stack(&file, found));
        let module = module.unwrap_or_default();
        if file.kind == FileKind::Mock {
            let event = TestEvent { file: &TestFile::new(file), module: &module, loader: &loader };
            found.extend(check_event(&WorkspaceEvent::Test(event)));
        } else {
            let files = self.files_sharing_names(&file);
            let event = OwnLanguageEvent { file: &file, files: &files, module: &module, loader: &loader };
            found.extend(check_event(&WorkspaceEvent::OwnLanguage(event)));
        }
        found
    }
}
