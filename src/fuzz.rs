//! What the fuzzers in `fuzz/` run. Only a build for fuzzing exports it.

use std::sync::Arc;

use crate::config::SourceFile;
use crate::syntax::{self, FileId};
use crate::workspace::{Options, Workspace};

pub fn hcl(text: &str) {
    let file = syntax::parse(FileId::NONE, text.into());
    assert_eq!(file.tokens().map(|(_, span)| file.slice(span)).collect::<String>(), text);
    assert!(file.errors.iter().all(|error| text.get(error.span.range()).is_some()));
    _ = syntax::format(&file);
}

pub fn json(text: &str) {
    let file = SourceFile::parse(FileId::NONE, "main.tf.json".into(), text.into());
    assert!(file.syntax.errors.iter().all(|error| text.get(error.span.range()).is_some()));
    crate::config::Module::new("".into(), vec![Arc::new(file)]).visit_references(&mut |_, _| {});
}

pub fn template(text: &str) {
    let (expr, errors) = syntax::parse_template(FileId::NONE, text);
    assert!(errors.iter().all(|error| text.get(error.span.range()).is_some()));
    crate::eval::constant(&expr);
}

pub fn plan(text: &str) {
    _ = crate::plan::real::read(text, &crate::schema::Catalog::default());
}

/// The text as a module: the evaluator, the run and every rule.
pub fn evaluator(text: &str) {
    let (folder, workspace) = (std::path::Path::new("/fuzzed"), Workspace::new(Vec::new(), Options::default()));
    workspace.set_text(&folder.join("main.tf"), Some(text.into()));
    let snapshot = workspace.snapshot();
    for found in snapshot.jobs_of(folder).iter().flat_map(|job| snapshot.diagnose(job).unwrap_or_default().to_vec()) {
        let edited = found.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
        assert!(edited.chain([found.span]).all(|span| text.get(span.range()).is_some()), "{found:?}");
    }
}
