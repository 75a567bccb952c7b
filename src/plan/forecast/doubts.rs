//! What a forecast lacks as a whole: values for variables, and knowledge of providers.

use std::collections::BTreeMap;

use crate::address::{Mode, ProviderAddress};
use crate::analysis::{Request, Run};
use crate::plan::{Subject, Undecided};
use crate::schema::{SelectedSchema, VersionFit};

pub fn unset_variables(request: &Request) -> Vec<Undecided> {
    let is_given = |name: &str| request.inputs.iter().any(|input| input.name == name);
    let unset = request.module.variables.iter().filter(|(name, variable)| variable.is_required() && !is_given(name));
    let reason = "it has no value; give one with --var or --var-file";
    unset.map(|(name, _)| Undecided::new(Subject::Variable(name.clone()), reason)).collect()
}

pub fn doubtful_providers(run: &Run) -> Vec<Undecided> {
    let managed = run.certain_resources().filter(|resource| resource.name.mode == Mode::Managed);
    let providers: BTreeMap<_, _> = managed.map(|resource| (&resource.provider_source, &resource.provider)).collect();
    let doubt = |(source, selected): (&ProviderAddress, &Option<SelectedSchema>)| {
        let reason = match selected.as_ref().map(|selected| (selected.facts_fit, selected.schema.facts_version())) {
            None => "it has no schema here, so only the arguments that are written are shown and compared; \
                     --schema or `tfsight trust` gives one"
                .to_owned(),
            Some((VersionFit::Exact | VersionFit::Allowed, _)) => return None,
            Some((_, None)) => "its defaults, and which changes replace a resource, are not known".to_owned(),
            Some((_, Some(version))) => {
                format!("defaults and replacements are those of version {version}, which is not the one in use")
            }
        };
        Some(Undecided::new(Subject::Schema(source.clone()), reason))
    };
    providers.into_iter().filter_map(doubt).collect()
}
