//! Reads Terragrunt's files as Terragrunt 1.0 does, with the one evaluator. Nothing is run: what needs a command or
//! a cloud is unknown.
//!
//! Start with [`Unit::read`]. `evaluation.rs` says what names mean in these files.

mod dependencies;
mod evaluation;
mod functions;
mod generate;
mod merging;
mod source;
mod stack;
mod unit;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use generate::GeneratedFile;
pub use source::UnitSource;
pub use stack::{Stack, read_stack};
pub use unit::Unit;

use crate::config::SourceFile;
use crate::eval::functions::{FileContent, FileError};
use crate::syntax::Span;
use crate::value::Value;

pub const UNIT_FILE: &str = "terragrunt.hcl";
pub const STACK_FILE: &str = "terragrunt.stack.hcl";
/// Terragrunt generates the units of a stack under a folder of this name.
pub const STACK_FOLDER: &str = ".terragrunt-stack";

/// All that reading a unit takes from outside. Paths are absolute, and may still have `..` in them.
pub trait Host {
    fn normalize(&self, path: &Path) -> PathBuf;
    fn source(&self, path: &Path) -> Arc<SourceFile>;
    fn read(&self, path: &Path) -> Result<FileContent, FileError>;
    fn list(&self, directory: &Path, depth: usize) -> Result<Vec<String>, FileError>;
    /// Gives `None` for a path that is off limits.
    fn exists(&self, path: &Path) -> Option<bool>;
    fn repository_of(&self, dir: &Path) -> Option<PathBuf>;
    fn environment_variable(&self, name: &str) -> Option<Value>;
    fn is_unit(&self, dir: &Path) -> bool;
    /// The outputs that the unit in `dir` has once it is applied, as an object, if they can be told.
    fn outputs_of(&self, dir: &Path) -> Option<Value>;
}

/// Where a unit is.
#[derive(Clone)]
pub struct UnitPlace {
    /// The folder that Terragrunt runs in. That of a stack's unit need not exist.
    pub dir: PathBuf,
    /// Its `terragrunt.hcl`. A stack's unit has a copy of the one at its source.
    pub file: PathBuf,
    /// What a stack gives it as `values`.
    pub values: Option<Value>,
}

/// Something for which Terragrunt would stop.
#[derive(Clone)]
pub struct UnitMistake {
    pub span: Span,
    pub message: String,
}

impl UnitPlace {
    /// The folder that holds the unit's own files.
    pub fn files_dir(&self) -> &Path {
        self.file.parent().unwrap_or(&self.dir)
    }
}
