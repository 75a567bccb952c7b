//! Terragrunt's units as roots. A unit's module is its source, with the unit's own and its generated files added.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::analysis::{ModuleRequest, Unresolved};
use crate::config::{FileKind, Generated, Module, SourceFile, constants_in};
use crate::eval::free_references;
use crate::eval::functions::{FileContent, FileError};
use crate::syntax::{Body, Span};
use crate::terragrunt::{GeneratedFile, Host, STACK_FILE, Stack, UNIT_FILE, Unit, UnitPlace, UnitSource, read_stack};
use crate::value::Value;
use crate::workspace::project::Root;
use crate::workspace::queries::Reader;
use crate::workspace::{Snapshot, file_id, normalize, repository_of};

/// Generated files seem to lie here, under their unit's folder. Nothing is written there.
const GENERATED_FOLDER: &str = ".terragrunt-cache/generated";

const VALUES_FILE: &str = "terragrunt.values.hcl";

struct UnitHost<'a> {
    reader: &'a Reader<'a>,
    reads_outputs: bool,
}

impl Host for UnitHost<'_> {
    fn normalize(&self, path: &Path) -> PathBuf {
        normalize(path)
    }

    fn source(&self, path: &Path) -> Arc<SourceFile> {
        self.reader.source(path)
    }

    fn read(&self, path: &Path) -> Result<FileContent, FileError> {
        Ok(FileContent { id: file_id(path), bytes: self.reader.bytes(path)? })
    }

    fn list(&self, directory: &Path, depth: usize) -> Result<Vec<String>, FileError> {
        self.reader.files_under(directory, depth)
    }

    fn exists(&self, path: &Path) -> Option<bool> {
        let parent = path.parent()?;
        self.reader
            .snapshot
            .shared
            .disk
            .allows(parent)
            .then(|| self.reader.listing(parent).iter().any(|entry| entry.path == path))
    }

    fn repository_of(&self, dir: &Path) -> Option<PathBuf> {
        repository_of(dir)
    }

    fn environment_variable(&self, name: &str) -> Option<Value> {
        let value = std::env::var_os(name)?;
        Some(Value::string(&*value.to_string_lossy()).marked(self.reader.snapshot.options.env_vars.marks))
    }

    fn is_unit(&self, dir: &Path) -> bool {
        // The units of a stack are not asked for while a stack is being read.
        self.reader.has_file(&dir.join(UNIT_FILE)) || self.reads_outputs && self.reader.unit_place(dir).is_some()
    }

    fn outputs_of(&self, dir: &Path) -> Option<Value> {
        if !self.reads_outputs {
            return None;
        }
        Some(Value::object(self.reader.applied(&Root::at(dir))?.outputs.clone()))
    }
}

