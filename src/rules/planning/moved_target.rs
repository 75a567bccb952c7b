use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::address::{Address, InstanceKey, Mode, Name};
use crate::config::{Module, Repetition, header};
use crate::diagnostic::{Code, Diagnostic, Severity, SuggestionBudget, closest};
use crate::model::Existence;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Block, Span};

pub static RULE: Rule = Rule {
    code: Code::new("moved-target", Severity::Warning),
    summary: "A `moved` block that leads to nothing, or leaves instances behind",
    page: "Terraform moves the object all the same, and then destroys it, as nothing is declared at its new address. This is
reported for a target that is not declared, here or in a module at hand; for a key that does not suit the target's
`count` or `for_each`; and for instances that other `moved` blocks show to exist, and that no block takes along.
A block that another `moved` or a `removed` block continues is fine.

What the state holds is not known here. [`tfsight preview`](preview.md) shows each move against a state or a commit.",
    example: Some(Example {
        wrong: r#"
            resource "terraform_data" "new" {}
            moved {
              from = terraform_data.old
              to   = terraform_data.new[0]
            }
        "#,
        right: r#"
            resource "terraform_data" "new" {}
            moved {
              from = terraform_data.old
              to   = terraform_data.new
            }
        "#,
    }),
    checks: &[Check::Alone(check)],
};

const LOST: &str = "so an object that is moved there is destroyed";

struct Move {
    from: Address,
    to: Address,
    from_span: Span,
    to_span: Span,
}

impl Move {
    fn of(block: &Block) -> Option<Move> {
        let span = |name: &str| Some(block.body.attribute(name)?.value.span);
        let (from, to) = Address::given_in(block, "from").zip(Address::given_in(block, "to"))?;
        // Nothing is lost with a data source.
        if to.mode() != Mode::Managed {
            return None;
        }
        Some(Move { from, to, from_span: span("from")?, to_span: span("to")? })
    }

    /// With a key on either side it moves one instance, and otherwise all.
    fn is_of_an_instance(&self) -> bool {
        self.from.last_key().or(self.to.last_key()).is_some()
    }
}

/// The `moved` and `removed` blocks of a module, by their `from`.
#[derive(Default)]
struct Sources {
    /// The places of the blocks that start at each address.
    at: FxHashMap<Address, Vec<Span>>,
    /// The places of the blocks that start at each address or inside it.
    within: FxHashMap<Address, Vec<Span>>,
}

impl Sources {
    fn of(module: &Module) -> Sources {
        let mut sources = Sources::default();
        for block in module.blocks_named("moved").chain(module.blocks_named("removed")) {
            let Some(from) = Address::given_in(block, "from") else { continue };
            for outer in addresses_around(&from) {
                sources.within.entry(outer).or_default().push(block.span);
            }
            sources.at.entry(from).or_default().push(block.span);
        }
        sources
    }

    /// True if a block other than that at `own` takes `address`, or a part of it, further.
    fn continues(&self, address: &Address, own: Span) -> bool {
        let of_the_whole = addresses_around(address).filter_map(|outer| self.at.get(&outer));
        of_the_whole.chain(self.within.get(address)).flatten().any(|block| !block.contains(own))
    }
}

/// Each address that [encloses](Address::encloses) this one. Those without a last key come twice.
fn addresses_around(address: &Address) -> impl Iterator<Item = Address> {
    address.enclosing().flat_map(|outer| [outer.with_last_key(None), outer])
}

/// The sources of the child modules that moves lead into, by their folders.
type ChildSources = FxHashMap<PathBuf, Sources>;

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let moves: Vec<Move> = context.module().blocks_named("moved").filter_map(|block| Move::of(block)).collect();
    // A folder of nothing but moves holds files that users copy into a module.
    if moves.is_empty() || context.module().blocks.len() == moves.len() {
        return;
    }
    let sources = Sources::of(context.module());
    let keyed = moves.iter().filter(|statement| statement.to.last_key().is_some());
    let keyed_targets: FxHashMap<Address, &Move> =
        keyed.map(|statement| (statement.to.with_last_key(None), statement)).collect();
    let mut children = ChildSources::default();
    let existing = std::cell::LazyCell::new(|| existing_instances(context));
    for statement in moves.iter().filter(|statement| !sources.continues(&statement.to, statement.to_span)) {
        let earlier = keyed_targets.get(&statement.from).copied();
        let diagnostic = check_target(context, statement, earlier, &mut children, SuggestionBudget::after(found));
        found.extend(diagnostic.or_else(|| unknown_key(statement, &existing)));
    }
    skipped_indexes(context, &moves, &sources, found);
}

