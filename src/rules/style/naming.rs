use super::Preset;
use crate::address::{Mention, Mode, Name};
use crate::config::header;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, moved_block, with_comments};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    code: Code::new("naming", Severity::Warning),
    summary: "A name that is not in the agreed format",
    page: r#"The format is `snake_case` unless `naming` in the `style` block gives [another](checking.md#style). The fix renames a
local, a data source, a resource or a call, with a `moved` block where one is needed. A variable or an output has uses
in other modules, which an editor's rename follows."#,
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            rules {
              naming = "warning"
            }
            #- main.tf
            resource "terraform_data" "webServer" {}
        "#,
        right: r#"
            resource "terraform_data" "web_server" {}
        "#,
    }),
    checks: &[Check::Style(Preset::All, check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let module = context.module();
    for name in module.names().chain(module.outputs.keys().cloned().map(Name::Output)) {
        let kind = match &name {
            Name::Local(_) => "locals",
            _ => module.block_of(&name).map_or("", |block| &block.kind.text),
        };
        let Some(diagnostic) = module.declaration(&name).and_then(|it| misnamed(context, kind, name.last_word(), it))
        else {
            continue;
        };
        let new = snake_case(name.last_word());
        let edits = context.style.name_format(kind).pattern.is_match(&new).then(|| renaming(context, &name, &new));
        found.push(diagnostic.fix(FixKind::Unsafe, format!("Rename to `{new}`"), edits.flatten().unwrap_or_default()));
    }
    for block in module.blocks_named("check") {
        found.extend(block.labels.first().and_then(|label| misnamed(context, "check", &label.text, header(block))));
    }
}

fn misnamed(context: &Context, kind: &str, name: &str, place: Span) -> Option<Diagnostic> {
    let format = context.style.name_format(kind);
    if format.pattern.is_match(name) {
        return None;
    }
    Some(Diagnostic::warning(place, format!("the name `{name}` does not match `{}`", format.text)).help("rename it"))
}

fn snake_case(name: &str) -> String {
    let mut spaced = String::new();
    let mut previous = '_';
    for letter in name.chars() {
        if letter.is_uppercase() && (previous.is_lowercase() || previous.is_numeric()) {
            spaced.push('_');
        }
        spaced.extend(letter.to_lowercase());
        previous = letter;
    }
    spaced.split(['_', '-']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// Gives `None` if something other than the module's own expressions may have the name.
fn renaming(context: &Context, old: &Name, word: &str) -> Option<Vec<Edit>> {
    let module = context.module();
    let is_in_the_state = match old {
        Name::Local(_) => false,
        Name::Module(_) => true,
        Name::Resource(resource) => resource.mode == Mode::Managed,
        Name::Variable(_) | Name::Output(_) => return None,
    };
    let new = old.with_last_word(word);
    let address = old.to_string();
    let is_named_elsewhere = module.blocks_named("import").any(|block| context.text(block.span).contains(&address))
        || context.tests.iter().any(|file| file.syntax.text.contains(&address));
    let has_rival = module.names().any(|other| other != *old && snake_case(&other.to_string()) == snake_case(&address));
    let is_plain = module.files.iter().all(|file| !file.is_override() && !file.syntax.body.json);
    if is_named_elsewhere || has_rival || !is_plain || !module.is_intact() {
        return None;
    }
    let mut edits = Vec::new();
    module.visit_references(&mut |_, reference| {
        let mention = Mention::of(reference).filter(|mention| mention.name == *old);
        edits.extend(mention.map(|mention| Edit::replace(mention.span, new.to_string())));
    });
    let Some(block) = module.block_of(old) else {
        edits.push(Edit::replace(module.declaration(old)?, word));
        return Some(edits);
    };
    edits.push(Edit::replace(block.labels.last()?.span, format!("\"{word}\"")));
    if is_in_the_state {
        let end = with_comments(module.file(block.span.file)?, block.span).after();
        edits.push(Edit::replace(end, format!("\n\n{}", moved_block(old, new))));
    }
    Some(edits)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::style::{check, check_fix};

    #[test]
    fn a_resource_is_renamed_and_moved() {
        check_fix(
            &RULE,
            r#"
            resource "terraform_data" "webServer" {}
            #^ warning: `snake_case`
            output "Id" { value = terraform_data.webServer.id }
            #^ warning
            "#,
            r#"
            resource "terraform_data" "web_server" {}

            moved {
              from = terraform_data.webServer
              to   = terraform_data.web_server
            }
            output "Id" { value = terraform_data.web_server.id }
            "#,
        );
    }

    #[test]
    fn each_kind_can_have_its_format() {
        check(
            &RULE,
            r#"
            #- a/tfsight.hcl
            style {
              naming = { default = "none", locals = "^l_" }
            }
            #- a/main.tf
            variable "Any-Name" {}
            locals { size = 1 }
            #        ^ warning: `^l_`
            "#,
        );
    }
}
