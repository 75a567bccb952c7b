//! Turns a Consul key into a default: written when missing, upgraded while untouched, and left
//! alone once edited. A second key holds the hash of what Terraform last offered.

use crate::address::ResourceName;
use crate::config::Repetition;
use crate::diagnostic::{Edit, indentation};
use crate::eval::free_references;
use crate::ide::Cursor;
use crate::ide::actions::{Action, ActionKind};
use crate::ide::edit::{formatted, unused_name};
use crate::syntax::{Expr, ExprKind};

/// The data source must read from where the resource writes.
const SHARED_ARGUMENTS: [&str; 5] = ["provider", "datacenter", "namespace", "partition", "token"];

pub fn keep_outside_edits(cursor: &Cursor) -> Option<Action> {
    let [resource, key] = cursor.blocks()[..] else {
        return None;
    };
    let name = ResourceName::of(resource)
        .filter(|name| name.ty == "consul_keys" && resource.kind.text == "resource" && key.kind.text == "key")?;
    let path = &key.body.attribute("path")?.value;
    let value = &key.body.attribute("value")?.value;
    let path_text = cursor.slice(path.span);
    let default = cursor.slice(value.span);
    let is_done = cursor.slice(resource.span).contains(&marker_path(cursor, path)) || path_text.ends_with(".seeded\"");
    if is_done
        || default.starts_with("<<")
            && free_references(value).iter().any(|reference| matches!(reference.root.text.as_str(), "each" | "count"))
    {
        return None;
    }
    let is_taken = |word: &str| {
        cursor.module.resources.keys().any(|other| other.ty == name.ty && other.name == word && *other != name)
            || ["stored", "default"]
                .iter()
                .any(|end| cursor.module.locals.contains_key(format!("{word}_{end}").as_str()))
    };
    let data = unused_name(&name.name, is_taken);
    let repetition = Repetition::of(&resource.body);
    let instance = match repetition {
        Repetition::Count(_) => "[count.index]",
        Repetition::ForEach(_) => "[each.key]",
        _ => "",
    };
    let copied = SHARED_ARGUMENTS
        .iter()
        .filter_map(|name| resource.body.attribute(name))
        .chain(if repetition.has_keys() { repetition.attribute() } else { None });
    let copied: String = copied.map(|attribute| format!("{}\n", cursor.slice(attribute.span))).collect();
    let marker = marker_path(cursor, path);
    let read = |name: &str, path: &str| format!("key {{\nname = \"{name}\"\npath = {path}\n}}\n");
    let keys = read("current", path_text) + &read("seeded", &marker);
    let mut above = format!("data \"consul_keys\" \"{data}\" {{\n{copied}{keys}}}\n\n");
    // A heredoc cannot stand inside an expression on one line, and is used twice.
    let default = if default.starts_with("<<") {
        above += &format!("locals {{\n{data}_default = {}\n}}\n\n", default.trim_end());
        format!("local.{data}_default")
    } else {
        default.to_owned()
    };
    let stored = format!("data.consul_keys.{data}{instance}.var");
    let indent = indentation(cursor.text(), key.span.start);
    let is_edited = format!("{stored}.current != \"\" && sha256({stored}.current) != {stored}.seeded");
    let chosen = format!("(\n    {is_edited}\n    ? {stored}.current\n    : ").replace('\n', &format!("\n{indent}"));
    let chosen = format!("{chosen}{default}\n{indent}  )");
    let deletes =
        key.body.attribute("delete").map(|delete| format!("{}\n", cursor.slice(delete.span))).unwrap_or_default();
    let hashed = formatted(&format!("key {{\npath = {marker}\nvalue = sha256({default})\n{deletes}}}\n"));
    let edits = vec![
        Edit::replace(resource.span.before(), formatted(&above).trim_end().to_owned() + "\n\n"),
        Edit::replace(value.span, chosen),
        Edit::replace(key.span.after(), hashed.lines().map(|line| format!("\n{indent}{line}")).collect::<String>()),
    ];
    Some(Action::new(ActionKind::Rewrite, "Keep edits made outside Terraform", Ok(edits)))
}

fn marker_path(cursor: &Cursor, path: &Expr) -> String {
    let text = cursor.slice(path.span);
    match (&path.kind, text.strip_suffix('"')) {
        (ExprKind::String(_) | ExprKind::Template(_), Some(open)) => format!("{open}.seeded\""),
        _ => format!("\"${{{text}}}.seeded\""),
    }
}
