//! A module's or a provider's `version`, and a git source's `ref`, from what has been fetched.

use super::paths::in_quotes;
use super::{Completions, Item, ItemKind};
use crate::fetch::Package;
use crate::ide::Cursor;
use crate::syntax::{ExprKind, Span};

pub(super) fn release(cursor: &Cursor) -> Option<Completions> {
    let typed = cursor.typed_in_quotes(cursor.exprs().last()?.span)?;
    let text = cursor.slice(typed);
    let (package, begun) = git_ref(cursor, text).or_else(|| version(cursor, text))?;
    let labels = cursor.snapshot.known_releases(&package);
    let items = labels.into_iter().map(|label| in_quotes(Item::new(label, ItemKind::Value)));
    cursor.offer_for(Span { start: typed.end - begun.len() as u32, ..typed }, items)
}

/// The repository, and what has been typed of the ref.
fn git_ref<'t>(cursor: &Cursor, text: &'t str) -> Option<(Package, &'t str)> {
    if cursor.attribute()?.name.text != "source" || cursor.shape().spec.name != "module" {
        return None;
    }
    let begun = text.rsplit(['?', '&']).next()?.strip_prefix("ref=")?;
    Some((Package::of_call(text, None)?.0, begun))
}

/// The module or the provider, and what has been typed of the constraint's last version.
fn version<'t>(cursor: &Cursor, text: &'t str) -> Option<(Package, &'t str)> {
    let block = *cursor.blocks().last()?;
    let attribute = cursor.attribute()?;
    let package = if block.kind.text == "required_providers" && is_at_version_key(cursor) {
        Package::provider(&cursor.module.provider_source(&attribute.name.text))
    } else if block.kind.text == "module" && attribute.name.text == "version" {
        Package::of_call(cursor.module.calls.get(&block.labels.first()?.text)?.source.as_ref()?, None)?.0
    } else {
        return None;
    };
    Some((package, text.rsplit([' ', ',', '=', '>', '<']).next()?))
}

fn is_at_version_key(cursor: &Cursor) -> bool {
    let [object, string] = cursor.exprs()[..] else { return false };
    let ExprKind::Object(items) = &object.kind else { return false };
    let item = items.iter().find(|item| item.value.span == string.span);
    item.is_some_and(|item| item.is_named("version"))
}
