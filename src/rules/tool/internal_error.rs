use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Rule, WorkspaceEvent};

pub const INTERNAL_ERROR: Code = Code::new("internal-error", Severity::Warning);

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

#[cfg(test)]
mod tests {
    use std::path::{Path, PathBuf};
    use std::sync::Arc;

    use super::INTERNAL_ERROR;
    use crate::eval::functions::FileError;
    use crate::rules::fixture::{Fixture, root};
    use crate::workspace::{CompareWith, Disk, DiskEntry, Metadata, Options, Workspace, path_of};

    /// An empty disk that panics when `bomb` is read.
    struct Exploding;

    impl Disk for Exploding {
        fn read(&self, path: &Path) -> Result<Vec<u8>, FileError> {
            assert!(!path.ends_with("bomb"));
            Err(FileError::Missing)
        }

        fn read_printout(&self, _: &Path) -> anyhow::Result<String> {
            anyhow::bail!("the disk is empty")
        }

        fn metadata(&self, _: &Path) -> Metadata {
            Metadata::default()
        }

        fn real_path(&self, _: &Path) -> Option<PathBuf> {
            None
        }

        fn entries(&self, _: &Path) -> Vec<DiskEntry> {
            Vec::new()
        }

        fn link_target(&self, _: &Path) -> Option<PathBuf> {
            None
        }
    }

    #[test]
    fn a_job_that_panics_marks_its_files_and_the_others_go_on() {
        let fixture = Fixture::new(
            r#"
            #- a/main.tf
            resource "terraform_data" "a" {
              count = 0
              input = file("bomb")
            }
            #- b/main.tf
            output "b" { value = var.b }
            "#,
        );
        let workspace = Workspace::on_disk(Arc::new(Exploding), vec![root()], Options::default());
        fixture.files.iter().for_each(|(path, text)| workspace.set_text(path, Some(text.as_str().into())));
        let found = workspace.snapshot().all_diagnostics();
        let found: Vec<_> =
            found.iter().map(|found| (path_of(found.span.file).to_path_buf(), found.code.name)).collect();
        assert_eq!(
            found,
            [(root().join("a/main.tf"), INTERNAL_ERROR.name), (root().join("b/main.tf"), "undeclared-reference")]
        );

        let plan = workspace.snapshot().preview(&root().join("a"), &CompareWith::Default).unwrap();
        assert!(plan.undecided.iter().any(|open| open.reason.starts_with("internal error")));
    }
}