impl Reader<'_> {
    pub fn terragrunt_stack(&self, dir: &Path) -> Arc<Stack> {
        self.memoized(&self.estate().stacks, file_id(dir), |reader| {
            // A stack that takes `values` is only a template for others.
            let is_stack =
                reader.has_file(&dir.join(STACK_FILE)) && !takes_values(&reader.source(&dir.join(STACK_FILE)));
            if is_stack { read_stack(&UnitHost { reader, reads_outputs: false }, dir).into() } else { Arc::default() }
        })
    }

    /// A stack's definition wins over what an earlier `terragrunt stack generate` has left.
    fn unit_place(&self, dir: &Path) -> Option<UnitPlace> {
        if !self.has_file(&dir.join(UNIT_FILE)) && !self.listing(dir).is_empty() {
            return None;
        }
        let top = self.estate_top(dir);
        let mut above = dir.ancestors().skip(1).take_while(|above| above.starts_with(&top));
        let in_stack =
            above.find_map(|above| self.terragrunt_stack(above).units.iter().find(|unit| unit.dir == dir).cloned());
        in_stack.or_else(|| self.place_outside_stacks(dir))
    }

    /// A file that takes `values` is only a template for stacks, unless it has a file of values beside it.
    fn place_outside_stacks(&self, dir: &Path) -> Option<UnitPlace> {
        let file = dir.join(UNIT_FILE);
        let values = self
            .has_file(&dir.join(VALUES_FILE))
            .then(|| constants_in(&self.source(&dir.join(VALUES_FILE)).syntax.body));
        let is_unit = self.has_file(&file) && (values.is_some() || !takes_values(&self.source(&file)));
        is_unit.then(|| UnitPlace { dir: dir.to_owned(), file, values })
    }

    /// The unit in `dir`, with its dependencies' outputs unknown.
    pub fn unit(&self, dir: &Path) -> Option<Arc<Unit>> {
        self.memoized(&self.estate().units, (file_id(dir), None), |reader| {
            let place = reader.unit_place(dir).filter(|place| reader.has_file(&place.file))?;
            let unit = Unit::read(&UnitHost { reader, reads_outputs: false }, &place, None)?;
            // A file that units only include has no module to run.
            let has_module = match unit.source {
                UnitSource::None => {
                    !reader.module(unit.place.files_dir()).files.is_empty()
                        || unit.files.len() > 1 && !unit.generated.is_empty()
                }
                _ => !reader.is_included_below(&unit),
            };
            has_module.then(|| Arc::new(unit))
        })
    }

    /// True for a parent `terragrunt.hcl` that has a `source` for the units under it.
    fn is_included_below(&self, unit: &Unit) -> bool {
        let text = &self.source(&unit.place.file).syntax.text;
        unit.files.len() == 1
            && ["path_relative_to_include", "path_relative_from_include"].iter().any(|name| text.contains(name))
    }

    pub fn unit_with_outputs(&self, dir: &Path) -> Option<Arc<Unit>> {
        let plain = self.unit(dir)?;
        self.memoized(&self.estate().units, (file_id(dir), Some(self.roots_deep())), |reader| {
            Unit::read(&UnitHost { reader, reads_outputs: true }, &plain.place, None).map(Arc::new)
        })
    }

    /// The module that a unit's `source` leads to.
    pub fn source_of_unit(&self, unit: &Unit) -> Option<Result<Arc<Module>, Unresolved>> {
        match &unit.source {
            UnitSource::None => Some(Ok(self.module(unit.place.files_dir()))),
            UnitSource::Local(dir) => Some(self.local_module(dir.clone())),
            UnitSource::Remote { .. } => {
                Some(self.resolve(&unit.place.dir, &remote_request(unit)?, std::slice::from_ref(&unit.place.dir)))
            }
            UnitSource::Unknown => None,
        }
    }

    /// The folders of this repository of which a source that is not local may be a release. `None` means any.
    pub fn possible_sources(&self, unit: &Unit) -> Option<Vec<PathBuf>> {
        // Where a broken file hides the source, it is no reason to doubt every module.
        if unit.source == UnitSource::Unknown && unit.source_span.is_in_a_file() && unit.subdirectories.is_empty() {
            return None;
        }
        let top = self.estate_top(&unit.place.dir);
        let below = |subdirectory: &String| {
            unit.place
                .dir
                .ancestors()
                .take_while(|above| above.starts_with(&top))
                .map(|above| normalize(&above.join(subdirectory)))
                .collect::<Vec<_>>()
        };
        Some(unit.subdirectories.iter().flat_map(below).collect())
    }

    /// The module that a `terraform plan` in `dir` runs. That of a unit whose source is not at hand has no files.
    pub fn root_module(&self, dir: &Path) -> Arc<Module> {
        let of_unit = self.memoized(&self.estate().unit_modules, file_id(dir), |reader| {
            let unit = reader.unit(dir)?;
            Some(match reader.source_of_unit(&unit) {
                Some(Ok(source)) => Arc::new(reader.working_module(&unit, &source)),
                _ => Arc::new(Module::new(dir.to_owned(), Default::default(), Vec::new())),
            })
        });
        of_unit.unwrap_or_else(|| self.module(dir))
    }

    fn working_module(&self, unit: &Unit, source: &Module) -> Module {
        let mut files = source.files.clone();
        let mut add = |file: Arc<SourceFile>, overwrites: bool| match files
            .iter()
            .position(|other| other.name() == file.name())
        {
            Some(index) if overwrites => files[index] = file,
            Some(_) => {}
            None => files.push(file),
        };
        self.module(unit.place.files_dir()).files.iter().for_each(|file| add(file.clone(), true));
        for (path, generated) in generated_configuration(unit) {
            add(self.source(&path), generated.overwrites);
        }
        files.sort_by(|a, b| a.name().cmp(b.name()));
        let generated = Generated { is_unknown: self.generated_by(unit).is_unknown, ..Generated::default() };
        Module::new(source.dir.clone(), source.origin, files).with_generated(generated)
    }

    pub fn generated_by(&self, unit: &Unit) -> Generated {
        let own = self.module(unit.place.files_dir());
        let own = if unit.source == UnitSource::None { &[] } else { &own.files[..] };
        let generated = generated_configuration(unit).map(|(path, _)| self.source(&path));
        let may_be_configuration = |file: &GeneratedFile| {
            file.path.as_ref().is_none_or(|path| FileKind::of(Path::new(path)) == FileKind::Configuration)
        };
        let is_unknown = unit.generated.iter().any(|file| may_be_configuration(file) && !file.is_known());
        Generated::of(own.iter().cloned().chain(generated).collect(), is_unknown)
    }

    /// Reads a file as the root in `dir` sees it. Terragrunt copies a unit's own files over those of its source.
    pub fn bytes_for_root(&self, dir: &Path, path: &Path) -> Result<Arc<[u8]>, FileError> {
        let Some(unit) = self.unit(dir) else { return self.bytes(path) };
        let Ok(inside) = path.strip_prefix(&self.root_module(dir).dir) else { return self.bytes(path) };
        match unit.generated.iter().find(|file| file.path.as_ref().is_some_and(|path| Path::new(path) == inside)) {
            // Terragrunt formats what it writes as HCL.
            Some(GeneratedFile { text: Some(text), signature, unknowns, .. })
                if unknowns.is_empty() && FileKind::of(inside) == FileKind::Other =>
            {
                Ok(format!("{signature}{text}").as_bytes().into())
            }
            Some(_) => Err(FileError::NotKnownHere),
            None => self.bytes(&unit.place.files_dir().join(inside)).or_else(|_| self.bytes(path)),
        }
    }

    /// The text of a path that [`generated_path`] has given.
    pub fn generated_text(&self, path: &Path) -> Option<Arc<str>> {
        let unit = self.unit(unit_generating(path)?)?;
        generated_at(&unit, path)?.text.as_deref().map(Into::into)
    }

    /// The block that writes the generated file at `path`.
    pub fn generating_block(&self, path: &Path) -> Option<Span> {
        let unit = self.unit(unit_generating(path)?)?;
        Some(generated_at(&unit, path)?.span)
    }
}

