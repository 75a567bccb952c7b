//! What a unit comes to, once its files are evaluated and merged.

use std::path::PathBuf;

use smol_str::SmolStr;

use super::evaluation::{Configuration, FileScope, Reading};
use super::merging::MergedInputs;
use super::source::WrittenSource;
use super::{GeneratedFile, Host, UNIT_FILE, UnitMistake, UnitPlace, UnitSource};
use crate::config::Backend;
use crate::syntax::{Body, Span};
use crate::value::{Entry, Type, Value};

pub struct Unit {
    pub place: UnitPlace,
    /// Its own file, and then those that it includes.
    pub files: Vec<PathBuf>,
    pub source: UnitSource,
    pub source_span: Span,
    /// A condition that is not known chooses between `source` and a remote one.
    pub is_source_assumed: bool,
    /// The paths after `//` in a source that is not local. It may well be a release of this very repository.
    pub subdirectories: Vec<String>,
    pub inputs: MergedInputs,
    /// What `extra_arguments` give to `plan`.
    pub arguments: ExtraArguments,
    pub generated: Vec<GeneratedFile>,
    pub backend: Option<Backend>,
    /// The dependencies whose outputs were read, by name.
    pub dependencies: Vec<(SmolStr, PathBuf)>,
    pub mistakes: Vec<UnitMistake>,
    /// The values of what overlaps the probe.
    pub probed: Vec<(Span, Value)>,
}

#[derive(Default)]
pub struct ExtraArguments {
    pub var_files: Vec<PathBuf>,
    /// The text of each `-var`, and of each `TF_VAR_` in `env_vars`.
    pub variables: Vec<Entry>,
    /// Something that is not known, and may set any variable.
    pub rest: Option<Value>,
}

impl Unit {
    pub fn read(host: &dyn Host, place: &UnitPlace, probe: Option<Span>) -> Option<Unit> {
        let reading = Reading::new(host, place, probe);
        let configuration = Configuration::read(&reading, &place.dir.join(UNIT_FILE))?;
        // Terragrunt evaluates these whether or not anything reads them.
        configuration.merged_files().for_each(|file| drop(file.locals()));
        configuration.dependencies();
        let WrittenSource { source, span, is_assumed, subdirectories } = configuration.source();
        let backend = configuration.remote_state().and_then(|(state, _)| {
            Some(Backend { kind: state.get("backend")?.as_text()?.clone(), settings: state.get("config")?.clone() })
        });
        Some(Unit {
            place: place.clone(),
            files: configuration.files.iter().map(|file| file.source.path.clone()).collect(),
            source,
            source_span: span,
            is_source_assumed: is_assumed,
            subdirectories,
            inputs: configuration.inputs(),
            arguments: configuration.extra_arguments(),
            generated: configuration.generated_files(),
            backend,
            dependencies: reading.dependencies.take(),
            mistakes: reading.mistakes.take(),
            probed: reading.probed.take(),
        })
    }
}

impl Configuration<'_> {
    fn extra_arguments(&self) -> ExtraArguments {
        let mut blocks: Vec<(FileScope, &crate::syntax::Block)> = Vec::new();
        for file in self.merged_files() {
            for block in
                file.body().blocks_named("terraform").flat_map(|block| block.body.blocks_named("extra_arguments"))
            {
                let name = |block: &crate::syntax::Block| block.labels.first().map(|label| label.text.clone());
                blocks.retain(|(_, earlier)| name(earlier) != name(block));
                blocks.push((file, block));
            }
        }
        let mut arguments = ExtraArguments::default();
        for (file, block) in blocks {
            if arguments.add(file, &block.body).is_none() {
                let text = file.file().source.syntax.slice(block.span);
                arguments.rest = Some(self.reading.unknown("extra_arguments", text, Type::Dynamic));
            }
        }
        arguments
    }
}

impl ExtraArguments {
    /// Gives `None` if something in the block that may set variables is not known.
    fn add(&mut self, file: FileScope, body: &Body) -> Option<()> {
        let list = |name: &str| -> Option<Vec<Value>> {
            let Some(list) = file.argument(body, name) else { return Some(Vec::new()) };
            Some(list.items()?.iter().map(|item| item.clone().marked(list.marks)).collect())
        };
        if !list("commands")?.iter().any(|command| command.as_str().is_none_or(|command| command == "plan")) {
            return Some(());
        }
        let locate = |path: &str| file.reading().real_path(&file.configuration.dir.join(path));
        if let Some(environment) = file.argument(body, "env_vars") {
            for entry in environment.entries()? {
                let value = entry.value.clone().marked(environment.marks);
                self.variables.extend(entry.key.strip_prefix("TF_VAR_").map(|name| Entry::new(name, value)));
            }
        }
        let mut words = list("arguments")?.into_iter();
        while let Some(word) = words.next() {
            let text = word
                .as_str()
                .or(word.as_unknown().map(|unknown| unknown.prefix.as_str()).filter(|start| start.contains('=')))?;
            let (flag, attached) = text.split_once('=').map_or((text, None), |(flag, value)| (flag, Some(value)));
            if !matches!(flag, "-var" | "-var-file") {
                continue;
            }
            let value = match attached {
                Some(value) if word.is_known() => word.with_data(Value::string(value).data),
                Some(_) => return None,
                None => words.next()?,
            };
            let text = value.as_str()?;
            if flag == "-var-file" {
                self.var_files.push(locate(text));
            } else {
                let (name, text) = text.split_once('=')?;
                self.variables.push(Entry::new(name, value.with_data(Value::string(text).data)));
            }
        }
        for path in list("required_var_files")? {
            self.var_files.push(locate(path.as_str()?));
        }
        for path in list("optional_var_files")? {
            let path = locate(path.as_str()?);
            self.var_files.extend(file.reading().host.exists(&path)?.then_some(path));
        }
        Some(())
    }
}
