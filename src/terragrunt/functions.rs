//! The functions that Terragrunt adds to Terraform's.
//!
//! Source: docs.terragrunt.com/reference/hcl/functions. `tests/tools/compare_terragrunt.py` holds them against 1.0.6.

use std::path::{Path, PathBuf};

use super::UNIT_FILE;
use super::evaluation::{Configuration, FileScope};
use crate::config::constants_in;
use crate::paths::{slashed, slashed_or_dot, way_to};
use crate::value::{Type, Value};

/// These run a program, or ask a cloud or the command line.
const NOT_KNOWN_HERE: [(&str, Type); 12] = [
    ("run_cmd", Type::String),
    ("sops_decrypt_file", Type::String),
    ("get_aws_account_id", Type::String),
    ("get_aws_account_alias", Type::String),
    ("get_aws_caller_identity_arn", Type::String),
    ("get_aws_caller_identity_user_id", Type::String),
    ("get_terraform_command", Type::String),
    ("get_terraform_cli_args", Type::Dynamic),
    ("get_default_retryable_errors", Type::Dynamic),
    ("get_working_dir", Type::String),
    ("get_platform", Type::String),
    ("constraint_check", Type::Bool),
];

fn path_value(path: &Path) -> Value {
    Value::string(slashed_or_dot(path))
}

fn way(to: &Path, from: &Path) -> Value {
    path_value(&way_to(to, from))
}

fn words(words: &[&str]) -> Value {
    Value::list(Type::String, words.iter().map(|word| Value::string(*word)).collect())
}

impl FileScope<'_> {
    /// Gives `None` for a function that is not Terragrunt's own.
    pub fn call(self, name: &str, arguments: &[Value]) -> Option<Result<Value, String>> {
        let reading = self.reading();
        let dir = &self.configuration.dir;
        let terms: Vec<_> = arguments.iter().map(Value::term).collect();
        let unknown = |ty: Type| reading.unknown(&format!("{name}()"), (&terms, dir), ty);
        let or_unknown = |value: Option<Value>| value.unwrap_or_else(|| unknown(Type::String));
        let text = arguments.first().and_then(Value::as_str);
        let fallback = arguments.get(1).cloned();
        let repository = || reading.host.repository_of(dir);
        Some(Ok(match name {
            "get_terragrunt_dir" => path_value(dir),
            "get_original_terragrunt_dir" => path_value(&reading.place.dir),
            "get_parent_terragrunt_dir" => or_unknown(self.include_dir(text).map(path_value)),
            "path_relative_to_include" => or_unknown(self.include_dir(text).map(|include| way(dir, include))),
            "path_relative_from_include" => or_unknown(self.include_dir(text).map(|include| way(include, dir))),
            "get_repo_root" => or_unknown(repository().map(|top| path_value(&top))),
            "get_path_from_repo_root" => or_unknown(repository().map(|top| way(dir, &top))),
            "get_path_to_repo_root" => or_unknown(repository().map(|top| way(&top, dir))),
            "get_terragrunt_source_cli_flag" => Value::string(""),
            "mark_as_read" => arguments.first()?.clone(),
            // Whoever runs Terragrunt sets one that has no default.
            "get_env" => or_unknown(text.and_then(|name| reading.host.environment_variable(name).or(fallback))),
            "find_in_parent_folders" | "read_terragrunt_config" | "read_tfvars_file"
                if text.is_none() && !arguments.is_empty() =>
            {
                unknown(Type::Dynamic)
            }
            "find_in_parent_folders" => match self.find_above(text.unwrap_or(UNIT_FILE)) {
                Some(Some(found)) => path_value(&found),
                Some(None) => return Some(fallback.ok_or_else(|| "no folder above has that file".to_owned())),
                None => unknown(Type::String),
            },
            "read_terragrunt_config" | "read_tfvars_file" => {
                let path = self.file_named(text?);
                match reading.host.exists(&reading.real_path(&path)) {
                    Some(false) => return Some(fallback.ok_or_else(|| "there is no such file".to_owned())),
                    Some(true) if name == "read_tfvars_file" => or_unknown(self.tfvars_as_json(&path)),
                    _ => self.read_configuration(&path).unwrap_or_else(|| unknown(Type::Dynamic)),
                }
            }
            "get_terraform_commands_that_need_vars" => {
                words(&["apply", "console", "destroy", "import", "plan", "push", "refresh"])
            }
            "get_terraform_commands_that_need_input" => words(&["apply", "import", "init", "plan", "refresh"]),
            "get_terraform_commands_that_need_locking" => {
                words(&["apply", "destroy", "import", "plan", "refresh", "taint", "untaint"])
            }
            "get_terraform_commands_that_need_parallelism" => words(&["apply", "plan", "destroy"]),
            _ => unknown(NOT_KNOWN_HERE.into_iter().find(|(known, _)| *known == name)?.1),
        }))
    }

    /// The folder of the included file that `name` or the place of the call means; with no include, the unit's own.
    fn include_dir(&self, name: Option<&str>) -> Option<&Path> {
        let files = &self.configuration.files;
        let file = match &files[1..] {
            _ if self.index > 0 => self.file(),
            _ if self.configuration.is_partial => return None,
            [] => return Some(&self.configuration.dir),
            [only] => only,
            several => several.iter().find(|file| Some(file.name.as_str()) == name)?,
        };
        file.source.path.parent()
    }

    /// Gives `None` if a folder that is off limits may have it. The search ends at the top of the repository.
    fn find_above(self, name: &str) -> Option<Option<PathBuf>> {
        let host = self.reading().host;
        let top = host.repository_of(&self.configuration.dir);
        for above in self.configuration.dir.ancestors().skip(1) {
            let candidate = host.normalize(&above.join(name));
            if host.exists(&self.reading().real_path(&candidate))? {
                return Some(Some(candidate));
            }
            if top.as_deref() == Some(above) {
                break;
            }
        }
        Some(None)
    }

    /// A folder stands for its `terragrunt.hcl`.
    fn file_named(self, path: &str) -> PathBuf {
        let host = self.reading().host;
        let path = host.normalize(&self.configuration.dir.join(path));
        let inside = path.join(UNIT_FILE);
        if host.exists(&inside) == Some(true) { inside } else { path }
    }

    fn read_configuration(self, path: &Path) -> Option<Value> {
        let read = || {
            let configuration = Configuration::read(self.reading(), path).filter(|read| !read.is_partial)?;
            Some(configuration.own().as_object(configuration.inputs().to_value()))
        };
        let value =
            self.configuration.once(0, slashed(path).into(), || read().unwrap_or_else(|| Value::opaque(Type::Dynamic)));
        value.is_known().then_some(value)
    }

    fn tfvars_as_json(self, path: &Path) -> Option<Value> {
        let file = self.reading().host.source(&self.reading().real_path(path));
        let values = constants_in(&file.syntax.body);
        (file.syntax.errors.is_empty() && values.is_wholly_known()).then(|| Value::string(values.to_json().to_string()))
    }
}
