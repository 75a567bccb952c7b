//! Tests that read as Terraform.
//!
//! A line `#- path` starts a file; the first is `main.tf` otherwise. A line with `^^^` marks a
//! finding on the last line above that has no marks: `# ^^^ warning: part of its message`. A mark
//! that starts right after the `#` of an unindented line stands for the line's first column.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::INTERNAL_ERROR;
use super::rule::unindent;
use crate::config::{FileKind, SourceFile};
use crate::diagnostic::{Code, Diagnostic, Fix, apply_edits};
use crate::syntax::FileId;
use crate::workspace::{Options, Workspace, path_of};

pub struct Fixture {
    pub files: BTreeMap<PathBuf, String>,
    /// The file, the offset where each finding starts, and what it should say.
    marks: Vec<(PathBuf, usize, String)>,
}

pub fn root() -> PathBuf {
    std::path::absolute("/fixture").unwrap()
}

impl Fixture {
    pub fn new(text: &str) -> Fixture {
        let mut fixture = Fixture { files: BTreeMap::new(), marks: Vec::new() };
        let mut path = root().join("main.tf");
        let mut line_start = 0;
        for line in unindent(text).lines() {
            if let Some(name) = line.strip_prefix("#- ") {
                path = root().join(name);
            } else if let Some((before, after)) = line.split_once('^').filter(|(before, _)| before.trim() == "#") {
                let column = if before == "#" { 0 } else { before.len() };
                fixture.marks.push((
                    path.clone(),
                    line_start + column,
                    after.trim_start_matches('^').trim().to_owned(),
                ));
            } else {
                let text = fixture.files.entry(path.clone()).or_default();
                line_start = text.len();
                text.extend([line, "\n"]);
            }
        }
        fixture
    }

    pub fn workspace(&self) -> Workspace {
        let workspace = Workspace::new(vec![root()], Options::default());
        self.files.iter().for_each(|(path, text)| workspace.set_text(path, Some(text.as_str().into())));
        workspace
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let found = self.workspace().snapshot().all_diagnostics();
        assert!(found.iter().all(|found| found.code != INTERNAL_ERROR), "a job panicked");
        found
    }

    fn of_rule(&self, code: Code) -> Vec<Diagnostic> {
        self.diagnostics().into_iter().filter(|found| found.code == code).collect()
    }

    pub fn with_fix(&self, fix: &Fix) -> Fixture {
        let edited = |path: &Path, text: &str| {
            apply_edits(text, fix.edits.iter().filter(|edit| *path_of(edit.span.file) == *path))
        };
        Fixture {
            files: self.files.iter().map(|(path, text)| (path.clone(), edited(path, text))).collect(),
            marks: Vec::new(),
        }
    }

    /// Each fix must leave text that parses, without the finding that offered it.
    fn assert_fixes_settle(&self, code: Code, found: &[Diagnostic]) {
        for (finding, fix) in found.iter().flat_map(|finding| finding.fixes.iter().map(move |fix| (finding, fix))) {
            let fixed = self.with_fix(fix);
            let shown = fixed.files.values().cloned().collect::<String>();
            for (path, text) in fixed.files.iter().filter(|(path, _)| FileKind::of(path) != FileKind::Other) {
                assert_eq!(
                    SourceFile::parse(FileId::NONE, path.clone(), text.as_str().into()).syntax.errors,
                    [],
                    "`{}` breaks the syntax:\n{shown}",
                    fix.title
                );
            }
            let count = |all: &[Diagnostic]| all.iter().filter(|other| other.message == finding.message).count();
            assert!(count(&fixed.of_rule(code)) < count(found), "`{}` leaves the finding:\n{shown}", fix.title);
        }
    }
}

/// The rule reports just what is marked, and its fixes settle.
#[track_caller]
pub fn check(rule: &super::Rule, text: &str) {
    let fixture = Fixture::new(text);
    let found = fixture.of_rule(rule.code);
    let describe = |found: &Diagnostic| {
        (
            path_of(found.span.file).to_path_buf(),
            found.span.start as usize,
            format!("{}: {}", found.severity.name(), found.full_message()),
        )
    };
    let actual: Vec<_> = found.iter().map(describe).collect();
    let matches = |(path, start, expected): &(PathBuf, usize, String)| {
        let (severity, words) = expected.split_once(':').unwrap_or((expected, ""));
        actual.iter().any(|found| {
            (&found.0, found.1) == (path, *start) && found.2.starts_with(severity) && found.2.contains(words.trim())
        })
    };
    assert!(
        actual.len() == fixture.marks.len() && fixture.marks.iter().all(matches),
        "expected {:?}\n   found {actual:?}",
        fixture.marks
    );
    fixture.assert_fixes_settle(rule.code, &found);
}

/// As [`check`]. Besides, `expected` has the whole text of each file that the first fix of the first finding changes.
#[track_caller]
pub fn check_fix(rule: &super::Rule, text: &str, expected: &str) {
    check(rule, text);
    let fixture = Fixture::new(text);
    let mut changed = fixture.with_fix(fixture.of_rule(rule.code)[0].fixes.first().expect("a fix")).files;
    changed.retain(|path, text| fixture.files[path] != *text);
    assert_eq!(changed, Fixture::new(expected).files);
}

/// Whichever fix comes first, each removes its finding, and the last leaves a right plan.
#[test]
fn the_example_can_be_fixed_in_any_order() {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/bucket-lifecycle");
    let names = ["main.tf", "modules/bucket/main.tf", "modules/bucket/variables.tf", "modules/bucket/versions.tf"];
    let read = |name: &str| (root().join(name), std::fs::read_to_string(example.join(name)).unwrap());
    for order in 0..12 {
        let mut fixture = Fixture { files: names.map(read).into(), marks: Vec::new() };
        for step in 1.. {
            let mut found = fixture.diagnostics();
            found.retain(|found| found.severity <= crate::diagnostic::Severity::Warning);
            let offered: Vec<(&Diagnostic, &Fix)> =
                found.iter().flat_map(|finding| finding.fixes.iter().map(move |fix| (finding, fix))).collect();
            if offered.is_empty() {
                break;
            }
            let (finding, fix) = offered[order * step % offered.len()];
            fixture = fixture.with_fix(fix);
            let count = |all: &[Diagnostic]| all.iter().filter(|other| other.message == finding.message).count();
            assert!(count(&fixture.diagnostics()) < count(&found), "`{}` leaves its finding", fix.title);
        }
        let plan = fixture.workspace().snapshot().preview(&root(), &crate::workspace::CompareWith::Default).unwrap();
        let json = crate::plan::render::json::preview(&plan).to_string();
        assert!(json.contains("matches_prefix") && !json.contains("[null]"), "{json}");
    }
}
