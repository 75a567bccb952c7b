//! Each place in a file that declares or names something.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use super::Cursor;
use super::cursor::{StepAt, steps_of};
use super::scopes::{Loop, bound_at, loops_in};
use crate::address::{Address, Name, ResourceName, Target, as_expression, list_items};
use crate::config::language::Kind;
use crate::config::stacks::{call_name, written_inputs};
use crate::config::{FileKind, Module, Site};
use crate::syntax::{Block, Expr, ExprKind, Ident, Reference, Span, StepKind};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
    /// A declaration, with the folder of its module.
    Declared(PathBuf, Name),
    /// A `for` variable or an iterator, with the text in which it is in scope.
    Bound { declaration: Span, scope: Span },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Declares,
    /// A module's input, or an entry of a variables file.
    Sets,
    Reads,
    /// An address in `moved` or `removed`, which stays as it is when the thing is renamed.
    Recalls,
}

#[derive(Clone, Debug)]
pub(super) struct Occurrence {
    pub symbol: Symbol,
    pub role: Role,
    /// The name alone, without quotes.
    pub word: Span,
    /// The name with what belongs to it: `var.` before it, or a resource's type.
    pub whole: Span,
}

impl Cursor<'_> {
    /// All occurrences of symbols in the cursor's file.
    pub(super) fn occurrences(&self) -> Vec<Occurrence> {
        let mut finder = Finder { cursor: self, module: self.module.clone(), found: Vec::new() };
        let body = &self.file.syntax.body;
        match (self.file.kind, &self.template) {
            (_, Some(template)) => finder.expression(&template.expr, &[]),
            (FileKind::Variables | FileKind::OtherHcl, _) => finder.inputs_of_the_file(),
            (FileKind::Deployment, _) => body.blocks.iter().for_each(|block| finder.written_inputs(block)),
            (FileKind::Configuration | FileKind::Test | FileKind::Query | FileKind::Component, _) => {
                body.blocks.iter().for_each(|block| finder.declarations(block));
                self.visit_sites(&mut |site| finder.site(site));
            }
            _ => {}
        }
        finder.found
    }

    /// The names that a tfvars file assigns, or the keys that are written in a Terragrunt file's `inputs`.
    pub(super) fn input_names(&self) -> Vec<Ident> {
        fn keys_in(expr: &Expr) -> Vec<Ident> {
            let name_of = |key: &Expr| match &key.kind {
                ExprKind::String(text) => Some(Ident { text: text.clone(), span: key.span }),
                _ => None,
            };
            match &expr.kind {
                ExprKind::Object(items) => items.iter().filter_map(|item| name_of(&item.key)).collect(),
                ExprKind::Call(call) if call.name.text == "merge" => call.arguments.iter().flat_map(keys_in).collect(),
                _ => Vec::new(),
            }
        }
        let body = &self.file.syntax.body;
        match self.file.kind {
            FileKind::Variables => body.attributes.iter().map(|entry| entry.name.clone()).collect(),
            FileKind::OtherHcl if !self.module.files.is_empty() => {
                body.attribute("inputs").map(|inputs| keys_in(&inputs.value)).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn occurrence(&self) -> Option<Occurrence> {
        let here = self.occurrences().into_iter().filter(|occurrence| self.is_on(occurrence.whole));
        here.min_by_key(|occurrence| occurrence.whole.range().len())
    }

    /// Where a `dynamic` block names its iterator.
    pub(super) fn iterator_span(&self, dynamic: &Block) -> Option<Span> {
        let named = dynamic.body.attribute("iterator").map(|iterator| iterator.value.span);
        Some(self.unquoted(named.or(dynamic.labels.first().map(|label| label.span))?))
    }
}

struct Finder<'a> {
    cursor: &'a Cursor<'a>,
    /// The module that references are read in.
    module: Arc<Module>,
    found: Vec<Occurrence>,
}

impl Finder<'_> {
    fn add(&mut self, symbol: Symbol, role: Role, word: Span, whole: Span) {
        self.found.push(Occurrence { symbol, role, word: self.cursor.unquoted(word), whole });
    }

    fn add_name(&mut self, module: &Module, name: Name, role: Role, word: Span, whole: Span) {
        if !name.last_word().is_empty() {
            self.add(Symbol::Declared(module.dir.clone(), name), role, word, whole);
        }
    }

    fn input(&mut self, module: &Module, name: &Ident) {
        self.add_name(module, Name::Variable(name.text.clone()), Role::Sets, name.span, name.span);
    }

    /// A file may give inputs to several roots. A name that none of them declares counts for its own module.
    fn inputs_of_the_file(&mut self) {
        let cursor = self.cursor;
        let modules = cursor.snapshot.modules_served_by(&cursor.file.path);
        for name in cursor.input_names() {
            let mut takers: Vec<_> =
                modules.iter().filter(|module| module.variables.contains_key(&name.text)).collect();
            if takers.is_empty() {
                takers.push(&cursor.module);
            }
            takers.into_iter().for_each(|module| self.input(module, &name));
        }
    }

    fn declarations(&mut self, block: &Block) {
        let module = &self.cursor.module;
        if let Some(label) = block.labels.last() {
            let name = match block.kind.text.as_str() {
                "variable" => Some(Name::Variable(label.text.clone())),
                "output" => Some(Name::Output(label.text.clone())),
                "module" | "component" | "stack" => call_name(block).map(Name::Module),
                _ => ResourceName::of(block).map(Name::Resource),
            };
            name.into_iter().for_each(|name| self.add_name(module, name, Role::Declares, label.span, label.span));
        }
        match block.kind.text.as_str() {
            "check" => block.body.blocks.iter().for_each(|data| self.declarations(data)),
            "locals" => block.body.attributes.iter().map(|local| &local.name).for_each(|name| {
                self.add_name(module, Name::Local(name.text.clone()), Role::Declares, name.span, name.span);
            }),
            _ => self.written_inputs(block),
        }
    }

    /// The keys in the `inputs` of a component or a deployment.
    fn written_inputs(&mut self, block: &Block) {
        if let Some(module) = self.cursor.taker_of_inputs(block) {
            written_inputs(block).iter().flatten().for_each(|input| self.input(&module, &input.name));
        }
    }

    /// The module that a variable of a whole test file is for: the tested one, or else one that a run names.
    fn taker_of(&self, variable: &str) -> Arc<Module> {
        let cursor = self.cursor;
        let runs = cursor.file.syntax.body.blocks_named("run");
        let named = runs.map(|run| cursor.snapshot.tested_in(&cursor.module, Some(run)));
        let mut modules = std::iter::once(cursor.module.clone()).chain(named);
        modules.find(|module| module.variables.contains_key(variable)).unwrap_or_else(|| cursor.module.clone())
    }

    /// The keys in the `outputs` of an `override_module`.
    fn overridden_outputs(&mut self, site: &Site) -> Option<()> {
        let ExprKind::Object(items) = &site.attribute.value.kind else { return None };
        let module = self.cursor.module_at(&Address::given_in(site.blocks.last()?, "target")?, site.blocks[0])?;
        for key in items.iter().map(|item| &item.key) {
            if let ExprKind::String(name) = &key.kind {
                self.add_name(&module, Name::Output(name.clone()), Role::Sets, key.span, key.span);
            }
        }
        Some(())
    }

    fn site(&mut self, site: &Site) {
        let cursor = self.cursor;
        let attribute = site.attribute;
        let name = &attribute.name;
        let value = &attribute.value;
        let [outermost, ..] = site.blocks else { return };
        let top = outermost.kind.text.as_str();
        let innermost = site.blocks[site.blocks.len() - 1];
        let is_test = cursor.file.kind == FileKind::Test;
        if is_test {
            self.module = cursor.snapshot.tested_in(&cursor.module, Some(outermost));
        }
        let module = self.module.clone();
        match innermost.kind.text.as_str() {
            "variables" if is_test => {
                let taker = if top == "run" { module } else { self.taker_of(&name.text) };
                self.input(&taker, name);
                // A value here sees the file's variables, and not those of its run's module.
                self.module = cursor.module.clone();
            }
            "override_module" if is_test && name.text == "outputs" => _ = self.overridden_outputs(site),
            "module" | "_"
                if top == "module"
                    && (site.blocks.len() > 1 || crate::config::language::MODULE.argument(&name.text).is_none()) =>
            {
                cursor.snapshot.called_by_block(&module, outermost).inspect(|called| self.input(called, name));
            }
            "dynamic" if name.text == "for_each" => {
                if let Some(word) = cursor.iterator_span(innermost) {
                    self.add(
                        Symbol::Bound { declaration: word, scope: innermost.body.span },
                        Role::Declares,
                        word,
                        word,
                    );
                }
            }
            _ => {}
        }
        let iterators = site.iterators;
        match site.kind {
            Kind::Expression => self.expression(value, iterators),
            Kind::References => list_items(value).for_each(|item| self.expression(&item, iterators)),
            Kind::Address => {
                self.address(&as_expression(value), if top == "import" { Role::Reads } else { Role::Recalls })
            }
            Kind::Provider => value.children().into_iter().for_each(|key| self.expression(key, iterators)),
            Kind::ProviderMap => {
                value.children().into_iter().flat_map(Expr::children).for_each(|key| self.expression(key, iterators))
            }
            Kind::Unchecked if is_test && matches!(name.text.as_str(), "target" | "replace") => {
                list_items(value).chain([Cow::Borrowed(value)]).for_each(|item| self.address(&item, Role::Reads));
            }
            // OpenTofu allows variables and locals in backends and the like.
            Kind::Unchecked if top != "variable" && innermost.kind.text != "required_providers" => {
                self.expression(value, iterators)
            }
            _ => {}
        }
    }

    fn expression(&mut self, expr: &Expr, iterators: &[(smol_str::SmolStr, &Arc<Block>)]) {
        let loops = loops_in(expr);
        let bound = |name: &Ident, each: Loop| Symbol::Bound { declaration: name.span, scope: each.scope };
        for &each in &loops {
            each.names().for_each(|name| self.add(bound(name, each), Role::Declares, name.span, name.span));
        }
        let cursor = self.cursor;
        expr.walk(&mut |expr| {
            let ExprKind::Reference(reference) = &expr.kind else { return };
            let root = &reference.root;
            let by_loop = bound_at(&loops, root.span).find(|(name, _)| name.text == root.text);
            let by_iterator = || {
                let (_, block) = iterators.iter().rfind(|(name, _)| *name == root.text)?;
                Some(Symbol::Bound { declaration: cursor.iterator_span(block)?, scope: block.body.span })
            };
            match by_loop.map(|(name, each)| bound(name, each)).or_else(by_iterator) {
                Some(symbol) => self.add(symbol, Role::Reads, root.span, root.span),
                None if cursor.template.is_none() => self.reference(expr, reference),
                None => {}
            }
        });
    }

    fn reference(&mut self, expr: &Expr, reference: &Reference) {
        let mut module = self.module.clone();
        let steps = steps_of(expr);
        let Ok((Target::Declared(mut name), used)) = Target::of(reference) else { return };
        let Some((_, word)) = steps[used - 1].name() else { return };
        if self.cursor.file.kind == FileKind::Test {
            match reference.root.text.as_str() {
                "output" => name = Name::Output(name.last_word().clone()),
                "var" if module.declaration(&name).is_none() => module = self.taker_of(name.last_word()),
                "run" => return self.output_of_run(name.last_word(), &steps),
                _ => {}
            }
        }
        if let Name::Module(call) = &name
            && let Some(called) = self.cursor.snapshot.child_module(&module, call)
            && let Some(call) = module.calls.get(call)
            && let Some((output, span)) = output_read(&steps[used..], call.repetition.has_keys())
        {
            self.add_name(&called, Name::Output(output.into()), Role::Reads, span, span);
        }
        self.add_name(&module, name, Role::Reads, word, reference.root.span.to(word));
    }

    fn output_of_run(&mut self, run: &str, steps: &[StepAt]) {
        let mut runs = self.cursor.file.syntax.body.blocks_named("run");
        let run = runs.find(|block| block.labels.first().is_some_and(|label| label.text == run));
        if let Some((run, (output, span))) = run.zip(steps.get(1).and_then(|step| step.name())) {
            let tested = self.cursor.snapshot.tested_in(&self.cursor.module, Some(run));
            self.add_name(&tested, Name::Output(output.into()), Role::Reads, span, span);
        }
    }

    /// An address goes on into the modules that it names.
    fn address(&mut self, expr: &Expr, role: Role) {
        let ExprKind::Reference(reference) = &expr.kind else { return };
        expr.children().into_iter().for_each(|key| self.expression(key, &[]));
        let mut module = self.module.clone();
        let mut rest = (**reference).clone();
        while let Ok((Target::Declared(name), used)) = Target::of(&rest)
            && let StepKind::Attribute(word) = &rest.steps[used - 1].kind
        {
            self.add_name(&module, name.clone(), role, word.span, rest.root.span.to(word.span));
            let Name::Module(call) = name else { return };
            let called = self.cursor.snapshot.child_module(&module, &call);
            let mut later = rest.steps[used..].iter().skip_while(|step| matches!(step.kind, StepKind::Index(_)));
            let (Some(called), Some(StepKind::Attribute(root))) = (called, later.next().map(|step| &step.kind)) else {
                return;
            };
            (module, rest) = (called, Reference { root: root.clone(), steps: later.cloned().collect() });
        }
    }
}

/// The output that the steps after `module.name` read, past an instance's key or a splat.
fn output_read<'s>(steps: &'s [StepAt], has_keys: bool) -> Option<(&'s str, Span)> {
    let is_splat = matches!(steps.first()?.step.kind, StepKind::Splat(_));
    steps.get(usize::from(has_keys || is_splat))?.name()
}
