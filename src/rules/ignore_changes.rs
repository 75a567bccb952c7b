use super::{Check, Context, Diagnostic, Edit, FixKind, Rule};
use crate::analysis::inner_schema;
use crate::schema::{BlockSchema, Fit};
use crate::syntax::Span;
use crate::value::Value;

pub static RULE: Rule = Rule {
    code: "ignore-changes",
    summary: "An `ignore_changes` entry that is misspelt or does nothing",
    page: "Only configured arguments can be ignored: the provider alone decides a computed attribute, so there
is nothing to compare it with. Removing such an entry is safe; where the attribute has a
configurable twin, that may be what was meant.",
    checks: &[Check::Module(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for resource in
        context.module().managed_resources().filter(|resource| !resource.lifecycle.ignore_changes.paths.is_empty())
    {
        let Some(selected) = context.provider(&resource.provider.name).filter(|selected| selected.fit != Fit::Borrowed)
        else {
            continue;
        };
        let schema = selected.schema.resource(resource.name.mode, &resource.name.ty);
        for (schema, path) in schema
            .iter()
            .flat_map(|schema| resource.lifecycle.ignore_changes.paths.iter().map(move |path| (schema, path)))
        {
            let entry = context
                .with_exprs_around(path[0].origin, |exprs| exprs.get(1).map(|entry| entry.span))
                .unwrap_or(path[0].origin);
            found.extend(
                judge(context, &resource.name.ty, &schema.block, path, entry)
                    .map(|diagnostic| diagnostic.by_schema(&selected, selected.fit)),
            );
        }
    }
}

fn judge(context: &Context, owner: &str, schema: &BlockSchema, path: &[Value], entry: Span) -> Option<Diagnostic> {
    let (step, rest) = path.split_first()?;
    let Some(name) = step.as_str() else {
        return judge(context, owner, schema, rest, entry);
    };
    match (schema.attribute(name), schema.block(name)) {
        (Some(attribute), _) if attribute.is_configurable() => None,
        (Some(_), _) => {
            let mut diagnostic = Diagnostic::warning(
                step.origin,
                format!("`{name}` is decided by the provider, so ignoring it does nothing"),
            );
            if let Some(twin) = context.knowledge.configured_twin(owner, schema, name) {
                diagnostic = diagnostic.help(format!("it is made from `{twin}`")).fix(
                    FixKind::Choice,
                    format!("Ignore `{twin}` instead"),
                    [Edit::replace(step.origin, twin.as_str())],
                );
            }
            Some(diagnostic.fix(FixKind::Safe, "Remove the entry", context.removal(entry)))
        }
        (_, Some(nested)) if nested.nesting == crate::schema::Nesting::Map => None,
        (_, Some(_)) => judge(context, name, &inner_schema(schema, name)?.1, rest, entry),
        _ => Some(Diagnostic::error(step.origin, format!("`{owner}` has no attribute `{name}`")).suggesting(
            step.origin,
            name,
            schema.implied_type().fields().iter().map(|field| &field.name),
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check_fix;

    #[test]
    fn computed_and_misspelt() {
        check_fix(
            &RULE,
            r#"
            resource "random_id" "a" {
              lifecycle { ignore_changes = [byte_length, hex, prefxi, keepers["a"]] }
            #                                            ^ warning: does nothing
            #                                                 ^ warning: did you mean `prefix`
            }
            "#,
            "[byte_length, prefxi,",
        );
    }
}
