//! Completion. The first finder that recognizes the place gives the items.
//!
//! Start with [`complete`].

mod addresses;
mod bodies;
mod identifiers;
mod json;
mod labels;
mod members;
mod names;
mod paths;
mod policies;
mod releases;
mod type_constraints;
mod values;

use super::Cursor;
use super::hover::short_type;
use super::markup::Part;
pub use super::snippets::BLANK;
use super::snippets::{argument_value, assignment};
use crate::config::{Dialect, FileKind};
use crate::syntax::{Span, TokenKind};
use crate::value::{Type, can_convert};

pub struct Completions {
    /// The text that an item replaces, unless it says otherwise.
    pub replaces: Span,
    pub items: Vec<Item>,
    /// Typing more may bring other items.
    pub is_partial: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemKind {
    Block,
    Argument,
    Member,
    Variable,
    Module,
    Resource,
    Function,
    Value,
    Keyword,
    Type,
    File,
    Folder,
}

/// Items are listed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Required,
    Fits,
    Usual,
    Unlikely,
    Last,
}

pub struct Item {
    pub label: String,
    pub kind: ItemKind,
    /// With a [`BLANK`] for each place to fill in. Its lines are indented from the first.
    pub text: String,
    pub replaces: Option<Span>,
    /// Something to change elsewhere in the file.
    pub further_edit: Option<crate::diagnostic::Edit>,
    pub detail: String,
    pub documentation: Vec<Part>,
    pub rank: Rank,
    pub is_deprecated: bool,
}

impl Item {
    fn new(label: impl Into<String>, kind: ItemKind) -> Item {
        let label = label.into();
        let text = label.replace(BLANK, "");
        Item {
            label,
            kind,
            text,
            replaces: None,
            further_edit: None,
            detail: String::new(),
            documentation: Vec::new(),
            rank: Rank::Usual,
            is_deprecated: false,
        }
    }

    fn argument(name: &str, ty: &Type, is_required: bool) -> Item {
        Item {
            text: assignment(name, &argument_value(ty)),
            detail: format!("{}{}", short_type(ty), if is_required { ", required" } else { "" }),
            rank: if is_required { Rank::Required } else { Rank::Usual },
            ..Item::new(name, ItemKind::Argument)
        }
    }

    fn inserting(self, text: String) -> Item {
        Item { text, ..self }
    }

    fn ranked(self, rank: Rank) -> Item {
        Item { rank, ..self }
    }

    fn documented(self, documentation: Vec<Part>) -> Item {
        Item { documentation, ..self }
    }

    fn summarized(self, summary: &str) -> Item {
        self.documented(vec![Part::Prose(summary.to_owned())])
    }

    /// Shows its type, and ranks it by how well that fits.
    fn typed(self, ty: &Type, expected: &Type) -> Item {
        let rank = match (ty, expected) {
            (Type::Dynamic, _) | (_, Type::Dynamic) => Rank::Usual,
            _ if ty == expected || (!ty.is_primitive() && can_convert(ty, expected)) => Rank::Fits,
            // What does not fit may still hold something that does.
            _ if can_convert(ty, expected) || !ty.is_primitive() => Rank::Usual,
            _ => Rank::Unlikely,
        };
        Item { detail: short_type(ty), rank, ..self }
    }
}

type Finder = fn(&Cursor) -> Option<Completions>;

const FINDERS: &[Finder] = &[
    labels::label,
    bodies::body,
    releases::release,
    paths::path,
    policies::policy_name,
    addresses::address,
    type_constraints::type_constraint,
    members::key_in_brackets,
    values::object_key,
    values::inside_string,
    members::after_dot,
    names::name,
];

const TERRAGRUNT_FINDERS: &[Finder] =
    &[members::key_in_brackets, values::object_key, values::inside_string, members::after_dot];

pub fn complete(cursor: &Cursor) -> Option<Completions> {
    if cursor.file.syntax.body.json && cursor.template.is_none() {
        return json::complete_json(cursor);
    }
    if cursor.is_in_comment() {
        return None;
    }
    let finders = match cursor.file.kind {
        FileKind::OtherHcl if cursor.snapshot.units_with(&cursor.file).is_empty() => return None,
        FileKind::OtherHcl => TERRAGRUNT_FINDERS,
        _ => FINDERS,
    };
    let mut completions = finders.iter().find_map(|finder| finder(cursor))?;
    completions.items.sort_by_key(|item| (item.is_deprecated, item.rank));
    Some(completions)
}

impl Cursor<'_> {
    fn is_in_comment(&self) -> bool {
        let last = if self.template.is_none() { self.file.syntax.tokens_before(self.offset()).next() } else { None };
        last.is_some_and(|(kind, span)| {
            kind == TokenKind::LineComment || (kind == TokenKind::BlockComment && self.offset() < span.end)
        })
    }

    /// What has been typed of a name, up to the cursor.
    fn word(&self) -> Span {
        let before = &self.text()[..self.offset() as usize];
        let start = before.trim_end_matches(|c: char| c.is_alphanumeric() || matches!(c, '_' | '-')).len();
        self.span(before.len() - before[start..].trim_start_matches('-').len(), before.len())
    }

    fn offer(&self, items: impl IntoIterator<Item = Item>) -> Option<Completions> {
        self.offer_for(self.word(), items)
    }

    fn offer_for(&self, replaces: Span, items: impl IntoIterator<Item = Item>) -> Option<Completions> {
        Some(Completions { replaces, items: items.into_iter().collect(), is_partial: false })
    }

    /// The text of the quoted string at `string`, from its quote up to the cursor, if that is in it.
    fn typed_in_quotes(&self, string: Span) -> Option<Span> {
        let inside = self.unquoted(string);
        (inside.start > string.start && self.is_on(inside)).then(|| inside.before().to(self.selection))
    }

    /// True if the cursor's dialect has something that only `dialect` has.
    fn speaks(&self, dialect: Option<Dialect>) -> bool {
        dialect.is_none_or(|only| self.snapshot.dialect_of(&self.module).unwrap_or(Dialect::Terraform) == only)
    }
}
