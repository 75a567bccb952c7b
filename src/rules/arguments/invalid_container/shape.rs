//! Holds container definitions against the API's model, which `data/tools/aws_facts.py` writes.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::diagnostic::{Diagnostic, closest, is_typo};
use crate::model::values::may_be_null;
use crate::rules::Context;
use crate::value::{Entry, Type, Value};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Shape {
    String,
    Number,
    Boolean,
    Choice(Vec<String>),
    List(Box<Shape>),
    Map(Box<Shape>),
    Object(IndexMap<String, Shape>),
}

static CONTAINERS: LazyLock<Shape> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../../data/aws/container-definitions.json")).expect("the file is valid")
});

pub fn mistakes(context: &Context, containers: &Value) -> Vec<Diagnostic> {
    let mut checker = Checker { context, found: Vec::new() };
    checker.value("`container_definitions`", containers, &CONTAINERS);
    checker.found
}

struct Checker<'a> {
    context: &'a Context<'a>,
    found: Vec<Diagnostic>,
}

impl Checker<'_> {
    fn value(&mut self, name: &str, value: &Value, shape: &Shape) {
        let ty = value.ty();
        let (fits, needed) = match shape {
            Shape::String | Shape::Choice(_) => (ty == Type::String, "a string"),
            Shape::Number => (ty == Type::Number, "a number"),
            Shape::Boolean => (ty == Type::Bool, "a bool"),
            Shape::List(_) => (ty.is_sequence(), "a list"),
            Shape::Map(_) | Shape::Object(_) => (ty.is_mapping(), "an object"),
        };

        if !fits && !ty.is_dynamic() && !may_be_null(value) {
            let message = format!("{name} must be {needed} in this JSON, but it is {}", ty.in_words());
            self.found.push(Diagnostic::warning(value.origin, message));
            return;
        }
        match shape {
            Shape::Choice(choices) => self.choice(name, value, choices),
            Shape::List(element) | Shape::Map(element) => {
                value.children().for_each(|child| self.value(&format!("an element of {name}"), child, element));
            }
            Shape::Object(members) => {
                value.entries().into_iter().flatten().for_each(|entry| self.member(entry, members))
            }
            _ => {}
        }
    }

    fn choice(&mut self, name: &str, value: &Value, choices: &[String]) {
        let Some(text) = value.as_str() else { return };
        let is_listed = choices.iter().any(|choice| choice.eq_ignore_ascii_case(text));
        if !is_listed && let Some(meant) = choices.iter().find(|choice| is_typo(text, choice)) {
            let diagnostic = Diagnostic::warning(value.origin, format!("{name} cannot be `{text}`"));
            self.found.push(self.context.suggest_in_place(diagnostic, text, meant));
        }
    }

    /// The provider matches keys in any case, and drops those that it does not know.
    fn member(&mut self, entry: &Entry, members: &IndexMap<String, Shape>) {
        let key = entry.key.as_str();
        if let Some((_, shape)) = members.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)) {
            return self.value(&format!("`{key}`"), &entry.value, shape);
        }
        // `environment` has `value` where `secrets` has `valueFrom`, and each is often given the other's.
        let swapped = members.keys().find(|name| [key, name].iter().all(|name| matches!(*name, "value" | "valueFrom")));
        if !entry.value.is_null()
            && let Some(meant) = swapped.or_else(|| closest(key, members.keys()))
        {
            let diagnostic =
                Diagnostic::warning(entry.key_origin, format!("ECS has no `{key}` here, so it is dropped"));
            self.found.push(self.context.suggest_in_place(diagnostic, key, meant));
        }
    }
}
