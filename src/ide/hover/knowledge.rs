//! What the knowledge files add to a hover.

use indexmap::IndexMap;

use crate::address::ResourceName;
use crate::analysis::RunKind;
use crate::config::header;
use crate::ide::Cursor;
use crate::ide::markup::{Part, code};
use crate::ide::shape::ProviderBody;
use crate::model::Existence;
use crate::syntax::Span;

const MAX_ROOTS: usize = 4;
const MAX_SENTENCES: usize = 8;

/// Gives a resource's note on its header. On a nested block's header, it gives a sentence for each instance.
pub(super) fn of_block(cursor: &Cursor, span: Span) -> Vec<Part> {
    let blocks = cursor.blocks();
    let Some(name) = blocks
        .first()
        .and_then(|block| ResourceName::of(block))
        .filter(|name| name.mode == crate::address::Mode::Managed && cursor.header().is_some())
    else {
        return Vec::new();
    };
    let settings = cursor.snapshot.settings(&cursor.module.dir);
    if blocks.len() == 1 {
        return settings
            .knowledge
            .about(&name.ty)
            .filter_map(|entry| entry.text("note", &[]))
            .map(Part::Quoted)
            .collect();
    }
    let mut sentences: IndexMap<String, Vec<String>> = IndexMap::new();
    for entry in settings.knowledge.entries(&name.ty, "sentence") {
        let alone = (cursor.snapshot.setup_at_once(&cursor.module.dir), RunKind::Library);
        let runs = cursor.snapshot.concrete_runs(&cursor.module.dir).take(MAX_ROOTS).chain([alone]);
        for run in runs.filter_map(|(setup, kind)| {
            cursor.snapshot.probe(&setup, kind, &Default::default(), header(blocks[0])).ok()
        }) {
            for resource in
                run.resources.iter().filter(|resource| resource.name == name && resource.existence != Existence::Absent)
            {
                let bodies = resource
                    .bodies_at(entry.label())
                    .into_iter()
                    .filter(|placed| placed.header.overlaps(span) && placed.existence == Existence::Certain);
                for text in bodies.filter_map(|placed| entry.text("text", &[("self", &placed.value())])) {
                    sentences.entry(text).or_default().push(run[resource.module_instance].label.to_string());
                }
            }
        }
    }
    let say = |(text, owners): (String, Vec<String>)| match owners.into_iter().find(|owner| !owner.is_empty()) {
        Some(owner) => format!("{owner}: {text}."),
        None => format!("{text}."),
    };
    sentences.into_iter().take(MAX_SENTENCES).map(say).map(Part::Quoted).collect()
}

/// Links what is asked for and what the service makes of it, both ways.
pub(super) fn twins(cursor: &Cursor, _: Span) -> Vec<Part> {
    let Some((provided, attribute)) = provided_attribute(cursor) else {
        return Vec::new();
    };
    let knowledge = &cursor.snapshot.settings(&cursor.module.dir).knowledge;
    let schema = provided.block();
    let ty = provided.name.as_ref().map_or("", |name| &name.ty);
    let twin_of = |computed: &str| knowledge.configured_twin(ty, schema, computed);
    if let Some(configured) = twin_of(&attribute) {
        return vec![Part::Prose(format!(
            "This is what the service made of {}, which is the one to set.",
            code(configured)
        ))];
    }
    let made = schema
        .attributes
        .iter()
        .filter(|other| other.computed && twin_of(&other.name).is_some_and(|twin| twin == attribute));
    let names: Vec<String> = made.map(|other| code(&other.name)).collect();
    let verb = match names.len() {
        0 => return Vec::new(),
        1 => "has",
        _ => "have",
    };
    vec![Part::Prose(format!("This is what you ask for; {} {verb} what the service made of it.", names.join(" and ")))]
}

/// The top-level argument under the cursor, or the attribute that a reference reads there.
fn provided_attribute(cursor: &Cursor) -> Option<(ProviderBody, String)> {
    if let Some(attribute) =
        cursor.attribute().filter(|attribute| cursor.is_on(attribute.name.span) && cursor.blocks().len() == 1)
    {
        return Some((cursor.shape().provided?, attribute.name.text.to_string()));
    }
    let at = cursor.step()?;
    let (provided, _) = cursor.schema_path(at.expr, at.base_end)?;
    Some((provided, at.name()?.0.to_owned()))
}
