//! The environments that the usual layouts of tfvars files suggest.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use smol_str::SmolStr;

use crate::config::FileKind;
use crate::paths::file_name;
use crate::terragrunt::UNIT_FILE;
use crate::workspace::file_id;
use crate::workspace::project::{Environment, is_automatic, stem_of};
use crate::workspace::queries::Reader;

/// How deep below a folder tfvars files are looked for, and how far above a root.
const MAX_DEPTH: usize = 3;
/// A file or a folder with such a name is for every environment, or for every root.
const SHARED_NAMES: [&str; 10] =
    ["common", "shared", "global", "globals", "defaults", "base", "all", "secret", "secrets", "general"];
/// A folder that keeps the tfvars files of other folders' roots has one of these in its name.
const VARIABLE_FOLDER_WORDS: [&str; 7] = ["var", "env", "conf", "param", "setting", "input", "value"];

fn is_shared(name: &str) -> bool {
    SHARED_NAMES.contains(&name.trim_start_matches('_'))
}

impl Reader<'_> {
    /// The tfvars files in `dir`, and in the folders below it that are no modules.
    fn var_files_below(&self, dir: &Path) -> Arc<[PathBuf]> {
        self.memoized(&self.estate().var_files_below, file_id(dir), |reader| {
            let mut files = Vec::new();
            reader.collect_var_files(dir, MAX_DEPTH, &mut files);
            files.into()
        })
    }

    fn collect_var_files(&self, dir: &Path, depth: usize, files: &mut Vec<PathBuf>) {
        files.extend(self.files_in(dir, FileKind::Variables));
        if depth == 0 {
            return;
        }
        for entry in self.listing(dir).iter().filter(|entry| entry.is_folder && !entry.is_link) {
            let name = file_name(&entry.path);
            let is_skipped = name.starts_with('.')
                || matches!(name, "node_modules" | "test" | "tests") && depth == MAX_DEPTH && !is_variable_folder(dir);
            if !is_skipped
                && self.files_in(&entry.path, FileKind::Configuration).is_empty()
                && !self.has_file(&entry.path.join(UNIT_FILE))
            {
                self.collect_var_files(&entry.path, depth - 1, files);
            }
        }
    }

    /// `prod.tfvars`, `envs/prod.tfvars` or `envs/prod/*.tfvars` in the root's own folder.
    pub(super) fn environments_below(&self, dir: &Path) -> Vec<Environment> {
        let module = self.module(dir);
        // Such a folder only holds the declarations that other roots link to, beside their values.
        if is_variable_folder(dir) && module.blocks.iter().all(|block| block.kind.text == "variable") {
            return Vec::new();
        }
        let settings = self.settings(dir);
        let mut files = self.var_files_below(dir).to_vec();
        files.retain(|path| !settings.always_applies(dir, path) && !settings.excludes(path));
        let mut by_name: BTreeMap<(SmolStr, &Path), Vec<PathBuf>> = BTreeMap::new();
        for path in &files {
            let (name, place) = name_below(dir, path, &files);
            by_name.entry((name.into(), place)).or_default().push(path.clone());
        }
        let has_others = by_name.keys().any(|(name, _)| !is_shared(name));
        let shared: Vec<_> = by_name.extract_if(.., |(name, _), _| has_others && is_shared(name)).collect();
        let environment = |((name, place), own): (&(SmolStr, &Path), &Vec<PathBuf>)| {
            let is_ambiguous = by_name.keys().filter(|(other, _)| other == name).count() > 1;
            let folder =
                place.strip_prefix(dir).unwrap_or(place).iter().map(|step| format!("{}/", step.to_string_lossy()));
            let name = if is_ambiguous { format!("{}{name}", folder.collect::<String>()).into() } else { name.clone() };
            let beside = shared.iter().filter(|((_, above), _)| place.starts_with(above)).flat_map(|(_, files)| files);
            let mut var_files: Vec<PathBuf> = beside.chain(own).cloned().collect();
            var_files.sort_by_key(|path| !is_shared(stem_of(path)) && own.contains(path));
            Environment { name: Some(name), var_files, ..Default::default() }
        };
        by_name.iter().map(environment).collect()
    }

    /// `variables/prod/ROOT.tfvars`, `variables/prod/ROOT/*.tfvars` or `variables/ROOT/prod.tfvars`, in the nearest
    /// folder above the root that has any.
    pub(super) fn environments_beside(&self, dir: &Path) -> Vec<Environment> {
        let top = self.estate_top(dir);
        for above in dir.ancestors().skip(1).take(MAX_DEPTH + 1).take_while(|above| above.starts_with(&top)) {
            let listing = self.listing(above);
            let folders =
                listing.iter().filter(|entry| entry.is_folder && is_variable_folder(&entry.path) && entry.path != dir);
            let mut found =
                folders.map(|entry| environments_in(&entry.path, &self.var_files_below(&entry.path), file_name(dir)));
            if let Some(environments) = found.find(|environments| !environments.is_empty()) {
                return environments;
            }
        }
        Vec::new()
    }
}

