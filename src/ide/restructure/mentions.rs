//! Every reference of a module, with what a refactor has to know of its place.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Refusal;
use super::selection::declared_by;
use crate::address::{Mention, Mode, Name, ResourceName, Target};
use crate::analysis::{Request, RunKind, console};
use crate::config::Module;
use crate::config::language::Kind;
use crate::diagnostic::Edit;
use crate::ide::edit::unused_name;
use crate::ide::names::is_managed;
use crate::model::{Dependence, data_source_model};
use crate::syntax::{Attribute, Block, Call, Expr, ExprKind, FileId, Reference, Span, parse_expression};
use crate::value::Value;
use crate::workspace::Snapshot;

pub struct Use {
    pub reference: Reference,
    /// The blocks around it, outermost first.
    pub blocks: Vec<Arc<Block>>,
    pub attribute: Arc<Attribute>,
    /// It is an entry of `depends_on` or the like, which names a block and reads no value.
    pub is_listed: bool,
}

pub fn uses_in(module: &Module) -> Vec<Use> {
    let mut uses = Vec::new();
    module.visit_references(&mut |site, reference| {
        uses.push(Use {
            reference: reference.clone(),
            blocks: site.blocks.iter().map(|block| Arc::clone(block)).collect(),
            attribute: site.attribute.clone(),
            is_listed: site.kind == Kind::References,
        });
    });
    uses
}

impl Use {
    pub fn mention(&self) -> Option<Mention<'_>> {
        Mention::of(&self.reference)
    }

    /// The reference with all its steps.
    pub fn span(&self) -> Span {
        let root = self.reference.root.span;
        root.to(self.reference.steps.last().map_or(root, |step| step.span))
    }

    pub fn is_path_module(&self) -> bool {
        matches!(Target::of(&self.reference), Ok((Target::Builtin("path", name), _)) if name == "module")
    }

    /// The expressions around it, innermost first.
    pub fn outer_exprs(&self) -> Vec<&Expr> {
        let mut outer: Vec<&Expr> = self.attribute.value.around(self.span()).collect();
        outer.pop();
        outer.reverse();
        outer
    }

    pub fn is_in_call(&self, is_meant: fn(&Call) -> bool) -> bool {
        self.outer_exprs().iter().any(|expr| matches!(&expr.kind, ExprKind::Call(call) if is_meant(call)))
    }

    /// Only `depends_on` can name something in another module, by way of a variable or an output.
    pub fn check_can_cross(&self, snapshot: &Snapshot) -> Result<(), Refusal> {
        let argument = &self.attribute.name.text;
        if self.is_listed && argument != "depends_on" {
            let place = snapshot.label(self.span());
            return Err(format!("`{argument}` at {place} cannot name something in another module."));
        }
        Ok(())
    }

    /// The data source that waits for a managed resource because this names it.
    pub fn waiting_data_source(&self) -> Option<ResourceName> {
        let reader = self.blocks.iter().find_map(|block| ResourceName::of(block))?;
        let asks_nobody = data_source_model(&reader).is_some_and(|model| model.depends_on == Dependence::Nothing);
        let waits = reader.mode == Mode::Data && !asks_nobody && !self.is_listed && is_managed(&self.mention()?.name);
        waits.then_some(reader)
    }
}

/// The value of each expression in the module, whatever its inputs. One that fails has none.
pub fn values_in(snapshot: &Snapshot, module: &Arc<Module>, expressions: &[String]) -> Vec<Option<Value>> {
    evaluate(snapshot, &Request::new(module.clone(), RunKind::Library), expressions)
}

pub fn evaluate(snapshot: &Snapshot, request: &Request, expressions: &[String]) -> Vec<Option<Value>> {
    let exprs = expressions.iter().map(|text| parse_expression(FileId::NONE, &format!("({text}\n)")).0);
    snapshot.with_loader(&snapshot.setup(&request.module.dir), |loader| {
        console(request, loader, |evaluate| exprs.map(|expr| evaluate(&expr).ok()).collect())
    })
}

/// The names that moved blocks get in the module that they join.
pub struct NewNames(FxHashMap<Name, Name>);

impl NewNames {
    /// A name that is taken gets `prefix`, or else a number.
    pub fn new(moved: &[Name], prefix: &str, is_taken: impl Fn(&Name) -> bool) -> NewNames {
        let mut names: FxHashMap<Name, Name> = FxHashMap::default();
        for old in moved.iter().filter(|name| is_taken(name)) {
            let is_in_use = |word: &str| {
                let name = old.with_last_word(word);
                is_taken(&name) || moved.contains(&name) || names.values().any(|new| *new == name)
            };
            let word = unused_name(&format!("{prefix}{}", old.last_word()), is_in_use);
            names.insert(old.clone(), old.with_last_word(&word));
        }
        NewNames(names)
    }

    pub fn of<'n>(&'n self, old: &'n Name) -> &'n Name {
        self.0.get(old).unwrap_or(old)
    }

    pub fn in_mention(&self, mention: &Mention) -> Option<Edit> {
        Some(Edit::replace(mention.span, self.0.get(&mention.name)?.to_string()))
    }

    pub fn in_declarations(&self, block: &Block) -> Vec<Edit> {
        let rename = |(index, old): (usize, Name)| {
            let word = self.0.get(&old)?.last_word();
            Some(match block.labels.last() {
                Some(label) => Edit::replace(label.span, format!("\"{word}\"")),
                None => Edit::replace(block.body.attributes[index].name.span, word.as_str()),
            })
        };
        declared_by(block).into_iter().enumerate().filter_map(rename).collect()
    }
}
