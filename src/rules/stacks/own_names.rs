//! The part of `undeclared-reference` for the names that Stacks and query files declare themselves.

use crate::address::Name;
use crate::config::{FileKind, Site, language, own_name_in};
use crate::diagnostic::Diagnostic;
use crate::rules::WorkspaceEvent;

pub fn undeclared_own_names(event: &WorkspaceEvent, found: &mut Vec<Diagnostic>) {
    let WorkspaceEvent::OwnLanguage(event) = event else { return };
    let kind = event.file.kind;
    if event.files.iter().any(|file| !file.syntax.errors.is_empty()) || !event.module.is_intact() {
        return;
    }
    let mut declared: Vec<String> =
        event.files.iter().flat_map(|file| file.own_names()).map(|name| name.text).collect();
    if kind == FileKind::Query {
        let shared = event.module.names().filter(|name| matches!(name, Name::Variable(_) | Name::Local(_)));
        declared.extend(shared.map(|name| name.to_string()));
    }
    Site::visit_body(&event.file.syntax.body, kind.spec().unwrap_or(&language::UNCHECKED), &mut |site| {
        site.references(&mut |reference| {
            if kind.own_roots().iter().all(|(_, root)| *root != reference.root.text) {
                return;
            }
            let Some((name, span)) = own_name_in(reference) else { return };
            if !declared.contains(&name) {
                let diagnostic = Diagnostic::error(span, format!("`{name}` is not declared"));
                found.push(diagnostic.suggest_closest(span, &name, &declared));
            }
        });
    });
}
