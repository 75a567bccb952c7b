//! Which keys a module's text reads, and of what. Code that did not run counts too.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::config::{Module, Site};
use crate::syntax::{Expr, ExprKind, ForClause, Step, StepKind, TemplatePart};

/// The names that a value may stand under, whatever lists and maps lie between: `filter` for `rule.value.filter[0]`.
type Holders = Rc<FxHashSet<SmolStr>>;

#[derive(Default)]
pub struct Reads {
    /// For each key that is read by its name, the holders of what it is read from.
    pub by_name: FxHashMap<SmolStr, FxHashSet<SmolStr>>,
    /// The holders of what is read by a key that is computed.
    pub by_any_key: FxHashSet<SmolStr>,
    /// The keys of the objects that the module builds, under which anything may come to stand.
    pub built: FxHashSet<SmolStr>,
}

/// It stands among the holders where they cannot be told.
pub const ANYTHING: &str = "";

impl Reads {
    pub fn of(module: &Module) -> Reads {
        let mut walk = Walk { module, reads: Reads::default(), locals: FxHashMap::default(), bound: Vec::new() };
        module.visit_sites(&mut |site| walk.site(site));
        walk.reads
    }
}

struct Walk<'m> {
    module: &'m Module,
    reads: Reads,
    locals: FxHashMap<SmolStr, Holders>,
    /// Iterators and the variables of `for`, with the holders of their collections.
    bound: Vec<(SmolStr, Holders, Binding)>,
}

enum Binding {
    Element,
    /// It has the element as its `value`.
    Iterator,
}

fn only(name: &str) -> Holders {
    Rc::new([name.into()].into_iter().collect())
}

impl Walk<'_> {
    fn site(&mut self, site: &Site) {
        self.bound.clear();
        let outermost = site.blocks.first().map(|block| ("each".into(), *block));
        for (name, block) in outermost.iter().chain(site.iterators) {
            if let Some(for_each) = block.body.attribute("for_each") {
                let holders = self.expr(&for_each.value);
                self.bound.push((name.clone(), holders, Binding::Iterator));
            }
        }
        self.expr(&site.attribute.value);
    }

    /// Notes the reads in an expression, and gives the holders of its value.
    fn expr(&mut self, expr: &Expr) -> Holders {
        match &expr.kind {
            ExprKind::Reference(reference) => {
                let (holders, steps) = self.root(&reference.root.text, &reference.steps);
                self.steps(holders, steps)
            }
            ExprKind::Access(base, steps) => {
                let holders = self.expr(base);
                self.steps(holders, steps)
            }
            ExprKind::Call(call)
                if call.name.text == "lookup"
                    && let [map, key, rest @ ..] = &call.arguments[..] =>
            {
                let holders = self.expr(map);
                let found = self.key(holders, key);
                self.all(rest.iter(), &found)
            }
            ExprKind::For(each) => {
                self.bind(&each.clause);
                self.all(each.key.iter().chain(&each.filter), &Holders::default());
                let holders = self.expr(&each.value);
                self.bound.pop();
                holders
            }
            ExprKind::Conditional(conditional) => {
                self.expr(&conditional.condition);
                self.all([&conditional.then, &conditional.otherwise].into_iter(), &Holders::default())
            }
            ExprKind::Object(items) => {
                for item in items {
                    if let Some(key) = item.name() {
                        self.reads.built.insert(key.clone());
                    }
                }
                self.all(expr.children().into_iter(), &Holders::default())
            }
            ExprKind::Template(template) if !matches!(template.parts[..], [TemplatePart::Interpolation(..)]) => {
                self.all(expr.children().into_iter(), &Holders::default());
                Holders::default()
            }
            _ => self.all(expr.children().into_iter(), &Holders::default()),
        }
    }

    fn all<'e>(&mut self, exprs: impl Iterator<Item = &'e Expr>, start: &Holders) -> Holders {
        let mut holders = FxHashSet::clone(start);
        for expr in exprs {
            holders.extend(self.expr(expr).iter().cloned());
        }
        Rc::new(holders)
    }

    fn bind(&mut self, clause: &ForClause) {
        let holders = self.expr(&clause.collection);
        self.bound.push((clause.value.text.clone(), holders, Binding::Element));
    }

    /// The holders of what the start of a reference names, and the steps after that.
    fn root<'s>(&mut self, root: &str, steps: &'s [Step]) -> (Holders, &'s [Step]) {
        let first = steps.first().and_then(Step::attribute_name).map(|name| &name.text);
        match (self.bound.iter().rfind(|(name, ..)| name == root), root, first) {
            (Some((_, holders, Binding::Element)), ..) => (holders.clone(), steps),
            (Some((_, holders, Binding::Iterator)), _, Some(_)) => (holders.clone(), &steps[1..]),
            (None, "var", Some(name)) => (only(name), &steps[1..]),
            (None, "local", Some(name)) => (self.local(name), &steps[1..]),
            _ => (only(ANYTHING), steps),
        }
    }

    fn local(&mut self, name: &SmolStr) -> Holders {
        if let Some(holders) = self.locals.get(name) {
            return holders.clone();
        }
        // This is what a local that needs itself gets.
        self.locals.insert(name.clone(), only(ANYTHING));
        let Some(local) = self.module.locals.get(name) else { return only(ANYTHING) };
        let outer = std::mem::take(&mut self.bound);
        let holders = stacker::maybe_grow(256 << 10, 4 << 20, || self.expr(&local.value));
        self.bound = outer;
        self.locals.insert(name.clone(), holders.clone());
        holders
    }

    fn steps(&mut self, start: Holders, steps: &[Step]) -> Holders {
        steps.iter().fold(start, |holders, step| match &step.kind {
            StepKind::Attribute(name) => self.name(&holders, &name.text),
            StepKind::Index(key) => self.key(holders, key),
            StepKind::Splat(each) => self.steps(holders, each),
        })
    }

    fn key(&mut self, holders: Holders, key: &Expr) -> Holders {
        match &key.kind {
            ExprKind::String(name) => return self.name(&holders, name),
            ExprKind::Number(_) => {}
            _ => {
                self.expr(key);
                self.reads.by_any_key.extend(holders.iter().cloned());
            }
        }
        holders
    }

    fn name(&mut self, holders: &Holders, name: &SmolStr) -> Holders {
        self.reads.by_name.entry(name.clone()).or_default().extend(holders.iter().cloned());
        only(name)
    }
}