fn is_variable_folder(folder: &Path) -> bool {
    let name = file_name(folder).to_lowercase();
    !name.starts_with('.') && VARIABLE_FOLDER_WORDS.iter().any(|word| name.contains(word))
}

/// The environment that a file below the root is for, and the folder in which that name stands. A folder names it
/// if the file's own name says nothing, or if its sibling folders have a file of the same name.
fn name_below<'p>(dir: &Path, path: &'p Path, all: &[PathBuf]) -> (&'p str, &'p Path) {
    let folder = path.parent().unwrap_or(path);
    if folder == dir {
        return (stem_of(path), folder);
    }
    let above = folder.parent().unwrap_or(folder);
    let has_twin = |other: &PathBuf| {
        other != path && other.file_name() == path.file_name() && other.parent().and_then(Path::parent) == Some(above)
    };
    let is_in_variable_folder = above != dir && is_variable_folder(above);
    let is_named_by_folder =
        is_automatic(path) || is_in_variable_folder || !is_variable_folder(folder) && all.iter().any(has_twin);
    if is_named_by_folder { (file_name(folder), above) } else { (stem_of(path), folder) }
}

/// The environments that `files`, which are under `folder`, give the root with this name.
fn environments_in(folder: &Path, files: &[PathBuf], root: &str) -> Vec<Environment> {
    let mut own: BTreeMap<&str, Vec<PathBuf>> = BTreeMap::new();
    for path in files {
        match steps_of(folder, path)[..] {
            [environment, name] | [environment, name, _] if name == root => {
                own.entry(environment).or_default().push(path.clone())
            }
            [name, environment] if name == root => own.entry(environment).or_default().push(path.clone()),
            _ => {}
        }
    }
    let for_every_environment: Vec<PathBuf> =
        own.extract_if(.., |name, _| is_shared(name)).flat_map(|(_, files)| files).collect();
    let environment = |(name, own): (&str, Vec<PathBuf>)| {
        let is_for_every_root = |path: &&PathBuf| match steps_of(folder, path)[..] {
            [stem] => is_shared(stem) || stem == name,
            [environment, stem] => {
                (environment == name || is_shared(environment))
                    && (is_shared(stem) || stem == name || stem == "terraform")
            }
            _ => false,
        };
        let shared: Vec<PathBuf> =
            files.iter().filter(is_for_every_root).filter(|path| !own.contains(path)).cloned().collect();
        let var_files = [&shared[..], &for_every_environment, &own].concat();
        Environment { name: Some(name.into()), var_files, shared_files: shared, workspace: None }
    };
    own.into_iter().map(environment).collect()
}

/// The folders from `folder` to the file, and then its stem.
fn steps_of<'p>(folder: &Path, path: &'p Path) -> Vec<&'p str> {
    let folders = path.parent().and_then(|parent| parent.strip_prefix(folder).ok()).into_iter().flatten();
    folders.filter_map(|step| step.to_str()).chain([stem_of(path)]).collect()
}
