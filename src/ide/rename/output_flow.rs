//! Follows a module's value through the expressions of a caller, to find each read of one output.
//!
//! It goes by the text alone, so it holds for all inputs, and for code that no run reaches.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::address::{Name, Target};
use crate::config::language::Kind;
use crate::config::{Module, Site};
use crate::ide::scopes::{Loop, bound_at, loops_in};
use crate::syntax::{Call, Expr, ExprKind, Reference, Span, Step, StepKind, TemplatePart};
use crate::workspace::Snapshot;

/// A place where a new name for the output would change the result.
pub(super) struct Obstacle {
    pub span: Span,
    pub what: &'static str,
}

const PASSED_ON: &str = "the module's whole value is passed on";
const GONE_OVER: &str = "the names of the module's outputs are computed or gone over";
const AMBIGUOUS: &str = "this may read either the output or something else of that name";

/// Finds the places where `caller` reads the `output` of the module in `called`.
pub(super) fn reads_of(
    snapshot: &Snapshot,
    caller: &Module,
    called: &Path,
    output: &str,
) -> Result<Vec<Span>, Obstacle> {
    let mut calls = FxHashMap::default();
    for (name, call) in snapshot.calls_to(caller, called) {
        let outputs = Flow { is_outputs: true, ..Flow::default() };
        let flow = match call.repetition.attribute().map(|attribute| attribute.name.text.as_str()) {
            Some("count") => Flow::sequence(outputs),
            Some("for_each") => Flow::mapping(outputs),
            _ => outputs,
        };
        calls.insert(name.clone(), flow);
    }
    let mut tracer = Tracer { caller, output, calls, locals: FxHashMap::default(), reads: Vec::new(), obstacle: None };
    caller.visit_sites(&mut |site| tracer.site(site));
    tracer.obstacle.map_or(Ok(tracer.reads), Err)
}

/// All that a value may be. The default is null or an empty collection.
#[derive(Clone, Default)]
struct Flow {
    /// The object of the module's outputs.
    is_outputs: bool,
    /// Something that holds no such object.
    is_other: bool,
    /// A list, a set or a tuple of these.
    items: Option<Box<Flow>>,
    /// A map or an object with these under any key.
    entries: Option<Box<Flow>>,
    /// An object with these attributes.
    attributes: BTreeMap<SmolStr, Flow>,
}

impl Flow {
    fn other() -> Flow {
        Flow { is_other: true, ..Flow::default() }
    }

    fn sequence(items: Flow) -> Flow {
        Flow { items: Some(items.into()), ..Flow::default() }
    }

    fn mapping(entries: Flow) -> Flow {
        Flow { entries: Some(entries.into()), ..Flow::default() }
    }

    fn any_of(flows: impl IntoIterator<Item = Flow>) -> Flow {
        flows.into_iter().fold(Flow::default(), Flow::or)
    }

    fn or(mut self, other: Flow) -> Flow {
        let either = |a: Option<Box<Flow>>, b: Option<Box<Flow>>| a.into_iter().chain(b).reduce(|a, b| a.or(*b).into());
        for (name, flow) in other.attributes {
            let ours = self.attributes.remove(&name).unwrap_or_default();
            self.attributes.insert(name, ours.or(flow));
        }
        Flow {
            is_outputs: self.is_outputs || other.is_outputs,
            is_other: self.is_other || other.is_other,
            items: either(self.items, other.items),
            entries: either(self.entries, other.entries),
            attributes: self.attributes,
        }
    }

    fn parts(&self) -> impl Iterator<Item = &Flow> {
        self.items.as_deref().into_iter().chain(self.entries.as_deref()).chain(self.attributes.values())
    }

    fn holds_outputs(&self) -> bool {
        self.is_outputs || self.parts().any(Flow::holds_outputs)
    }

    /// The part under `key`; with no key, any part.
    fn part(&self, key: Option<&str>) -> Flow {
        let found = Flow { is_other: self.is_other || self.is_outputs, ..Flow::default() };
        let Some(key) = key else { return Flow::any_of(self.parts().cloned()).or(found) };
        // A string of digits is an index too.
        let item = if key.parse::<usize>().is_ok() { self.items.as_deref() } else { None };
        Flow::any_of([item, self.entries.as_deref(), self.attributes.get(key)].into_iter().flatten().cloned()).or(found)
    }

    /// The elements that `flatten` finds in it.
    fn flattened(mut self) -> Flow {
        match self.items.take() {
            Some(items) => self.or(items.flattened()),
            None => self,
        }
    }
}

/// What binds names around an expression.
#[derive(Clone, Copy, Default)]
struct Scope<'s> {
    loops: &'s [Loop<'s>],
    /// The elements of `each` and of the iterators, outermost first.
    iterators: &'s [(SmolStr, Flow)],
}

