//! What the features know of the `backend` or `cloud` block around the cursor.

use super::Cursor;
use super::markup::{Part, code};
use crate::config::{BackendSchema, Dialect};
use crate::schema::BackendMember;

impl Cursor<'_> {
    /// The schema of the body that the cursor is in.
    pub(super) fn backend_schema(&self) -> Option<BackendSchema> {
        // The dialect is looked up only where it matters.
        self.backend_schema_in(None).and_then(|_| self.backend_schema_in(self.snapshot.dialect_of(&self.module)))
    }

    pub(super) fn backend_schema_in(&self, dialect: Option<Dialect>) -> Option<BackendSchema> {
        let bodies = self.bodies();
        let [settings, backend, nested @ ..] = &bodies[..] else { return None };
        if settings.kind.text != "terraform" {
            return None;
        }
        nested.iter().try_fold(BackendSchema::of(backend, dialect)?, |schema, block| schema.block(&block.kind.text))
    }

    /// What there is to say of an argument or a block of the backend, besides its type.
    pub(super) fn backend_facts(&self, schema: &BackendSchema, name: &str, member: &BackendMember) -> Vec<Part> {
        let what = if member.ty().is_some() { "An argument" } else { "A block" };
        let (mut text, page) = match schema.kind.as_str() {
            "cloud" => (format!("{what} of `cloud`."), "block/terraform#cloud".to_owned()),
            kind => (
                format!("{what} of the {} backend. `init` can also be given it, with `-backend-config`.", code(kind)),
                format!("backend/{kind}"),
            ),
        };
        let has_it = |dialect| self.backend_schema_in(Some(dialect)).is_some_and(|it| !it.meanings(name).is_empty());
        match (has_it(Dialect::Terraform), has_it(Dialect::OpenTofu)) {
            (true, false) => text += " Only Terraform has it.",
            (false, true) => text += " Only OpenTofu has it.",
            _ => {}
        }
        if let minor @ 1.. = schema.since(name) {
            text += &format!(" It needs Terraform 1.{minor} or later.");
        }
        let url = format!("https://developer.hashicorp.com/terraform/language/{page}");
        vec![Part::Prose(text), Part::Link { title: "Documentation".into(), url }]
    }
}
