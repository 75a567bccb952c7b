//! Turns a heredoc that holds JSON into `jsonencode`.

use rustc_hash::FxHashMap;

use super::{Action, ActionKind};
use crate::address::Name;
use crate::config::language::Kind;
use crate::diagnostic::{Edit, indentation};
use crate::ide::Cursor;
use crate::ide::edit::{escaped, formatted_expression};
use crate::ide::occurrences::{Role, Symbol};
use crate::ide::references::spelled_out;
use crate::schema::Rewrite;
use crate::syntax::{Expr, ExprKind, Span, TemplatePart, parse_json_value};
use crate::value::{Type, key};

/// While the text is read as JSON, each interpolation is its number between two of these.
const IN_STRING: char = '\u{f0000}';
const AS_VALUE: char = '\u{f0001}';

pub(super) fn json_heredoc(cursor: &Cursor) -> Option<Action> {
    let heredoc = cursor.exprs().into_iter().rfind(|expr| cursor.slice(expr.span).starts_with("<<"))?;
    // A variable's default may call no function.
    if cursor.value_kind() != Kind::Expression {
        return None;
    }
    let (json, holes) = with_holes(heredoc)?;
    let document = parse_json_value(&json)
        .ok()
        .filter(|document| matches!(document.kind, ExprKind::Object(_) | ExprKind::Tuple(_)))?;
    let mut types: FxHashMap<Span, Vec<Type>> = holes.iter().map(|hole| (hole.span, Vec::new())).collect();
    for sample in cursor.samples(heredoc.span) {
        types.entry(sample.span).and_modify(|types| types.push(sample.value.ty()));
    }
    let call = formatted_expression(&format!("jsonencode({})", Writer { cursor, holes, types }.value(&document)?));
    let indentation = indentation(cursor.text(), heredoc.span.start);
    let call = call.replace('\n', &format!("\n{indentation}"));
    let edits = if is_read_as_json(&cursor.moved_to(heredoc.span)) {
        Ok(vec![Edit::replace(heredoc.span, &call)])
    } else {
        Err("`jsonencode` lays the text out differently, and what takes it may see that as a change.".into())
    };
    Some(Action::new(ActionKind::Rewrite, "Write this JSON with `jsonencode`", edits))
}

/// True if all that takes the selected text ignores its layout. A local is followed one step.
fn is_read_as_json(place: &Cursor) -> bool {
    let is_local = place.blocks().first().is_some_and(|block| block.kind.text == "locals");
    let Some(local) = place.attribute().filter(|local| is_local && local.value.span == place.selection) else {
        return ignores_layout(place);
    };
    let symbol = Symbol::Declared(place.module.dir.clone(), Name::Local(local.name.text.clone()));
    spelled_out(place, &symbol).iter().filter(|at| at.role == Role::Reads).all(|at| {
        let file = place.snapshot.source_of(at.whole.file);
        file.is_some_and(|file| ignores_layout(&Cursor::new(place.snapshot, file, at.whole.start, at.whole.end)))
    })
}

fn ignores_layout(place: &Cursor) -> bool {
    match place.exprs()[..] {
        [.., Expr { kind: ExprKind::Call(call), .. }, _] => call.name.text == "jsondecode",
        [_] => {
            let shape = place.shape();
            let Some((schema, argument)) = shape.schema().zip(place.attribute()) else { return false };
            let facts = schema.facts(&argument.name.text);
            facts.is_some_and(|facts| facts.ignores_json_layout || facts.rewrite == Some(Rewrite::CompactJson))
        }
        _ => false,
    }
}

