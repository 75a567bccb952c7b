//! The values of a root's variables, in Terraform's order of precedence.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::{EnvVars, Environment, GivenInput, Options};
use crate::analysis::Input;
use crate::config::{FileKind, Module, SourceFile, header};
use crate::eval::constant;
use crate::paths::file_name;
use crate::rules::VarFile;
use crate::syntax::{FileId, SyntaxError, parse_expression};
use crate::terragrunt::Unit;
use crate::value::{Term, Type, Unknown, UnknownKind, Value};
use crate::workspace::estate::{as_environment, inputs_of_unit, unknown_arguments_of_unit};
use crate::workspace::normalize;
use crate::workspace::queries::Reader;

/// True if Terraform loads a tfvars file of this name by itself.
pub fn is_automatic(path: &Path) -> bool {
    let name = file_name(path).trim_end_matches(".json");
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
        self.files.push(VarFile { source, automatic, is_shared: false });
    }
}

/// Text is a string, unless the variable's declared type needs more.
pub fn command_line_value(module: &Module, name: &str, text: &str) -> Value {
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

fn command_line_input(module: &Module, name: &SmolStr, text: &str) -> Input {
    Input { name: name.clone(), value: command_line_value(module, name, text) }
}

fn environment_inputs(env_vars: &EnvVars, module: &Module) -> impl Iterator<Item = Input> {
    env_vars.variables.iter().map(|(name, text)| Input {
        name: name.clone(),
        value: command_line_value(module, name, text).marked(env_vars.marks),
    })
}

impl Reader<'_> {
    /// The inputs of the root in `dir`, in the chosen environment.
    pub fn inputs(&self, dir: &Path) -> Inputs {
        self.inputs_given(dir, &self.chosen_environment(dir), &self.snapshot.options)
    }

    pub fn inputs_given(&self, dir: &Path, environment: &Environment, given: &Options) -> Inputs {
        let module = &self.root_module(dir);
        let unit = self.unit_with_outputs(dir);
        let mut inputs = Inputs::default();
        if module.is_stack() {
            return Inputs { values: self.inputs_of_deployment(module, environment), ..inputs };
        }
        inputs.values.extend(unit.iter().flat_map(|unit| inputs_of_unit(unit, module)));
        let from_environment = environment_inputs(&given.env_vars, module);
        inputs.values.extend(from_environment.filter(|input| module.variables.contains_key(&input.name)));
        self.automatic_files(module, unit.as_deref())
            .iter()
            .for_each(|path| inputs.load(module, self.source(path), true));
        if let Some(unit) = &unit {
            inputs.values.extend(as_environment(&unit.arguments.variables, module));
            self.load_files(&mut inputs, module, &unit.arguments.var_files, |path| {
                !path.starts_with(unit.place.files_dir())
            });
            inputs.values.extend(unknown_arguments_of_unit(unit, module));
        }
        self.load_files(&mut inputs, module, &self.settings(dir).var_files, |_| false);
        // What is given goes on top of the chosen environment. The others, which only a check runs, keep their values.
        let is_chosen = environment.name == given.environment;
        let is_shared = |path: &PathBuf| environment.shared_files.contains(path);
        if is_chosen {
            self.load_files(&mut inputs, module, &environment.var_files, is_shared);
        }
        for input in &given.inputs {
            match input {
                GivenInput::Value(name, text) => inputs.values.push(command_line_input(module, name, text)),
                GivenInput::File(path) => match self.source(&normalize(&dir.join(path))) {
                    source if source.is_missing => inputs.missing_choices.push(path.clone()),
                    source => inputs.load(module, source, false),
                },
            }
        }
        if !is_chosen {
            self.load_files(&mut inputs, module, &environment.var_files, is_shared);
        }
        inputs
    }

    /// What `terraform test` in `dir` offers to `module`, for a test file in `test_dir`. No environment applies.
    pub fn inputs_of_test(&self, dir: &Path, test_dir: &Path, module: &Module) -> Inputs {
        let given = &self.snapshot.options;
        let mut inputs = Inputs::default();
        inputs.values.extend(environment_inputs(&given.env_vars, module));
        let load_automatic = |inputs: &mut Inputs, folder: &Path| {
            let files = self.automatic_files(&self.module(folder), None);
            files.iter().for_each(|path| inputs.load(module, self.source(path), true));
        };
        load_automatic(&mut inputs, dir);
        for given in &given.inputs {
            match given {
                GivenInput::Value(name, text) => inputs.values.push(command_line_input(module, name, text)),
                GivenInput::File(path) if path.is_absolute() => inputs.load(module, self.source(path), false),
                // An editor's choice is for the preview.
                GivenInput::File(_) => {}
            }
        }
        if test_dir != dir {
            load_automatic(&mut inputs, test_dir);
        }
        inputs
    }

    /// The tfvars files that Terraform loads by itself, in its order.
    fn automatic_files(&self, module: &Module, unit: Option<&Unit>) -> Vec<PathBuf> {
        let mut files = unit.map(|unit| self.automatic_files_of_unit(unit)).unwrap_or_default();
        let mut of_module = self.files_in(&module.dir, FileKind::Variables);
        of_module.retain(|path| is_automatic(path) && files.iter().all(|own| own.file_name() != path.file_name()));
        files.extend(of_module);
        files.sort_by_key(|path| (file_name(path).contains(".auto.tfvars"), file_name(path).to_owned()));
        files
    }

    fn load_files(
        &self,
        inputs: &mut Inputs,
        module: &Module,
        paths: &[PathBuf],
        is_shared: impl Fn(&PathBuf) -> bool,
    ) {
        for path in paths {
            inputs.load(module, self.source(path), false);
            inputs.files.last_mut().into_iter().for_each(|file| file.is_shared = is_shared(path));
        }
    }

    /// `terraform.workspace`, if anything names one.
    pub fn workspace(&self, root: &Path, environment: &Environment, given: &Options) -> Option<Value> {
        let from_environment =
            || Some(Value::string(given.env_vars.workspace.as_deref()?).marked(given.env_vars.marks));
        let selected = || {
            let name = self.text(&given.env_vars.data_dir(root).join("environment")).ok()?;
            // `default` is what is selected when nobody has chosen, and many roots do not work in it.
            (!matches!(name.trim(), "" | "default")).then(|| Value::string(name.trim()))
        };
        let of_cloud = || {
            let cloud = self.module(root).backend().filter(|backend| backend.kind == "cloud")?;
            cloud.of_workspaces("name").filter(|name| name.as_str().is_some()).cloned()
        };
        let chosen = given.workspace.clone().or(environment.workspace.clone()).map(Value::string);
        chosen
            .or_else(from_environment)
            .or_else(|| self.settings(root).workspace.clone().map(Value::string))
            .or_else(selected)
            .or_else(of_cloud)
    }
}
