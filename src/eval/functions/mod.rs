//! The built-in functions.
//!
//! Start with [`find`], and then read a small family such as `hashes.rs`.

mod assumptions;
mod call;
mod collections;
mod conversion;
mod csv;
mod encoding;
mod files;
mod format;
mod hashes;
mod json;
mod maps;
mod network;
mod numbers;
mod pattern;
pub mod provided;
mod regexes;
mod sequences;
mod sets;
mod signature;
mod strings;
mod time;
mod yaml_decode;
mod yaml_encode;

use std::sync::{Arc, LazyLock};

pub use network::Prefix;
pub use pattern::translate_pattern;
use rustc_hash::FxHashMap;
pub use signature::Function;

use super::Features;
use crate::syntax::{FileId, Span};

/// The files that a configuration can read. Paths are as the configuration gives them:
/// absolute, or relative to the root module.
pub trait Files {
    fn read(&self, _path: &str) -> Result<FileContent, FileError> {
        Err(FileError::NotKnownHere)
    }

    /// The regular files under a folder, down to `_depth` levels, as relative paths with `/`.
    fn list(&self, _directory: &str, _depth: usize) -> Result<Vec<String>, FileError> {
        Err(FileError::NotKnownHere)
    }

    /// Gives `None` if it is not known which folder Terraform will run in.
    fn absolute(&self, _path: &str) -> Option<String> {
        None
    }
}

#[derive(Clone, PartialEq)]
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
    pub features: Features,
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

/// What a module that defines functions needs.
mod prelude {
    pub(super) use super::CallError;
    pub(super) use super::call::{Call, Outcome, failed, invalid, within_size_limit};
    pub(super) use super::signature::{Function, any, function, number, parameter, string};
    pub(super) use crate::eval::Features;
    pub(super) use crate::value::{Data, Entry, Field, Marks, Number, Type, Unknown, Value};
}

static FUNCTIONS: LazyLock<FxHashMap<&str, Function>> = LazyLock::new(|| {
    let families = [
        assumptions::functions,
        collections::functions,
        conversion::functions,
        csv::functions,
        encoding::functions,
        files::functions,
        format::functions,
        hashes::functions,
        json::functions,
        maps::functions,
        network::functions,
        numbers::functions,
        regexes::functions,
        sequences::functions,
        sets::functions,
        strings::functions,
        time::functions,
        yaml_decode::functions,
        yaml_encode::functions,
    ];
    families.iter().flat_map(|family| family()).map(|function| (function.name, function)).collect()
});

/// `name` has no `core::` before it.
pub fn find(name: &str) -> Option<&'static Function> {
    FUNCTIONS.get(name)
}

/// All functions in no particular order, without those that Terraform has removed.
pub fn all() -> impl Iterator<Item = &'static Function> {
    FUNCTIONS.values().filter(|function| !matches!(function.name, "list" | "map"))
}
