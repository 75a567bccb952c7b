//! The values of a root's variables, in Terraform's order of precedence.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Environment, GivenInput};
use crate::analysis::Input;
use crate::config::{FileKind, Module, SourceFile, header};
use crate::eval::constant;
use crate::rules::VarFile;
use crate::syntax::{FileId, SyntaxError, parse_expression};
use crate::value::{Term, Type, Unknown, UnknownKind, Value};
use crate::workspace::normalize;
use crate::workspace::queries::Reader;

/// True if Terraform loads a tfvars file of this name by itself.
pub fn is_automatic(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(".json");
    name == "terraform.tfvars" || name.ends_with(".auto.tfvars")
}

#[derive(Default)]
pub struct Inputs {
    pub values: Vec<Input>,
    pub files: Vec<VarFile>,
    /// Why Terraform would refuse one of the files.
    pub errors: Vec<SyntaxError>,
    /// The tfvars files that were chosen in an editor, and that this root lacks.
    pub missing_choices: Vec<PathBuf>,
}

impl Inputs {
    fn load(&mut self, module: &Module, source: Arc<SourceFile>, automatic: bool) {
        // Terraform looks for this one by name, and so passes over a link that leads nowhere.
        let is_passed_over = source.is_missing && automatic && !source.name().contains(".auto.");
        if !source.syntax.errors.is_empty() && !is_passed_over {
            // What cannot be read may set any variable, so no default or earlier value can be trusted.
            for (name, variable) in &module.variables {
                let term = source.is_outside.then(|| Term::of((&source.path, name)));
                let value = Unknown::new(variable.ty.clone(), UnknownKind::NotHere, term).into();
                self.values.push(Input { name: name.clone(), value });
            }
            if !source.is_outside {
                self.errors.extend(source.syntax.errors.first().cloned());
            }
        }
        let mut error = |span, message| self.errors.push(SyntaxError { span, message });
        let mut seen = FxHashSet::default();
        for assignment in &source.syntax.body.attributes {
            let name = &assignment.name.text;
            let (value, eval_errors) = constant(&assignment.value);
            if !seen.insert(name) {
                error(assignment.name.span, format!("`{name}` is set twice in this file"));
            } else if !eval_errors.is_empty() && source.syntax.errors.is_empty() {
                error(assignment.value.span, format!("the value of `{name}` is not a valid constant"));
            }
            self.values.push(Input { name: name.clone(), value });
        }
        for block in &source.syntax.body.blocks {
            error(header(block), "a tfvars file has only assignments, and no blocks".into());
        }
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
        (value, eval_errors) if errors.is_empty() && eval_errors.is_empty() => value,
        _ if variable.is_some_and(|variable| variable.ty == Type::Dynamic) => Value::opaque(Type::Dynamic),
        // Its conversion then fails, and names the type that is needed.
        _ => Value::string(text),
    }
}

impl Reader<'_> {
    pub fn inputs(&self, module: &Module, environment: &Environment) -> Inputs {
        let mut automatic: Vec<PathBuf> = self.files_in(&module.dir, FileKind::Variables);
        automatic.retain(|path| is_automatic(path));
        automatic.sort_by_key(|path| path.to_string_lossy().contains(".auto.tfvars"));
        let mut inputs = Inputs::default();
        let env_vars = &self.snapshot.options.env_vars;
        for (name, text) in env_vars.variables.iter().filter(|(name, _)| module.variables.contains_key(*name)) {
            let value = command_line_value(module, name, text).marked(env_vars.marks);
            inputs.values.push(Input { name: name.clone(), value });
        }
        automatic.iter().for_each(|path| inputs.load(module, self.source(path), true));
        self.settings(&module.dir).var_files.iter().for_each(|path| inputs.load(module, self.source(path), false));
        for given in &self.snapshot.options.inputs {
            match given {
                GivenInput::Value(name, text) => {
                    inputs.values.push(Input { name: name.clone(), value: command_line_value(module, name, text) })
                }
                GivenInput::File(path) => match self.source(&normalize(&module.dir.join(path))) {
                    source if source.is_missing => inputs.missing_choices.push(path.clone()),
                    source => inputs.load(module, source, false),
                },
            }
        }
        if let Some(path) = &environment.var_file {
            inputs.load(module, self.source(path), false);
        }
        inputs
    }

    /// `terraform.workspace`, if anything names one.
    pub fn workspace(&self, root: &Path) -> Option<Value> {
        let options = &self.snapshot.options;
        let from_environment =
            || Some(Value::string(options.env_vars.workspace.as_deref()?).marked(options.env_vars.marks));
        let selected = || {
            let name = self.text(&options.env_vars.data_dir(root).join("environment")).ok()?;
            // `default` is what is selected when nobody has chosen, and many roots do not work in it.
            (!matches!(name.trim(), "" | "default")).then(|| Value::string(name.trim()))
        };
        let chosen = options.workspace.clone().map(Value::string);
        chosen
            .or_else(from_environment)
            .or_else(|| self.settings(root).workspace.clone().map(Value::string))
            .or_else(selected)
    }
}
