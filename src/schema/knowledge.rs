//! What only a service's API or documentation knows. `docs/knowledge.md` has the format.

use std::sync::{Arc, LazyLock};

use smol_str::SmolStr;

use super::knowledge_file::KnowledgeFile;
use super::{Allowed, BlockSchema, CONVENTIONS, TeamRule};
use crate::eval::{Basis, Constants, Evaluator};
use crate::syntax::{Block, FileId};
use crate::value::Value;

const BUNDLED: &[&str] = &[
    include_str!("../../data/knowledge/aws.hcl"),
    include_str!("../../data/knowledge/aws-policies.hcl"),
    include_str!("../../data/knowledge/aws-limits.hcl"),
    include_str!("../../data/knowledge/aws-relations.hcl"),
    include_str!("../../data/knowledge/azurerm.hcl"),
    include_str!("../../data/knowledge/azurerm-relations.hcl"),
    include_str!("../../data/knowledge/consul.hcl"),
    include_str!("../../data/knowledge/github.hcl"),
    include_str!("../../data/knowledge/google.hcl"),
    include_str!("../../data/knowledge/google-limits.hcl"),
    include_str!("../../data/knowledge/google-relations.hcl"),
    include_str!("../../data/knowledge/kubernetes-relations.hcl"),
    include_str!("../../data/knowledge/import-ids.hcl"),
];

/// The bundled files, and those that `tfsight.hcl` adds.
#[derive(Clone)]
pub struct Knowledge(Vec<Arc<KnowledgeFile>>);

impl Default for Knowledge {
    fn default() -> Knowledge {
        static FILES: LazyLock<Vec<Arc<KnowledgeFile>>> =
            LazyLock::new(|| BUNDLED.iter().filter_map(|text| KnowledgeFile::parse(text).ok()).map(Arc::new).collect());
        Knowledge(FILES.clone())
    }
}

/// A block of a knowledge file, whose arguments are expressions.
#[derive(Clone, Copy)]
pub struct KnowledgeBlock<'k>(pub(super) &'k Block);

impl Knowledge {
    pub fn add(&mut self, id: FileId, text: &str) -> anyhow::Result<()> {
        self.0.push(Arc::new(KnowledgeFile { id, ..KnowledgeFile::parse(text)? }));
        Ok(())
    }

    pub fn team_rules(&self) -> impl Iterator<Item = &TeamRule> {
        self.0.iter().rev().flat_map(|file| &file.rules)
    }

    pub fn team_rule(&self, code: &str) -> Option<&TeamRule> {
        self.team_rules().find(|rule| rule.code == code)
    }

    /// The `resource` blocks that name a type in full, each with its file.
    pub fn naming<'k>(&'k self, ty: &'k str) -> impl Iterator<Item = (FileId, &'k Block)> {
        self.0.iter().flat_map(move |file| file.by_type.get(ty).into_iter().flatten().map(|block| (file.id, &**block)))
    }

    /// The `resource` blocks about a type, a team's own first.
    pub fn about<'k>(&'k self, ty: &'k str) -> impl Iterator<Item = KnowledgeBlock<'k>> {
        self.0.iter().rev().flat_map(move |file| {
            let matching = file.by_pattern.iter().filter(move |(pattern, _)| pattern.matches(ty));
            file.by_type
                .get(ty)
                .into_iter()
                .flatten()
                .chain(matching.map(|(_, block)| block))
                .map(|block| KnowledgeBlock(block))
        })
    }

    /// The blocks of one kind, such as `check`, about a type.
    pub fn entries<'k>(&'k self, ty: &'k str, kind: &'k str) -> impl Iterator<Item = KnowledgeBlock<'k>> {
        self.about(ty).flat_map(move |resource| resource.0.body.blocks_named(kind).map(|block| KnowledgeBlock(block)))
    }

    /// A constant argument of the first `resource` block that has it.
    pub fn fact(&self, ty: &str, name: &str) -> Option<Value> {
        self.about(ty).find_map(|resource| resource.get(name, &[]))
    }

    /// The argument that a computed attribute is made from.
    pub fn configured_twin(&self, ty: &str, schema: &BlockSchema, computed: &str) -> Option<SmolStr> {
        let listed = self.twins(ty).into_iter().filter(|(from, _)| from == computed).map(|(_, to)| to);
        let by_name = CONVENTIONS.twins_of(computed).map(SmolStr::from);
        listed
            .chain(by_name)
            .find(|twin: &SmolStr| schema.attribute(twin).is_some_and(|attribute| attribute.is_configurable()))
    }

    fn twins(&self, ty: &str) -> Vec<(SmolStr, SmolStr)> {
        let tables: Vec<Value> = self.about(ty).filter_map(|resource| resource.get("twins", &[])).collect();
        let entries = tables.iter().flat_map(|table| table.entries().unwrap_or_default());
        entries.filter_map(|entry| Some((entry.key.clone(), entry.value.as_text()?.clone()))).collect()
    }
}

impl<'k> KnowledgeBlock<'k> {
    pub fn label(self) -> &'k str {
        &self.0.labels[0].text
    }

    /// Evaluates an argument with `names` in scope. One that fails is unknown.
    pub fn get(self, argument: &str, names: &[(&str, &Value)]) -> Option<Value> {
        let expr = &self.0.body.attribute(argument)?.value;
        let mut evaluator = Evaluator::new(&Constants);
        names.iter().for_each(|(name, value)| evaluator.bind((*name).into(), (*value).clone(), Basis::empty()));
        let value = evaluator.value_of(expr);
        Some(if evaluator.take_errors().is_empty() { value } else { Value::opaque(crate::value::Type::Dynamic) })
    }

    pub fn text(self, argument: &str, names: &[(&str, &Value)]) -> Option<String> {
        self.get(argument, names).filter(|text| !text.is_secret())?.as_str().map(str::to_owned)
    }

    /// Gives `None` if the argument is absent. One that fails or is unknown is false.
    pub fn flag(self, argument: &str, names: &[(&str, &Value)]) -> Option<bool> {
        self.get(argument, names).map(|flag| flag.as_bool() == Some(true))
    }

    pub fn has(self, argument: &str) -> bool {
        self.0.body.attribute(argument).is_some()
    }

    /// What an `allowed` block lets its argument be.
    pub fn allowed(self) -> Allowed {
        let list = self.get("values", &[]);
        let values = list.iter().flat_map(Value::children).filter_map(|value| value.as_text().cloned()).collect();
        Allowed { values, ignores_case: self.flag("ignore_case", &[]) == Some(true) }
    }

    /// The values that `each` takes: the elements of `for_each`, or one null without it.
    pub fn elements(self, names: &[(&str, &Value)]) -> Vec<Value> {
        match self.get("for_each", names) {
            Some(collection) => collection.children().map(|element| element.clone().marked(collection.marks)).collect(),
            None => vec![Value::null(crate::value::Type::Dynamic)],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bundled_file_is_valid() {
        for text in BUNDLED {
            KnowledgeFile::parse(text).map(drop).unwrap();
        }
    }

    #[test]
    fn a_mistake_names_its_line() {
        let error = Knowledge::default()
            .add(FileId::NONE, "resource \"a_b\" {\n  check \"\" {\n    when = true\n  }\n}")
            .unwrap_err();
        assert_eq!(error.to_string(), "line 2: `message` is missing");
    }
}
