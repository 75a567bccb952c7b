//! Which modules call a module, and which it calls.

use std::path::{Path, PathBuf};

use super::Cursor;
use super::lookup::main_file;
use crate::config::{FileKind, Module, header};
use crate::syntax::Span;
use crate::workspace::{Snapshot, file_id};

/// A module, or a call whose module is not at hand.
pub struct Node {
    pub name: String,
    pub detail: String,
    /// Where an editor goes for it.
    pub place: Span,
    pub dir: Option<PathBuf>,
}

/// The other end of a call, and the call's header.
pub struct Call {
    pub node: Node,
    pub header: Span,
}

/// The module that the `module` block at the cursor calls, or else the cursor's own.
pub fn module_at(cursor: &Cursor) -> Option<Node> {
    if cursor.file.kind != FileKind::Configuration {
        return None;
    }
    let call = cursor.blocks().first().copied().filter(|block| block.kind.text == "module");
    match call.and_then(|block| cursor.snapshot.called_by_block(&cursor.module, block)) {
        Some(called) => node_of(cursor.snapshot, &called),
        None => Some(Node { place: cursor.span(0, 0), ..node_of(cursor.snapshot, &cursor.module)? }),
    }
}

fn node_of(snapshot: &Snapshot, module: &Module) -> Option<Node> {
    let main = main_file(module)?;
    Some(Node {
        name: snapshot.name_of_root(&module.dir),
        detail: String::new(),
        place: Span::new(main.syntax.id, 0, 0),
        dir: Some(module.dir.clone()),
    })
}

/// The calls of the module in `dir`, and the Terragrunt units that run it. Each node stands at its call.
pub fn incoming(snapshot: &Snapshot, dir: &Path) -> Vec<Call> {
    let mut calls = Vec::new();
    for caller in snapshot.calling(&snapshot.module(dir)) {
        for (name, call) in snapshot.calls_to(&caller, dir) {
            if let Some(node) = node_of(snapshot, &caller) {
                let header = header(&call.block);
                calls.push(Call { node: Node { detail: format!("module.{name}"), place: header, ..node }, header });
            }
        }
    }
    for unit in snapshot.graph().units_running(dir) {
        let header = snapshot.unit(unit).map(|unit| unit.source_span).filter(|span| span.is_in_a_file());
        let header = header.unwrap_or(Span::new(file_id(&unit.join("terragrunt.hcl")), 0, 0));
        let node = Node { name: snapshot.name_of_root(unit), detail: "unit".into(), place: header, dir: None };
        calls.push(Call { node, header });
    }
    calls
}

pub fn outgoing(snapshot: &Snapshot, dir: &Path) -> Vec<Call> {
    let module = snapshot.module(dir);
    let mut calls = Vec::new();
    for (name, call) in &module.calls {
        let header = header(&call.block);
        let called = snapshot.child_module(&module, name).and_then(|called| node_of(snapshot, &called));
        let absent = || Node { name: String::new(), detail: "not at hand".into(), place: header, dir: None };
        let node = called.map_or_else(absent, |node| Node { detail: node.name.clone(), ..node });
        calls.push(Call { node: Node { name: format!("module.{name}"), ..node }, header });
    }
    calls
}
