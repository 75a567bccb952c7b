//! The editor's settings for tfsight.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use crate::config::Dialect;
use crate::ide::inlay_hints;
use crate::logging::LogLevel;
use crate::workspace::{GivenInput, Options, read_schemas};

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub trusted: bool,
    pub auto_fetch: bool,
    pub dialect: Option<Dialect>,
    /// Looked for in each root.
    pub var_file: Option<PathBuf>,
    pub environment: Option<String>,
    pub workspace: Option<String>,
    pub schemas: Vec<PathBuf>,
    pub inlay_hints: inlay_hints::Options,
    pub code_lens: CodeLens,
    pub log_level: Option<LogLevel>,
}

#[derive(Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct CodeLens {
    pub references: bool,
    pub plan: bool,
    pub tests: bool,
}

impl Default for CodeLens {
    fn default() -> CodeLens {
        CodeLens { references: true, plan: true, tests: true }
    }
}

/// Where settings come from, the weakest first.
#[derive(Clone, Copy)]
pub enum Layer {
    Initialization,
    Configuration,
    /// The inputs picked with `tfsight.selectInputs`.
    Chosen,
}

#[derive(Default)]
pub struct Layers([Value; 3]);

impl Layers {
    /// Takes the section `tfsight`, or an object that holds it.
    pub fn set(&mut self, layer: Layer, given: &Value) {
        let given = given.get("tfsight").unwrap_or(given);
        match layer {
            Layer::Chosen => overlay(&mut self.0[layer as usize], given),
            _ => self.0[layer as usize] = given.clone(),
        }
    }

    /// A setting that is wrong keeps its default, and gets a message.
    pub fn settings(&self) -> (Settings, Vec<String>) {
        let mut merged = serde_json::json!({});
        self.0.iter().for_each(|layer| overlay(&mut merged, layer));
        let mut problems = Vec::new();
        if let Value::Object(fields) = &mut merged {
            fields.retain(|name, value| {
                // An editor writes the empty text for a setting that is not made.
                if value == "" {
                    return false;
                }
                let Err(mistake) = Settings::deserialize(serde_json::json!({ name: value })) else { return true };
                problems.push(format!("The setting `tfsight.{name}` is ignored: {mistake}."));
                false
            });
        }
        (Settings::deserialize(merged).unwrap_or_default(), problems)
    }
}

fn overlay(base: &mut Value, over: &Value) {
    for (name, value) in over.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        match &mut base[name] {
            inner @ Value::Object(_) if value.is_object() => overlay(inner, value),
            // Lua cannot tell an empty object from an empty list.
            _ if value.as_array().is_some_and(Vec::is_empty) && name != "schemas" => {}
            other => *other = value.clone(),
        }
    }
}

impl Settings {
    /// True if the two differ at most in what is shown, and not in what is analysed.
    pub fn analyses_like(&self, other: &Settings) -> bool {
        *self
            == Settings {
                inlay_hints: self.inlay_hints,
                code_lens: self.code_lens.clone(),
                log_level: self.log_level,
                auto_fetch: self.auto_fetch,
                ..other.clone()
            }
    }

    /// Schema files are found from `base`.
    pub fn options(&self, base: &Path, problems: &mut Vec<String>) -> Options {
        let read = |path: &PathBuf| {
            read_schemas(&base.join(path))
                .inspect_err(|error| {
                    problems.push(format!("The schema file {} cannot be read: {error:#}.", path.display()))
                })
                .ok()
        };
        Options {
            inputs: self.var_file.iter().cloned().map(GivenInput::File).collect(),
            schemas: self.schemas.iter().filter_map(read).flatten().collect(),
            dialect: self.dialect,
            workspace: self.workspace.as_deref().map(Into::into),
            environment: self.environment.as_deref().map(Into::into),
            trusted: self.trusted,
            ..Options::of_this_process()
        }
    }
}
