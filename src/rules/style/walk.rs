//! The walks that the rules of style share. Each rule makes its own, so one that is off costs nothing.

use indexmap::IndexMap;
use smol_str::SmolStr;

use crate::config::{Module, header};
use crate::syntax::{Body, Expr, ExprKind, Span};

/// Visits every expression of the module's files, with the one that it is directly in.
pub fn visit_exprs(module: &Module, visit: &mut dyn FnMut(&Expr, Option<&Expr>)) {
    fn in_body(body: &Body, visit: &mut dyn FnMut(&Expr, Option<&Expr>)) {
        for attribute in &body.attributes {
            visit(&attribute.value, None);
            attribute.value.walk(&mut |outer| outer.for_each_child(&mut |inner| visit(inner, Some(outer))));
        }
        body.blocks.iter().for_each(|block| in_body(&block.body, visit));
    }
    module.files.iter().for_each(|file| in_body(&file.syntax.body, visit));
}

/// The local name of each provider that the module configures, uses or passes on, with the first place that does.
pub fn providers_named(module: &Module) -> IndexMap<SmolStr, Span> {
    let mut named = IndexMap::new();
    let mut add = |name: &str, place: Span| _ = named.entry(SmolStr::from(name)).or_insert(place);
    module.providers.iter().for_each(|provider| add(&provider.name.name, header(&provider.block)));
    module.resources.values().for_each(|resource| add(&resource.provider.name, header(&resource.block)));
    for call in module.calls.values() {
        call.providers.iter().flatten().for_each(|(_, outer)| add(&outer.name, header(&call.block)));
    }
    visit_exprs(module, &mut |expr, _| {
        if let ExprKind::Call(call) = &expr.kind
            && let Some((provider, _)) = call.name.text.strip_prefix("provider::").and_then(|it| it.split_once("::"))
        {
            add(provider, call.name.span);
        }
    });
    named
}
