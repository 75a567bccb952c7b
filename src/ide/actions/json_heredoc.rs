//! Turns a heredoc that holds JSON into `jsonencode`.

use super::{Action, ActionKind};
use crate::ide::Cursor;
use crate::ide::edit::formatted;
use crate::rules::key;
use crate::rules::{Edit, indentation};
use crate::syntax::{Expr, ExprKind, TemplatePart, parse_json_value, quote};
use crate::value::Type;

/// While the text is read as JSON, each interpolation is its number between two of these.
const IN_STRING: char = '\u{f0000}';
const AS_VALUE: char = '\u{f0001}';

pub(super) fn json_heredoc(cursor: &Cursor) -> Option<Action> {
    let heredoc = cursor.exprs().into_iter().rfind(|expr| cursor.slice(expr.span).starts_with("<<"))?;
    let (mut json, mut holes) = (String::new(), Vec::new());
    match &heredoc.kind {
        ExprKind::String(text) => json.push_str(text),
        ExprKind::Template(template) => {
            for part in &template.parts {
                match part {
                    TemplatePart::Text(text, _) if !text.contains([IN_STRING, AS_VALUE]) => json.push_str(text),
                    TemplatePart::Interpolation(expr, _) => {
                        let is_in_string = json.replace("\\\\", "").replace("\\\"", "").matches('"').count() % 2 == 1;
                        json += &if is_in_string {
                            format!("{IN_STRING}{}{IN_STRING}", holes.len())
                        } else {
                            format!("\"{AS_VALUE}{}\"", holes.len())
                        };
                        holes.push(expr);
                    }
                    _ => return None,
                }
            }
        }
        _ => return None,
    }
    let document = parse_json_value(&json)
        .ok()
        .filter(|document| matches!(document.kind, ExprKind::Object(_) | ExprKind::Tuple(_)))?;
    let call = formatted(&format!("_ = jsonencode({})\n", Writer { cursor, holes }.value(&document)?));
    let indentation = indentation(cursor.text(), heredoc.span.start);
    let call = call.strip_prefix("_ = ")?.trim_end().replace('\n', &format!("\n{indentation}"));
    Some(Action {
        title: "Write this JSON with `jsonencode`".into(),
        kind: ActionKind::Rewrite,
        edits: vec![Edit::replace(heredoc.span, &call)],
    })
}

struct Writer<'a> {
    cursor: &'a Cursor<'a>,
    holes: Vec<&'a Expr>,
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

    fn always_has_type(&self, expr: &Expr, test: fn(&Type) -> bool) -> bool {
        let samples = self.cursor.samples_of(expr.span);
        !samples.is_empty() && samples.iter().all(|sample| test(&sample.value.ty()))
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
            let quoted = quote(piece);
            written += &if index % 2 == 0 {
                quoted[1..quoted.len() - 1].to_owned()
            } else {
                format!("${{{}}}", self.hole(piece)?.1)
            };
        }
        Some(format!("\"{written}\""))
    }
}
