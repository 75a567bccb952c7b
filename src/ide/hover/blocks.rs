//! Hover on a block's kind and labels.

use super::samples::describe;
use super::{Hover, facts};
use crate::config::{Module, header as header_span};
use crate::ide::Cursor;
use crate::ide::markup::{Part, code};
use crate::ide::shape::BodySpec;

pub(super) fn header(cursor: &Cursor) -> Option<Hover> {
    let block = cursor.header()?;
    let span = Some(header_span(block)).filter(|&span| cursor.is_on(span))?;
    let outer = cursor.shape();
    let inner = BodySpec::of(cursor, &cursor.blocks());
    let label = block.labels.last().map(|label| label.text.as_str()).unwrap_or_default();
    let own = outer.spec.block(&block.kind.text);
    let summary = own.map(|spec| Part::Prose(spec.summary.to_owned()));
    let samples = || cursor.samples(span).into_iter().filter(|sample| sample.span == span).collect::<Vec<_>>();
    let parts = match own.map(|spec| spec.name) {
        Some("variable") if let Some(variable) = cursor.module.variables.get(label) => [
            describe(&format!("var.{label}"), Some(&variable.ty), &samples(), block.span),
            facts::of_variable(variable),
        ]
        .concat(),
        Some("output") if let Some(output) = cursor.module.outputs.get(label) => {
            let hidden = |mut sample: crate::ide::values::Sample| {
                sample.value.marks |= output.marks;
                sample
            };
            let mut parts =
                describe(label, Some(&output.ty), &samples().into_iter().map(hidden).collect::<Vec<_>>(), block.span);
            parts.extend(output.description().map(|text| Part::Quoted(text.to_string())));
            parts
        }
        Some("module") if let Some(called) = &inner.inputs_of => {
            vec![Part::Code(format!("module.{label}")), Part::Prose(interface(called))]
        }
        Some("resource" | "data" | "ephemeral" | "action" | "provider") if let Some(provided) = &inner.provided => {
            let name = provided.name.as_ref().map_or(format!("provider.{label}"), ToString::to_string);
            let deprecation = provided.block().deprecated.then(|| "**Deprecated.**".to_owned());
            let lifetime = facts::lifetime(&provided.block().versions, provided);
            let sentences =
                own.map(|spec| spec.summary.to_owned()).into_iter().chain(deprecation).chain(lifetime).collect();
            [
                vec![Part::Code(name)],
                facts::with_source(sentences, provided.block().description.as_deref(), provided, None),
            ]
            .concat()
        }
        None | Some("dynamic")
            if let Some(parts) = nested(&outer, if own.is_some() { label } else { &block.kind.text }) =>
        {
            parts
        }
        _ => vec![Part::Code(block.kind.text.to_string()), summary?],
    };
    Some(Hover { span, parts })
}

fn interface(module: &Module) -> String {
    let required = module.variables.iter().filter(|(_, variable)| variable.is_required());
    let required = required.map(|(name, _)| code(name)).collect::<Vec<_>>().join(", ");
    let required = if required.is_empty() { "none is required".to_owned() } else { format!("required: {required}") };
    format!("Inputs: {} ({required}). Outputs: {}.", module.variables.len(), module.outputs.len())
}

fn nested(outer: &BodySpec, name: &str) -> Option<Vec<Part>> {
    let schema = outer.schema()?;
    let facts = facts::of_member(&schema, name, outer.provided.as_ref()?)?;
    Some([vec![Part::Code(format!("{name} {{ … }}"))], facts].concat())
}