/// The heredoc's text with a marker for each interpolation, and those.
fn with_holes(heredoc: &Expr) -> Option<(String, Vec<&Expr>)> {
    let parts = match &heredoc.kind {
        ExprKind::String(text) => return Some((text.to_string(), Vec::new())),
        ExprKind::Template(template) => &template.parts,
        _ => return None,
    };
    let mut json = String::new();
    let mut holes = Vec::new();
    let mut is_in_string = false;
    for part in parts {
        match part {
            TemplatePart::Text(text, _) if !text.contains([IN_STRING, AS_VALUE]) => {
                is_in_string ^= text.replace("\\\\", "").replace("\\\"", "").matches('"').count() % 2 == 1;
                json.push_str(text);
            }
            TemplatePart::Interpolation(expr, _) => {
                let number = holes.len();
                json += &if is_in_string {
                    format!("{IN_STRING}{number}{IN_STRING}")
                } else {
                    format!("\"{AS_VALUE}{number}\"")
                };
                holes.push(expr);
            }
            _ => return None,
        }
    }
    Some((json, holes))
}

struct Writer<'a> {
    cursor: &'a Cursor<'a>,
    holes: Vec<&'a Expr>,
    /// The types that each hole has, over all callers and instances.
    types: FxHashMap<Span, Vec<Type>>,
}

impl Writer<'_> {
    fn value(&self, json: &Expr) -> Option<String> {
        Some(match &json.kind {
            ExprKind::Bool(value) => value.to_string(),
            ExprKind::Number(digits) => digits.to_string(),
            ExprKind::String(text) => self.string(text)?,
            ExprKind::Tuple(items) => {
                let items: Vec<String> = items.iter().map(|item| self.value(item)).collect::<Option<_>>()?;
                let one_line = items.join(", ");
                if one_line.len() < 80 && !one_line.contains('\n') {
                    format!("[{one_line}]")
                } else {
                    format!("[\n{},\n]", items.join(",\n"))
                }
            }
            ExprKind::Object(items) if items.is_empty() => "{}".into(),
            ExprKind::Object(items) => {
                let line = |item: &crate::syntax::ObjectItem| {
                    let name = match &item.key.kind {
                        ExprKind::String(name) if !name.contains([IN_STRING, AS_VALUE]) => key(name),
                        _ => format!("({})", self.value(&item.key)?),
                    };
                    Some(format!("{name} = {}\n", self.value(&item.value)?))
                };
                format!("{{\n{}}}", items.iter().map(line).collect::<Option<String>>()?)
            }
            _ => "null".into(),
        })
    }

    fn hole(&self, number: &str) -> Option<(&Expr, &str)> {
        let expr = *self.holes.get(number.parse::<usize>().ok()?)?;
        Some((expr, self.cursor.slice(expr.span)))
    }

    fn always_has_type(&self, hole: &Expr, test: fn(&Type) -> bool) -> bool {
        self.types.get(&hole.span).is_some_and(|types| !types.is_empty() && types.iter().all(test))
    }

    fn string(&self, text: &str) -> Option<String> {
        if let Some(number) = text.strip_prefix(AS_VALUE) {
            let (expr, source) = self.hole(number)?;
            return Some(match &expr.kind {
                ExprKind::Call(call) if call.name.text == "jsonencode" && call.arguments.len() == 1 => {
                    self.cursor.slice(call.arguments[0].span).to_owned()
                }
                _ if self.always_has_type(expr, |ty| matches!(ty, Type::Number | Type::Bool)) => source.to_owned(),
                _ => format!("jsondecode({source})"),
            });
        }
        let pieces: Vec<&str> = text.split(IN_STRING).collect();
        if let ["", number, ""] = pieces[..] {
            let (expr, source) = self.hole(number)?;
            return Some(if self.always_has_type(expr, |ty| *ty == Type::String) {
                source.to_owned()
            } else {
                format!("tostring({source})")
            });
        }
        let mut written = String::new();
        for (index, piece) in pieces.into_iter().enumerate() {
            written += &if index % 2 == 0 { escaped(piece) } else { format!("${{{}}}", self.hole(piece)?.1) };
        }
        Some(format!("\"{written}\""))
    }
}
