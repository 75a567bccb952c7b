//! Reads the two values of a resource back from its printed diff.
//!
//! What Terraform hides as unchanged is left out of both. What it marks as changed without
//! showing how gets two values that differ, so that it can never pass for noise.

use std::collections::HashSet;

use smol_str::SmolStr;

use super::quoted::take_quoted;
use crate::address::AttributePath;
use crate::model::documents::parse_json;
use crate::model::values::pending;
use crate::value::{Entry, Marks, Number, PathStep, Type, Value};

const DEEPEST: usize = 128;
/// Each `jsonencode` inside another doubles the backslashes of its text.
const DEEPEST_DOCUMENT: usize = 8;
/// Terraform trims a heredoc before it prints it.
const EDGES_CHANGE: &str = "(white space at either end changes)\n";

#[derive(Clone, Copy)]
pub struct Line<'t> {
    sign: char,
    pub text: &'t str,
    /// Where `text` starts.
    column: usize,
    forces_replacement: bool,
    changes_whitespace: bool,
}

#[derive(Default)]
pub struct Sides {
    pub before: Option<Value>,
    pub after: Option<Value>,
}

pub struct Reader<'t> {
    lines: &'t [String],
    pub position: usize,
    path: AttributePath,
    pub replace_paths: Vec<AttributePath>,
    open_documents: usize,
    /// The rest of the line that closed the last collection.
    tail: &'t str,
}

impl<'t> Line<'t> {
    pub fn new(raw: &'t str) -> Line<'t> {
        let trimmed = raw.trim_start();
        let (sign, text) = match trimmed.split_once(' ') {
            Some((sign @ ("+" | "-" | "~"), rest)) => (sign.chars().next().unwrap_or(' '), rest.trim_start()),
            _ => (' ', trimmed),
        };
        let column = raw.len() - text.len();
        let notes = [" # forces replacement", " # whitespace changes force replacement", " # whitespace changes"];
        let text = text.trim_end();
        let note = notes.iter().find(|note| text.ends_with(**note)).map_or("", |note| note);
        Line {
            sign,
            text: &text[..text.len() - note.len()],
            column,
            forces_replacement: note.contains("replacement"),
            changes_whitespace: note.contains("whitespace"),
        }
    }
}

impl Sides {
    fn both(value: Value) -> Sides {
        Sides { before: Some(value.clone()), after: Some(value) }
    }

    fn map(self, change: impl Fn(Value) -> Value) -> Sides {
        Sides { before: self.before.map(&change), after: self.after.map(&change) }
    }

    fn secret() -> Sides {
        let [before, after] = ["before", "after"].map(|side| Some(Value::string(side).marked(Marks::SENSITIVE)));
        Sides { before, after }
    }

    fn signed(self, sign: char) -> Sides {
        match sign {
            '+' => Sides { before: None, ..self },
            '-' => Sides { after: None, ..self },
            _ => self,
        }
    }
}

impl<'t> Reader<'t> {
    pub fn new(lines: &'t [String]) -> Reader<'t> {
        Reader { lines, position: 0, path: Vec::new(), replace_paths: Vec::new(), open_documents: 0, tail: "" }
    }

    pub fn next_line(&mut self) -> Option<&'t str> {
        self.position += 1;
        self.lines.get(self.position - 1).map(String::as_str)
    }

    /// Reads up to the closing brace of an object or, with `has_blocks`, of a body.
    pub fn members(&mut self, has_blocks: bool) -> Option<Sides> {
        let mut attributes: Vec<(SmolStr, Sides)> = Vec::new();
        let mut blocks: Vec<(SmolStr, Vec<Sides>)> = Vec::new();
        loop {
            let line = Line::new(self.next_line()?);
            if line.text.starts_with('}') {
                self.close(line);
                break;
            } else if line.text.starts_with("# At least one attribute in this block is") {
                attributes.push(("(hidden)".into(), Sides::secret()));
            } else if line.text.is_empty() || line.text.starts_with('#') {
            } else if split_attribute(line.text).is_some() || !has_blocks {
                attributes.push(self.attribute(line)?);
            } else {
                let (name, rest) = line.text.split_once(' ')?;
                let position = blocks.iter().position(|(other, _)| other == name).unwrap_or(blocks.len());
                if position == blocks.len() {
                    blocks.push((name.into(), Vec::new()));
                }
                self.path.push(PathStep::Key(name.into()));
                let block = self.block(line, rest, blocks[position].1.len());
                self.path.pop();
                blocks[position].1.push(block?);
            }
        }
        attributes.extend(blocks.into_iter().map(|(name, bodies)| (name, sequence(bodies, true))));
        let mut before = Vec::new();
        let mut after = Vec::new();
        for (name, sides) in attributes {
            before.extend(sides.before.map(|value| Entry::new(name.clone(), value)));
            after.extend(sides.after.map(|value| Entry::new(name, value)));
        }
        Some(Sides { before: Some(Value::object(before)), after: Some(Value::object(after)) })
    }

