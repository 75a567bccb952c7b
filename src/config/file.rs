//! The kinds of file in a module's folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Dialect, json, language};
use crate::paths::file_name;
use crate::syntax::{self, Block, Expr, File, FileId, Span, SyntaxError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Configuration,
    Variables,
    Test,
    /// The mock data that a test's `mock_provider` names with `source`.
    Mock,
    /// The `list` blocks of `terraform query`.
    Query,
    /// A Stack's components. Such files make a module of a folder that has no other.
    Component,
    /// A Stack's deployments.
    Deployment,
    /// HCL of another program, such as Nomad or Terragrunt.
    OtherHcl,
    /// Anything else, which a configuration may read or render.
    Other,
}

impl FileKind {
    pub fn of(path: &Path) -> FileKind {
        let name = file_name(path);
        let native = name.strip_suffix(".json").unwrap_or(name);
        let ends = |suffixes: &[&str]| suffixes.iter().any(|suffix| native.ends_with(suffix));
        if ends(&[".tf", ".tofu"]) && !name.starts_with('.') {
            FileKind::Configuration
        } else if ends(&[".tfvars"]) {
            FileKind::Variables
        } else if let Some(kind) = FileKind::with_second_ending(name) {
            kind
        } else if native == name && ends(&[".hcl", ".nomad", ".tfbackend", ".tf"]) {
            FileKind::OtherHcl
        } else {
            FileKind::Other
        }
    }

    /// The kinds that are named like `main.tftest.hcl` or `main.tftest.json`.
    fn with_second_ending(name: &str) -> Option<FileKind> {
        let stem = name.strip_suffix(".hcl").or(name.strip_suffix(".json"))?;
        Some(match stem.rsplit_once('.')?.1 {
            "tftest" | "tofutest" => FileKind::Test,
            "tfmock" => FileKind::Mock,
            "tfquery" => FileKind::Query,
            "tfcomponent" => FileKind::Component,
            "tfdeploy" => FileKind::Deployment,
            _ => return None,
        })
    }

    /// True if the blocks of such files are a module's declarations.
    pub fn declares(self) -> bool {
        matches!(self, FileKind::Configuration | FileKind::Component)
    }

    /// True if it has a language of its own, against which each file is checked by itself.
    pub fn has_own_language(self) -> bool {
        matches!(self, FileKind::Mock | FileKind::Query | FileKind::Component | FileKind::Deployment)
    }

    /// The blocks that such a file may have, if the language decides that.
    pub fn spec(self) -> Option<&'static language::BlockSpec> {
        match self {
            FileKind::Configuration => Some(&language::CONFIGURATION),
            FileKind::Test => Some(&language::TEST_FILE),
            FileKind::Mock => Some(&language::MOCK_FILE),
            FileKind::Query => Some(&language::QUERY_FILE),
            FileKind::Component => Some(&language::COMPONENT_FILE),
            FileKind::Deployment => Some(&language::DEPLOYMENT_FILE),
            FileKind::Variables | FileKind::OtherHcl | FileKind::Other => None,
        }
    }
}

/// The name of the file that an OpenTofu file takes the place of. Absent for any other file.
fn shadowed_by(path: &Path) -> Option<String> {
    let name = file_name(path);
    let twins = [
        (".tofu", ".tf"),
        (".tofu.json", ".tf.json"),
        (".tofutest.hcl", ".tftest.hcl"),
        (".tofutest.json", ".tftest.json"),
    ];
    twins.iter().find_map(|(tofu, tf)| Some(format!("{}{tf}", name.strip_suffix(tofu)?)))
}

/// The files among `paths` that count. Terraform does not see `x.tofu`, while to OpenTofu it shadows `x.tf`.
pub fn active_files(paths: &[PathBuf], dialect: Option<Dialect>) -> impl Iterator<Item = &PathBuf> {
    let shadowed: Vec<PathBuf> =
        paths.iter().filter_map(|path| Some(path.with_file_name(shadowed_by(path)?))).collect();
    paths.iter().filter(move |path| match dialect {
        Some(Dialect::Terraform) => shadowed_by(path).is_none(),
        _ => !shadowed.contains(path),
    })
}

