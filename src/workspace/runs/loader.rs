//! The workspace as a run sees it.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use semver::Version;
use smol_str::SmolStr;

use super::mounts::Mounts;
use crate::address::ProviderAddress;
use crate::analysis::{AppliedRoot, FilesRead, Loader, ModuleRequest, Run, Unresolved};
use crate::config::{Backend, FileKind, Module, SourceFile, first_allowed};
use crate::eval::ParsedTemplate;
use crate::eval::functions::{FileContent, FileError};
use crate::rules::{Context, SourceFiles, VarFile};
use crate::schema::{Catalog, Constraint, SelectedSchema};
use crate::syntax::FileId;
use crate::value::Term;
use crate::workspace::project::ResolvedCall;
use crate::workspace::queries::Reader;
use crate::workspace::{ModuleSetup, Snapshot, file_id, path_of};

type Answers<K, V> = RefCell<FxHashMap<K, V>>;

pub struct RunLoader<'a> {
    reader: &'a Reader<'a>,
    setup: &'a ModuleSetup,
    /// The disk may change during a run, and the run must not see that.
    files: Answers<PathBuf, Result<FileContent, FileError>>,
    listings: Answers<(PathBuf, usize), Result<Vec<String>, FileError>>,
    modules: Answers<(FileId, ModuleRequest), Result<Arc<Module>, Unresolved>>,
    sources: Answers<FileId, Option<Arc<SourceFile>>>,
    providers: Answers<ProviderAddress, Option<SelectedSchema>>,
    mounts: Mounts,
}

impl<'a> RunLoader<'a> {
    pub fn new(reader: &'a Reader<'a>, setup: &'a ModuleSetup) -> RunLoader<'a> {
        let (files, listings, modules, sources, providers) = Default::default();
        let mounts = Mounts::new(&reader.snapshot.options, &reader.root_module(&setup.dir).dir);
        RunLoader { reader, setup, files, listings, modules, sources, providers, mounts }
    }

    /// The calls that the runs have followed.
    pub fn into_calls(self) -> impl Iterator<Item = ResolvedCall> {
        self.modules.into_inner().into_iter().map(|((_, request), outcome)| (request, outcome))
    }

    /// Gives `check` all that rules need to know of a run.
    pub fn with_rule_context<T>(&self, run: &Run, var_files: &[VarFile], check: impl FnOnce(&Context) -> T) -> T {
        let test_files = if run.kind.is_alone() { &self.setup.test_files[..] } else { &[] }.iter();
        let tests: Vec<_> = test_files.map(|path| self.reader.source(path)).collect();
        let settings = self.reader.settings(&self.setup.dir);
        check(&Context {
            run,
            sources: self,
            dialect: self.setup.dialect,
            knowledge: &settings.knowledge,
            style: &settings.style,
            var_files,
            is_named_environment: false,
            unit_files: &[],
            tests: &tests,
        })
    }

    fn select(&self, source: &ProviderAddress) -> Option<SelectedSchema> {
        let given = self
            .reader
            .settings(&self.setup.dir)
            .schemas
            .iter()
            .chain(&self.reader.snapshot.options.schemas)
            .cloned()
            .collect();
        let catalog = Catalog { given, installed: self.reader.snapshot.providers.schemas(self.setup) };
        let constraints = self.setup.constraints_on(source);
        let locked = self.setup.locks.iter().filter_map(|(_, lock)| lock.version(source));
        // A module must suit each of its roots, so the worst fit counts, and then the version with the fewest names.
        let selections = locked.filter_map(|version| catalog.select(source, Some(version), &constraints));
        let strictest = selections.max_by_key(|selected| (selected.fit, Reverse(selected.in_use.clone())));
        strictest.or_else(|| catalog.select(source, None, &constraints))
    }
}

impl Loader for RunLoader<'_> {
    fn resolve(&self, caller: &Module, request: &ModuleRequest) -> Result<Arc<Module>, Unresolved> {
        let resolve = || {
            let outcome = self.reader.resolve(&caller.dir, request, &self.setup.with_callers);
            outcome.inspect(|module| self.mounts.add(request, module))
        };
        let question = (file_id(&caller.dir), request.clone());
        self.modules.borrow_mut().entry(question).or_insert_with(resolve).clone()
    }

    fn installed_path(&self, module: &Module, calls: &[SmolStr]) -> PathBuf {
        self.mounts.installed_path(module, calls)
    }

    fn provider(&self, source: &ProviderAddress) -> Option<SelectedSchema> {
        self.providers.borrow_mut().entry(source.clone()).or_insert_with(|| self.select(source)).clone()
    }

