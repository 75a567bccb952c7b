//! Written tables of subnets, which often go to a module or a workspace that is not at hand.
//!
//! A subnet lies in one zone, so rows that differ in nothing but their zones cannot share addresses.

use crate::config::Site;
use crate::diagnostic::Diagnostic;
use crate::eval::constant;
use crate::eval::functions::Prefix;
use crate::rules::Context;
use crate::syntax::{Expr, ExprKind};
use crate::value::Value;

const ZONES: [&str; 3] = ["az", "zone", "availability_zone"];
const RANGES: [&str; 2] = ["cidr", "cidr_block"];
/// Rows are compared in pairs.
const MAX_ROWS: usize = 200;

pub fn check(_: &Context, site: &Site, found: &mut Vec<Diagnostic>) {
    visit(&site.attribute.name.text, &site.attribute.value, found);
}

fn visit(name: &str, expr: &Expr, found: &mut Vec<Diagnostic>) {
    if name.ends_with("subnets") && matches!(expr.kind, ExprKind::Object(_) | ExprKind::Tuple(_)) {
        check_table(&constant(expr).0, found);
    }
    let ExprKind::Object(items) = &expr.kind else { return };
    for item in items {
        if let Some(key) = item.name() {
            visit(key, &item.value, found);
        }
    }
}

struct Row<'v> {
    zone: &'v str,
    range: &'v Value,
    prefix: Prefix,
}

impl<'v> Row<'v> {
    /// Gives `None` if anything in it, or its key, could say that it is of another network.
    fn of(key: &Value, row: &'v Value) -> Option<Row<'v>> {
        let zone = ZONES.iter().find_map(|name| row.get(name))?.as_str()?;
        let range = RANGES.iter().find_map(|name| row.get(name))?;
        let is_named_by_zone = key.as_str().is_none_or(|key| zone.ends_with(key));
        let prefix = Prefix::parse(range.as_str()?)?;
        (is_named_by_zone && row.length() == Some(2) && !row.holds_secret()).then_some(Row { zone, range, prefix })
    }

    fn clashes_with(&self, other: &Row) -> bool {
        let [ours, theirs] = [self.zone, other.zone].map(|zone| zone.trim_end_matches(char::is_alphabetic));
        let overlaps = self.prefix.contains(other.prefix) || other.prefix.contains(self.prefix);
        overlaps && ours == theirs && self.zone != other.zone
    }
}

fn check_table(table: &Value, found: &mut Vec<Diagnostic>) {
    let rows = table.children().enumerate().filter_map(|(index, row)| Row::of(&table.key_at(index), row));
    let rows: Vec<Row> = rows.take(MAX_ROWS).collect();
    for (position, row) in rows.iter().enumerate() {
        if let Some(earlier) = rows[..position].iter().find(|earlier| earlier.clashes_with(row)) {
            let message = format!("the subnet {} overlaps that of another zone, `{}`", row.range.brief(), earlier.zone);
            let diagnostic =
                Diagnostic::warning(row.range.origin, message).note("this assumes that they are of one network");
            found.push(diagnostic.related(earlier.range.origin, "the other range"));
        }
    }
}
