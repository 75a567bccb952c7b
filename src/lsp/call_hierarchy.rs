//! The call hierarchy, whose items are modules. An item's `data` is its folder.

use std::path::PathBuf;

use serde_json::json;
use tower_lsp::lsp_types::*;

use super::convert::View;
use crate::ide::call_hierarchy::{self, Call, Node};

fn item(view: &View, node: Node) -> Option<CallHierarchyItem> {
    let Location { uri, range } = view.location(node.place)?;
    Some(CallHierarchyItem {
        name: node.name,
        kind: SymbolKind::MODULE,
        tags: None,
        detail: Some(node.detail).filter(|detail| !detail.is_empty()),
        uri,
        range,
        selection_range: range,
        data: node.dir.map(|dir| json!(dir)),
    })
}

fn folder(item: &CallHierarchyItem) -> Option<PathBuf> {
    item.data.as_ref()?.as_str().map(PathBuf::from)
}

pub fn prepare(view: &View, at: &TextDocumentPositionParams) -> Option<Vec<CallHierarchyItem>> {
    Some(vec![item(view, call_hierarchy::module_at(&view.cursor(at)?)?)?])
}

pub fn incoming(view: &View, called: &CallHierarchyItem) -> Option<Vec<CallHierarchyIncomingCall>> {
    let convert = |call: Call| {
        Some(CallHierarchyIncomingCall { from: item(view, call.node)?, from_ranges: vec![view.range(call.header)] })
    };
    Some(call_hierarchy::incoming(&view.snapshot, &folder(called)?).into_iter().filter_map(convert).collect())
}

pub fn outgoing(view: &View, caller: &CallHierarchyItem) -> Option<Vec<CallHierarchyOutgoingCall>> {
    let convert = |call: Call| {
        // The ranges have to be in the caller's item, which is only one of the module's files.
        let header = view.location(call.header).filter(|header| header.uri == caller.uri);
        let from_ranges = vec![header.map_or(caller.selection_range, |header| header.range)];
        Some(CallHierarchyOutgoingCall { to: item(view, call.node)?, from_ranges })
    };
    Some(call_hierarchy::outgoing(&view.snapshot, &folder(caller)?).into_iter().filter_map(convert).collect())
}
