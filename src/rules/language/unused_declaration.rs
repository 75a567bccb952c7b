use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule {
    code: Code::new("unused-declaration", Severity::Hint),
    summary: "A variable, local or data source that nothing refers to",
    page: "Deleting is never a safe fix, as a file that is generated or copied in later may need the declaration.
`--unsafe-fixes` removes an unused local. Removing a variable breaks callers that set it, and a data
source may be there to fail, so those fixes are offered only in an editor.",
    example: Some(Example {
        wrong: r#"
            locals {
              name = "api"
            }
            output "name" {
              value = "api"
            }
        "#,
        right: r#"
            output "name" {
              value = "api"
            }
        "#,
    }),
    checks: &[Check::Module(check)],
};

use crate::address::{Mention, Mode, Name};
use crate::diagnostic::{Code, Diagnostic, FixKind, Severity, Tag};
use crate::rules::{Check, Context, Example, Rule};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let module = context.module();
    if !module.is_intact() || module.files.iter().any(|file| file.is_override()) {
        return;
    }
    let mut used = FxHashSet::default();
    module.visit_references(&mut |site, reference| {
        let is_own_validation = |name: &Name| {
            site.blocks[0].kind.text == "variable"
                && module.block_of(name).is_some_and(|block| block.span == site.blocks[0].span)
        };
        if let Some(Mention { name, .. }) = Mention::of(reference)
            && !is_own_validation(&name)
        {
            used.insert(name);
        }
    });
    // Tests, queries, and OpenTofu's backends and encryption, refer to things from outside the module's scope.
    let mut texts: Vec<String> = module.blocks_named("terraform").map(|block| context.text(block.span)).collect();
    texts.extend(context.sources.query_files().iter().map(|file| file.syntax.text.to_string()));
    let elsewhere = || context.tests.iter().map(|file| &*file.syntax.text).chain(texts.iter().map(String::as_str));
    for name in module.names().filter(|name| !used.contains(name)) {
        let (item, kind) = match &name {
            Name::Local(local) => (module.locals[local].span, FixKind::Unsafe),
            Name::Variable(variable) => (module.variables[variable].block.span, FixKind::Choice),
            Name::Resource(data)
                if data.mode == Mode::Data
                    && module.resources[data].block.body.blocks_named("lifecycle").next().is_none() =>
            {
                (module.resources[data].block.span, FixKind::Choice)
            }
            _ => continue,
        };
        if let Some(span) = module.declaration(&name)
            && !elsewhere().any(|text| text.contains(&name.to_string()))
        {
            found.push(Diagnostic::hint(span, format!("`{name}` is never used")).tagged(Tag::Unused).fix(
                kind,
                format!("Remove `{name}`"),
                context.remove_item(item),
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check_fix;

    #[test]
    fn a_local_and_a_variable_that_only_validates_itself() {
        check_fix(
            &RULE,
            r#"
            locals {
              used   = 1
              unused = local.used
            # ^ hint: never used
            }
            variable "a" {
            #^ hint: `var.a` is never used
              validation {
                condition     = var.a != ""
                error_message = "No."
              }
            }
            "#,
            r#"
            locals {
              used   = 1
            }
            variable "a" {
              validation {
                condition     = var.a != ""
                error_message = "No."
              }
            }
            "#,
        );
    }
}
