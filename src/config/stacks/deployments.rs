//! The deployments of a Stack, and the values that they give its variables.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::config::SourceFile;
use crate::eval::functions::Files;
use crate::eval::{Basis, Evaluator, Resolved, Scope};
use crate::syntax::{Block, Expr, Reference};
use crate::value::{Source, Type, Unknown, UnknownKind, Value};

/// A chain of locals is followed by recursion.
const MAX_CHAIN: usize = 64;

/// All the deployment files of a folder.
pub struct Deployments {
    pub files: Vec<Arc<SourceFile>>,
    /// A local that is being evaluated has no value yet.
    locals: RefCell<FxHashMap<SmolStr, Option<Value>>>,
}

impl Deployments {
    pub fn new(files: Vec<Arc<SourceFile>>) -> Deployments {
        Deployments { files, locals: RefCell::default() }
    }

    fn blocks_named<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Arc<Block>> {
        self.files.iter().flat_map(move |file| file.syntax.body.blocks_named(kind))
    }

    /// Each deployment with its name, but for those that are to be destroyed.
    pub fn all(&self) -> impl Iterator<Item = (&SmolStr, &Arc<Block>)> {
        let is_kept = |block: &&Arc<Block>| {
            block.body.attribute("destroy").is_none_or(|destroy| self.evaluate(&destroy.value).as_bool() == Some(false))
        };
        self.blocks_named("deployment").filter(is_kept).filter_map(|block| Some((&block.labels.first()?.text, block)))
    }

    /// The object of a deployment's inputs, or an unknown.
    pub fn inputs(&self, deployment: &Block) -> Value {
        match deployment.body.attribute("inputs") {
            _ if self.files.iter().any(|file| !file.syntax.errors.is_empty()) => Value::opaque(Type::Dynamic),
            Some(inputs) => self.evaluate(&inputs.value),
            None => Value::object(Vec::new()),
        }
    }

    pub fn evaluate(&self, expr: &Expr) -> Value {
        Evaluator::new(self).value_of(expr)
    }

    fn local(&self, name: &SmolStr) -> Option<Value> {
        if let Some(known) = self.locals.borrow().get(name) {
            return known.clone();
        }
        let local = self.blocks_named("locals").find_map(|locals| locals.body.attribute(name))?;
        if self.locals.borrow().values().filter(|value| value.is_none()).count() >= MAX_CHAIN {
            return None;
        }
        self.locals.borrow_mut().insert(name.clone(), None);
        let value = self.evaluate(&local.value);
        self.locals.borrow_mut().insert(name.clone(), Some(value.clone()));
        Some(value)
    }
}

impl Scope for Deployments {
    /// Tokens, stores and other Stacks' outputs are known only to HCP Terraform.
    fn resolve(&self, reference: &Reference) -> Result<Resolved, String> {
        let name = reference.steps.first().and_then(|step| step.attribute_name()).ok_or("this names nothing")?;
        let unknown = || {
            let source = Source::new(format!("{}.{}", reference.root.text, name.text), name.span);
            Unknown::from_source(&source, "", Type::Dynamic, UnknownKind::NotHere).into()
        };
        let local = if reference.root.text == "local" { self.local(&name.text) } else { None };
        Ok(Resolved { value: local.unwrap_or_else(unknown), steps: 1, basis: Basis::empty() })
    }
}

impl Files for Deployments {}
