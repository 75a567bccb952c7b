//! Which folders are Terragrunt's units.

use std::path::{Path, PathBuf};

use crate::terragrunt::{STACK_FILE, UNIT_FILE, UnitSource};
use crate::workspace::queries::Reader;

impl Reader<'_> {
    /// The folders of the units that `files` define.
    pub fn units_among<'p>(&self, files: impl Iterator<Item = &'p PathBuf>) -> Vec<PathBuf> {
        let mut dirs = Vec::new();
        for (file, dir) in files.filter_map(|file| Some((file, file.parent()?))) {
            if file.ends_with(UNIT_FILE) {
                dirs.push(dir.to_owned());
            } else if file.ends_with(STACK_FILE) {
                dirs.extend(self.terragrunt_stack(dir).units.iter().map(|unit| unit.dir.clone()));
            }
        }
        dirs
    }

    /// The units elsewhere in the repository whose source is in or beside `folder`. They decide what is declared in it.
    pub fn units_outside(&self, folder: &Path) -> Vec<PathBuf> {
        let top = self.estate_top(folder);
        if *top == *folder {
            return Vec::new();
        }
        let mut dirs = self.units_among(self.estate_files(&top).iter().filter(|file| !file.starts_with(folder)));
        dirs.retain(|dir| {
            self.unit(dir).is_some_and(|unit| match &unit.source {
                UnitSource::Local(source) => source.starts_with(folder) || source.parent() == folder.parent(),
                _ => self.possible_sources(&unit).is_none_or(|all| all.iter().any(|source| source.starts_with(folder))),
            })
        });
        dirs
    }
}
