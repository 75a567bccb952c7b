//! Whether a planned value differs from the prior one, and whether that forces replacement.

use smol_str::SmolStr;

use crate::address::AttributePath;
use crate::model::{Comparer, Comparison, paired, pairing};
use crate::schema::{BlockSchema, CONVENTIONS, Facts, Nesting};
use crate::value::{PathStep, Type, Value};

pub struct Differences<'a> {
    comparer: Comparer,
    /// The value before the change, and the value after it.
    sides: [Value; 2],
    /// The instance's own computed values come from here.
    label: &'a str,
    pub comparison: Comparison,
    /// The top-level members that change, and how surely.
    pub changed: Vec<(SmolStr, Comparison)>,
    pub replacing: Vec<AttributePath>,
    pub may_replace: Vec<AttributePath>,
}

impl<'a> Differences<'a> {
    pub fn between(before: &Value, after: &Value, block: &BlockSchema, comparer: Comparer, label: &'a str) -> Self {
        let mut found = Differences {
            comparer,
            sides: [before.clone(), after.clone()],
            label,
            comparison: Comparison::Same,
            changed: Vec::new(),
            replacing: Vec::new(),
            may_replace: Vec::new(),
        };
        found.comparison = found.body(Some(before), Some(after), block, &[], false);
        found
    }

    /// Why it is not sure that the instance changes at all.
    pub fn doubt(&self) -> Option<String> {
        self.explain(self.comparison, self.changed.iter())
    }

    /// Why it is not sure that it is replaced, although arguments that force that seem to change.
    pub fn doubt_about_replacement(&self) -> Option<String> {
        let forces = |name: &SmolStr| self.replacing.iter().any(|path| path[0] == PathStep::Key(name.clone()));
        let forcing = self.changed.iter().filter(|(name, _)| forces(name));
        self.explain(forcing.clone().map(|(_, comparison)| *comparison).max()?, forcing)
    }

