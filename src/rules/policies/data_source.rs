//! Reads the blocks of an `aws_iam_policy_document`.

use super::document::{Condition, Document, Element, Principal, Statement};
use crate::analysis::ResourceInstance;
use crate::config::header;
use crate::model::{BlockValue, BodyValue, Existence};
use crate::policy::VERSION;
use crate::value::{Type, Value};

/// Its own statements that exist at least as surely as `least_sure`, without those of other documents.
pub fn read(resource: &ResourceInstance, least_sure: Existence) -> Document {
    let body = &resource.body;
    let blocks = || body.blocks_named("statement");
    Document {
        place: header(&body.block),
        version: Some(argument(body, "version").unwrap_or_else(|| Value::string(VERSION))),
        statements: blocks().filter(|block| block.existence <= least_sure).map(statement).collect(),
        is_open: blocks().any(|block| block.existence != Existence::Certain),
        mistakes: Vec::new(),
    }
}

pub fn argument(body: &BodyValue, name: &str) -> Option<Value> {
    body.get(name).map(Value::without_secrets)
}

fn statement(block: &BlockValue) -> Statement {
    let body = &block.body;
    let conditions = body.blocks_named("condition").filter(|block| block.existence == Existence::Certain);
    Statement {
        place: block.header,
        is_certain: block.existence == Existence::Certain,
        sid: argument(body, "sid"),
        effect: Some(argument(body, "effect").unwrap_or_else(|| Value::string("Allow"))),
        actions: strings(body, "actions").or_else(|| strings(body, "not_actions")),
        resources: strings(body, "resources").or_else(|| strings(body, "not_resources")),
        principals: principals(body, "principals").or_else(|| principals(body, "not_principals")),
        conditions: conditions.filter_map(|block| condition(&block.body)).collect(),
        has_unknown_key: false,
    }
}

/// The provider leaves out an empty list.
fn strings(body: &BodyValue, name: &str) -> Option<Element<Value>> {
    let value = argument(body, name).filter(|value| value.length() != Some(0))?;
    Some(Element {
        place: body.argument(name)?.attribute.name.span,
        is_negated: name.starts_with("not_"),
        is_certain: value.is_known(),
        values: value.one_or_many().to_vec(),
    })
}

fn principals(body: &BodyValue, name: &str) -> Option<Element<Principal>> {
    let mut values = Vec::new();
    for block in body.blocks_named(name) {
        let given = |name: &str| argument(&block.body, name).unwrap_or(Value::opaque(Type::Dynamic));
        let kind = if block.existence == Existence::Certain { given("type") } else { Value::opaque(Type::String) };
        for identifier in given("identifiers").one_or_many() {
            values.push(Principal { kind: kind.clone(), identifier: identifier.clone() });
        }
    }
    Some(Element {
        place: body.blocks_named(name).next()?.header,
        is_negated: name.starts_with("not_"),
        is_certain: body.blocks_named(name).any(|block| block.existence == Existence::Certain),
        values,
    })
}

fn condition(body: &BodyValue) -> Option<Condition> {
    let values = argument(body, "values")?.one_or_many().to_vec();
    Some(Condition { operator: argument(body, "test")?, key: argument(body, "variable")?, values })
}
