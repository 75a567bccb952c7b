//! What providers call things, as `data/conventions.hcl` lists it. That file explains each field.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::address::ResourceName;

use super::name_pattern::{NamePattern, NamePatterns};

pub static CONVENTIONS: LazyLock<Conventions> = LazyLock::new(|| {
    hcl::from_str(include_str!("../../data/conventions.hcl")).expect("the bundled conventions are valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Conventions {
    pub location_settings: Vec<String>,
    pub account_settings: Vec<String>,
    pub merged_tags: NamePatterns,
    pub replacement_triggers: NamePatterns,
    pub self_contained: NamePatterns,
    pub mock_data: IndexMap<String, IndexMap<String, hcl::Value>>,
    pub names: Vec<String>,
    pub json_documents: NamePatterns,
    import_parts: IndexMap<NamePattern, String>,
    pub zero_switch: NamePattern,
    pub write_only_twin: NamePattern,
    computed_twins: Vec<NamePattern>,
    configured_twins: Vec<NamePattern>,
    copies: IndexMap<NamePattern, IndexMap<String, String>>,
    paths: IndexMap<String, Vec<String>>,
    pub path_exclusions: String,
    pub implied_values: IndexMap<String, IndexMap<String, String>>,
    pub variants: IndexMap<String, String>,
    caseless_tags: IndexMap<NamePattern, String>,
}

impl Conventions {
    /// The path of the tags in a provider's block or a resource of this name, if their keys' case does not count.
    pub fn caseless_tags(&self, label: &str) -> Option<&str> {
        self.caseless_tags.iter().find(|(pattern, _)| pattern.matches(label)).map(|(_, path)| path.as_str())
    }

    /// The regular expression that a part of an import ID must match, going by its name.
    pub fn import_part(&self, name: &str) -> Option<&str> {
        self.import_parts.iter().find(|(pattern, _)| pattern.matches(name)).map(|(_, form)| form.as_str())
    }

    /// The names of the arguments from which a computed attribute may be made, the likeliest first.
    pub fn twins_of(&self, computed: &str) -> impl Iterator<Item = String> {
        let stems = self.computed_twins.iter().filter_map(|pattern| pattern.stem(computed));
        stems.flat_map(|stem| self.configured_twins.iter().map(|pattern| pattern.with_stem(stem)))
    }

    /// Each attribute of a type into which an argument is copied, and that argument.
    pub fn copies(&self, type_name: &str) -> impl Iterator<Item = (&String, &String)> {
        self.copies.iter().filter(|(pattern, _)| pattern.matches(type_name)).flat_map(|(_, copies)| copies)
    }

    /// The arguments that name files which the provider reads while it plans.
    pub fn path_arguments(&self, resource: &ResourceName) -> &[String] {
        self.paths.get(resource.qualified_type().as_str()).map_or(&[], Vec::as_slice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::address::Mode;
    use crate::schema::{bundled, provider_address};

    #[test]
    fn each_path_argument_is_in_its_schema() {
        for (name, arguments) in &CONVENTIONS.paths {
            let (mode, ty) = name.strip_prefix("data.").map_or((Mode::Managed, name.as_str()), |ty| (Mode::Data, ty));
            let provider = bundled(&provider_address(ty.split('_').next().unwrap())).expect(name);
            let schema = provider.resource(mode, ty).expect(name);
            assert!(arguments.iter().all(|argument| schema.block.attribute(argument).is_some()), "{name}");
        }
    }
}
