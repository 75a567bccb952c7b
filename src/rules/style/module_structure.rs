use super::Preset;
use crate::config::{SourceFile, header};
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, with_comments};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Block, Span};

pub static RULE: Rule = Rule {
    code: Code::new("module-structure", Severity::Warning),
    summary: "A module without `main.tf`, `variables.tf` and `outputs.tf`, or with blocks outside them",
    page: r#"Variables belong in `variables.tf` and outputs in `outputs.tf`. Where that file is there, the fix moves them to it, and
is safe. A module that is all JSON is left alone."#,
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            rules {
              module-structure = "warning"
            }
            #- main.tf
            output "name" {
              value = "shop"
            }
            #- variables.tf
            # None.
            #- outputs.tf
            # None.
        "#,
        right: r#"
            #- main.tf
            # Nothing yet.
            #- outputs.tf
            output "name" {
              value = "shop"
            }
        "#,
    }),
    checks: &[Check::Style(Preset::All, check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let module = context.module();
    let native: Vec<&SourceFile> = module.files.iter().map(|file| &**file).filter(|it| !it.syntax.body.json).collect();
    let Some(first) = native.first() else { return };
    let stem = |file: &SourceFile| file.name().rsplit_once('.').map(|(stem, _)| stem.to_owned()).unwrap_or_default();
    let named = |name: &str| native.iter().copied().find(|file| stem(file) == name);
    for (name, kind) in [("main", ""), ("variables", "variable"), ("outputs", "output")] {
        let home = named(name);
        if home.is_none() && module.blocks_named(kind).next().is_none() {
            let start = Span::new(named("main").unwrap_or(first).syntax.id, 0, 0);
            let diagnostic = Diagnostic::warning(start, format!("this module has no {name}.tf")).distinct();
            found.push(diagnostic.help("add one, even if it stays empty"));
        }
        for file in native.iter().filter(|file| stem(file) != name && !file.is_override()) {
            let strays: Vec<&Block> = file.syntax.body.blocks_named(kind).map(|block| &**block).collect();
            // The first finding has the fix for all, as each would add to the same place.
            let mut edits = match home {
                Some(home) if module.is_intact() => moving(context, file, &strays, home),
                _ => Vec::new(),
            };
            for block in &strays {
                let label = block.labels.first().map_or("", |label| &label.text);
                let diagnostic =
                    Diagnostic::warning(header(block), format!("the {kind} `{label}` belongs in {name}.tf"));
                let title = format!("Move this file's {name} to {name}.tf");
                found.push(diagnostic.fix(FixKind::Safe, title, std::mem::take(&mut edits)));
            }
        }
    }
}

fn moving(context: &Context, file: &SourceFile, blocks: &[&Block], home: &SourceFile) -> Vec<Edit> {
    let spans: Vec<Span> = blocks.iter().map(|block| with_comments(file, block.span)).collect();
    let texts: Vec<&str> = spans.iter().map(|span| file.syntax.slice(*span)).collect();
    let mut edits = crate::diagnostic::removals(file, spans);
    edits.extend(context.append_block(home.syntax.id, &texts.join("\n\n")));
    edits
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::style::{check, check_fix};

    #[test]
    fn variables_move_with_their_comments() {
        check(
            &RULE,
            r#"
            locals {}
            #^ warning: no outputs.tf

            # About a.
            variable "a" {}
            #^ warning: belongs in variables.tf

            variable "b" {}
            #^ warning
            #- variables.tf
            variable "c" {}
            "#,
        );
    }

    #[test]
    fn the_fix_moves_them_all() {
        check_fix(
            &RULE,
            r#"
            variable "a" {}
            #^ warning

            variable "b" {}
            #^ warning

            locals {}
            #- variables.tf
            variable "c" {}
            #- outputs.tf
            # None.
            "#,
            r#"
            locals {}
            #- variables.tf
            variable "c" {}

            variable "a" {}

            variable "b" {}
            "#,
        );
    }
}