    fn root_writing(&self, backend: &Backend, workspace: &str) -> Option<Arc<AppliedRoot>> {
        self.reader.root_writing(&self.setup.dir, backend, workspace)
    }

    fn dialect(&self) -> Option<crate::config::Dialect> {
        self.setup.dialect
    }

    fn read(&self, path: &Path) -> Result<FileContent, FileError> {
        let read = |path: &PathBuf| match self.reader.bytes_for_root(&self.setup.dir, path) {
            Err(FileError::Missing) if self.reader.is_in_absent_submodule(path) => Err(FileError::NotKnownHere),
            bytes => Ok(FileContent { id: file_id(path), bytes: bytes? }),
        };
        self.files.borrow_mut().entry(self.mounts.real_path(path)).or_insert_with_key(read).clone()
    }

    fn list(&self, directory: &Path, depth: usize) -> Result<Vec<String>, FileError> {
        let list = |(directory, depth): &(PathBuf, usize)| self.reader.files_under(directory, *depth);
        self.listings.borrow_mut().entry((self.mounts.real_path(directory), depth)).or_insert_with_key(list).clone()
    }

    fn has_read(&self, path: &Path) -> bool {
        self.files.borrow().get(&self.mounts.real_path(path)).is_some_and(Result::is_ok)
    }

    fn files_read(&self) -> FilesRead {
        let (files, listings) = (self.files.borrow(), self.listings.borrow());
        let contents = files
            .iter()
            .map(|(path, read)| ((path.clone(), None), Term::of(read.as_ref().ok().map(|file| &file.bytes))));
        let names =
            listings.iter().map(|((path, depth), names)| ((path.clone(), Some(*depth)), Term::of(names.as_ref().ok())));
        contents.chain(names).collect()
    }

    fn template(&self, file: &FileContent, text: &str) -> Arc<ParsedTemplate> {
        self.reader.template(file.id, text)
    }

    fn is_cancelled(&self) -> bool {
        self.reader.snapshot.give_way();
        self.reader.snapshot.is_stale()
    }
}

impl SourceFiles for RunLoader<'_> {
    fn file(&self, id: FileId) -> Option<Arc<SourceFile>> {
        let parse = || {
            Some(path_of(id)).filter(|path| FileKind::of(path) != FileKind::Other).map(|path| self.reader.source(&path))
        };
        self.sources.borrow_mut().entry(id).or_insert_with(parse).clone()
    }

    fn text(&self, id: FileId) -> Option<Arc<str>> {
        match self.file(id) {
            Some(file) => Some(file.syntax.text.clone()),
            None => Some(String::from_utf8_lossy(&self.read(&path_of(id)).ok()?.bytes).into()),
        }
    }

    fn path(&self, id: FileId) -> Arc<Path> {
        path_of(id)
    }

    fn provider_version(&self, source: &ProviderAddress) -> Option<Version> {
        if let Some(locked) = self.setup.locked_version(source) {
            return Some(locked.clone());
        }
        let written = self.setup.constraints_on(source).into_iter();
        let constraints: Vec<Constraint> = written.filter_map(|text| Constraint::parse(text).ok()).collect();
        // Which releases exist is not known offline, so the newest of any plausible ones stands in.
        let plausible = (0..20).rev().flat_map(|major| (0..120).rev().map(move |minor| Version::new(major, minor, 9)));
        let bundled = self.provider(source).and_then(|selected| selected.schema.version.clone());
        first_allowed(&constraints, bundled.into_iter().chain(plausible))
    }

    fn is_installed(&self, source: &ProviderAddress) -> bool {
        let roots = self.reader.snapshot.providers.roots_of(self.setup);
        roots.flat_map(|root| &root.programs).any(|program| program.source == *source)
    }

    fn query_files(&self) -> Vec<Arc<SourceFile>> {
        self.reader.files_in(&self.setup.dir, FileKind::Query).iter().map(|path| self.reader.source(path)).collect()
    }

    fn loader(&self) -> &dyn Loader {
        self
    }
}

impl Snapshot {
    /// The schema of the provider that `module` calls `name`.
    pub fn provider_in(&self, module: &Module, name: &str) -> Option<SelectedSchema> {
        self.with_loader(&self.setup_at_once(&module.dir), |loader| loader.provider(&module.provider_source(name)))
    }

    /// Gives `work` the environment for runs of a module, and for finding schemas and child modules.
    pub fn with_loader<T>(&self, setup: &ModuleSetup, work: impl FnOnce(&dyn Loader) -> T) -> T {
        work(&RunLoader::new(&self.reader(), setup))
    }
}
