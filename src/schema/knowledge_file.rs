//! Reads one knowledge file, and refuses one that does not have the format of `docs/knowledge.md`.

use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::name_pattern::NamePattern;
use super::{KnowledgeBlock, TeamRule};
use crate::syntax::{self, Block, Body, File, FileId, LineIndex, Span};

const RESOURCE_ARGUMENTS: &[&str] = &[
    "twins",
    "import_ids",
    "import_parts",
    "import_values",
    "import_suffix",
    "import_versions",
    "same_as_id",
    "arn_type",
    "region",
    "note",
];

/// Each kind of block in a `resource`, its required arguments, and its optional ones.
const ENTRIES: &[(&str, &[&str], &[&str])] = &[
    ("allowed", &["argument", "values"], &["ignore_case", "rule"]),
    ("check", &["when", "message"], &["for_each", "follow", "blame", "help", "versions", "add", "remove", "rule"]),
    ("sentence", &["text"], &[]),
    ("owner", &["key", "exclusive"], &["for_each", "when", "path", "covers_path", "holds", "ignore_case", "blame"]),
    ("unique", &["value"], &["within", "among", "for_each", "when", "ignore_case", "in_all_regions"]),
    ("network", &["key", "ranges"], &["extends"]),
    ("subnet", &["key", "ranges"], &[]),
    ("region", &[], &["arguments", "must_be", "when", "types", "data_sources", "help"]),
    ("policy", &["argument", "kind"], &["when", "max_size", "services", "bucket", "needs_version"]),
];

#[derive(Default)]
pub(super) struct KnowledgeFile {
    /// A bundled file has none. The spans in the blocks never name it, so that no value seems to be written there.
    pub id: FileId,
    pub by_type: FxHashMap<SmolStr, Vec<Arc<Block>>>,
    pub by_pattern: Vec<(NamePattern, Arc<Block>)>,
    pub rules: Vec<TeamRule>,
}

impl KnowledgeFile {
    pub fn parse(text: &str) -> anyhow::Result<KnowledgeFile> {
        let source = syntax::parse(FileId::NONE, text.into());
        if let Some(error) = source.errors.first() {
            bail!("{}: {}", line(&source, error.span), error.message);
        }
        check_arguments(&source, &source.body, &[], &[])?;
        let mut file = KnowledgeFile::default();
        for block in source.body.blocks_named("rule") {
            check_arguments(&source, &block.body, &["summary"], &["severity", "page"])?;
            file.rules.push(TeamRule::parse(block).with_context(|| line(&source, block.span))?);
        }
        for block in source.body.blocks.iter().filter(|block| block.kind.text != "rule") {
            check_resource(&source, block, &file.rules)?;
            file.add_resource(block);
        }
        Ok(file)
    }

    fn add_resource(&mut self, block: &Arc<Block>) {
        for label in &block.labels {
            if label.text.contains('*') {
                self.by_pattern.push((label.text.clone().into(), block.clone()));
            } else {
                self.by_type.entry(label.text.clone()).or_default().push(block.clone());
            }
        }
    }
}

/// As "line 12".
fn line(source: &File, span: Span) -> String {
    format!("line {}", LineIndex::new(source.text.clone()).line_of(span.start) + 1)
}

fn check_resource(source: &File, block: &Block, rules: &[TeamRule]) -> anyhow::Result<()> {
    let is_resource = block.kind.text == "resource" && !block.labels.is_empty();
    ensure!(is_resource, "{}: expected `resource \"TYPE\"` or `rule \"CODE\"`", line(source, block.span));
    check_arguments(source, &block.body, &[], RESOURCE_ARGUMENTS)?;
    for entry in &block.body.blocks {
        let format = ENTRIES.iter().find(|(kind, ..)| entry.kind.text == *kind && entry.labels.len() == 1);
        let Some((_, required, optional)) = format else {
            let kinds: Vec<&str> = ENTRIES.iter().map(|(kind, ..)| *kind).collect();
            bail!("{}: expected one of `{}`, with one label", line(source, entry.span), kinds.join("`, `"));
        };
        check_arguments(source, &entry.body, required, optional)?;
        if let Some(code) = KnowledgeBlock(entry).get("rule", &[]) {
            let is_declared = rules.iter().any(|rule| code.as_str() == Some(rule.code));
            ensure!(is_declared, "{}: this file has no `rule` block for {code}", line(source, entry.span));
        }
    }
    Ok(())
}

fn check_arguments(source: &File, body: &Body, required: &[&str], optional: &[&str]) -> anyhow::Result<()> {
    for name in body.attributes.iter().map(|attribute| &attribute.name) {
        let is_expected = required.iter().chain(optional).any(|known| name.text == *known);
        ensure!(is_expected, "{}: `{}` is not expected here", line(source, name.span), name.text);
    }
    for name in required {
        ensure!(body.attribute(name).is_some(), "{}: `{name}` is missing", line(source, body.span));
    }
    Ok(())
}