pub struct SourceFile {
    pub path: PathBuf,
    pub kind: FileKind,
    /// The body of a JSON file is made of blocks here, like that of a native one.
    pub syntax: File,
    /// There is no such file, as when a link leads nowhere. `syntax` has an error that says so.
    pub is_missing: bool,
    /// It is off limits, which is no mistake. `syntax` has an error that says so.
    pub is_outside: bool,
}

impl SourceFile {
    /// Completes a sentence about a file or a folder that is off limits.
    pub const OUTSIDE: &str = "is outside the repository, and `--allow-read` does not name its folder";

    pub fn parse(id: FileId, path: PathBuf, text: Arc<str>) -> SourceFile {
        let kind = FileKind::of(&path);
        let is_json = file_name(&path).ends_with(".json");
        let mut syntax =
            if is_json { syntax::parse_json(id, text, kind != FileKind::Variables) } else { syntax::parse(id, text) };
        match kind {
            FileKind::Variables => unquote_errors(&mut syntax),
            _ if is_json && let Some(spec) = kind.spec() => json::lower(&mut syntax, spec),
            _ => {}
        }
        SourceFile { path, kind, syntax, is_missing: false, is_outside: false }
    }

    /// The same file with another text. It keeps the parts of the tree that the edit leaves alone.
    pub fn edited(&self, text: Arc<str>) -> SourceFile {
        if self.kind == FileKind::Variables || self.name().ends_with(".json") {
            return SourceFile::parse(self.syntax.id, self.path.clone(), text);
        }
        let syntax = syntax::reparse(&self.syntax, text);
        SourceFile { path: self.path.clone(), kind: self.kind, syntax, is_missing: false, is_outside: false }
    }

    /// Stands for a file that could not be read.
    pub fn unreadable(id: FileId, path: PathBuf, message: String) -> SourceFile {
        let mut syntax = syntax::parse(id, "".into());
        syntax.errors.push(SyntaxError { span: Span::new(id, 0, 0), message });
        SourceFile { kind: FileKind::of(&path), path, syntax, is_missing: false, is_outside: false }
    }

    pub fn missing(id: FileId, path: PathBuf) -> SourceFile {
        let message = "this file cannot be read: it does not exist".into();
        SourceFile { is_missing: true, ..SourceFile::unreadable(id, path, message) }
    }

    pub fn outside(id: FileId, path: PathBuf) -> SourceFile {
        let message = format!("this file is not read: it {}", SourceFile::OUTSIDE);
        SourceFile { is_outside: true, ..SourceFile::unreadable(id, path, message) }
    }

    pub fn name(&self) -> &str {
        file_name(&self.path)
    }

    pub fn is_override(&self) -> bool {
        let stem = self.name().trim_end_matches(".json").rsplit_once('.').map_or("", |(stem, _)| stem);
        stem == "override" || stem.ends_with("_override")
    }

    pub fn is_opentofu(&self) -> bool {
        shadowed_by(&self.path).is_some()
    }

    /// The blocks around `span`, outermost first.
    pub fn blocks_around(&self, span: Span) -> Vec<&Arc<Block>> {
        std::iter::successors(self.syntax.body.block_around(span), |block| block.body.block_around(span)).collect()
    }

    pub fn attribute_around(&self, span: Span) -> Option<&Arc<syntax::Attribute>> {
        self.syntax.body.nested_attribute_around(span)
    }

    /// The expressions around `span`, outermost first.
    pub fn exprs_around(&self, span: Span) -> Vec<&Expr> {
        self.attribute_around(span).into_iter().flat_map(|attribute| attribute.value.around(span)).collect()
    }

    /// The innermost expression whose span is exactly `span`.
    pub fn expr_at(&self, span: Span) -> Option<&Expr> {
        self.exprs_around(span).into_iter().rfind(|expr| expr.span == span)
    }
}

/// Takes stray words out of the syntax errors of a tfvars file, where one may be a password that lacks its quotes.
fn unquote_errors(file: &mut File) {
    for error in &mut file.errors {
        let word = file.text.get(error.span.range()).unwrap_or_default();
        if word.contains(char::is_alphanumeric) && file.body.attribute(word).is_none() {
            error.message = error.message.replace(&format!("`{word}`"), "this word");
        }
    }
}
