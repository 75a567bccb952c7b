//! Which declarations refer to which, across module calls, and which of them were edited since a revision.

use std::path::Path;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smol_str::SmolStr;

use super::edits::{Versions, arguments_in, file_calls, may_read};
use super::footprint::{Edited, Footprint};
use super::tree::ModuleTree;
use crate::address::{Address, InstanceKey, Mode, Name, Target};
use crate::analysis::Run;
use crate::config::{Module, ModuleCall, header, language};
use crate::eval::free_references;
use crate::model::{Dependence, data_source_model};
use crate::syntax::{Attribute, Block, Reference, Span, Step};

/// A declaration, in the module that some calls lead to. It stands for all its instances.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub calls: Vec<SmolStr>,
    pub declaration: Declaration,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Declaration {
    Named(Name),
    /// A `provider` block, by its position in the module.
    Provider(usize),
}

impl Node {
    pub fn named(calls: &[SmolStr], name: Name) -> Node {
        Node { calls: calls.to_vec(), declaration: Declaration::Named(name) }
    }

    /// The block of a resource, or the call of a module.
    pub fn at(address: &Address) -> Option<Node> {
        let mut calls = address.call_names();
        let name = match &address.resource {
            Some((resource, _)) => Name::Resource(resource.clone()),
            None => Name::Module(calls.pop()?),
        };
        Some(Node { calls, declaration: Declaration::Named(name) })
    }
}

#[derive(Default)]
pub struct NodeFacts {
    pub needs: Vec<usize>,
    pub edited: Edited,
    pub span: Span,
}

#[derive(Default)]
pub struct ReferenceGraph {
    pub nodes: IndexSet<Node, FxBuildHasher>,
    /// These are in the order of the nodes.
    pub facts: Vec<NodeFacts>,
}

/// What two revisions of a root are compared by. The earlier of each pair comes first.
pub struct Revisions<'a> {
    pub trees: [&'a ModuleTree; 2],
    pub footprints: [&'a Footprint; 2],
    /// The calls of modules that are not at hand, and whose inputs have the values that they had.
    pub unchanged_calls: &'a FxHashSet<Node>,
}

impl ReferenceGraph {
    /// It leaves out the modules that `run` has skipped.
    pub fn between(revisions: &Revisions, run: &Run) -> ReferenceGraph {
        let [earlier, tree] = revisions.trees;
        let mut graph = ReferenceGraph::default();
        let edited_paths = &revisions.footprints[1].edited_paths(revisions.footprints[0]);
        let entered: FxHashSet<Vec<SmolStr>> = run.modules.iter().map(|module| module.address.call_names()).collect();
        for (calls, module) in tree.modules().filter(|(calls, _)| run.skipped.is_empty() || entered.contains(*calls)) {
            let versions = Versions::new(earlier.module(calls), module);
            ModuleReader { graph: &mut graph, revisions, edited_paths, calls, module, versions }.read();
        }
        graph
    }

    pub fn add(&mut self, node: Node) -> usize {
        let (index, is_new) = self.nodes.insert_full(node);
        if is_new {
            self.facts.push(NodeFacts::default());
        }
        index
    }

    pub fn link(&mut self, node: usize, needed: Node) {
        let needed = self.add(needed);
        self.facts[node].needs.push(needed);
    }

    pub fn mark(&mut self, node: usize, edited: Edited) {
        self.facts[node].edited = self.facts[node].edited.max(edited);
    }
}

struct ModuleReader<'a> {
    graph: &'a mut ReferenceGraph,
    revisions: &'a Revisions<'a>,
    edited_paths: &'a [&'a Path],
    calls: &'a [SmolStr],
    module: &'a Module,
    versions: Versions<'a>,
}

