//! The workspace as a run sees it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use semver::Version;
use smol_str::SmolStr;

use super::changes::Reader;
use super::{Setup, Snapshot, file_id, normalize, path_of};
use crate::analysis::{Environment, Request, Run, RunKind, Unresolved};
use crate::config::{FileKind, Module, ModuleCall, SourceFile};
use crate::eval::ParsedTemplate;
use crate::eval::functions::{FileContent, FileError};
use crate::rules::{Context, Sources, VarFile};
use crate::schema::{Catalog, Constraint, Selected};
use crate::syntax::FileId;

/// How many files `fileset` may have to go through.
const MAX_LISTED_FILES: usize = 100_000;

type Answers<K, V> = RefCell<FxHashMap<K, V>>;

pub(super) struct RunEnvironment<'a> {
    reader: &'a Reader<'a>,
    setup: &'a Setup,
    /// The disk may change during a run, and the run must not see that.
    files: Answers<PathBuf, Result<FileContent, FileError>>,
    modules: Answers<(FileId, String), Option<Arc<Module>>>,
    sources: Answers<FileId, Option<Arc<SourceFile>>>,
    providers: Answers<SmolStr, Option<Selected>>,
}

impl<'a> RunEnvironment<'a> {
    pub fn new(reader: &'a Reader<'a>, setup: &'a Setup) -> RunEnvironment<'a> {
        let (files, modules, sources, providers) = Default::default();
        RunEnvironment { reader, setup, files, modules, sources, providers }
    }

    /// Gives `check` all that rules need to know of a run.
    pub fn judge<T>(&self, run: &Run, var_files: &[VarFile], check: impl FnOnce(&Context) -> T) -> T {
        let test_files = self.setup.test_files.iter().filter(|_| run.kind.is_alone());
        let tests: Vec<_> = test_files.map(|path| self.reader.source(path)).collect();
        let knowledge = &self.reader.settings(&self.setup.dir).knowledge;
        check(&Context { run, sources: self, dialect: self.setup.dialect, knowledge, var_files, tests: &tests })
    }

    fn select(&self, source: &str) -> Option<Selected> {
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
        // A module must suit each of its roots, so the worst fit counts.
        let selections = locked.filter_map(|version| catalog.select(source, Some(version), &constraints));
        selections.max_by_key(|selected| selected.fit).or_else(|| catalog.select(source, None, &constraints))
    }

    fn module_in(&self, dir: &Path) -> Option<Arc<Module>> {
        Some(self.reader.module(dir)).filter(|module| !module.files.is_empty() || !self.reader.listing(dir).is_empty())
    }

    fn installed(&self, source: &str, key: &str) -> Option<Arc<Module>> {
        let installed = self.reader.installed_modules(&self.setup.dir);
        // `init` spells a source out in full, so only its end can be compared.
        let last_word =
            |source: &str| source.rsplit(['/', ':']).next().map(|word| word.replace(".git", "").to_lowercase());
        let (_, dir) = installed.get(key).filter(|(recorded, _)| last_word(recorded) == last_word(source))?;
        self.module_in(dir)
    }

    fn collect(&self, folder: &Path, prefix: &str, depth: usize, found: &mut Vec<String>) {
        for entry in self.reader.listing(folder).iter().take_while(|_| depth > 0) {
            let name = format!("{prefix}{}", entry.path.file_name().unwrap_or_default().to_string_lossy());
            if !entry.is_folder {
                found.push(name);
            } else if found.len() <= MAX_LISTED_FILES && !(entry.is_link && self.leads_back(&entry.path)) {
                self.collect(&entry.path, &format!("{name}/"), depth - 1, found);
            }
        }
    }

    /// Whether following a link to a folder would go round in a circle.
    fn leads_back(&self, link: &Path) -> bool {
        let disk = &self.reader.snapshot.shared.disk;
        let through_link = link
            .ancestors()
            .skip(1)
            .take_while(|above| above.starts_with(&self.setup.dir))
            .any(|above| disk.link_target(above).is_some());
        through_link || disk.link_target(link).is_none_or(|target| link.starts_with(target))
    }
}

impl Environment for RunEnvironment<'_> {
    fn module(&self, caller: &Module, source: &str, key: &str) -> Result<Arc<Module>, Unresolved> {
        if !ModuleCall::is_local_source(source) {
            return self.installed(source, key).ok_or(Unresolved::NotInstalled);
        }
        let mut modules = self.modules.borrow_mut();
        let found = modules
            .entry((file_id(&caller.dir), source.to_owned()))
            .or_insert_with(|| self.module_in(&self.reader.local_target(&caller.dir, source)));
        found.clone().ok_or(Unresolved::NoSuchFolder)
    }

