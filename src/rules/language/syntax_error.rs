use crate::config::{FileKind, SourceFile};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Context, Example, Rule, WorkspaceEvent};

pub static RULE: Rule = Rule {
    code: Code::SYNTAX_ERROR,
    summary: "Text that is not HCL, or a file that cannot be read",
    page: "Terraform loads nothing from a module with a syntax error. tfsight loses only the block that has it, \
           and goes on with the rest.",
    example: Some(Example {
        wrong: r#"
            output "zones" {
              value = ["a" "b"]
            }
        "#,
        right: r#"
            output "zones" {
              value = ["a", "b"]
            }
        "#,
    }),
    checks: &[Check::Run(check_run), Check::Event(check_lone_file)],
};

fn syntax_errors(file: &SourceFile) -> Vec<Diagnostic> {
    // Repositories link to tfvars files that each user writes. `missing-file` notes those.
    if file.is_missing && file.kind == FileKind::Variables {
        return Vec::new();
    }
    let severity = if file.is_outside { Severity::Hint } else { Severity::Error };
    file.syntax.errors.iter().map(|error| Diagnostic::new(severity, error.span, &error.message)).collect()
}

fn check_run(context: &Context, found: &mut Vec<Diagnostic>) {
    // A run with inputs has the same configuration files, so only its tfvars files are new.
    let own = if context.run.kind.is_alone() { &context.module().files[..] } else { &[] };
    let files = own.iter().chain(context.tests).chain(context.var_files.iter().map(|file| &file.source));
    found.extend(files.flat_map(|file| syntax_errors(file)));
}

fn check_lone_file(event: &WorkspaceEvent, found: &mut Vec<Diagnostic>) {
    if let WorkspaceEvent::LoneFile(file) = event {
        found.extend(syntax_errors(file));
    }
}
