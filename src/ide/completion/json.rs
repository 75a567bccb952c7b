//! Completion in JSON files. The way to the cursor is written out in the native syntax, completed there, and the
//! items are turned back into JSON.

use std::sync::Arc;

use super::{BLANK, Completions, Item, ItemKind, complete};
use crate::config::SourceFile;
use crate::config::language::Kind;
use crate::ide::Cursor;
use crate::ide::json_place::{Level, Place};
use crate::syntax::{FileId, quote};
use crate::value::key;

/// Native text around the cursor.
#[derive(Default)]
struct Native {
    before: String,
    after: String,
    /// How many labels the block that is being opened still lacks.
    labels_left: usize,
    /// How the argument is read whose value has begun.
    argument: Option<Kind>,
}

pub(super) fn complete_json(cursor: &Cursor) -> Option<Completions> {
    let place = Place::at(cursor.text(), cursor.offset() as usize);
    let mut native = Native::default();
    for level in &place.levels {
        native.enter(cursor, level);
    }
    let is_expression = native.write_typed(&place)?;
    let twin = native.cursor(cursor);
    let found = complete(&twin)?;

    let offset = cursor.offset() as usize;
    let length = (twin.offset().saturating_sub(found.replaces.start) as usize).min(place.typed.len());
    let start =
        if is_expression { cursor.text().floor_char_boundary(offset - length) } else { offset - place.typed.len() };
    let is_kept = |item: &Item| match (place.is_at_key(), place.is_in_string) {
        (true, _) => !place.levels.last().is_some_and(|level| level.other_keys.contains(&item.label)),
        (false, true) => item.replaces.is_none(),
        // Outside a string, only a literal is JSON.
        (false, false) => matches!(item.kind, ItemKind::Value | ItemKind::Keyword) && is_json(&item.text),
    };
    let in_json = |item: Item| {
        let text = match (place.is_at_key(), place.is_in_string) {
            (true, true) => item.label.clone(),
            (true, false) if item.kind == ItemKind::Block || native.labels_left > 0 => {
                format!("\"{}\": {{{BLANK}}}", item.label)
            }
            (true, false) => format!("\"{}\": {BLANK}", item.label),
            (false, true) => item.text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', " "),
            (false, false) => item.text.clone(),
        };
        Item { text, replaces: None, further_edit: None, ..item }
    };
    let items = found.items.into_iter().filter(is_kept).map(in_json).collect();
    Some(Completions { replaces: cursor.span(start, offset), items, is_partial: found.is_partial })
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde_json::Value>(text).is_ok()
}

impl Native {
    /// The text is in no file, so what it refers to is evaluated in the module as that is.
    fn cursor<'a>(&self, json: &Cursor<'a>) -> Cursor<'a> {
        let text = format!("{}{}", self.before, self.after);
        let file = SourceFile::parse(FileId::NONE, json.file.path.with_extension(""), text.into());
        let offset = self.before.len() as u32;
        Cursor {
            file: Arc::new(file),
            selection: crate::syntax::Span::new(FileId::NONE, offset, offset),
            ..json.clone()
        }
    }

    fn open(&mut self, opening: &str, closing: &str) {
        self.before += opening;
        self.after.insert_str(0, closing);
    }

    fn enter(&mut self, json: &Cursor, level: &Level) {
        if self.argument.is_some() {
            let (opening, closing) = if level.is_array { ("[", "]") } else { ("{\n", "\n}") };
            self.open(opening, closing);
            self.before.extend(level.key.iter().map(|name| format!("{} = ", key(name))));
            return;
        }
        // An array holds several blocks, and an object one of them or its next label.
        let Some(name) = &level.key else { return };
        if self.labels_left > 0 {
            self.before += &format!(" {}", quote(name));
            self.labels_left -= 1;
        } else {
            let here = self.cursor(json);
            let shape = here.shape();
            let is_nested = shape.schema().is_some_and(|schema| schema.block(name).is_some())
                || here.backend_schema().is_some_and(|schema| schema.block(name).is_some());
            self.before += name;
            match shape.spec.block(name) {
                Some(spec) => self.labels_left = spec.labels.len(),
                None if is_nested => {}
                None => {
                    self.argument = Some(shape.kind_of(name));
                    return self.open(" = ", "\n");
                }
            }
        }
        if self.labels_left == 0 {
            self.open(" {\n", "\n}\n");
        }
    }

    /// Gives true if the cursor is in an expression, of which only the last word is replaced.
    fn write_typed(&mut self, place: &Place) -> Option<bool> {
        let typed = &place.typed.replace("\\\"", "\"");
        if place.is_at_key() && self.labels_left > 0 {
            self.open(&format!(" \"{typed}"), "\" {\n a = 1\n}\n");
            return Some(false);
        }
        if place.is_at_key() {
            self.before += typed;
            return Some(false);
        }
        let interpolated = typed.rfind("${").map(|start| &typed[start + 2..]).filter(|rest| !rest.contains('}'));
        match (self.argument?, interpolated) {
            _ if !place.is_in_string => self.before += typed,
            (Kind::Expression, Some(expression)) => self.open(&format!("\"${{{expression}"), "}\""),
            (Kind::Expression | Kind::Constant(_) | Kind::Unchecked, _) => self.open(&format!("\"{typed}"), "\""),
            // A type, a keyword or a reference stands in a string with no `${`.
            _ => self.before += typed,
        }
        Some(true)
    }
}