    fn block(&mut self, line: Line<'t>, rest: &str, index: usize) -> Option<Sides> {
        self.note_replacement(line);
        let sides = if rest.ends_with("(known after apply)") {
            Sides { before: None, after: Some(pending()) }
        } else if rest.ends_with("{}") {
            Sides::both(Value::object(Vec::new()))
        } else if rest.ends_with('{') {
            let body = self.inside(PathStep::Index(index), |reader| reader.members(true))?;
            if self.tail.ends_with("(known after apply)") { Sides { after: Some(pending()), ..body } } else { body }
        } else {
            return None;
        };
        Some(sides.signed(line.sign))
    }

    pub fn attribute(&mut self, line: Line<'t>) -> Option<(SmolStr, Sides)> {
        let (name, text) = split_attribute(line.text)?;
        let sides = self.inside(PathStep::Key(name.clone()), |reader| reader.value(line, text))?;
        Some((name, sides))
    }

    fn inside(&mut self, step: PathStep, read: impl FnOnce(&mut Self) -> Option<Sides>) -> Option<Sides> {
        if self.path.len() > DEEPEST {
            return None;
        }
        self.path.push(step);
        let sides = read(self);
        self.path.pop();
        sides
    }

    fn note_replacement(&mut self, line: Line) {
        if line.forces_replacement {
            self.replace_paths.push(self.path.clone());
        }
    }

    fn close(&mut self, line: Line<'t>) {
        self.note_replacement(line);
        self.tail = &line.text[1..];
    }

    /// Reads `old`, `old -> new`, or a collection with signs of its own.
    fn value(&mut self, line: Line<'t>, text: &'t str) -> Option<Sides> {
        self.note_replacement(line);
        let first = self.term(line, text)?;
        let sides = match self.tail.trim_start().strip_prefix("-> ") {
            Some(rest) => {
                let second = self.term(line, rest)?;
                Sides { before: first.before, after: second.after }
            }
            None if line.sign == '~' && first.after.as_ref().is_some_and(|after| !after.is_known()) => {
                Sides { before: None, ..first }
            }
            None => first,
        };
        Some(sides.signed(line.sign))
    }

    fn term(&mut self, line: Line<'t>, text: &'t str) -> Option<Sides> {
        match text {
            "{" => return self.members(false),
            "[" => return self.elements(),
            "<<-EOT" | "<<~EOT" => return self.heredoc(line),
            _ => {}
        }
        if let Some(rest) = text.strip_prefix("jsonencode(") {
            self.open_documents += 1;
            let sides = if self.open_documents <= DEEPEST_DOCUMENT { self.document(line, rest) } else { None };
            self.open_documents -= 1;
            return sides;
        }
        if let Some((string, rest)) = take_quoted(text) {
            self.tail = rest;
            return Some(Sides::both(Value::string(string)));
        }
        let end = if text.starts_with('(') { text.find(')').map(|end| end + 1) } else { text.find([' ', ',', ')']) };
        let (word, tail) = text.split_at(end.unwrap_or(text.len()));
        self.tail = tail;
        Some(Sides::both(match word {
            "null" | "(write-only attribute)" => Value::null(Type::Dynamic),
            "true" | "false" => Value::bool(word == "true"),
            "[]" => Value::tuple(Vec::new()),
            "{}" => Value::object(Vec::new()),
            "(known after apply)" => pending(),
            _ if word.starts_with('(') && line.sign != ' ' => return Some(Sides::secret()),
            _ if word.starts_with('(') => Value::string("unchanged").marked(Marks::SENSITIVE),
            _ => Value::number(Number::parse(word).ok()?),
        }))
    }

