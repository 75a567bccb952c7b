//! Fixes for JSON files. Rules write the native syntax, which is turned into JSON here.

use serde_json::{Map, Value as Json};

use crate::config::{FileKind, SourceFile};
use crate::diagnostic::{Edit, apply_edits, indentation, on_one_line};
use crate::eval::constant;
use crate::syntax::{Body, Expr, ExprKind, File, FileId, Span, is_identifier, parse, parse_json};

/// In these arguments a string holds a name or a type, and is no template.
const STATIC_ARGUMENTS: [&str; 11] = [
    "depends_on",
    "from",
    "ignore_changes",
    "iterator",
    "on_failure",
    "provider",
    "providers",
    "replace_triggered_by",
    "to",
    "type",
    "when",
];

/// The edits of one fix to a JSON file; absent if JSON has no way to say the same.
pub fn in_json(file: &SourceFile, edits: &[Edit]) -> Option<Vec<Edit>> {
    let edits: Vec<Edit> = edits.iter().map(|edit| translated(file, edit)).collect::<Option<_>>()?;
    let fixed = SourceFile::parse(FileId::NONE, file.path.clone(), apply_edits(&file.syntax.text, &edits).into());
    fixed.syntax.errors.is_empty().then_some(edits)
}

fn translated(file: &SourceFile, edit: &Edit) -> Option<Edit> {
    let text = &file.syntax.text;
    let before = &text[..edit.span.start as usize];
    let after = text[edit.span.end as usize..].trim_start();
    if is_in_string(before) {
        // Text that was copied from the file has its escapes already.
        let escaped = Json::from(edit.text.as_str()).to_string();
        return (!edit.text.contains('\\')).then(|| Edit::replace(edit.span, &escaped[1..escaped.len() - 1]));
    }
    let kept = before.trim_end();
    if edit.text.is_empty() && kept.ends_with(',') && after.starts_with(['}', ']']) {
        let removed = text[..edit.span.end as usize].trim_end().len().max(kept.len());
        return Some(Edit::replace(Span::new(edit.span.file, kept.len() as u32 - 1, removed as u32), ""));
    }
    let replaces_a_string = file.syntax.slice(edit.span).starts_with('"');
    if !replaces_a_string || edit.text.is_empty() || serde_json::from_str::<Json>(&edit.text).is_ok() {
        return Some(edit.clone());
    }
    let argument = file.attribute_around(edit.span).map(|attribute| attribute.name.text.as_str());
    let is_a_name = after.starts_with(':') && is_identifier(&edit.text);
    let string = if is_a_name || argument.is_some_and(|name| STATIC_ARGUMENTS.contains(&name)) {
        edit.text.clone()
    } else if file.kind == FileKind::Configuration && !edit.text.contains("${") {
        format!("${{{}}}", edit.text)
    } else {
        return None;
    };
    Some(Edit::replace(edit.span, Json::from(string).to_string()))
}

/// A string cannot span lines, so the quotes on the last one tell.
fn is_in_string(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    line.replace("\\\\", "").replace("\\\"", "").matches('"').count() % 2 == 1
}

/// Adds native arguments or blocks to the object at `braces`.
pub fn add_members(text: &str, braces: Span, lines: &str) -> Option<Edit> {
    let native = parse(FileId::NONE, format!("{lines}\n").into());
    if !native.errors.is_empty() {
        return None;
    }
    insertion(text, braces, &members(&native, &native.body))
}

/// Adds a native top-level block, under the key of its kind if the file has that.
pub fn add_block(file: &SourceFile, block: &str) -> Option<Edit> {
    let text = &file.syntax.text;
    let native = parse(FileId::NONE, format!("{block}\n").into());
    let added = members(&native, &native.body);
    let (kind, inner) = added.iter().next()?;
    let root = parse_json(file.syntax.id, text.clone(), false).body;
    match root.attribute(kind).map(|attribute| &attribute.value) {
        Some(Expr { kind: ExprKind::Object(_), span }) => insertion(text, *span, inner.as_object()?),
        _ => insertion(text, Span::new(file.syntax.id, text.find('{')? as u32, text.rfind('}')? as u32 + 1), &added),
    }
}

