//! The test suite of hashicorp/hcl, from the folder that `HCL_SUITE` names.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::{Basis, Constants, Evaluator, constant};
use crate::syntax::{self, Body, File, FileId};

fn parse(path: &Path) -> File {
    syntax::parse(FileId(1), std::fs::read_to_string(path).unwrap().into())
}

/// Blocks become objects, with a level for each label.
fn decode(body: &Body, evaluator: &mut Evaluator) -> Json {
    let mut decoded = json!({});
    for attribute in &body.attributes {
        decoded[attribute.name.text.as_str()] = evaluator.value_of(&attribute.value).to_json();
    }
    for block in &body.blocks {
        let names = [&block.kind].into_iter().chain(&block.labels);
        *names.fold(&mut decoded, |outer, name| &mut outer[name.text.as_str()]) = decode(&block.body, evaluator);
    }
    decoded
}

#[test]
#[ignore = "needs HCL_SUITE"]
fn the_hcl_suite_passes() {
    let files = ignore::Walk::new(std::env::var("HCL_SUITE").unwrap()).map(|entry| entry.unwrap().into_path());
    let cases: Vec<PathBuf> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "hcl")).collect();
    assert!(cases.len() > 10);
    for path in cases {
        let [source, expectation, spec] =
            ["hcl", "t", "hcldec"].map(|extension| parse(&path.with_extension(extension)));
        let Some(expected) = expectation.body.attribute("result") else {
            // One case is well formed, and wrong only for its schema.
            assert_eq!(
                source.errors.is_empty(),
                path.ends_with("unexpected.hcl") || !expectation.text.contains("diagnostics"),
                "{path:?}"
            );
            continue;
        };
        assert_eq!(source.errors, [], "{path:?}");
        let mut evaluator = Evaluator::new(&Constants);
        for variable in spec.body.blocks_named("variables").flat_map(|block| &block.body.attributes) {
            evaluator.bind(variable.name.text.clone(), constant(&variable.value).0, Basis::empty());
        }
        let mut decoded = decode(&source.body, &mut evaluator);
        if let Some(block) = spec.body.blocks_named("block").next() {
            decoded = decoded[constant(&block.body.attribute("block_type").unwrap().value).0.as_str().unwrap()].take();
        }
        if spec.body.blocks_named("literal").next().is_some() {
            assert_eq!(decoded, json!({}), "{path:?}");
            continue;
        }
        assert_eq!(decoded, constant(&expected.value).0.to_json(), "{path:?}");
    }
}
