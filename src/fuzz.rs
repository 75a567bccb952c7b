//! What the fuzzers in `fuzz/` run. Only a build for fuzzing exports it.

use std::path::{Component, Path};
use std::sync::Arc;

use crate::config::SourceFile;
use crate::plan::render::{self, Format};
use crate::syntax::{self, FileId};
use crate::workspace::{CompareWith, Options, Snapshot, Workspace};

const FOLDER: &str = "/fuzzed";
const FILE: &str = "/fuzzed/main.tf";
const FORMATS: [Format; 3] = [Format::Text, Format::Markdown, Format::Json];

fn workspace_with(text: &str) -> Snapshot {
    let workspace = Workspace::new(Vec::new(), Options::default());
    workspace.set_text(Path::new(FILE), Some(text.into()));
    workspace.snapshot()
}

pub fn hcl(text: &str) {
    let file = syntax::parse(FileId::NONE, text.into());
    assert_eq!(file.tokens().map(|(_, span)| file.slice(span)).collect::<String>(), text);
    assert!(file.errors.iter().all(|error| text.get(error.span.range()).is_some()));
    // The text without a few bytes from its middle stands for an earlier version of the file.
    let [start, end] = [0, text.len() % 7].map(|skipped| text.floor_char_boundary(text.len() / 2 + skipped));
    let earlier = syntax::parse(FileId::NONE, [&text[..start], &text[end..]].concat().into());
    assert_eq!(format!("{:?}", syntax::reparse(&earlier, text.into())), format!("{file:?}"));
    if let Ok(once) = syntax::format(&file) {
        assert_eq!(syntax::format(&syntax::parse(FileId::NONE, once.as_str().into())), Ok(once));
    }
}

pub fn json(text: &str) {
    let file = SourceFile::parse(FileId::NONE, "main.tf.json".into(), text.into());
    assert!(file.syntax.errors.iter().all(|error| text.get(error.span.range()).is_some()));
    crate::config::Module::new("".into(), Default::default(), vec![Arc::new(file)]).visit_references(&mut |_, _| {});
}

pub fn template(text: &str) {
    let (expr, errors) = syntax::parse_template(FileId::NONE, text);
    assert!(errors.iter().all(|error| text.get(error.span.range()).is_some()));
    crate::eval::constant(&expr);
}

pub fn plan(text: &str) {
    if let Ok(printout) = workspace_with("").explain(text, None, Path::new(FOLDER)) {
        FORMATS.into_iter().for_each(|format| _ = render::explanation(&printout, format, render::Options::default()));
    }
}

/// The text as a module: the evaluator, the run and every rule.
pub fn evaluator(text: &str) {
    let snapshot = workspace_with(text);
    let folder = Path::new(FOLDER);
    for found in snapshot.jobs_of(folder).iter().flat_map(|job| snapshot.diagnose(job).unwrap_or_default().to_vec()) {
        let edited = found.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
        assert!(edited.chain([found.span]).all(|span| text.get(span.range()).is_some()), "{found:?}");
    }
}

/// The text as a module in an editor, with the cursor at its first `|`: every feature, and the preview.
pub fn editor(text: &str) {
    let snapshot = workspace_with(&text.replacen('|', "", 1));
    crate::ide::every_feature::check(
        &snapshot,
        Path::new(FILE),
        text.find('|').unwrap_or(text.floor_char_boundary(text.len() / 2)),
    );
    if let Ok(plan) = snapshot.preview(Path::new(FOLDER), &CompareWith::Default) {
        FORMATS.into_iter().for_each(|format| _ = render::preview(&plan, format, render::Options::default()));
    }
}

/// A module, and after `#-` a text that is tried as a test file, a mock file, a query file and a Stack's files.
pub fn test_file(text: &str) {
    let (module, text) = text.split_once("#-").unwrap_or(("", text));
    for name in ["a.tftest.hcl", "a.tfmock.hcl", "a.tfquery.hcl", "stack/a.tfcomponent.hcl", "stack/a.tfdeploy.hcl"] {
        let path = Path::new(FOLDER).join(name);
        let workspace = Workspace::new(Vec::new(), Options::default());
        workspace.set_text(Path::new(FILE), Some(module.into()));
        workspace.set_text(&path, Some(text.into()));
        let snapshot = workspace.snapshot();
        let jobs = snapshot.jobs_of(path.parent().unwrap()).into_iter().chain(snapshot.file_jobs());
        for found in jobs.flat_map(|job| snapshot.diagnose(&job).unwrap_or_default().to_vec()) {
            assert!(snapshot.text_of(found.span.file).unwrap().get(found.span.range()).is_some(), "{found:?}");
        }
        crate::ide::every_feature::check(&snapshot, &path, text.floor_char_boundary(text.len() / 2));
    }
}

/// The text as a Terragrunt unit, as a file that the unit may include, and as a stack.
pub fn terragrunt(text: &str) {
    let workspace = Workspace::new(vec![FOLDER.into()], Options::default());
    let unit = Path::new(FOLDER).join("unit");
    workspace.set_text(Path::new(FILE), Some("variable \"name\" { type = string }".into()));
    for name in ["unit/terragrunt.hcl", "root.hcl", "terragrunt.stack.hcl"] {
        workspace.set_text(&Path::new(FOLDER).join(name), Some(text.into()));
    }
    let snapshot = workspace.snapshot();
    snapshot.jobs_of(&unit).iter().chain(&snapshot.file_jobs()).for_each(|job| _ = snapshot.diagnose(job));
    crate::ide::every_feature::check(&snapshot, &unit.join("terragrunt.hcl"), text.floor_char_boundary(text.len() / 2));
    _ = snapshot.preview(&unit, &CompareWith::Default);
}

/// The text as each kind of policy that AWS takes.
pub fn policy(text: &str) {
    let document = format!("<<END_OF_POLICY\n{text}\nEND_OF_POLICY\n");
    let arguments =
        [("aws_iam_policy", "policy"), ("aws_iam_role", "assume_role_policy"), ("aws_s3_bucket_policy", "policy")];
    let module =
        String::from_iter(arguments.map(|(ty, name)| format!("resource \"{ty}\" \"a\" {{\n{name} = {document}}}\n")));
    evaluator(&module);
    crate::ide::every_feature::check(
        &workspace_with(&module),
        Path::new(FILE),
        module.floor_char_boundary(text.len() / 2 + 50),
    );
}

/// Whatever a module's source is, its folder must lie inside the cache.
pub fn module_source(text: &str) {
    assert!(crate::address::credentials_in(text).all(|range| text.get(range).is_some()));
    crate::address::ModuleSource::parse(text);
    if let Some((package, _)) = crate::fetch::Package::of_call(text, None) {
        let steps: Vec<_> = Path::new(&package.folder).components().collect();
        assert!(matches!(steps[..], [Component::Normal(_), Component::Normal(_)]), "{}", package.folder);
    }
}