fn members(native: &File, body: &Body) -> Map<String, Json> {
    let mut all = Map::new();
    for attribute in &body.attributes {
        let name = attribute.name.text.as_str();
        let json = match STATIC_ARGUMENTS.contains(&name) && !matches!(attribute.value.kind, ExprKind::String(_)) {
            true => on_one_line(native.slice(attribute.value.span)).into(),
            false => value(native, &attribute.value),
        };
        all.insert(name.to_owned(), json);
    }
    for block in &body.blocks {
        let labelled =
            |inner: Json, label: &crate::syntax::Ident| Map::from_iter([(label.text.to_string(), inner)]).into();
        let json = block.labels.iter().rev().fold(members(native, &block.body).into(), labelled);
        all.insert(block.kind.text.to_string(), json);
    }
    all
}

fn value(native: &File, expr: &Expr) -> Json {
    let written = native.slice(expr.span);
    match &expr.kind {
        ExprKind::Tuple(items) => items.iter().map(|item| value(native, item)).collect(),
        ExprKind::Object(items) => {
            let name = |key: &Expr| constant(key).0.as_str().unwrap_or_default().to_owned();
            Json::Object(items.iter().map(|item| (name(&item.key), value(native, &item.value))).collect())
        }
        _ => serde_json::from_str(written).unwrap_or_else(|_| format!("${{{written}}}").into()),
    }
}

/// Puts `added` last in an object, on lines of their own if it has several.
fn insertion(text: &str, braces: Span, added: &Map<String, Json>) -> Option<Edit> {
    let inner = text.get(braces.range())?.strip_prefix('{')?.strip_suffix('}')?;
    let end = braces.start + 1 + inner.trim_end().len() as u32;
    let first = braces.end - 1 - inner.trim_start().len() as u32;
    let is_empty = inner.trim().is_empty();
    let gap = match (inner.contains('\n'), is_empty) {
        (false, _) => " ".to_owned(),
        (true, false) => format!("\n{}", indentation(text, first)),
        (true, true) => format!("\n{}  ", indentation(text, braces.start)),
    };
    let members: Vec<String> =
        added.iter().map(|(name, value)| format!("{gap}{}: {value}", Json::from(&**name))).collect();
    let comma = if is_empty { "" } else { "," };
    Some(Edit::replace(Span::new(braces.file, end, end), format!("{comma}{}", members.join(","))))
}

#[cfg(test)]
mod tests {
    use crate::rules::find;
    use crate::rules::fixture::Fixture;

    /// The text of the JSON file after the first fix of the first finding with `code`.
    #[track_caller]
    fn fixed(code: &str, text: &str) -> String {
        let fixture = Fixture::new(text);
        let found = fixture.diagnostics().into_iter().find(|found| found.code == find(code).unwrap().code).unwrap();
        let files = fixture.with_fix(found.fixes.first().expect("a fix")).files;
        files.into_iter().find(|(path, _)| path.extension().unwrap() == "json").unwrap().1.trim_end().to_owned()
    }

    #[test]
    fn a_key_and_a_reference_are_respelt() {
        let text = "#- a.tf.json\n{\"resource\": {\"aws_vpc\": {\"a\": {\"cidr_blok\": \"10.0.0.0/16\"}}}}";
        assert!(fixed("unknown-argument", text).contains("{\"cidr_block\": \"10"));
        let text = "#- a.tf.json\n{\"locals\": {\"name\": 1, \"b\": \"x-${local.nmae}\"}}";
        assert!(fixed("undeclared-reference", text).contains("\"x-${local.name}\""));
        let text = "variable \"region\" { default = 1 }\n#- terraform.tfvars.json\n{\"regoin\": 2}";
        assert_eq!(fixed("undeclared-input", text), "{\"region\": 2}");
    }

    #[test]
    fn an_argument_and_a_block_are_added() {
        let text = "#- a.tf.json\n{\"resource\": {\"random_string\": {\"a\": {\n  \"upper\": true\n}}}}";
        assert!(fixed("missing-argument", text).contains("  \"upper\": true,\n  \"length\": 0\n}"));
        let text = "#- a.tf.json\n{\"output\": {\"a\": {\"value\": \"${var.size}\"}}}";
        assert!(fixed("undeclared-reference", text).contains("}}, \"variable\": {\"size\":{"));
    }

    #[test]
    fn the_last_member_goes_with_the_comma_before_it() {
        let text = "#- a.tf.json\n{\"locals\": {\n  \"a\": \"${local.a}\",\n  \"b\": 2\n}}";
        assert_eq!(fixed("unused-declaration", text), "{\"locals\": {\n  \"a\": \"${local.a}\"\n}}");
    }
}
