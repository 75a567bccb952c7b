//! What the rules about services share: which bodies are judged, and where a finding stands.

use crate::analysis::{ModuleInstanceId, PlacedBody, ResourceInstance};
use crate::diagnostic::Diagnostic;
use crate::model::Existence;
use crate::rules::Context;
use crate::schema::KnowledgeBlock;
use crate::syntax::Span;

impl Context<'_> {
    /// How surely something must exist to be judged. A wrong literal is wrong for any instance, but a caller's
    /// value only if it is used.
    pub fn least_sure(&self, module_instance: ModuleInstanceId) -> Existence {
        if self.is_alone(module_instance) { Existence::Possible } else { Existence::Certain }
    }

    /// The bodies of an instance at a path such as `rule.filter` that exist surely enough to be judged.
    pub fn bodies_to_judge<'a>(&self, resource: &'a ResourceInstance, path: &str) -> Vec<PlacedBody<'a>> {
        let least_sure = self.least_sure(resource.module_instance);
        let mut bodies = resource.bodies_at(path);
        bodies.retain(|placed| placed.existence.max(resource.existence) <= least_sure);
        bodies
    }

    /// A warning that stands at `origin`, where a value was written that an instance is given at `used`.
    pub fn finding_at_origin(
        &self,
        resource: &ResourceInstance,
        used: Span,
        origin: Span,
        message: String,
    ) -> Diagnostic {
        let mut diagnostic = Diagnostic::warning(if origin.is_in_a_file() { origin } else { used }, message);
        if !resource.body.block.span.contains(diagnostic.span) {
            diagnostic = diagnostic.related(used, "the value is used here");
        }
        self.grade_by_inputs(diagnostic, resource.module_instance).distinct()
    }

    /// Pairs each knowledge block of one `kind` with each body of the instance that it is about.
    pub fn bodies_with_entries<'a>(
        &'a self,
        resource: &'a ResourceInstance,
        kind: &'a str,
    ) -> impl Iterator<Item = (PlacedBody<'a>, KnowledgeBlock<'a>)> {
        self.knowledge.entries(&resource.name.ty, kind).flat_map(move |entry| {
            self.bodies_to_judge(resource, entry.label()).into_iter().map(move |placed| (placed, entry))
        })
    }
}
