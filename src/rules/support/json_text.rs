//! Reads a JSON text back into a value whose parts know where they were written: in the argument of `jsonencode`,
//! a heredoc, a template or a file. What is unknown or secret in the text is unknown in the value.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::analysis::{ModuleInstanceId, TextSource};
use crate::model::documents::with_bare_markers_as;
use crate::rules::Context;
use crate::syntax::{Expr, ExprKind, FileId, Span, parse_json_value};
use crate::value::{Entry, Markers, Number, Type, Value};

/// It stands for an unknown that is outside any JSON string, and so may be any value.
const BARE_UNKNOWN: char = '\u{F0001}';
/// No service takes a document of this size.
const MAX_BYTES: usize = 256 << 10;

static STRING: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#""(?:[^"\\\n]|\\.)*""#).unwrap());

impl Context<'_> {
    /// Gives `None` if `text` is no JSON, or too little of it is known. `reader` is where it is used.
    pub fn json_document(&self, text: &Value, reader: ModuleInstanceId) -> Option<Value> {
        let sources = self.run.observations.texts.get(&(text.origin, text.term())).map_or(&[][..], Vec::as_slice);
        let source = sources.iter().find(|(instance, _)| *instance == reader).or(sources.first());
        let whole = |file: FileId| Some(Span::new(file, 0, self.sources.text(file)?.len() as u32));
        match source.map(|(_, source)| source) {
            Some(TextSource::Encoded(value)) if !text.is_secret() || value.holds_secret() => {
                Some(value.without_secrets())
            }
            _ if text.is_secret() || text.bytes() > MAX_BYTES => None,
            Some(TextSource::File(file)) => self.parsed(text, whole(*file)?, None),
            _ => match self
                .run
                .observations
                .renderings
                .iter()
                .find(|made| made.call == text.origin && made.result == *text)
            {
                Some(made) => {
                    let written = whole(made.template.expr.span.file).unwrap_or(text.origin);
                    self.parsed(text, written, Some(&made.variables))
                }
                None => self.parsed(text, text.origin, None),
            },
        }
    }

    fn parsed(&self, text: &Value, written: Span, variables: Option<&Value>) -> Option<Value> {
        let mut markers = Markers::default();
        let json = with_bare_markers_as(&markers.text_of(text)?, |_| BARE_UNKNOWN);
        let document = parse_json_value(&json).ok()?;
        let source = if written.is_in_a_file() { self.text(written) } else { String::new() };
        let mut places: FxHashMap<&str, Vec<Span>> = FxHashMap::default();
        for string in STRING.find_iter(&source) {
            let [start, end] = [string.start(), string.end()].map(|offset| written.start + offset as u32);
            places.entry(string.as_str()).or_default().push(Span::new(written.file, start, end));
        }
        let mut rendered: FxHashMap<&str, Vec<u32>> = FxHashMap::default();
        for string in STRING.find_iter(&json) {
            rendered.entry(string.as_str()).or_default().push(string.start() as u32);
        }
        Some(Reader { json: &json, markers, places, rendered, variables }.value(&document, text.origin))
    }
}

struct Reader<'a> {
    json: &'a str,
    markers: Markers,
    /// Where each quoted string stands in the source.
    places: FxHashMap<&'a str, Vec<Span>>,
    /// Where each stands in `json`.
    rendered: FxHashMap<&'a str, Vec<u32>>,
    /// What a template was given.
    variables: Option<&'a Value>,
}

impl Reader<'_> {
    /// What has no place of its own stands at `outer`, which is its key's.
    fn value(&self, json: &Expr, outer: Span) -> Value {
        let value = match &json.kind {
            ExprKind::String(text) if text.chars().eq([BARE_UNKNOWN]) => Value::opaque(Type::Dynamic),
            ExprKind::String(text) => return self.markers.restored(text).at(self.place(json).unwrap_or(outer)),
            ExprKind::Bool(value) => Value::bool(*value),
            ExprKind::Number(digits) => Number::parse(digits).map_or(Value::opaque(Type::Number), Value::number),
            ExprKind::Tuple(items) => Value::tuple(items.iter().map(|item| self.value(item, outer)).collect()),
            ExprKind::Object(items) => {
                let start = items.first().and_then(|item| self.place(&item.key)).unwrap_or(outer);
                let entries = items.iter().map(|item| {
                    let key = self.value(&item.key, start);
                    let value = self.value(&item.value, key.origin);
                    Some(Entry { key: key.as_text()?.clone(), key_origin: key.origin, value })
                });
                return entries.collect::<Option<_>>().map_or(Value::opaque(Type::Dynamic), Value::object).at(start);
            }
            _ => Value::null(Type::Dynamic),
        };
        value.at(outer)
    }

    fn place(&self, string: &Expr) -> Option<Span> {
        let quoted = &self.json[string.span.range()];
        let Some(places) = self.places.get(quoted) else { return self.place_of_interpolated(quoted) };
        let rendered = self.rendered.get(quoted)?;
        match places[..] {
            [only] => Some(only),
            // Otherwise a directive has repeated or left out some, and the order tells nothing.
            _ if places.len() == rendered.len() => Some(places[rendered.binary_search(&string.span.start).ok()?]),
            _ => None,
        }
    }

    fn place_of_interpolated(&self, quoted: &str) -> Option<Span> {
        let is_given = |value: &Value| value.as_str() == Some(quoted.trim_matches('"'));
        if let Some(given) = self.variables.and_then(|variables| variables.find(&is_given)) {
            return Some(given.origin);
        }
        let fitting = self.places.iter().filter_map(|(written, places)| {
            let (start, _) = written.split_once("${")?;
            let (_, end) = written.rsplit_once('}')?;
            let fits = quoted.starts_with(start) && quoted.ends_with(end) && places.len() == 1;
            fits.then_some((start.len() + end.len(), places[0]))
        });
        fitting.max().map(|(_, place)| place)
    }
}