    fn explain<'c>(
        &self,
        comparison: Comparison,
        changed: impl Iterator<Item = &'c (SmolStr, Comparison)>,
    ) -> Option<String> {
        let names: Vec<&SmolStr> = changed.filter(|(_, how)| *how == comparison).map(|(name, _)| name).collect();
        let is_known_in = |side: &Value| names.iter().all(|name| side.get(name).is_some_and(Value::is_wholly_known));
        let are_known = self.sides.iter().all(is_known_in);
        let names = quoted(names.iter().map(ToString::to_string));
        match comparison {
            Comparison::Same | Comparison::Differs => None,
            _ if are_known => {
                Some(format!("{names} is spelled differently, but its provider may take it for the same"))
            }
            Comparison::Undecided => Some(format!("whether it changes depends on {names}, which is not known here")),
            Comparison::ProbablyDiffers => {
                Some(format!("{names} is written differently, but its values are not known here and might be equal"))
            }
        }
    }

    /// A path stops at a set, whose elements have no positions.
    fn body(
        &mut self,
        before: Option<&Value>,
        after: Option<&Value>,
        block: &BlockSchema,
        path: &[PathStep],
        is_in_a_set: bool,
    ) -> Comparison {
        let null = Value::null(Type::Dynamic);
        let attributes = block.attributes.iter().map(|a| (&a.name, &a.facts));
        let mut whole = Comparison::Same;
        for (name, facts) in attributes.chain(block.blocks.iter().map(|b| (&b.name, &b.facts))) {
            let [old, new] = [before, after].map(|body| body.and_then(|body| body.get(name)).unwrap_or(&null));
            let attribute = block.attribute(name);
            let comparison = match attribute {
                Some(attribute) if attribute.ty.is_dynamic() => self.comparer.free_form(old, new),
                _ => self.comparer.values(old, new),
            };
            if comparison == Comparison::Same {
                continue;
            }
            whole = whole.max(comparison);
            if path.is_empty() {
                self.changed.push((name.clone(), comparison));
            }
            let is_own_unknown =
                new.as_unknown().and_then(|unknown| unknown.source.as_ref()).is_some_and(|s| s.name == self.label);
            let is_computed = attribute.is_some_and(|a| {
                !a.is_configurable() || a.computed && (after.is_none() || CONVENTIONS.merged_tags.contains(name))
            });
            if is_computed
                || is_own_unknown && new.as_unknown().is_some_and(|u| u.is_after_apply())
                || path.is_empty() && name == "timeouts"
            {
                continue;
            }
            let here = if is_in_a_set { path.to_vec() } else { [path, &[PathStep::Key(name.clone())]].concat() };
            let comes_or_goes = before.is_none() || after.is_none();
            match block.inner(name) {
                // The fact of the block around it has answered for a block that it requires.
                Some((nesting, inner)) if comes_or_goes && facts.forces_replacement.is_none() => {
                    let facts = Facts { forces_replacement: Some(false), ..Facts::default() };
                    self.blocks([old, new], (nesting, inner, &facts), &here, is_in_a_set);
                }
                Some((nesting, inner)) if old.is_known() && new.is_known() => {
                    self.blocks([old, new], (nesting, inner, facts), &here, is_in_a_set);
                }
                Some((_, inner)) => self.note(
                    &here,
                    facts.forces_replacement.filter(|&forces| forces || never_forces(inner)),
                    comparison,
                ),
                None if facts.null_to_empty_is_in_place && [old, new].into_iter().all(holds_only_nulls) => {}
                // The block's own fact has answered for a member that comes or goes with it.
                None if comes_or_goes && facts.forces_replacement.is_none() => {}
                None => self.note(&here, facts.forces_replacement, comparison),
            }
        }
        whole
    }

    fn blocks(
        &mut self,
        sides: [&Value; 2],
        (nesting, block, facts): (Nesting, &BlockSchema, &Facts),
        path: &[PathStep],
        is_in_a_set: bool,
    ) {
        let is_single = nesting.is_single();
        let [old, new]: [Vec<Value>; 2] = sides.map(|side| match side {
            _ if is_single && !side.is_null() => vec![side.clone()],
            _ => side.children().cloned().collect(),
        });
        if old.len() != new.len() {
            self.note(path, facts.forces_replacement, Comparison::Differs);
        }
        let in_order = || {
            (0..old.len().max(new.len()))
                .map(|at| ((at < old.len()).then_some(at), (at < new.len()).then_some(at)))
                .collect()
        };
        let pairs: Vec<pairing::Pair> = if nesting == Nesting::Set { paired(&old, &new) } else { in_order() };
        let is_in_a_set = is_in_a_set || matches!(nesting, Nesting::Set | Nesting::Map);
        for (before, after) in pairs {
            let position = if is_in_a_set || is_single { None } else { after.or(before).map(PathStep::Index) };
            let here = [path, position.as_slice()].concat();
            self.body(before.map(|at| &old[at]), after.map(|at| &new[at]), block, &here, is_in_a_set);
        }
    }

    fn note(&mut self, path: &[PathStep], forces: Option<bool>, comparison: Comparison) {
        let list = match forces {
            Some(false) => return,
            Some(true) if comparison > Comparison::Undecided => &mut self.replacing,
            _ => &mut self.may_replace,
        };
        if !list.iter().any(|known| path.starts_with(known)) {
            list.push(path.to_vec());
        }
    }
}

fn holds_only_nulls(value: &Value) -> bool {
    value.is_known() && value.children().all(Value::is_null)
}

pub fn quoted(names: impl Iterator<Item = String>) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

fn never_forces(block: &BlockSchema) -> bool {
    let mut settable = block.attributes.iter().filter(|attribute| attribute.is_configurable());
    settable.all(|attribute| attribute.facts.forces_replacement == Some(false))
        && block
            .blocks
            .iter()
            .all(|nested| nested.facts.forces_replacement == Some(false) && never_forces(&nested.block))
}
