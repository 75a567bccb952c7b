//! An expression's type and value, for each caller or instance where they differ.

use indexmap::IndexMap;

use crate::ide::markup::{Part, code};
use crate::ide::values::Sample;
use crate::plan::render::first_of;
use crate::syntax::Span;
use crate::value::{Marks, Type, Unknown};

const MAX_VARIANTS: usize = 8;
const MAX_OWNERS: usize = 3;
const VALUE_BYTES: usize = 1500;
const TYPE_CHARACTERS: usize = 60;

/// The whole type where it is short, or there is no value to show in its place.
pub(in crate::ide) fn short_type(ty: &Type) -> String {
    let whole = ty.to_string();
    match ty.element() {
        _ if whole.len() <= TYPE_CHARACTERS => whole,
        Some(element) => format!("{}({})", ty.kind(), element.kind()),
        None => ty.kind().to_owned(),
    }
}

pub(super) fn long_type(ty: &Type) -> String {
    let whole = ty.to_string();
    let whole = if whole.len() <= TYPE_CHARACTERS { whole } else { ty.to_multiline() };
    match whole[..whole.floor_char_boundary(VALUE_BYTES)].rsplit_once('\n') {
        Some((start, _)) if whole.len() > VALUE_BYTES => format!("{start}\n  …"),
        _ => whole,
    }
}

/// `name: type = value`, and why it is not known or where it came from. `here` is not worth
/// naming as its origin.
pub(super) fn describe(name: &str, declared: Option<&Type>, samples: &[Sample], here: Span) -> Vec<Part> {
    let mut variants: IndexMap<String, Vec<&Sample>> = IndexMap::new();
    for sample in samples {
        let text = sample.value.multiline(if samples.len() > 1 { VALUE_BYTES / 2 } else { VALUE_BYTES });
        variants.entry(text).or_default().push(sample);
    }
    let mut types = samples.iter().map(|sample| sample.value.public_type()).filter(|ty| !ty.is_dynamic());
    let shared = types.next().filter(|first| types.all(|ty| ty == *first));
    let ty = declared.filter(|ty| !ty.is_dynamic()).cloned().or(shared).unwrap_or_default();
    let lead = if name.is_empty() { String::new() } else { format!("{name}: ") };
    let Some((text, alike)) = variants.first() else {
        return vec![Part::Code(format!("{lead}{}", long_type(&ty)))];
    };
    if variants.len() > 1 {
        let mut lines = vec![format!("{lead}{}", short_type(&ty))];
        lines.extend(
            variants.iter().take(MAX_VARIANTS).map(|(text, alike)| variant(text, alike, shared_ending(samples))),
        );
        lines.extend(
            (variants.len() > MAX_VARIANTS).then(|| format!("# and {} other values", variants.len() - MAX_VARIANTS)),
        );
        return vec![Part::Code(lines.join("\n"))];
    }
    let value = &alike[0].value;
    match value.as_unknown() {
        Some(unknown) if value.is_partly_known() && !value.is_secret() => {
            vec![Part::Code(format!("{lead}{} = {text}", short_type(&ty))), Part::Prose(why_unknown(unknown, name))]
        }
        Some(unknown) => {
            let secrecy = [(Marks::SENSITIVE, "Sensitive."), (Marks::EPHEMERAL, "Ephemeral.")].into_iter();
            let secrecy =
                secrecy.filter(|(mark, _)| value.marks.contains(*mark)).map(|(_, text)| Part::Prose(text.into()));
            [Part::Code(format!("{lead}{}", long_type(&ty))), Part::Prose(why_unknown(unknown, name))]
                .into_iter()
                .chain(secrecy)
                .collect()
        }
        None => {
            let has_one_origin = alike.iter().all(|sample| sample.value.origin == value.origin);
            let origin = (has_one_origin && value.origin.is_in_a_file() && !value.origin.overlaps(here))
                .then_some(Part::Place { lead: "From", span: value.origin });
            [Part::Code(format!("{lead}{} = {text}", short_type(&ty)))].into_iter().chain(origin).collect()
        }
    }
}

/// The resource that every owner ends in, which tells none of them apart.
fn shared_ending(samples: &[Sample]) -> &str {
    let first = &samples[0].owner;
    // The roots or the environments differ, and the instance in each is the same.
    let instance = first.rfind(": ").map(|colon| &first[colon..]);
    if let Some(instance) = instance.filter(|instance| samples.iter().all(|sample| sample.owner.ends_with(instance))) {
        return instance;
    }
    let ending = first.rmatch_indices('.').nth(1).map_or("", |(dot, _)| &first[dot..]);
    let is_shared = !ending.contains(']')
        && !ending.starts_with(".module.")
        && samples.iter().all(|sample| sample.owner.ends_with(ending));
    if is_shared { ending } else { "" }
}

fn variant(text: &str, alike: &[&Sample], ending: &str) -> String {
    let mut owners: Vec<&str> =
        alike.iter().filter_map(|sample| sample.owner.strip_suffix(ending)).filter(|owner| !owner.is_empty()).collect();
    owners.dedup();
    let owners = first_of(&owners, MAX_OWNERS).replace('\n', " ");
    match text.contains('\n') {
        _ if owners.is_empty() => format!("= {text}"),
        true => format!("# {owners}\n= {text}"),
        false => format!("= {text} # {owners}"),
    }
}

pub(super) fn why_unknown(unknown: &Unknown, name: &str) -> String {
    let source = unknown.source_name().filter(|source| !source.ends_with(name) || name.is_empty());
    let state = if unknown.is_after_apply() { "Known after apply" } else { "Not known here" };
    match source {
        Some(source) => format!("{state}: it depends on {}.", code(source)),
        None => format!("{state}."),
    }
}