    fn elements(&mut self) -> Option<Sides> {
        let mut elements = Vec::new();
        loop {
            let line = Line::new(self.next_line()?);
            if line.text.starts_with(']') {
                self.close(line);
                return Some(sequence(elements, false));
            } else if line.text.starts_with("# (") {
                elements.push(Sides::both(Value::string(line.text)));
            } else if !line.text.is_empty() && !line.text.starts_with('#') {
                elements.push(self.inside(PathStep::Index(elements.len()), |reader| reader.value(line, line.text))?);
            }
        }
    }

    fn document(&mut self, line: Line<'t>, rest: &'t str) -> Option<Sides> {
        let first_inside = self.replace_paths.len();
        let sides = if rest.is_empty() {
            let inner = Line::new(self.next_line()?);
            let sides = self.inside(PathStep::Index(0), |reader| reader.value(inner, inner.text))?;
            let closing = Line::new(self.next_line()?);
            closing.text.starts_with(')').then(|| self.close(closing))?;
            sides
        } else {
            let sides = self.term(line, rest)?;
            self.tail = self.tail.strip_prefix(')')?;
            sides
        };
        self.replace_paths[first_inside..].fill(self.path.clone());
        let mut sides = sides.map(|value| Value::string(value.to_json().to_string()));
        if line.sign == '~' && sides.before == sides.after && !self.tail.contains("->") {
            let mark = if line.changes_whitespace { "\n" } else { " (changed)" };
            sides.after = sides.after.map(|text| Value::string(format!("{}{mark}", text.as_str().unwrap_or_default())));
        }
        Some(sides)
    }

    /// A line of the text has its sign two columns right of the name, and starts two further on.
    fn heredoc(&mut self, opening: Line<'t>) -> Option<Sides> {
        let mut before = String::new();
        let mut after = String::new();
        loop {
            let raw = self.next_line()?;
            let indent = raw.len() - raw.trim_start().len();
            if indent <= opening.column && raw.trim_start().starts_with("EOT") {
                let closing = Line::new(raw);
                self.note_replacement(closing);
                self.tail = &closing.text["EOT".len()..];
                break;
            }
            let sign = raw.get(opening.column + 2..).and_then(|rest| rest.chars().next());
            let text = raw.get(opening.column + 4..).unwrap_or_default();
            if sign != Some('+') || opening.sign != '~' {
                before.extend([text, "\n"]);
            }
            if sign != Some('-') || opening.sign != '~' {
                after.extend([text, "\n"]);
            }
        }
        if opening.sign == '~' && before == after && !self.tail.contains("->") {
            after.push_str(EDGES_CHANGE);
        }
        Some(Sides { before: Some(Value::string(before)), after: Some(Value::string(after)) })
    }
}

fn split_attribute(text: &str) -> Option<(SmolStr, &str)> {
    let (name, rest) = match take_quoted(text) {
        Some((name, rest)) => (name.into(), rest),
        None => text.split_once(' ').map(|(name, rest)| (name.into(), rest))?,
    };
    Some((name, rest.trim_start().strip_prefix("= ")?))
}

/// An element that is removed and added again just as it was must differ in what is not printed.
fn with_unprinted_difference(element: &Value) -> Value {
    match element.as_str() {
        Some(text) if parse_json(text).is_some() => Value::string(format!("{text}\n")),
        Some(text) if text.contains('\n') => Value::string(format!("{text}{EDGES_CHANGE}")),
        _ => element.map_children(with_unprinted_difference),
    }
}

fn sequence(mut elements: Vec<Sides>, of_blocks: bool) -> Sides {
    let removed =
        elements.iter().filter(|sides| sides.after.is_none()).filter_map(|sides| sides.before.as_ref()?.term());
    let removed: HashSet<_> = removed.collect();
    for added in elements.iter_mut().filter(|sides| sides.before.is_none()).filter_map(|sides| sides.after.as_mut()) {
        if added.term().is_some_and(|term| removed.contains(&term)) {
            *added = with_unprinted_difference(added);
        }
    }
    let (before, after): (Vec<_>, Vec<_>) = elements.into_iter().map(|sides| (sides.before, sides.after)).unzip();
    let after: Vec<Value> = after.into_iter().flatten().collect();
    let is_pending = of_blocks && after.iter().any(|body| !body.is_known());
    Sides {
        before: Some(Value::tuple(before.into_iter().flatten().collect())),
        after: Some(if is_pending { pending() } else { Value::tuple(after) }),
    }
}
