//! What the workspace finds out by itself, and hands to the rules to put into words.

use std::path::Path;
use std::sync::Arc;

use crate::address::{Address, ProviderAddress};
use crate::analysis::Loader;
use crate::config::{Module, SourceFile};
use crate::plan::Change;
use crate::syntax::Span;
use crate::testing::{RunBlock, RunReport, TestFile};

pub enum WorkspaceEvent<'a> {
    /// A file is checked apart from any module.
    LoneFile(&'a SourceFile),
    SettingsMistake(&'a SettingsMistake),
    /// A provider that the root `module` has installed has stopped answering.
    ProviderFailed {
        module: &'a Module,
        source: &'a ProviderAddress,
        version: &'a semver::Version,
        cause: &'a str,
    },
    /// The root `module` has installed these, but its folder is not trusted.
    UntrustedProviders {
        module: &'a Module,
        sources: &'a [ProviderAddress],
    },
    Unit(UnitEvent<'a>),
    DestructiveEdit(DestructiveEdit<'a>),
    OwnLanguage(OwnLanguageEvent<'a>),
    Test(TestEvent<'a>),
    /// The runs of a test file have been evaluated.
    TestsRan(&'a [RunReport]),
    /// What lies past a limit is not checked. The text names the limit.
    PastLimit(Span, &'a str),
    /// A job panicked, so the file that starts at this place was not checked.
    JobPanicked(Span),
}

/// A query file, or one of a Stack's, has been read.
pub struct OwnLanguageEvent<'a> {
    pub file: &'a SourceFile,
    /// All the files of its kind in its folder.
    pub files: &'a [Arc<SourceFile>],
    /// The module or the Stack in that folder, which may have no files.
    pub module: &'a Module,
    pub loader: &'a dyn Loader,
}

/// A test file or a mock file of `module` has been read.
pub struct TestEvent<'a> {
    pub file: &'a TestFile,
    pub module: &'a Arc<Module>,
    pub loader: &'a dyn Loader,
}

impl TestEvent<'_> {
    pub fn module_of(&self, run: RunBlock) -> Option<Arc<Module>> {
        run.module(self.module, self.loader).ok().filter(|module| !module.files.is_empty())
    }

    /// The module, and those that the runs name. Gives `None` if one of them is not at hand.
    pub fn modules(&self) -> Option<Vec<Arc<Module>>> {
        let named = self.file.runs().filter(|run| run.module_block().is_some()).map(|run| self.module_of(run));
        std::iter::once(Some(self.module.clone())).chain(named).collect()
    }
}

/// A Terragrunt unit has been read.
pub struct UnitEvent<'a> {
    pub unit: &'a crate::terragrunt::Unit,
    /// It has no files if the unit's source is not at hand.
    pub module: &'a Module,
    pub unresolved: Option<crate::analysis::Unresolved>,
    /// The required variables that get no value.
    pub unset: &'a [smol_str::SmolStr],
    /// The name `inputs` in the unit's own file, or else that file's start.
    pub place: Span,
}

/// An item of `tfsight.hcl` that was skipped.
#[derive(Clone)]
pub struct SettingsMistake {
    pub span: Span,
    pub message: String,
    /// The item may be right, but it names a file that tfsight may not read.
    pub is_outside: bool,
}

/// An edit since the last commit, with the changes in which it destroys something.
pub struct DestructiveEdit<'a> {
    pub place: Span,
    pub changes: &'a [&'a Change],
    /// The path to the root, if that is another module.
    pub root: Option<&'a Path>,
    pub offer: Option<MovedBlocks<'a>>,
}

/// The `moved` blocks that would keep the objects.
pub struct MovedBlocks<'a> {
    pub file: Arc<SourceFile>,
    /// They belong after this block.
    pub after: Span,
    /// The `from` and the `to` of each.
    pub moves: &'a [(Address, Address)],
}
