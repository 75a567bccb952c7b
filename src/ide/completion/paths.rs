//! Local module sources, and paths in the functions that read files.

use super::{Completions, Item, ItemKind, Rank};
use crate::ide::Cursor;
use crate::ide::edit::{escaped, local_source};
use crate::ide::links::path_argument;
use crate::syntax::Span;

pub(super) fn path(cursor: &Cursor) -> Option<Completions> {
    let exprs = cursor.exprs();
    let string = *exprs.last()?;
    let typed = cursor.typed_in_quotes(string.span)?;
    if exprs.len() == 1 && cursor.attribute()?.name.text == "source" && cursor.shape().spec.name == "module" {
        return module_sources(cursor, typed);
    }
    let call = exprs.get(exprs.len().checked_sub(2)?)?;
    path_argument(call).filter(|argument| argument.span == string.span)?;
    let text = cursor.slice(typed);
    let relative = ["${path.module}/", "${path.root}/"].iter().find_map(|base| text.strip_prefix(base)).unwrap_or(text);
    if relative.contains(['$', '\n']) {
        return None;
    }
    let (folder, name) = relative.rsplit_once('/').unwrap_or(("", relative));
    let entries = cursor.snapshot.listing(&crate::workspace::normalize(&cursor.module.dir.join(folder)));
    let mut items: Vec<Item> = entries
        .iter()
        .filter_map(|entry| {
            let name = entry.path.file_name()?.to_str().filter(|name| !name.starts_with('.'))?;
            let item = if entry.is_folder {
                Item::new(format!("{name}/"), ItemKind::Folder)
            } else {
                Item::new(name, ItemKind::File)
            };
            let rank = if item.label.ends_with(".tf") { Rank::Last } else { Rank::Usual };
            Some(in_quotes(item).ranked(rank))
        })
        .collect();

    items.extend(text.is_empty().then(|| Item::new("${path.module}/", ItemKind::Folder).ranked(Rank::Fits)));
    cursor.offer_for(Span { start: typed.end - name.len() as u32, ..typed }, items)
}

/// Escapes the label for the inside of a string.
pub(super) fn in_quotes(item: Item) -> Item {
    Item { text: escaped(&item.label), ..item }
}

fn module_sources(cursor: &Cursor, typed: Span) -> Option<Completions> {
    let graph = cursor.snapshot.graph();
    let others = graph.modules().filter(|folder| *folder != cursor.module.dir);
    let mut sources: Vec<String> = others.map(|folder| local_source(&cursor.module.dir, folder)).collect();
    sources.sort_by_key(|source| (source.matches("..").count(), source.clone()));
    cursor.offer_for(typed, sources.into_iter().map(|source| in_quotes(Item::new(source, ItemKind::Module))))
}
