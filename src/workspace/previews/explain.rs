//! Explains a real plan, and finds the lines of a configuration that are behind its changes.

use std::collections::BTreeSet;
use std::path::Path;

use crate::analysis::{ResourceInstance, analyse};
use crate::config::block_type;
use crate::diagnostic::{Diagnostic, Severity};
use crate::plan::real::{self, Printout};
use crate::plan::{Change, Significance, advise};
use crate::schema::Catalog;
use crate::syntax::Span;
use crate::value::PathStep;
use crate::workspace::{Cancelled, Snapshot};

/// A finding that repeats down a block is shown this many times.
const MAX_FINDINGS: usize = 3;

impl Snapshot {
    /// `root` is the plan's root module, if it is at hand. Its files are named as seen from `base`.
    pub fn explain(&self, text: &str, root: Option<&Path>, base: &Path) -> anyhow::Result<Printout> {
        let of_root = root.into_iter().flat_map(|dir| self.schemas_beside_the_bundle(dir));
        let catalog =
            Catalog { given: of_root.chain(self.options.schemas.iter().cloned()).collect(), installed: Vec::new() };
        let mut printout = real::read(text, &catalog)?;
        let mut changes: Vec<&mut Change> =
            printout.plans.iter_mut().flat_map(|printed| &mut printed.plan.changes).collect();
        changes.iter_mut().for_each(|change| change.advice = advise(change));
        if let Some(dir) = root {
            self.blame(dir, changes, base)?;
        }
        Ok(printout)
    }

    /// Puts what the root in `dir` shows before each change's advice.
    fn blame(&self, dir: &Path, changes: Vec<&mut Change>, base: &Path) -> Result<(), Cancelled> {
        let setup = self.setup(dir);
        let run = self.with_loader(&setup, |loader| analyse(&self.plan_request(dir), loader));
        let dirs: BTreeSet<&Path> = run.modules.iter().map(|about| about.module.dir.as_path()).collect();
        let mut findings = self.findings_in(dirs)?;
        findings.retain(|found| found.severity <= Severity::Warning);
        let instances = run.by_address();
        for change in changes.into_iter().filter(|change| change.is_modification()) {
            if let Some(resource) = instances.nearest(&change.address) {
                let advice = self.causes(change, resource, &findings, base);
                change.advice.splice(..0, advice);
            }
        }
        Ok(())
    }

    fn causes(
        &self,
        change: &Change,
        resource: &ResourceInstance,
        findings: &[Diagnostic],
        base: &Path,
    ) -> Vec<String> {
        let diff = change.diff();
        let leaves =
            diff.leaves().into_iter().filter(|(_, leaf)| leaf.cause.significance() != Significance::Consequence);
        let names: BTreeSet<_> = leaves
            .filter_map(|(path, _)| if let PathStep::Key(name) = path.first()? { Some(name.clone()) } else { None })
            .collect();
        let mut sentences = Vec::new();
        for name in names {
            let blocks = resource.body.block.body.blocks.iter().filter(|block| *block_type(block) == name);
            let argument = resource.body.argument(&name).map(|argument| argument.attribute.span);
            let spans: Vec<Span> = argument.into_iter().chain(blocks.map(|block| block.span)).collect();
            let is_inside = |found: &&Diagnostic| {
                let mut places =
                    [found.span].into_iter().chain(found.cause).chain(found.related.iter().map(|related| related.span));
                places.any(|place| spans.iter().any(|span| span.contains(place)))
            };
            let causes = findings.iter().filter(is_inside).take(MAX_FINDINGS).map(|found| {
                let fix = found.help.as_ref().or(found.preferred_fix().map(|fix| &fix.title));
                let fix = fix.map(|fix| format!(" To fix it: {fix}")).unwrap_or_default();
                format!("{}: {} ({}).{fix}", self.place(found.span, base), found.message, found.code)
            });
            let causes: Vec<String> = causes.collect();
            match spans.first() {
                Some(span) if causes.is_empty() => {
                    sentences.push(format!("{}: `{name}` is set here.", self.place(*span, base)))
                }
                _ => sentences.extend(causes),
            }
        }
        sentences
    }
}
