//! What a run took from outside its modules' text, in a form that two revisions can be compared by.

use std::collections::BTreeMap;
use std::path::Path;

use smol_str::SmolStr;

use super::possible_reads::{PossibleReads, possible_reads};
use crate::address::{Address, Mention, Name};
use crate::analysis::{AssumedRead, FilesRead, Loader, Request, Run};
use crate::config::Module;
use crate::plan::{Subject, Undecided};
use crate::syntax::Step;
use crate::value::{Term, Value};

#[derive(Default, PartialEq)]
pub struct Footprint {
    files: FilesRead,
    possible_reads: PossibleReads,
    /// The given values of the variables that the root declares.
    variables: BTreeMap<SmolStr, Digest>,
    /// For each data source, without its keys, the outputs that it takes from other roots.
    outputs: BTreeMap<Address, BTreeMap<(SmolStr, SmolStr), Digest>>,
    workspace: Option<Digest>,
}

/// Stands for a value, even one with a part that equals nothing.
#[derive(Clone, Copy, PartialEq)]
pub struct Digest {
    term: Term,
    /// If this is false, two values with this digest may still differ.
    is_whole: bool,
}

/// How sure it is that something differs between the two revisions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edited {
    #[default]
    No,
    Perhaps,
    Yes,
}

impl Digest {
    pub fn of(value: &Value) -> Digest {
        fn of_known_parts(value: &Value) -> Term {
            value.term().unwrap_or_else(|| {
                let keys: Vec<_> = value.entries().unwrap_or_default().iter().map(|entry| &entry.key).collect();
                Term::of((keys, value.children().map(of_known_parts).collect::<Vec<_>>()))
            })
        }
        Digest { term: of_known_parts(value), is_whole: value.term().is_some() }
    }
}

impl Footprint {
    pub fn of(request: &Request, run: &Run, loader: &dyn Loader) -> Footprint {
        let declared = request.inputs.iter().filter(|input| request.module.variables.contains_key(&input.name));
        let mut footprint = Footprint {
            files: loader.files_read(),
            possible_reads: possible_reads(run, loader),
            variables: declared.map(|input| (input.name.clone(), Digest::of(&input.value))).collect(),
            outputs: BTreeMap::new(),
            workspace: request.workspace.as_ref().map(Digest::of),
        };
        run.observations.assumed.iter().for_each(|read| footprint.add_outputs(read, run));
        footprint
    }

    fn add_outputs(&mut self, read: &AssumedRead, run: &Run) {
        let Some(reader) = run.resources.iter().find(|resource| resource.address.to_string() == read.label) else {
            return;
        };
        let names = outputs_read_from(&Name::Resource(reader.name.clone()), &reader.module);
        let used = read.root.outputs.iter().filter(|output| names.as_ref().is_none_or(|all| all.contains(&output.key)));
        let digests = used.map(|output| ((read.label.clone(), output.key.clone()), Digest::of(&output.value)));
        self.outputs.entry(reader.address.without_keys()).or_default().extend(digests);
    }

    /// True if some variable's value may differ although the footprints are equal.
    pub fn has_gaps(&self) -> bool {
        self.variables.values().any(|digest| !digest.is_whole)
    }

    /// Of what both runs read, the files that have another content and the folders that have other files.
    pub(super) fn edited_paths(&self, earlier: &Footprint) -> Vec<&Path> {
        let edited = self.files.iter().filter(|(what, now)| earlier.files.get(what).is_some_and(|old| old != *now));
        edited.map(|((path, _), _)| path.as_path()).collect()
    }

    pub(super) fn doubts_about_files(&self, earlier: &Footprint) -> Vec<Undecided> {
        let reads = self.possible_reads.iter();
        let edited = reads.filter(|(path, now)| earlier.possible_reads.get(*path).is_some_and(|old| old != *now));
        let reason = "a file there has changed, and whether Terraform reads it is not known here";
        edited.map(|(path, _)| Undecided::new(Subject::Place(path.clone()), reason)).collect()
    }

    pub(super) fn variable_edited(&self, earlier: &Footprint, name: &str) -> Edited {
        match (self.variables.get(name), earlier.variables.get(name)) {
            (now, before) if now != before => Edited::Yes,
            (Some(Digest { is_whole: false, .. }), _) => Edited::Perhaps,
            _ => Edited::No,
        }
    }

    pub(super) fn has_other_outputs(&self, earlier: &Footprint, data_source: &Address) -> bool {
        self.outputs.get(data_source) != earlier.outputs.get(data_source)
    }

    pub(super) fn has_other_workspace(&self, earlier: &Footprint) -> bool {
        self.workspace != earlier.workspace
    }
}

/// The outputs that a module names, as in `data.terraform_remote_state.vpc.outputs.id`. Gives `None` if it also
/// uses them as a whole.
fn outputs_read_from(data_source: &Name, module: &Module) -> Option<Vec<SmolStr>> {
    let references = module.blocks.iter().flat_map(|block| super::edits::references_in(&block.body));
    let mentions = references.filter_map(Mention::of).filter(|mention| mention.name == *data_source);
    let output = |steps: &[Step]| {
        let mut names = steps.iter().map(Step::attribute_name).skip_while(Option::is_none);
        Some(names.nth(1)??.text.clone())
    };
    mentions.map(|mention| output(mention.rest)).collect()
}