impl ModuleReader<'_> {
    fn read(&mut self) {
        let module = self.module;
        let [earlier, footprint] = self.revisions.footprints;
        for (name, local) in &module.locals {
            let is_edited = self.versions.argument_differs(|module| Some(&**module.locals.get(name)?));
            let node = self.declare(Node::named(self.calls, Name::Local(name.clone())), local.name.span, is_edited);
            self.read_arguments(node, [&**local]);
        }
        for name in module.variables.keys() {
            let node = self.named_block(Name::Variable(name.clone()));
            if self.calls.is_empty() {
                self.graph.mark(node, footprint.variable_edited(earlier, name));
            }
        }
        for name in module.outputs.keys() {
            self.named_block(Name::Output(name.clone()));
        }
        for resource in module.resources.keys() {
            let name = Name::Resource(resource.clone());
            let node = self.named_block(name.clone());
            if resource.mode == Mode::Data {
                let reads_files = data_source_model(resource).is_some_and(|it| it.depends_on == Dependence::LocalFiles);
                if footprint.has_other_outputs(earlier, &Address::of_calls(self.calls).child(&name)) {
                    self.graph.mark(node, Edited::Yes);
                } else if reads_files && !self.edited_paths.is_empty() {
                    self.graph.mark(node, Edited::Perhaps);
                }
            }
        }
        for (position, provider) in module.providers.iter().enumerate() {
            let is_edited = self.versions.block_differs(|module| {
                Some(&*module.providers.iter().find(|other| other.name == provider.name)?.block)
            });
            let node = Node { calls: self.calls.to_vec(), declaration: Declaration::Provider(position) };
            let node = self.declare(node, header(&provider.block), is_edited);
            self.read_arguments(node, arguments_in(&provider.block.body));
        }
        module.calls.iter().for_each(|(name, call)| self.call(name, call));
        self.statements();
    }

    /// All in a child module depends on the call's `count`, `for_each`, `providers` and `depends_on`.
    fn declare(&mut self, node: Node, span: Span, is_edited: bool) -> usize {
        let node = self.graph.add(node);
        self.graph.facts[node].span = span;
        self.graph.mark(node, if is_edited { Edited::Yes } else { Edited::No });
        if let Some(call) = Node::at(&Address::of_calls(self.calls)) {
            self.graph.link(node, call);
        }
        node
    }

    fn named_block(&mut self, name: Name) -> usize {
        let is_edited = self.versions.block_differs(|module| module.block_of(&name).map(|block| &**block));
        let block = self.module.block_of(&name);
        let node =
            self.declare(Node::named(self.calls, name), block.map(|it| header(it)).unwrap_or_default(), is_edited);
        self.read_arguments(node, block.into_iter().flat_map(|block| arguments_in(&block.body)));
        node
    }

    fn call(&mut self, name: &SmolStr, call: &ModuleCall) {
        let own = Node::named(self.calls, Name::Module(name.clone()));
        let inner = [self.calls, std::slice::from_ref(name)].concat();
        let child = self.revisions.trees[1].module(&inner);
        let versions = self.versions;
        let differs = |argument: &str| {
            versions.argument_differs(|module| Some(&**module.calls.get(name)?.block.body.attribute(argument)?))
        };
        let has_own_inputs = child.is_none() && !self.revisions.unchanged_calls.contains(&own);
        let is_edited = match has_own_inputs {
            true => versions.block_differs(|module| Some(&*module.calls.get(name)?.block)),
            false => language::MODULE.arguments.iter().any(|argument| differs(argument.name)),
        };
        let node = self.declare(own, header(&call.block), is_edited);
        let arguments = arguments_in(&call.block.body).into_iter();
        self.read_arguments(node, arguments.filter(|it| has_own_inputs || call.input(&it.name.text).is_none()));
        for variable in child.into_iter().flat_map(|child| child.variables.keys()) {
            let node = self.graph.add(Node::named(&inner, Name::Variable(variable.clone())));
            if versions.argument_differs(|module| Some(&**module.calls.get(name)?.input(variable)?)) {
                self.graph.mark(node, Edited::Yes);
            }
            self.read_arguments(node, call.input(variable).map(|input| &**input));
        }
    }

    /// A new `moved`, `removed` or `import` block edits what it names, and an import depends on its arguments.
    fn statements(&mut self) {
        let named_in = |block: &Block, side: &str| {
            let address = Address::parse(&crate::address::as_expression(&block.body.attribute(side)?.value), |_| {
                Some(InstanceKey::Index(0))
            })?;
            Node::at(&Address::of_calls(self.calls).followed_by(&address))
        };
        let new = ["moved", "removed", "import"].into_iter().flat_map(|kind| self.versions.new_blocks(kind));
        let edited: Vec<Node> =
            new.flat_map(|block| [named_in(block, "from"), named_in(block, "to")]).flatten().collect();
        let imports = self.module.blocks_named("import").filter_map(|block| Some((named_in(block, "to")?, block)));
        for (target, block) in imports.collect::<Vec<_>>() {
            let node = self.graph.add(target);
            self.read_arguments(node, arguments_in(&block.body));
        }
        for node in edited {
            let node = self.graph.add(node);
            self.graph.mark(node, Edited::Yes);
        }
    }

    fn read_arguments<'b>(&mut self, node: usize, arguments: impl IntoIterator<Item = &'b Attribute>) {
        for argument in arguments {
            if !self.edited_paths.is_empty()
                && file_calls(argument).iter().any(|call| may_read(call, self.edited_paths))
            {
                self.graph.mark(node, Edited::Perhaps);
            }
            free_references(&argument.value).into_iter().for_each(|reference| self.read_reference(node, reference));
        }
    }

    fn read_reference(&mut self, node: usize, reference: &Reference) {
        let [earlier, footprint] = self.revisions.footprints;
        match Target::of(reference) {
            Ok((Target::Builtin("terraform", _), _)) if footprint.has_other_workspace(earlier) => {
                self.graph.mark(node, Edited::Perhaps);
            }
            Ok((Target::Declared(name), used)) => {
                if let Name::Module(call) = &name {
                    self.read_outputs(node, call, &reference.steps[used..]);
                }
                // A name that is no longer declared has been edited away.
                if self.module.declaration(&name).is_some() {
                    self.graph.link(node, Node::named(self.calls, name));
                } else if self.revisions.trees[0].module(self.calls).is_some_and(|old| old.declaration(&name).is_some())
                {
                    self.graph.mark(node, Edited::Perhaps);
                }
            }
            _ => {}
        }
    }

    fn read_outputs(&mut self, node: usize, call: &SmolStr, steps: &[Step]) {
        let inner = [self.calls, std::slice::from_ref(call)].concat();
        let Some(child) = self.revisions.trees[1].module(&inner) else { return };
        let is_keyed = self.module.calls.get(call).is_some_and(|call| call.repetition.has_keys());
        let wanted = steps.get(usize::from(is_keyed)).and_then(Step::attribute_name).map(|name| &name.text);
        let wanted = wanted.filter(|name| child.outputs.contains_key(*name));
        for output in child.outputs.keys().filter(|output| wanted.is_none_or(|wanted| wanted == *output)) {
            self.graph.link(node, Node::named(&inner, Name::Output(output.clone())));
        }
    }
}
