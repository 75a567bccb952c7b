//! What a schema, or a variable's declaration, says of an argument.

use crate::address::Mode;
use crate::config::Variable;
use crate::ide::markup::{Part, code};
use crate::ide::shape::ProviderBody;
use crate::plan::render::first_of;
use crate::schema::{AttributeSchema, BlockSchema, Facts, NestedBlock, Unset, VersionFit, Versions};
use crate::value::{Field, Marks, Type};

const MAX_ALLOWED_SHOWN: usize = 20;

pub(in crate::ide) fn of_attribute(attribute: &AttributeSchema, provided: &ProviderBody) -> Vec<Part> {
    let is_read = provided.name.as_ref().is_some_and(|name| name.mode != Mode::Managed);
    let when = match &attribute.facts.when_unset {
        _ if is_read => "when it reads the data",
        Some(Unset::FromProvider | Unset::Default(_)) => "while planning",
        _ => "and it is then known only after apply",
    };
    let mut sentences = vec![match (attribute.required, attribute.optional, attribute.computed) {
        (true, ..) => "**Required**: you must set it.".to_owned(),
        (_, true, false) => "**Optional**: you may set it.".to_owned(),
        (_, true, true) => format!("**Optional and computed**: you may set it, or else the provider does, {when}."),
        _ => format!("**Computed**: only the provider sets it, {}.", when.replace(" then", "")),
    }];
    if attribute.is_configurable() {
        sentences.extend(observed(&attribute.facts, &attribute.ty, "Changing it"));
    }
    let flags = [
        (attribute.sensitive, "Sensitive: plans hide it, but the state holds it."),
        (attribute.write_only, "Write-only: it is sent, and kept in neither plan nor state."),
        (attribute.deprecated, "**Deprecated.**"),
    ];
    sentences.extend(flags.iter().filter(|(is_set, _)| *is_set).map(|(_, sentence)| (*sentence).to_owned()));
    sentences.extend(lifetime(&attribute.versions, provided));
    with_source(sentences, attribute.description.as_deref(), provided, Some(&attribute.name))
}

pub(in crate::ide) fn of_block(nested: &NestedBlock, provided: &ProviderBody) -> Vec<Part> {
    let is_single = nested.most() == Some(1);
    let count = match (nested.min_items, nested.max_items) {
        (0, _) if is_single => "**Optional**: you may write one such block.".to_owned(),
        (_, _) if is_single => "**Required**: you must write one such block.".to_owned(),
        (0, None) => "**Optional**: you may write any number of these blocks.".to_owned(),
        (0, Some(most)) => format!("**Optional**: you may write up to {most} of these blocks."),
        (least, _) => format!("**Required**: you must write at least {least} of these blocks."),
    };
    let mut sentences = vec![count];
    sentences.extend(observed(&nested.facts, &Type::Dynamic, "Adding or removing one"));
    sentences.extend(nested.block.deprecated.then(|| "**Deprecated.**".to_owned()));
    sentences.extend(lifetime(&nested.block.versions, provided));
    with_source(sentences, nested.block.description.as_deref(), provided, Some(&nested.name))
}

/// What the schema says of its attribute or nested block `name`.
pub(super) fn of_member(schema: &BlockSchema, name: &str, provided: &ProviderBody) -> Option<Vec<Part>> {
    match schema.attribute(name) {
        Some(attribute) => Some(of_attribute(attribute, provided)),
        None => Some(of_block(schema.block(name)?, provided)),
    }
}

/// The versions of the provider that have it, unless all recorded ones do.
pub(super) fn lifetime(versions: &Versions, provided: &ProviderBody) -> Option<String> {
    let provider = provided.selected.schema.name();
    match (versions.since, versions.removed_in) {
        (Some(since), Some(removed)) => {
            Some(format!("It exists since {provider} {since}, and is removed in {removed}."))
        }
        (Some(since), None) => Some(format!("It exists since {provider} {since}.")),
        (None, Some(removed)) => Some(format!("It is removed in {provider} {removed}.")),
        (None, None) => None,
    }
}

fn observed(facts: &Facts, ty: &Type, change: &str) -> Vec<String> {
    let default = match &facts.when_unset {
        Some(Unset::Default(value)) => Some(format!("The default is {}.", code(value.brief()))),
        _ => None,
    };
    let allowed = facts.allowed.as_ref().map(|allowed| {
        let values = allowed.values.iter().filter(|value| !value.is_empty());
        let values: Vec<String> = values.map(|value| code(literal(value, ty))).collect();
        format!("Allowed values: {}.", first_of(&values, MAX_ALLOWED_SHOWN))
    });
    let range = facts.range.map(|range| format!("It must be {range}."));
    let conflicts = (!facts.conflicts_with.is_empty()).then(|| {
        format!(
            "It cannot be set together with {}.",
            facts.conflicts_with.iter().map(code).collect::<Vec<_>>().join(" or ")
        )
    });
    let effect = facts.forces_replacement.map(|replaces| match replaces {
        true => format!("**{change} replaces the resource.**"),
        false => format!("{change} updates the resource in place."),
    });
    [default, allowed, range, conflicts, effect].into_iter().flatten().collect()
}

/// An allowed value as it is written in an argument of type `ty`.
pub(in crate::ide) fn literal(value: &str, ty: &Type) -> String {
    if *ty.element().unwrap_or(ty) == Type::Number { value.to_owned() } else { crate::syntax::quote(value) }
}

pub(super) fn with_source(
    sentences: Vec<String>,
    description: Option<&str>,
    provided: &ProviderBody,
    anchor: Option<&str>,
) -> Vec<Part> {
    let schema = &provided.selected.schema;
    let release = format!("{} {}", schema.name(), schema.version.as_ref().map(ToString::to_string).unwrap_or_default());
    let mut parts: Vec<Part> = (!sentences.is_empty()).then(|| Part::Prose(sentences.join(" "))).into_iter().collect();
    parts.extend(description.filter(|text| !text.is_empty()).map(|text| Part::Quoted(text.to_owned())));
    if matches!(provided.selected.fit, VersionFit::Near | VersionFit::Mismatched) {
        parts.push(Part::Prose(format!(
            "This is how {} has it; the configuration uses another version.",
            code(release.trim())
        )));
    }
    let link = |url: String| Part::Link {
        title: format!("Documentation ({})", release.trim()),
        url: anchor.map_or(url.clone(), |anchor| format!("{url}#{anchor}-1")),
    };
    parts.extend(provided.documentation_url().map(link));
    parts
}

pub(in crate::ide) fn of_variable(variable: &Variable) -> Vec<Part> {
    let mut sentence = match &variable.default {
        None => "**Required**: the module's caller must set it.".to_owned(),
        Some(default) => {
            format!("**Optional**: the default is {}.", code(default.clone().marked(variable.marks).brief()))
        }
    };
    if variable.marks.contains(Marks::SENSITIVE) {
        sentence.push_str(" Sensitive.");
    }
    variable
        .description()
        .map(|text| Part::Quoted(text.to_string()))
        .into_iter()
        .chain([Part::Prose(sentence)])
        .collect()
}

/// An attribute of an object type, which may be that of a sensitive variable.
pub(in crate::ide) fn of_field(field: &Field, is_secret: bool) -> Vec<Part> {
    vec![Part::Prose(match &field.default {
        _ if !field.optional => "**Required**: you must set it.".to_owned(),
        Some(_) if is_secret => "**Optional**: left out, it has a sensitive default.".to_owned(),
        Some(default) => format!("**Optional**: left out, it is {}.", code(default.brief())),
        None => "**Optional**: left out, it is `null`.".to_owned(),
    })]
}
