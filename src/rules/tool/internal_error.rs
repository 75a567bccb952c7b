use linkme::distributed_slice;

use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, REGISTRY, Rule, WorkspaceEvent};

pub const INTERNAL_ERROR: Code = Code::new("internal-error", Severity::Warning);

#[distributed_slice(REGISTRY)]
pub static RULE: Rule = Rule {
    code: INTERNAL_ERROR,
    summary: "A bug in tfsight that kept it from checking a module",
    page: "Nothing needs to be wrong with the configuration, but its diagnostics are missing, so `check` fails. Please
report it with the log, which says where in tfsight it happened and holds none of your values.",
    example: None,
    checks: &[Check::Event(check)],
};

fn check(event: &WorkspaceEvent, found: &mut Vec<Diagnostic>) {
    if let WorkspaceEvent::JobPanicked(place) = event {
        let diagnostic = Diagnostic::warning(*place, "internal error: tfsight failed while checking this file");
        found
            .push(diagnostic.note("its diagnostics may be missing").help("please report this bug, with tfsight's log"));
    }
}
