//! Runs the example on each rule's page.

use std::path::Path;
use std::process::Command;

use super::fixture::{Fixture, root};
use super::{Check, RULES, Rule};
use crate::diagnostic::{Diagnostic, Severity};
use crate::workspace::{Job, Options, Workspace};

/// What the example of `destructive-edit` says that the last commit has.
const LAST_COMMIT: &str = "resource \"terraform_data\" \"old\" {}\n";

fn git(dir: &Path, arguments: &str) {
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    let status = Command::new("git").current_dir(dir).args(identity).args(arguments.split(' ')).status();
    assert!(status.unwrap().success());
}

fn edits_since_the_last_commit(fixture: &Fixture) -> Vec<Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    std::fs::write(dir.join("main.tf"), LAST_COMMIT).unwrap();
    ["init -q", "add .", "commit -qm first"].iter().for_each(|arguments| git(dir, arguments));
    std::fs::write(dir.join("main.tf"), &fixture.files[&root().join("main.tf")]).unwrap();
    let snapshot = Workspace::new(vec![dir.to_owned()], Options::default()).snapshot();
    snapshot.diagnose(&Job::Edits(dir.to_owned())).unwrap().to_vec()
}

fn diagnostics(rule: &Rule, fixture: &Fixture) -> Vec<Diagnostic> {
    let mut found = fixture.diagnostics();
    if rule.code == super::planning::destructive_edit::RULE.code {
        found.extend(edits_since_the_last_commit(fixture));
    }
    found
}

#[test]
fn each_example_is_reported_and_what_to_write_instead_is_not() {
    let mut mistakes = Vec::new();
    for rule in RULES.iter() {
        let Some(example) = &rule.example else { continue };
        let mut fixture = Fixture::new(example.wrong);
        // `tests/tools/installed_providers.py` runs the example that needs a real provider.
        let needs_a_provider = matches!(rule.checks, [Check::Providers(_)]);
        if !needs_a_provider && diagnostics(rule, &fixture).iter().all(|found| found.code != rule.code) {
            mistakes.push(format!("{} does not report its example", rule.code));
        }
        fixture.files.extend(Fixture::new(example.right).files);
        for found in diagnostics(rule, &fixture) {
            if found.code == rule.code || found.severity <= Severity::Warning {
                mistakes.push(format!("what {} advises gets {}: {}", rule.code, found.code, found.message));
            }
        }
    }
    assert!(mistakes.is_empty(), "{mistakes:#?}");
}

#[test]
fn only_rules_about_tfsight_itself_have_no_example() {
    let without = RULES.iter().filter(|rule| rule.example.is_none()).map(|rule| rule.code.name);
    assert_eq!(without.collect::<Vec<_>>(), ["internal-error", "provider-unavailable"]);
}