    fn provider(&self, source: &str) -> Option<Selected> {
        self.providers.borrow_mut().entry(source.into()).or_insert_with(|| self.select(source)).clone()
    }

    fn dialect(&self) -> Option<crate::config::Dialect> {
        self.setup.dialect
    }

    fn read(&self, path: &Path) -> Result<FileContent, FileError> {
        let read = |path: &PathBuf| Ok(FileContent { id: file_id(path), bytes: self.reader.bytes(path)? });
        self.files.borrow_mut().entry(normalize(path)).or_insert_with_key(read).clone()
    }

    fn list(&self, directory: &Path, depth: usize) -> Result<Vec<String>, FileError> {
        let mut found = Vec::new();
        self.collect(&normalize(directory), "", depth, &mut found);
        if found.len() > MAX_LISTED_FILES {
            Err(FileError::PastLimit(format!("a listing may have {MAX_LISTED_FILES} files at most")))
        } else {
            Ok(found)
        }
    }

    fn template(&self, file: &FileContent, text: &str) -> Arc<ParsedTemplate> {
        self.reader.template(file.id, text)
    }

    fn is_cancelled(&self) -> bool {
        self.reader.snapshot.is_stale()
    }
}

impl Sources for RunEnvironment<'_> {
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

    fn provider_version(&self, source: &str) -> Option<Version> {
        if let Some(locked) = self.setup.locks.iter().find_map(|(_, lock)| lock.version(source)) {
            return Some(locked.clone());
        }
        let written = self.setup.constraints_on(source).into_iter();
        let constraints: Vec<Constraint> = written.filter_map(|text| Constraint::parse(text).ok()).collect();
        // Which releases exist is not known offline, so the newest of any plausible ones stands in.
        let plausible = (0..20).rev().flat_map(|major| (0..120).rev().map(move |minor| Version::new(major, minor, 9)));
        let bundled = self.provider(source).and_then(|selected| selected.schema.version.clone());
        let mut candidates =
            constraints.iter().filter_map(|constraint| constraint.pinned().cloned()).chain(bundled).chain(plausible);
        candidates.find(|version| constraints.iter().all(|constraint| constraint.allows(version)))
    }

    fn environment(&self) -> &dyn Environment {
        self
    }
}

impl Reader<'_> {
    /// `var_file` is tried on top of the inputs that always apply.
    pub fn request<'p>(&self, dir: &Path, kind: RunKind, var_file: Option<&Path>) -> (Request<'p>, Vec<VarFile>) {
        let mut request = Request::new(self.module(dir), kind);
        if kind.is_alone() {
            return (request, Vec::new());
        }
        let inputs = self.inputs(&request.module, var_file);
        request.inputs = inputs.values;
        request.workspace = self.snapshot.options.workspace.clone().or(self.settings(dir).workspace.clone());
        (request, inputs.files)
    }
}

impl Snapshot {
    /// A request with the module's inputs, for the caller to adjust and run.
    pub fn request<'p>(&self, dir: &Path, kind: RunKind) -> Request<'p> {
        self.reader().request(dir, kind, None).0
    }

    /// As `terraform plan` would run in the folder, on this machine.
    pub fn plan_request<'p>(&self, dir: &Path) -> Request<'p> {
        let request = self.request(dir, RunKind::Root);
        Request { on_this_machine: true, workspace: request.workspace.clone().or(Some("default".into())), ..request }
    }

    /// The module that the call `name` in `dir` leads to. `init` may have installed it for a caller.
    pub fn callee(&self, dir: &Path, source: &str, name: &str) -> Option<Arc<Module>> {
        let reader = self.reader();
        if ModuleCall::is_local_source(source) {
            return Some(self.module(&reader.local_target(dir, source))).filter(|module| !module.files.is_empty());
        }
        let callers = self.graph_if_built().unwrap_or_default().with_callers(dir);
        let above = dir.ancestors().filter(|above| above.ends_with(".terraform")).filter_map(Path::parent);
        callers.iter().map(PathBuf::as_path).chain(above).find_map(|root| {
            let installed = reader.installed_modules(root);
            let own_key =
                installed.iter().find(|(_, (_, folder))| folder == dir).map(|(key, _)| key).filter(|_| root != dir);
            let key = own_key.map_or(name.to_owned(), |own| format!("{own}.{name}"));
            let (_, folder) = installed.get(&key).filter(|_| root == dir || own_key.is_some())?;
            Some(self.module(folder)).filter(|module| !module.files.is_empty())
        })
    }

    /// Gives `work` the environment for runs of a module, and for finding schemas and callees.
    pub fn with_environment<T>(&self, setup: &Setup, work: impl FnOnce(&dyn Environment) -> T) -> T {
        work(&RunEnvironment::new(&self.reader(), setup))
    }
}
