use super::{Check, Context, Diagnostic, Rule, Severity};
use crate::config::{FileKind, SourceFile};

pub static RULE: Rule = Rule {
    code: "syntax-error",
    summary: "Text that is not HCL, or a file that cannot be read",
    page: "Terraform loads nothing from a module with a syntax error. tfsight loses only the block that has it, \
           and goes on with the rest.",
    checks: &[Check::Run(check)],
};

pub fn syntax_errors(file: &SourceFile) -> Vec<Diagnostic> {
    // Repositories link to tfvars files that each user writes. `missing-file` notes those.
    if file.is_missing && file.kind == FileKind::Variables {
        return Vec::new();
    }
    let severity = if file.is_outside { Severity::Hint } else { Severity::Error };
    let errors = file.syntax.errors.iter().map(|error| Diagnostic::new(severity, error.span, error.message.clone()));
    errors.map(|error| Diagnostic { code: RULE.code, ..error }).collect()
}

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let own = context.module().files.iter().filter(|_| context.run.kind.is_alone());
    let files = own.chain(context.tests).chain(context.var_files.iter().map(|file| &file.source));
    found.extend(files.flat_map(|file| syntax_errors(file)));
}