struct Tracer<'a> {
    caller: &'a Module,
    output: &'a str,
    /// This has only the calls of the module that is traced.
    calls: FxHashMap<SmolStr, Flow>,
    locals: FxHashMap<SmolStr, Flow>,
    reads: Vec<Span>,
    obstacle: Option<Obstacle>,
}

impl Tracer<'_> {
    fn refuse(&mut self, span: Span, what: &'static str) {
        self.obstacle.get_or_insert(Obstacle { span, what });
    }

    fn site(&mut self, site: &Site) {
        let block = site.blocks[0];
        let name = &site.attribute.name.text;
        let value = &site.attribute.value;
        if site.kind != Kind::Expression {
            return;
        }
        if block.kind.text == "locals" {
            self.local(name);
            return;
        }
        let mut iterators = Vec::new();
        let own = [("each".into(), block)].into_iter();
        for (iterator, block) in own.chain(site.iterators.iter().cloned()) {
            if let Some(for_each) = block.body.attribute("for_each") {
                let scope = Scope { loops: &loops_in(&for_each.value), iterators: &iterators };
                let element = self.element(&for_each.value, scope);
                iterators.push((iterator, element));
            }
        }
        let scope = Scope { loops: &loops_in(value), iterators: &iterators };
        let is_dynamic = site.blocks.last().is_some_and(|block| block.kind.text == "dynamic");
        if name == "for_each" && (site.blocks.len() == 1 || is_dynamic) {
            self.element(value, scope);
        } else {
            self.consume(value, scope);
        }
    }

    fn local(&mut self, name: &SmolStr) -> Flow {
        if let Some(flow) = self.locals.get(name) {
            return flow.clone();
        }
        let Some(local) = self.caller.locals.get(name) else { return Flow::other() };
        // This ends a cycle.
        self.locals.insert(name.clone(), Flow::other());
        let scope = Scope { loops: &loops_in(&local.value), iterators: &[] };
        let mut flow = stacker::maybe_grow(128 << 10, 2 << 20, || self.flow(&local.value, scope));
        // Locals that nest each other would otherwise double in size.
        if !flow.holds_outputs() && flow.parts().next().is_some() {
            flow = Flow::other();
        }
        self.locals.insert(name.clone(), flow.clone());
        flow
    }

    /// Traces an expression whose value goes where it cannot be followed.
    fn consume(&mut self, expr: &Expr, scope: Scope) {
        if self.flow(expr, scope).holds_outputs() {
            self.refuse(expr.span, PASSED_ON);
        }
    }

    /// Any element of a collection that is gone over.
    fn element(&mut self, collection: &Expr, scope: Scope) -> Flow {
        let flow = self.flow(collection, scope);
        self.any_part(&flow, collection.span)
    }

    fn any_part(&mut self, of: &Flow, span: Span) -> Flow {
        if of.is_outputs {
            self.refuse(span, GONE_OVER);
        }
        of.part(None)
    }

    fn named_part(&mut self, of: &Flow, name: &str, span: Span) -> Flow {
        if of.is_outputs && name == self.output {
            if of.is_other || of.entries.is_some() || of.attributes.contains_key(name) {
                self.refuse(span, AMBIGUOUS);
            }
            self.reads.push(span);
        }
        of.part(Some(name))
    }

    fn keyed_part(&mut self, of: &Flow, key: &Expr, scope: Scope) -> Flow {
        if let ExprKind::String(name) = &key.kind {
            return self.named_part(of, name, key.span);
        }
        self.consume(key, scope);
        self.any_part(of, key.span)
    }

    fn flow(&mut self, expr: &Expr, scope: Scope) -> Flow {
        match &expr.kind {
            ExprKind::Null => Flow::default(),
            ExprKind::Parens(inner) => self.flow(inner, scope),
            ExprKind::Reference(reference) => self.reference(reference, scope),
            ExprKind::Access(base, steps) => {
                let base = self.flow(base, scope);
                self.steps(base, steps, scope)
            }
            ExprKind::Tuple(items) if items.is_empty() => Flow::default(),
            ExprKind::Tuple(items) => Flow::sequence(self.any_of(items, scope)),
            ExprKind::Object(items) => Flow::any_of(items.iter().map(|item| {
                let value = self.flow(&item.value, scope);
                let Some(name) = item.name() else {
                    self.consume(&item.key, scope);
                    return Flow::mapping(value);
                };
                Flow { attributes: [(name.clone(), value)].into(), ..Flow::default() }
            })),
            ExprKind::Conditional(branches) => {
                self.consume(&branches.condition, scope);
                self.flow(&branches.then, scope).or(self.flow(&branches.otherwise, scope))
            }
            ExprKind::For(each) => {
                self.element(&each.clause.collection, scope);
                each.key.iter().chain(&each.filter).for_each(|part| self.consume(part, scope));
                let value = self.flow(&each.value, scope);
                match (&each.key, each.groups) {
                    (None, _) => Flow::sequence(value),
                    (Some(_), false) => Flow::mapping(value),
                    (Some(_), true) => Flow::mapping(Flow::sequence(value)),
                }
            }
            ExprKind::Template(template) if let [TemplatePart::Interpolation(only, _)] = &template.parts[..] => {
                self.flow(only, scope)
            }
            // Whether it is null does not depend on the outputs' names.
            ExprKind::Binary(tested, rest) if matches!(rest[..], [(_, Expr { kind: ExprKind::Null, .. })]) => {
                self.flow(tested, scope);
                Flow::other()
            }
            ExprKind::Call(call) => self.call(call, scope),
            _ => {
                for child in expr.children() {
                    if scope.loops.iter().any(|each| each.clause.collection.span == child.span) {
                        self.element(child, scope);
                    } else {
                        self.consume(child, scope);
                    }
                }
                Flow::other()
            }
        }
    }

    fn any_of(&mut self, exprs: &[Expr], scope: Scope) -> Flow {
        Flow::any_of(exprs.iter().map(|expr| self.flow(expr, scope)))
    }

    fn reference(&mut self, reference: &Reference, scope: Scope) -> Flow {
        let root = &reference.root;
        let bound = bound_at(scope.loops, root.span).find(|(name, _)| name.text == root.text);
        let iterator = scope.iterators.iter().rfind(|(name, _)| *name == root.text);
        let (flow, used) = match (bound, iterator, Target::of(reference)) {
            (Some((name, each)), ..) if name.span == each.clause.value.span => {
                (self.element(&each.clause.collection, scope), 0)
            }
            (Some(_), ..) => (Flow::other(), 0),
            (_, Some((_, element)), _) => {
                let attributes = [("key".into(), Flow::other()), ("value".into(), element.clone())].into();
                (Flow { attributes, ..Flow::default() }, 0)
            }
            (.., Ok((Target::Declared(Name::Local(name)), used))) => (self.local(&name), used),
            (.., Ok((Target::Declared(Name::Module(name)), used))) => {
                (self.calls.get(&name).cloned().unwrap_or_else(Flow::other), used)
            }
            _ => (Flow::other(), 0),
        };
        self.steps(flow, &reference.steps[used..], scope)
    }

    fn steps(&mut self, mut flow: Flow, steps: &[Step], scope: Scope) -> Flow {
        for step in steps {
            flow = match &step.kind {
                StepKind::Attribute(name) => self.named_part(&flow, &name.text, name.span),
                StepKind::Index(key) => self.keyed_part(&flow, key, scope),
                StepKind::Splat(each) => {
                    // What is no sequence becomes the one element of a tuple.
                    let items = flow.items.take().unwrap_or_default();
                    Flow::sequence(self.steps(flow.or(*items), each, scope))
                }
            };
        }
        flow
    }

    fn call(&mut self, call: &Call, scope: Scope) -> Flow {
        let name = call.name.text.trim_start_matches("core::");
        match (name, &call.arguments[..]) {
            ("lookup", [map, key, default @ ..]) => {
                let map = self.flow(map, scope);
                self.keyed_part(&map, key, scope).or(self.any_of(default, scope))
            }
            ("merge" | "concat", [expanded]) if call.expands_last => self.element(expanded, scope),
            ("try" | "coalesce" | "coalescelist" | "merge" | "concat" | "tolist" | "tomap" | "reverse", all)
            | ("sensitive" | "nonsensitive", all)
                if !call.expands_last =>
            {
                self.any_of(all, scope)
            }
            ("values", [map]) => Flow::sequence(self.element(map, scope)),
            ("flatten", [list]) => Flow::sequence(self.flow(list, scope).flattened()),
            ("one" | "element" | "slice", [list, indexes @ ..]) => {
                indexes.iter().for_each(|index| self.consume(index, scope));
                let element = self.element(list, scope);
                if name == "slice" { Flow::sequence(element) } else { element }
            }
            ("zipmap", [keys, values]) => {
                self.consume(keys, scope);
                Flow::mapping(self.element(values, scope))
            }
            ("keys", [map]) => {
                self.element(map, scope);
                Flow::other()
            }
            ("length" | "can", [tested]) => {
                self.flow(tested, scope);
                Flow::other()
            }
            (_, arguments) => {
                arguments.iter().for_each(|argument| self.consume(argument, scope));
                Flow::other()
            }
        }
    }
}
