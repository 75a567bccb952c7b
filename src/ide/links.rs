//! Links to modules, files and providers' documentation.

use std::path::PathBuf;
use std::sync::Arc;

use super::Cursor;
use super::lookup::main_file;
use super::shape::ProviderBody;
use crate::address::{ModuleSource, ProviderAddress, ResourceName};
use crate::fetch::page_name;
use crate::syntax::{Block, Expr, ExprKind, Span, TemplatePart};

const REGISTRY: &str = "https://registry.terraform.io";

pub struct Link {
    pub span: Span,
    pub target: Target,
}

pub enum Target {
    File(PathBuf),
    Url(String),
}

pub fn links(cursor: &Cursor) -> Vec<Link> {
    let mut links: Vec<Link> = Vec::new();
    if !cursor.file.kind.declares() {
        return links;
    }
    let body = &cursor.file.syntax.body;
    let mut add = |span: Span, target: Option<Target>| {
        links.extend(target.map(|target| Link { span: cursor.unquoted(span), target }))
    };
    for block in &body.blocks {
        if let Some(source) = block.body.attribute("source")
            && matches!(block.kind.text.as_str(), "module" | "component" | "stack")
        {
            add(source.value.span, module_target(cursor, block));
        } else if let Some(resource) = ResourceName::of(block).and_then(|name| cursor.module.resources.get(&name)) {
            let source = cursor.module.provider_source(&resource.provider.name);
            add(block.labels[0].span, documentation_url(&source, None, Some(&resource.name)).map(Target::Url));
        }
    }
    for required in
        cursor.module.requirements.values().filter(|required| required.entry.span.file == cursor.selection.file)
    {
        add(required.entry.name.span, documentation_url(&required.source, None, None).map(Target::Url));
    }
    cursor.visit_sites(&mut |site| {
        site.attribute.value.walk(&mut |expr| {
            if let Some(path) = path_argument(expr) {
                let file =
                    written_path(path).map(|relative| crate::workspace::normalize(&cursor.module.dir.join(relative)));
                let exists = |file: &PathBuf| {
                    file.parent().is_some_and(|folder| {
                        cursor.snapshot.listing(folder).iter().any(|entry| entry.path == *file && !entry.is_folder)
                    })
                };
                add(path.span, file.filter(exists).map(Target::File));
            }
        });
    });
    // VS Code refuses an empty range, which a label has before it is typed.
    links.retain(|link| link.span.start < link.span.end);
    links
}

fn module_target(cursor: &Cursor, block: &Arc<Block>) -> Option<Target> {
    let source = cursor.module.calls.get(&crate::config::stacks::call_name(block)?)?.source.as_deref()?;
    if let Some(called) = cursor.snapshot.called_by_block(&cursor.module, block) {
        return Some(Target::File(main_file(&called)?.path.clone()));
    }
    let ModuleSource::Registry { host: None, package, .. } = ModuleSource::parse(source)? else { return None };
    Some(Target::Url(format!("{REGISTRY}/modules/{package}/latest")))
}

fn is_registry_address(address: &str, parts: usize) -> bool {
    address.split('/').count() == parts && address.chars().all(|c| c.is_ascii_alphanumeric() || "/-_".contains(c))
}

fn documentation_url(
    source: &ProviderAddress,
    version: Option<String>,
    resource: Option<&ResourceName>,
) -> Option<String> {
    if *source == ProviderAddress::BUILTIN || !is_registry_address(source.as_str(), 2) {
        return None;
    }
    let index = format!("{REGISTRY}/providers/{source}/{}/docs", version.as_deref().unwrap_or("latest"));
    let Some(resource) = resource else { return Some(index) };
    let (section, page) = page_name(resource.mode, &resource.ty);
    is_registry_address(page, 1).then(|| format!("{index}/{section}/{page}"))
}

impl ProviderBody {
    pub(super) fn documentation_url(&self) -> Option<String> {
        let schema = &self.selected.schema;
        documentation_url(&schema.source, schema.version.as_ref().map(ToString::to_string), self.name.as_ref())
    }
}

/// The first argument of a function that reads files.
pub(super) fn path_argument(expr: &Expr) -> Option<&Expr> {
    let ExprKind::Call(call) = &expr.kind else { return None };
    if call.reads_a_path() { call.arguments.first() } else { None }
}

/// The path of `"a/b"` or `"${path.module}/a/b"`, from the module's folder.
fn written_path(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::String(path) => Some(path),
        ExprKind::Template(template) => match &template.parts[..] {
            [
                TemplatePart::Interpolation(Expr { kind: ExprKind::Reference(base), .. }, _),
                TemplatePart::Text(path, _),
            ] if base.root.text == "path" => path.strip_prefix('/'),
            _ => None,
        },
        _ => None,
    }
}
