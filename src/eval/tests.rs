//! A value that is known while some inputs are unknown is the same once they are known.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Basis, Constants, Evaluator, constant};
use crate::syntax::tests::nestings;
use crate::syntax::{FileId, parse_expression};
use crate::value::{Source, Unknown, UnknownKind, Value};

const INPUTS: [(&str, &str); 7] = [
    ("s", r#""a-b""#),
    ("n", "2"),
    ("b", "true"),
    ("z", "tostring(null)"),
    ("l", r#"tolist(["x", "y"])"#),
    ("m", r#"tomap({ k = "v" })"#),
    ("o", "{ k = 1, l = [true] }"),
];

const LEAVES: [&str; 20] = [
    "try(m.k, 1)",
    "try(m.x, s)",
    "try(l[n], null)",
    "can(o.l[0])",
    "s",
    "n",
    "b",
    "z",
    "l",
    "m",
    "o",
    "0",
    "1",
    r#""k""#,
    r#""a-b""#,
    "false",
    "null",
    "[]",
    "{}",
    r#"["x"]"#,
];

/// `try` and `can` take no operands: as in Terraform, they overlook an error that an unknown hides.
const FORMS: [&str; 32] = [
    "(#) == (#)",
    "(#) != (#)",
    "(#) + (#)",
    "(#) < (#)",
    "(#) && (#)",
    "(#) || (#)",
    "!(#)",
    "(#) ? (#) : (#)",
    "[#, #]",
    "{ k = # }",
    "(#)[#]",
    "(#).k",
    "(#)[*]",
    r#""a-${#}""#,
    r#""%{ if # }a%{ endif }""#,
    "[for v in (#) : (#)]",
    "[for v in (#) : v if (#)]",
    "length(#)",
    "lookup(#, #, #)",
    "merge(#, #)",
    "concat(#, #)",
    "coalesce(#, #)",
    "contains(#, #)",
    "keys(#)",
    "flatten(#)",
    "toset(#)",
    "tolist(#)",
    "startswith(#, #)",
    "element(#, #)",
    "one(#)",
    "anytrue(#)",
    "compact(#)",
];

/// Gives `None` if it fails. The inputs whose bits are set in `hidden` are unknown.
fn evaluate(text: &str, hidden: u8) -> Option<Value> {
    let parse = |text: &str| parse_expression(FileId::NONE, text).0;
    let mut evaluator = Evaluator::new(&Constants);
    for (index, (name, written)) in INPUTS.into_iter().enumerate() {
        let value = constant(&parse(written)).0;
        let unknown = Unknown::from_source(&Source::new(name, value.origin), "", value.ty(), UnknownKind::NotHere);
        evaluator.bind(name.into(), if hidden >> index & 1 == 1 { unknown.into() } else { value }, Basis::empty());
    }
    let value = evaluator.value_of(&parse(text));
    evaluator.take_errors().is_empty().then_some(value)
}

proptest! {
    #![proptest_config(Config {
        cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn what_is_known_early_stays_the_same(text in nestings(&LEAVES, &FORMS), hidden in 1..128u8) {
        let early = evaluate(&text, hidden).filter(Value::is_wholly_known);
        if let Some((early, late)) = early.zip(evaluate(&text, 0)) {
            // Terraform, too, converts a branch only once it knows the other's type.
            let converts = early.convert(&late.ty()).is_ok_and(|early| early == late);
            prop_assert!(early.equals(&late) == Some(true) || converts, "{early} became {late}");
        }
    }
}
