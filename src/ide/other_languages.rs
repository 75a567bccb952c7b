//! What test files, mock files, query files and Stacks add to the features that a module's files have.

use std::sync::Arc;

use super::Cursor;
use super::expected::Expected;
use super::lenses::{Lens, LensAction};
use super::shape::ProviderBody;
use super::values::Sample;
use crate::address::{Address, Mode, ResourceName, implied_provider};
use crate::config::{FileKind, Module, OwnName, own_name_in};
use crate::plan::render::shortened;
use crate::syntax::{Attribute, Block, ExprKind, Span, parse_expression_at};
use crate::testing::{RunReport, Status};
use crate::value::{Field, Type};

/// A lens is one line.
const MAX_REASON_CHARACTERS: usize = 120;

impl Cursor<'_> {
    /// The names that the file, or those of its kind beside it, declare apart from any module's.
    pub(super) fn own_names(&self) -> Vec<OwnName> {
        if self.file.kind.own_roots().is_empty() {
            return Vec::new();
        }
        self.snapshot.files_sharing_names(&self.file).iter().flat_map(|file| file.own_names()).collect()
    }

    /// The module whose variables the keys of a block's `inputs` are.
    pub(super) fn taker_of_inputs(&self, block: &Block) -> Option<Arc<Module>> {
        match (self.file.kind, block.kind.text.as_str()) {
            (FileKind::Component, "component" | "stack") => self.snapshot.called_by_block(&self.module, block),
            (FileKind::Deployment, "deployment") => Some(self.module.clone()),
            _ => None,
        }
    }

    /// The module that an override's target is, or is in. `outermost` is the override, or the block around it.
    pub(super) fn module_at(&self, target: &Address, outermost: &Block) -> Option<Arc<Module>> {
        let root = self.snapshot.tested_in(&self.module, Some(outermost));
        self.snapshot.descend(&root, target.modules.iter().map(|(name, _)| name.as_str()))
    }

    /// What `inputs`, or the values of a mock or an override, must be.
    pub(super) fn expected_of_object(&self, argument: &Attribute) -> Option<Expected> {
        let blocks = self.bodies();
        let block = blocks.last()?;
        let of_type = |ty: Type| Some(Expected { ty, ..Expected::default() });
        let mocked = |mode: Mode| {
            let name = ResourceName { mode, ty: block.labels.first()?.text.clone(), name: Default::default() };
            computed_type(&ProviderBody::named(self.snapshot, &self.module, implied_provider(&name.ty), &name)?)
        };
        let target = || Address::given_in(block, "target");
        match (block.kind.text.as_str(), argument.name.text.as_str()) {
            (_, "inputs") => Some(Expected::of_inputs(self.taker_of_inputs(block)?)),
            ("mock_resource", "defaults") => of_type(mocked(Mode::Managed)?),
            ("mock_data", "defaults") => of_type(mocked(Mode::Data)?),
            ("override_resource" | "override_data", "values") => {
                let module = self.module_at(&target()?, blocks[0])?;
                let resource = module.resources.get(&target()?.resource?.0)?;
                of_type(computed_type(&ProviderBody::resource(self.snapshot, &module, resource)?)?)
            }
            ("override_module", "outputs") => {
                let module = self.module_at(&target()?, blocks[0])?;
                of_type(Type::object(module.outputs.iter().map(|(name, output)| optional(name, output.ty.clone()))))
            }
            _ => None,
        }
    }

    pub(super) fn samples_in_test(&self, span: Span) -> Vec<Sample> {
        let Some(dir) = self.snapshot.tested_by(&self.file.path) else { return Vec::new() };
        let probed = self.snapshot.probe_test(&dir, &self.file.path, span).into_iter();
        probed.map(|probed| Sample { owner: String::new(), span: probed.span, value: probed.value }).collect()
    }

    pub(super) fn evaluated_in_deployment(&self, span: Span) -> Option<crate::value::Value> {
        let (expr, errors) = parse_expression_at(span, self.slice(span));
        errors.is_empty().then_some(self.snapshot.deployments(self.file.path.parent()?).evaluate(&expr))
    }
}

fn optional(name: &str, ty: Type) -> Field {
    Field { optional: true, ..Field::new(name, ty) }
}

/// A mock gives values to the computed attributes only.
fn computed_type(provided: &ProviderBody) -> Option<Type> {
    let computed = provided.block().attributes.iter().filter(|attribute| attribute.computed);
    Some(Type::object(computed.map(|attribute| optional(&attribute.name, attribute.value_type()))))
}

/// The declaration of `run.setup`, `identity_token.aws` and the like.
pub(super) fn own_declaration(cursor: &Cursor) -> Option<Vec<Span>> {
    let ExprKind::Reference(reference) = &cursor.exprs().pop()?.kind else { return None };
    let (text, _) = own_name_in(reference)?;
    Some(cursor.own_names().into_iter().filter(|name| name.text == text).map(|name| name.declaration).collect())
}

/// The verdict of each run of a test file. It leads to the places that the reasons name.
pub fn verdicts(cursor: &Cursor) -> Vec<Lens> {
    let path = &cursor.file.path;
    let dir = if cursor.file.kind == FileKind::Test { cursor.snapshot.tested_by(path) } else { None };
    let reports = dir.and_then(|dir| cursor.snapshot.run_tests(&dir, path).ok()).unwrap_or_default();
    let lens = |report: &RunReport| {
        let places = report.messages.iter().map(|message| message.span).filter(|span| span.is_in_a_file());
        Lens { span: report.header, title: title_of(report), action: LensAction::References(places.collect()) }
    };
    reports.iter().map(lens).collect()
}

fn title_of(report: &RunReport) -> String {
    let reason = report.messages.first().and_then(|first| first.message.lines().next()).unwrap_or_default();
    let reason = shortened(reason, MAX_REASON_CHARACTERS);
    match report.status {
        Status::Pass => "✓ passes".into(),
        Status::Fail => format!("✗ {reason}"),
        Status::Undecided => format!("undecided: {reason}"),
    }
}
