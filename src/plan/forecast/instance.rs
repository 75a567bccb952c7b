//! The action for one managed instance whose schema is known.

use smol_str::SmolStr;

use super::differences::{Differences, quoted};
use super::planner::{OutsideCause, Planned, change_of};
use super::{ignore, imports};
use crate::address::AttributePath;
use crate::analysis::ResourceInstance;
use crate::config::header;
use crate::model::secrets::{is_marked, mark_by_schema};
use crate::model::values::{has_after_apply_part, is_identical, is_legacy, rebuild, with_entry};
use crate::model::{Comparer, Comparison, Proposer, StoredAs};
use crate::plan::change::{Action, Change};
use crate::plan::render::first_of;
use crate::plan::state::Instance;
use crate::schema::{BlockSchema, ResourceSchema, Unset, VersionFit};
use crate::value::{PathStep, Source, Term, Value, path_text};

/// How many arguments a reason names.
const MAX_NAMED: usize = 4;

pub struct InstancePlanner<'a> {
    resource: &'a ResourceInstance,
    block: &'a BlockSchema,
    config: Value,
    proposer: Proposer<'a>,
    /// The arguments that are written as they were in an earlier revision.
    unedited: Vec<SmolStr>,
    is_applying: bool,
}

impl<'a> InstancePlanner<'a> {
    pub fn new(resource: &'a ResourceInstance, schema: &'a ResourceSchema, is_applying: bool) -> InstancePlanner<'a> {
        let proposer = Proposer {
            resource: resource.config(),
            source: Source::instance(
                resource.label.clone(),
                resource.name.qualified_type(),
                header(&resource.body.block),
            ),
            comparer: Comparer { is_legacy: is_legacy(schema), stored_as: StoredAs::StateFile },
            generation: Term::of((&resource.label, is_applying)),
        };
        let config = resource.body.to_value(&schema.block);
        InstancePlanner { resource, block: &schema.block, config, proposer, unedited: Vec::new(), is_applying }
    }

    pub fn plan(mut self, stored: Option<&Instance>, trigger: OutsideCause) -> Planned {
        let Some(stored) = stored else {
            return match &self.resource.import {
                Some(import) => self.import(import, trigger),
                None => Planned { doubt: self.lacks_defaults(), ..self.planned(Action::Create, None, self.created()) },
            };
        };
        self.proposer.comparer.stored_as = stored.stored_as;
        if let Some(applied) = &stored.applied {
            let written = self.resource.body.written();
            let unedited = written.entries().unwrap_or_default().iter().filter(|now| {
                let before = applied.inputs.arguments.get(&now.key);
                !has_after_apply_part(&now.value) && before.is_some_and(|before| is_identical(before, &now.value))
            });
            self.unedited = unedited.map(|argument| argument.key.clone()).collect();
        }
        let prior = mark_by_schema(&self.upgraded(stored), self.block);
        if stored.is_tainted {
            return self.replaced(prior, "replace_because_tainted", Vec::new());
        }
        self.update(prior, trigger)
    }

    /// Names the unset arguments that no probe saw unset, as they are shown as null and yet may have a default.
    /// A provider whose facts are missing or of another version is listed once, and not with each of its instances.
    fn lacks_defaults(&self) -> Option<String> {
        let provider = &self.resource.provider.as_ref()?.schema;
        if provider.facts_version()? != provider.version.as_ref()? {
            return None;
        }
        let unseen = self.block.attributes.iter().filter(|attribute| {
            let may_have_a_default = attribute.optional && !attribute.computed && attribute.ty.is_primitive();
            may_have_a_default
                && attribute.facts.when_unset.is_none()
                && self.resource.body.get(&attribute.name).is_none()
        });
        let names: Vec<String> = unseen.map(|attribute| format!("`{}`", attribute.name)).collect();
        let names = first_of(&names, MAX_NAMED);
        (!names.is_empty()).then(|| format!("whether its provider has a default for {names} is not known here"))
    }

    fn created(&self) -> Value {
        self.proposer.propose(self.block, &self.config, None)
    }

    fn planned(&self, action: Action, before: Option<Value>, after: Value) -> Planned {
        let after = mark_by_schema(&after, self.block);
        Planned { value: after.clone(), change: Some(change_of(self.resource, action, before, after)), doubt: None }
    }

    fn replaced(&self, prior: Value, reason: &str, replace_paths: Vec<AttributePath>) -> Planned {
        let mut planned = self.planned(Action::Replace, Some(prior), self.created());
        planned.change = planned.change.map(|change| Change { reason: Some(reason.into()), replace_paths, ..change });
        planned
    }

    /// An argument that the stored object has never heard of came with a later version of the provider, which
    /// fills it in, or is not one of the version in use.
    fn upgraded(&self, stored: &Instance) -> Value {
        let mut prior = stored.typed(Some(self.block));
        let is_exact = self.resource.provider.as_ref().is_some_and(|provider| provider.fit == VersionFit::Exact);
        let created = std::cell::LazyCell::new(|| self.created());
        for attribute in self.block.attributes.iter().filter(|a| stored.value.get(&a.name).is_none()) {
            let is_filled = matches!(attribute.facts.when_unset, Some(Unset::Default(_) | Unset::FromProvider));
            let may_be_later = !is_exact || attribute.versions.since.is_some();
            if is_filled && may_be_later && self.resource.body.get(&attribute.name).is_none() {
                prior = with_entry(&prior, &attribute.name, created.get(&attribute.name).cloned());
            }
        }
        prior
    }

    fn import(self, import: &crate::analysis::Import, trigger: OutsideCause) -> Planned {
        let found = import.id.as_ref().and_then(|id| imports::offline(self.resource, id.as_str()?, &self.created()));
        let mut planned = match found {
            Some(prior) => self.update(mark_by_schema(&prior, self.block), trigger),
            None => {
                let after = crate::model::values::settled(&self.created(), self.proposer.generation);
                let doubt = "what it imports is not known here, so it may also be updated or replaced".to_owned();
                Planned { doubt: Some(doubt), ..self.planned(Action::NoOp, None, after) }
            }
        };
        if import.to.is_none() && !self.is_applying {
            return Planned {
                change: None,
                doubt: Some("whether it is imported or created is not known here".into()),
                ..planned
            };
        }
        planned.change = planned.change.map(|change| Change { importing: Some(imports::described(import)), ..change });
        planned
    }

    /// What the provider would plan for `config`. An argument that was not edited stays as it is.
    fn proposed(&self, config: &Value, prior: &Value) -> Value {
        if self.resource.declaration().lifecycle.ignore_changes.all {
            return prior.clone();
        }
        let proposed = self.proposer.propose(self.block, config, Some(prior));
        rebuild(&proposed, |step, value| match step {
            PathStep::Key(name) if self.unedited.contains(&name) => prior.get(&name).unwrap_or(value).clone(),
            _ => value.clone(),
        })
    }

    fn update(&self, prior: Value, trigger: OutsideCause) -> Planned {
        let config = ignore::apply(&self.resource.declaration().lifecycle.ignore_changes, &self.config, &prior);
        let proposed = mark_by_schema(&self.proposed(&config, &prior), self.block);
        let found = Differences::between(&prior, &proposed, self.block, self.proposer.comparer, &self.resource.label);
        if !found.replacing.is_empty() {
            let doubt = found.doubt_about_replacement();
            let may_be_no_op = found.comparison == Comparison::ProbablyDiffers && trigger != OutsideCause::Replaces;
            let mut planned = self.replaced(prior, "replace_because_cannot_update", found.replacing);
            planned.change = planned.change.map(|change| Change { may_be_no_op, ..change });
            return Planned { doubt, ..planned };
        }
        let trigger_doubt = match trigger {
            OutsideCause::Replaces => return self.replaced(prior, "replace_by_triggers", Vec::new()),
            OutsideCause::Undecided(doubt) => Some(doubt),
            OutsideCause::None => None,
        };
        let may_replace = !found.may_replace.is_empty() || trigger_doubt.is_some();
        if self.proposer.comparer.is_legacy
            && matches!(&found.changed[..], [(name, _)] if name == "timeouts")
            && !may_replace
        {
            return self.planned(Action::NoOp, Some(prior.clone()), prior);
        }
        if found.comparison == Comparison::Same && !may_replace {
            let action = if self.changes_sensitivity(&prior, &proposed) { Action::Update } else { Action::NoOp };
            return self.planned(action, Some(prior), proposed);
        }
        let after = self.recomputed(&config, &proposed, &found);
        if found.comparison <= Comparison::Undecided {
            let value = self.uncertain(&config, &after, |value| may_replace || has_after_apply_part(value));
            return Planned { value, change: None, doubt: found.doubt().or(trigger_doubt) };
        }
        let mut planned = self.planned(Action::Update, Some(prior), self.uncertain(&config, &after, |_| may_replace));
        let may_be_no_op = found.comparison == Comparison::ProbablyDiffers;
        planned.doubt = match found.may_replace.as_slice() {
            [] => trigger_doubt.or_else(|| found.doubt()),
            _ if may_be_no_op => found.doubt(),
            paths => Some(format!(
                "whether this change of {} replaces it is not known",
                quoted(paths.iter().map(|path| path_text(path)))
            )),
        };
        planned.change = planned.change.map(|change| Change { may_replace: found.may_replace, may_be_no_op, ..change });
        planned
    }

    /// What an update in place makes of the `proposed` value.
    fn recomputed(&self, config: &Value, proposed: &Value, found: &Differences) -> Value {
        let changed: Vec<SmolStr> = found.changed.iter().map(|(name, _)| name.clone()).collect();
        self.proposer.recompute(self.block, config, proposed, &changed)
    }

    /// Forgets the computed values that `is_in_doubt` picks, as they may or may not be computed anew.
    fn uncertain(&self, config: &Value, after: &Value, is_in_doubt: impl Fn(&Value) -> bool) -> Value {
        rebuild(after, |step, value| {
            let PathStep::Key(name) = step else { return value.clone() };
            let is_computed = self.block.attribute(&name).is_some_and(|attribute| {
                attribute.computed && matches!(attribute.facts.when_unset, None | Some(Unset::KnownAfterApply))
            });
            let is_unset = config.get(&name).is_none_or(Value::is_null);
            if is_computed && is_unset && is_in_doubt(value) {
                Value::opaque(value.ty()).marked(value.marks)
            } else {
                value.clone()
            }
        })
    }

    fn changes_sensitivity(&self, prior: &Value, proposed: &Value) -> bool {
        fn differs(a: &Value, b: &Value) -> bool {
            let is_comparable = a.is_known() && b.is_known() && !a.is_null() && !b.is_null();
            is_comparable
                && (is_marked(a) != is_marked(b)
                    || !is_marked(a) && a.children().zip(b.children()).any(|(a, b)| differs(a, b)))
        }
        let configured = self.resource.body.arguments.iter().map(|argument| argument.name());
        configured.filter_map(|name| prior.get(name).zip(proposed.get(name))).any(|(a, b)| differs(a, b))
    }
}
