//! The files that a provider reads by itself, so that editing one changes the plan though no argument changes.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};

use crate::analysis::{Loader, Request, ResourceInstance};
use crate::eval::functions::FileError;
use crate::schema::CONVENTIONS;
use crate::value::{Term, Type, Value};

/// A folder with more files is not read, as that would be repeated after each keystroke.
const MAX_FILES: usize = 2_000;

pub struct LocalFiles<'a> {
    loader: &'a dyn Loader,
    /// Providers run in the root module's folder.
    root: PathBuf,
}

impl<'a> LocalFiles<'a> {
    pub fn new(request: &Request, loader: &'a dyn Loader) -> LocalFiles<'a> {
        LocalFiles::under(&request.module.dir, loader)
    }

    pub fn under(root: &Path, loader: &'a dyn Loader) -> LocalFiles<'a> {
        LocalFiles { loader, root: root.to_owned() }
    }

    /// A digest of the file or the folder at a path from the root, if it can be read.
    pub fn digest_of_all(&self, path: &str) -> Option<Term> {
        self.digest_of(&self.root.join(path), &GlobSet::empty()).ok()
    }

    /// A digest of the files that the instance reads: absent if there are none, unknown if some cannot be read.
    pub fn digest(&self, resource: &ResourceInstance) -> Option<Value> {
        let mut paths: Vec<&str> = Vec::new();
        if resource.schema.is_some() {
            let values = CONVENTIONS.path_arguments(&resource.name).iter();
            let values = values.filter_map(|name| resource.body.get(name));
            paths.extend(values.flat_map(|value| value.children().chain([value])).filter_map(Value::as_str));
        } else {
            // Nothing is known of such a provider, so it may read whatever looks like a relative path.
            resource.body.visit_arguments(&mut |argument| {
                paths.extend(argument.value.as_str().filter(|text| looks_like_a_path(text)));
            });
        }
        let excludes = resource
            .body
            .get(&CONVENTIONS.path_exclusions)
            .into_iter()
            .flat_map(Value::children)
            .filter_map(Value::as_str);
        let glob = |pattern| GlobBuilder::new(pattern).literal_separator(true).build().ok();
        let excludes = GlobSet::new(excludes.filter_map(glob)).unwrap_or_default();
        let mut digests = Vec::new();
        for path in paths.into_iter().filter(|path| !path.is_empty()) {
            match self.digest_of(&self.root.join(path), &excludes) {
                Ok(digest) => digests.push(digest),
                Err(FileError::Missing) => {}
                // A program or a chart may be named by a path of the machine, which no revision changes.
                Err(FileError::NotKnownHere) if Path::new(path).has_root() => {}
                Err(_) => return Some(Value::opaque(Type::String)),
            }
        }
        (!digests.is_empty()).then(|| Value::string(format!("{:?}", Term::of(digests))))
    }

    fn digest_of(&self, path: &Path, excludes: &GlobSet) -> Result<Term, FileError> {
        let content = |path: &Path| Ok(Term::of(self.loader.read(path)?.bytes));
        let mut names = self.loader.list(path, usize::MAX)?;
        if names.is_empty() {
            return content(path);
        }
        let is_left_out = |part: &Path| part.ends_with(".git") || part != Path::new("") && excludes.is_match(part);
        names.retain(|name| !Path::new(name).ancestors().any(is_left_out));
        if names.len() > MAX_FILES {
            return Err(FileError::PastLimit(format!("{MAX_FILES} files")));
        }
        let contents = names.iter().map(|name| content(&path.join(name))).collect::<Result<Vec<_>, _>>()?;
        Ok(Term::of((names, contents)))
    }
}

pub fn looks_like_a_path(text: &str) -> bool {
    let is_one_word = !text.contains(['\n', ':', '*']) && text.len() < 256;
    is_one_word && text.contains('/') && !text.starts_with('/') && text.contains(char::is_alphanumeric)
}