/// `earlier` is a move that has given the source a key.
fn check_target(
    context: &Context,
    statement: &Move,
    earlier: Option<&Move>,
    children: &mut ChildSources,
    budget: SuggestionBudget,
) -> Option<Diagnostic> {
    let to = &statement.to;
    let steps: Vec<_> = to.steps().collect();
    let mut module: Arc<Module> = context.run.module().clone();
    for (depth, (name, key)) in steps.iter().enumerate() {
        if depth > 0 {
            module = context.sources.loader().child_module(&module, &to.call_names()[..depth])?;
            let rest = Address { modules: to.modules[depth..].to_vec(), resource: to.resource.clone() };
            let sources = children.entry(module.dir.clone()).or_insert_with(|| Sources::of(&module));
            if module.files.is_empty() || sources.continues(&rest, Span::NONE) {
                return None;
            }
        }
        let Some(block) = module.block_of(name) else {
            return (!module.may_hide(name.last_word())).then(|| undeclared(context, statement, &module, name, budget));
        };
        let repetition = Repetition::of(&block.body);
        let is_whole = depth + 1 == steps.len() && !statement.is_of_an_instance();
        let diagnostic = match earlier {
            _ if !is_whole => misfit(&repetition, *key)
                .map(|reason| Diagnostic::warning(statement.to_span, format!("`{name}` {reason}, {LOST}"))),
            Some(earlier) => misfit(&repetition, earlier.to.last_key()).map(|reason| {
                let message =
                    format!("`{}` keeps its key in this move, but `{name}` {reason}, so it is destroyed", earlier.to);
                Diagnostic::warning(statement.from_span, message).related(earlier.to_span, "it got its key here")
            }),
            None => None,
        };
        if let Some(diagnostic) = diagnostic {
            return Some(diagnostic.related(header(block), "declared here"));
        }
    }
    None
}

fn misfit(repetition: &Repetition, key: Option<&InstanceKey>) -> Option<&'static str> {
    match (repetition, key) {
        (Repetition::Count(_), Some(InstanceKey::Index(_))) => None,
        (Repetition::Count(_), _) => Some("has `count` and needs a number for its key"),
        (Repetition::ForEach(_), None | Some(InstanceKey::Index(_))) => {
            Some("has `for_each` and needs a string for its key")
        }
        (Repetition::Single | Repetition::Enabled(_), Some(_)) => Some("has no `count` or `for_each` and takes no key"),
        _ => None,
    }
}

fn undeclared(
    context: &Context,
    statement: &Move,
    module: &Module,
    name: &Name,
    budget: SuggestionBudget,
) -> Diagnostic {
    let within = if module.dir == context.module().dir { "" } else { " in that module" };
    let diagnostic = Diagnostic::warning(statement.to_span, format!("`{name}` is not declared{within}, {LOST}"));
    let siblings: Vec<Name> = budget.allows(module.names()).filter(|other| other.is_sibling_of(name)).collect();
    let Some(word) = closest(name.last_word(), siblings.iter().map(Name::last_word)) else {
        return diagnostic.help("if it was deleted on purpose, delete this block too");
    };
    let meant = name.with_last_word(word).to_string();
    let written = context.text(statement.to_span).replacen(&name.to_string(), &meant, 1);
    diagnostic.suggest(statement.to_span, &meant, &written)
}

/// The keys of each of the module's own blocks whose instances are the same for all inputs.
fn existing_instances<'r>(context: &Context<'r>) -> FxHashMap<Address, FxHashSet<&'r InstanceKey>> {
    let resources = context.run.certain_resources().filter(|resource| resource.module_instance.is_outermost());
    let calls = context
        .run
        .modules
        .iter()
        .filter(|call| call.address.modules.len() == 1 && call.existence == Existence::Certain);
    let mut keys: FxHashMap<Address, FxHashSet<_>> = FxHashMap::default();
    for address in resources.map(|resource| &resource.address).chain(calls.map(|call| &call.address)) {
        keys.entry(address.with_last_key(None)).or_default().extend(address.last_key());
    }
    keys
}

fn unknown_key(statement: &Move, existing: &FxHashMap<Address, FxHashSet<&InstanceKey>>) -> Option<Diagnostic> {
    let outermost = statement.to.enclosing().next()?;
    let keys = existing.get(&outermost.with_last_key(None))?;
    let message = format!("there is no instance `{outermost}`, {LOST}");
    (!keys.contains(&outermost.last_key()?)).then(|| Diagnostic::warning(statement.to_span, message))
}