fn generated_at<'u>(unit: &'u Unit, path: &Path) -> Option<&'u GeneratedFile> {
    unit.generated.iter().find(|file| generated_path(unit, file).as_deref() == Some(path))
}

fn unit_generating(path: &Path) -> Option<&Path> {
    path.parent().filter(|folder| folder.ends_with(GENERATED_FOLDER))?.ancestors().nth(2)
}

/// Gives `None` unless the file is known, and lies in the module's own folder.
pub fn generated_path(unit: &Unit, file: &GeneratedFile) -> Option<PathBuf> {
    let name = file.path.as_ref().filter(|path| !path.contains('/') && file.text.is_some())?;
    Some(unit.place.dir.join(GENERATED_FOLDER).join(name))
}

fn generated_configuration(unit: &Unit) -> impl Iterator<Item = (PathBuf, &GeneratedFile)> {
    let known = unit.generated.iter().filter_map(|file| Some((generated_path(unit, file)?, file)));
    known.filter(|(path, _)| FileKind::of(path) == FileKind::Configuration)
}

pub fn remote_request(unit: &Unit) -> Option<ModuleRequest> {
    let UnitSource::Remote { source, version } = &unit.source else { return None };
    ModuleRequest::new(source, version.clone(), Vec::new())
}

/// True if the file reads `values`, which only a stack gives.
fn takes_values(file: &SourceFile) -> bool {
    fn reads_values(body: &Body) -> bool {
        let mut references = body.attributes.iter().flat_map(|attribute| free_references(&attribute.value));
        references.any(|reference| reference.root.text == "values")
            || body.blocks.iter().any(|block| reads_values(&block.body))
    }
    file.syntax.text.contains("values") && reads_values(&file.syntax.body)
}

impl Snapshot {
    pub fn unit(&self, dir: &Path) -> Option<Arc<Unit>> {
        self.reader().unit(dir)
    }

    pub fn root_module(&self, dir: &Path) -> Arc<Module> {
        self.reader().root_module(dir)
    }

    /// True for the folder of a module or of a unit.
    pub fn has_a_module(&self, dir: &Path) -> bool {
        self.unit(dir).is_some() || !self.module(dir).files.is_empty()
    }

    /// The values that the expressions around `span` have in a unit.
    pub fn probe_unit(&self, dir: &Path, span: Span) -> Vec<(Span, Value)> {
        let reader = self.reader();
        let probed = reader
            .unit(dir)
            .and_then(|unit| Unit::read(&UnitHost { reader: &reader, reads_outputs: true }, &unit.place, Some(span)));
        probed.map(|unit| unit.probed).unwrap_or_default()
    }
}
