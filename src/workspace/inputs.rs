//! The values of a root's variables, in Terraform's order of precedence.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::GivenInput;
use super::changes::Reader;
use crate::analysis::Input;
use crate::config::{FileKind, Module, SourceFile};
use crate::eval::constant;
use crate::rules::VarFile;
use crate::syntax::{FileId, parse_expression};
use crate::value::{Type, Value};

/// Whether Terraform loads a tfvars file of this name by itself.
pub(super) fn is_automatic(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(".json");
    name == "terraform.tfvars" || name.ends_with(".auto.tfvars")
}

#[derive(Default)]
pub(super) struct Inputs {
    pub values: Vec<Input>,
    pub files: Vec<VarFile>,
}

impl Inputs {
    fn load(&mut self, source: Arc<SourceFile>, automatic: bool) {
        let assignments = source.syntax.body.attributes.iter();
        self.values.extend(
            assignments
                .map(|assignment| Input { name: assignment.name.text.clone(), value: constant(&assignment.value).0 }),
        );
        self.files.push(VarFile { source, automatic });
    }
}

/// Text is a string, unless the variable's declared type needs more.
fn command_line_value(module: &Module, name: &str, text: &str) -> Value {
    let variable = module.variables.get(name);
    if variable.is_none_or(|variable| variable.ty.is_primitive() || variable.block.body.attribute("type").is_none()) {
        return Value::string(text);
    }
    let (expr, errors) = parse_expression(FileId::NONE, text);
    match constant(&expr) {
        (value, failures) if errors.is_empty() && failures.is_empty() => value,
        _ if variable.is_some_and(|variable| variable.ty == Type::Dynamic) => Value::opaque(Type::Dynamic),
        // Its conversion then fails, and names the type that is needed.
        _ => Value::string(text),
    }
}

impl Reader<'_> {
    /// `chosen` is a tfvars file to try on top of those that always apply.
    pub fn inputs(&self, module: &Module, chosen: Option<&Path>) -> Inputs {
        let mut automatic: Vec<PathBuf> = self.files_in(&module.dir, FileKind::Variables);
        automatic.retain(|path| is_automatic(path));
        automatic.sort_by_key(|path| path.to_string_lossy().contains(".auto.tfvars"));
        let mut inputs = Inputs::default();
        automatic.iter().for_each(|path| inputs.load(self.source(path), true));
        self.settings(&module.dir).var_files.iter().for_each(|path| inputs.load(self.source(path), false));
        for given in &self.snapshot.options.inputs {
            match given {
                GivenInput::Value(name, text) => {
                    inputs.values.push(Input { name: name.clone(), value: command_line_value(module, name, text) })
                }
                GivenInput::File(path) => {
                    let path = super::normalize(&module.dir.join(path));
                    if self.bytes(&path).is_ok() {
                        inputs.load(self.source(&path), false);
                    }
                }
            }
        }
        chosen.into_iter().for_each(|path| inputs.load(self.source(path), false));
        inputs
    }
}