/// A `count` has no gaps, so a move of `[2]` shows that there was a `[1]`.
fn skipped_indexes(context: &Context, moves: &[Move], sources: &Sources, found: &mut Vec<Diagnostic>) {
    let mut by_block: FxHashMap<Address, (BTreeSet<usize>, Span)> = FxHashMap::default();
    for statement in moves {
        if let Some(&InstanceKey::Index(index)) = statement.from.last_key() {
            let block = statement.from.with_last_key(None);
            by_block.entry(block).or_insert((BTreeSet::new(), statement.from_span)).0.insert(index as usize);
        }
    }
    for (address, (indexes, place)) in by_block {
        let Some(name) = address.own_name() else { continue };
        let block = context.module().block_of(&name);
        let is_still_counted = block.is_some_and(|block| block.body.attribute("count").is_some());
        let is_taken_whole = sources.at.contains_key(&address);
        if is_still_counted || is_taken_whole {
            continue;
        }
        if let Some(skipped) = (0..indexes.len()).find(|index| !indexes.contains(index)) {
            let message = format!("no block moves `{address}[{skipped}]`, so it is left behind and destroyed");
            found.push(Diagnostic::warning(place, message));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    fn moved(from: &str, to: &str, mark: &str) -> String {
        let (of_from, of_to) = match mark.split_once(' ') {
            Some(("from", words)) => (format!("#        ^ warning: {words}\n"), String::new()),
            Some((_, words)) => (String::new(), format!("#        ^ warning: {words}\n")),
            None => Default::default(),
        };
        format!("moved {{\n  from = {from}\n{of_from}  to   = {to}\n{of_to}}}\n")
    }

    const DECLARED: &str = r#"
resource "acme_disk" "single" {}
resource "acme_disk" "named" { for_each = toset(["a", "b"]) }
module "local" { source = "./local" }
module "remote" { source = "acme/disk/acme" }
#- local/main.tf
resource "acme_disk" "this" { count = 1 }
moved {
  from = acme_disk.former
  to   = acme_disk.this[0]
}
"#;

    #[test]
    fn targets_that_do_not_exist() {
        for (from, to, mark) in [
            ("acme_disk.a", "acme_disk.singel", "to did you mean `acme_disk.single`"),
            ("acme_disk.a", "module.local.acme_disk.other", "to is not declared"),
            ("acme_disk.a[0]", "module.local.acme_disk.this", "to needs a number"),
            ("acme_disk.a", "module.local[0].acme_disk.this", "to takes no key"),
            ("acme_disk.a", "acme_disk.named[\"c\"]", "to no instance"),
            ("acme_disk.a", "acme_disk.named[\"a\"]", ""),
            ("acme_disk.a", "module.local.acme_disk.this", ""),
            ("acme_disk.a", "module.local.acme_disk.former", ""),
            ("acme_disk.a", "module.remote.acme_disk.any", ""),
        ] {
            check(&RULE, &(moved(from, to, mark) + DECLARED));
        }
    }

    #[test]
    fn a_chain_is_fine_unless_it_loses_an_instance() {
        let first = moved("acme_disk.a", "acme_disk.b[0]", "");
        check(&RULE, &(first.clone() + &moved("acme_disk.b[0]", "acme_disk.single", "") + DECLARED));
        check(&RULE, &(first + &moved("acme_disk.b", "acme_disk.single", "from keeps its key") + DECLARED));
    }

    #[test]
    fn an_index_that_is_skipped() {
        let first = moved("acme_disk.named[0]", "acme_disk.named[\"a\"]", "from `acme_disk.named[1]`");
        check(&RULE, &(first + &moved("acme_disk.named[2]", "acme_disk.named[\"b\"]", "") + DECLARED));
    }

    #[test]
    fn a_target_two_calls_deep_is_looked_up_in_each_caller() {
        let declared = r#"
module "outer" { source = "./outer" }
module "inner" { source = "./other" }
#- outer/main.tf
module "inner" { source = "./inner" }
#- outer/inner/main.tf
resource "acme_disk" "this" {}
#- other/main.tf
resource "acme_disk" "other" {}
"#;
        for (to, mark) in [("this", ""), ("other", "to is not declared")] {
            check(
                &RULE,
                &(moved("acme_disk.a", &format!("module.outer.module.inner.acme_disk.{to}"), mark) + declared),
            );
        }
    }

    #[test]
    fn a_block_continues_what_it_encloses_and_what_encloses_it() {
        for (first_to, second_from, mark) in [
            ("module.gone", "module.gone[0].acme_disk.a", ""),
            ("module.gone[0]", "module.gone[0].acme_disk.a", ""),
            ("module.gone[1]", "module.gone[0].acme_disk.a", "to is not declared"),
            ("module.gone[0].module.inner", "module.gone", ""),
            ("module.gone.module.inner", "module.gone[\"a\"]", "to is not declared"),
        ] {
            let first = moved("module.old", first_to, mark);
            check(&RULE, &format!("{first}removed {{ from = {second_from} }}{DECLARED}"));
        }
    }
}
