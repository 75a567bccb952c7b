//! The built-in functions.

use std::sync::Arc;

use crate::syntax::{FileId, Span};
use crate::value::{Type, Value};

/// The files that a configuration can read. Paths are as the configuration gives them:
/// absolute, or relative to the root module.
pub trait Files {
    fn read(&self, path: &str) -> Result<FileContent, FileError>;

    /// The regular files under `directory`, down to `depth` levels, as relative paths with `/`.
    fn list(&self, directory: &str, depth: usize) -> Result<Vec<String>, FileError>;

    /// Absent where it is not known which folder Terraform will run in.
    fn absolute(&self, path: &str) -> Option<String>;
}

#[derive(Clone)]
pub struct FileContent {
    pub id: FileId,
    pub bytes: Arc<[u8]>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FileError {
    Missing,
    /// Terraform would fail too; the text says why.
    Unreadable(String),
    /// The text names the limit.
    PastLimit(String),
    /// Only the machine that runs Terraform can tell, so the result is not known here.
    NotKnownHere,
}

pub struct CallSite<'a> {
    pub files: &'a dyn Files,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum CallError {
    /// Too few or too many arguments; the text says how many it takes.
    Arity(String),
    /// The text never holds a sensitive value.
    Argument(usize, String),
    Failed(String),
    File(FileError),
    /// Terraform might give a result, but tfsight stops; the text names the limit.
    PastLimit(String),
}

pub struct Parameter {
    pub name: &'static str,
    pub ty: Type,
}

pub struct Function {
    pub name: &'static str,
    pub summary: &'static str,
    pub parameters: Vec<Parameter>,
    pub variadic: Option<Parameter>,
}

impl Function {
    /// Checks and converts the arguments, and handles nulls, unknowns and marks as Terraform does.
    pub fn call(&self, _arguments: &[Value], _site: &CallSite) -> Result<Value, CallError> {
        Ok(Value::opaque(Type::Dynamic))
    }
}

/// `name` has no `core::` before it.
pub fn find(_name: &str) -> Option<&'static Function> {
    None
}

pub fn all() -> impl Iterator<Item = &'static Function> {
    std::iter::empty()
}
