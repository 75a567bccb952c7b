//! A report as JSON, for an editor to lay out: in parts for a panel, or as the lines of a buffer.
//!
//! Each line comes with its tone, so that no editor has to guess that from the text.

use serde_json::{Value as Json, json};

use super::page::{Line, Page};
use super::report::{Entry, List, Report, Variant};
use super::text;
use crate::plan::{Action, RippleNode};
use crate::syntax::Span;

/// Gives the protocol's form of a place, or null.
pub type Locate<'l> = &'l dyn Fn(Span) -> Json;

fn tone_of_action(action: Action) -> &'static str {
    match action {
        Action::Create => "create",
        Action::Update => "update",
        Action::Delete => "delete",
        _ if action.replaces() => "replace",
        _ => "other",
    }
}

fn tone_of_line(line: &Line) -> &'static str {
    match line.sign {
        "" if line.is_note => "note",
        "" => "plain",
        "+" => "create",
        "-" => "delete",
        "~" => "update",
        "-/+" | "+/-" => "replace",
        _ => "other",
    }
}

fn lines(page: &Page) -> Json {
    let describe =
        |line: &Line| json!({"depth": line.depth, "sign": line.sign, "text": line.text, "tone": tone_of_line(line)});
    page.lines.iter().map(describe).collect()
}

pub fn parts(report: &Report, locate: Locate) -> Json {
    let sections = report.sections().map(|(section, entries)| {
        json!({"title": section.title(), "entries": entries.iter().map(|it| entry(report, it, locate)).collect::<Json>()})
    });
    let outputs = report.outputs.iter().map(|outputs| {
        json!({"count": outputs.count, "roots": report.names_of(&outputs.roots), "lines": lines(&outputs.page)})
    });
    let table = report
        .table
        .iter()
        .map(|row| json!({"root": row.dir, "environments": row.environments, "summary": row.summary}));
    let lists = [&report.undecided].into_iter().chain(&report.notes).map(|it| list(report, it, locate));
    let ripple = if let [only] = report.roots { &only.plan.ripple[..] } else { &[] };
    json!({
        "headline": report.headline,
        "table": table.collect::<Json>(),
        "errors": list(report, &report.errors, locate),
        "ripple": ripple.iter().map(|node| ripple_node(node, locate)).collect::<Json>(),
        "sections": sections.collect::<Json>(),
        "outputs": outputs.collect::<Json>(),
        "lists": lists.collect::<Json>(),
    })
}

fn entry(report: &Report, entry: &Entry, locate: Locate) -> Json {
    let variant = |variant: &Variant| {
        let members =
            variant.members.iter().map(|(address, roots)| json!({"address": address, "roots": report.names_of(roots)}));
        let body = variant.body.compact();
        json!({"members": members.collect::<Json>(), "notes": variant.notes, "lines": lines(&body), "advice": variant.advice})
    };
    let causes = entry.causes().into_iter().map(|cause| json!({"text": cause.text, "location": locate(cause.span)}));
    json!({
        "title": entry.title,
        "extent": entry.extent(),
        "outlook": entry.outlook,
        "tone": if entry.is_noise && !entry.action.destroys() { "note" } else { tone_of_action(entry.action) },
        "holdsData": entry.holds_data,
        "location": locate(entry.span),
        "causes": causes.collect::<Json>(),
        "variants": entry.variants.iter().map(variant).collect::<Json>(),
    })
}

fn list(report: &Report, list: &List, locate: Locate) -> Json {
    let items = list.items.iter().map(|item| {
        json!({"subjects": item.subjects, "text": item.text, "roots": report.names_of(&item.roots), "location": locate(item.span)})
    });
    json!({"title": list.title, "items": items.collect::<Json>()})
}

fn ripple_node(node: &RippleNode, locate: Locate) -> Json {
    json!({
        "module": node.module,
        "name": node.name,
        "tone": node.action.map_or("plain", tone_of_action),
        "instances": node.instances,
        "isEdited": node.is_edited,
        "location": locate(node.span),
        "causes": node.causes,
    })
}

/// Paragraphs of lines, each of which may lead somewhere.
pub fn buffer(report: &Report, locate: Locate) -> Json {
    let line = |text: &str, tone: &str, span: Span| json!({"text": text, "tone": tone, "location": locate(span)});
    let paragraph = |paragraph: text::Paragraph| {
        let title = paragraph.title.iter().map(|title| line(&format!("{title}:"), "title", Span::NONE));
        let changes = paragraph.page.lines.iter().map(|it| line(&it.to_diff(), tone_of_line(it), paragraph.span));
        let sentences = paragraph.lines.iter().map(|(text, span)| line(text, "plain", *span));
        json!({"isFolded": paragraph.is_folded, "lines": title.chain(changes).chain(sentences).collect::<Json>()})
    };
    let mut paragraphs = Vec::new();
    if !report.headline.is_empty() {
        paragraphs.push(json!({"isFolded": false, "lines": [line(&report.headline, "title", Span::NONE)]}));
    }
    paragraphs.extend(text::paragraphs(report).into_iter().map(paragraph));
    json!({"paragraphs": paragraphs})
}
