use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regex::Regex;

use super::*;

fn parsed(text: &str) -> File {
    parse(FileId(1), text.into())
}

fn outline(body: &Body) -> String {
    let attributes = body.attributes.iter().map(|attribute| attribute.name.text.to_string());
    let blocks = body.blocks.iter().map(|block| format!("{}{{{}}}", block.kind.text, outline(&block.body)));
    attributes.chain(blocks).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check_error(text: &str, at: &str, message: &str) {
    let file = parsed(text);
    let [error] = &file.errors[..] else { panic!("{text:?} gives {:#?}", file.errors) };
    assert_eq!(file.slice(error.span), at, "{}", error.message);
    assert!(error.message.contains(message), "{}", error.message);
}

#[track_caller]
fn check_string(source: &str, expected: &str) {
    let (expr, errors) = parse_expression(FileId(1), source);
    assert_eq!(errors, []);
    assert!(matches!(&expr.kind, ExprKind::String(text) if text == expected), "{expr:?}");
}

#[track_caller]
fn check_format(before: &str, after: &str) {
    assert_eq!(format(&parsed(before)).unwrap(), after);
    assert_eq!(format(&parsed(after)).unwrap(), after);
}

#[test]
fn a_half_typed_line_costs_only_itself() {
    let lines = [
        "x =",
        "x = var.",
        "x = \"open",
        "x = \"${var.",
        "x = \"${var.a\"",
        "x = f(1,",
        "x = f(var.",
        "x = [1,",
        "x = {",
        "x = { k = ",
        "x = merge({",
        "x = [for v in ",
        "x = { for k, v in y : k =>",
        "x = a ? b",
        "x = a[",
        "x = 'a'",
        "x = 1 +",
        "x = (",
        "x = provider::",
        "x = \"%{ if a }\"",
        "x = 1 /* open",
    ];
    for line in lines {
        let file = parsed(&format!("one {{\n  a = 1\n  {line}\n  b = 2\n}}\n\ntwo \"t\" {{\n  c = 3\n}}\n"));
        assert_eq!(outline(&file.body), "one{a x b} two{c}", "{line}");
        assert_eq!(file.errors.len(), 1, "{line}: {:#?}", file.errors);
        assert!(file.body.blocks[0].body.damaged && !file.body.blocks[1].body.damaged, "{line}");
    }
}

#[test]
fn an_open_brace_or_heredoc_costs_its_block_at_most() {
    for (text, expected) in [
        ("one {\n  a = 1\n\ntwo {\n  c = 3\n}\n", "one{a} two{c}"),
        ("one {\n  inner {\n    a = 1\n  b = 2\n}\ntwo {\n}\n", "one{b inner{a}} two{}"),
        ("one {\n  a = <<EOT\n  text\n}\ntwo {\n}\n", "one{a} two{}"),
        ("one {\n  half\n  b = 2\n}\nresource \"ty\ntwo {\n}\n", "one{b} resource{} two{}"),
    ] {
        assert_eq!(outline(&parsed(text).body), expected, "{text}");
    }
}

#[test]
fn errors_say_what_to_do() {
    check_error("a {\n  b = {\n    c = 1\n}\n", "{", "never closed");
    check_error("a = [\n  x\n  y\n]\n", "x", "comma is missing");
    check_error("b {\n  a = f(1 +\n}\n", "+", "expected a value");
    check_error("a = 1,\n", ",", "remove this comma");
    check_error("a = 1\na = 2\n", "a", "already set");
    check_error("a = \"\\d+\"\n", "\\d", "write `\\\\d`");
    check_error("a = “b”\n", "“", "typographic");
    check_error("a = 1.2.3\n", "1.2.3", "not a number");
    check_error("a = \"${b:-c}\"\n", ":", "`$${`");
    check_error("a = b.0.1\n", "0.1", "[0][1]");
    check_error("\"a\" = 1\n", "\"", "no quotes");
    check_error("a { b = 1, c = 2 }\n", ",", "one argument");
    check_error("a {\n}\n}\n", "}", "closes nothing");
}

#[test]
fn nesting_is_limited_and_chains_are_not() {
    for opener in ["[", "(", "{a=", "-", "\"${", "f(", "a?b:", "a[*][", "[for a in "] {
        let file = parsed(&format!("a = {}\nb = 1\n", opener.repeat(20_000)));
        assert!(file.errors.iter().any(|error| error.message.contains("limit of 256")), "{opener}");
    }
    let blocks = parsed(&("a {\n".repeat(5000) + &"}\n".repeat(5000)));
    assert!(blocks.errors[0].message.contains("limit of 256"));
    assert!(parse_template(FileId(1), &"%{if a}".repeat(5000)).1[0].message.contains("limit of 256"));
    assert!(parse_json(FileId(1), "[".repeat(5000).into(), true).errors[0].message.contains("limit of 256"));
    assert_eq!(parsed(&format!("a = 1{}", " + 1".repeat(200_000))).errors, []);
}

#[test]
fn strings_are_decoded() {
    check_string(r#""a\n\u00e9 $${b} %%{c} $$ e\u0301""#, "a\né ${b} %{c} $$ é");
    check_string("<<-EOT\n    a\n\n      b\\n\n    EOT\n", "a\n\n  b\\n\n");
    check_string("<<EOT\r\n a\r\nEOT", " a\r\n");
}

#[test]
fn json_spans_pass_over_escapes() {
    let file = parse_json(FileId(1), r#"{"a": "\u00e9\n${f(\"k\", var.b)}", "a": "${", "c": [-1.5]}"#.into(), true);
    assert_eq!((outline(&file.body).as_str(), file.errors.len(), file.template_errors.len()), ("a a c", 0, 1));
    let call = file.body.attributes[0].value.children()[0];
    assert_eq!(file.slice(call.children()[1].span), "var.b");
    let literal = file.literal_json(&file.body.attributes[1].value);
    assert!(matches!(literal.kind, ExprKind::String(text) if text == "${"));
    assert_eq!(parse_json(FileId(1), r#"{"a": 1,}"#.into(), true).errors.len(), 1);
}

#[test]
fn positions_ignore_the_byte_order_mark() {
    let index = LineIndex::new("\u{feff}é😀x\r\ny".into());
    for (encoding, column) in [(Encoding::Utf8, 6), (Encoding::Utf16, 3), (Encoding::Characters, 2)] {
        assert_eq!(index.position(9, encoding), LineColumn { line: 0, column });
        assert_eq!(index.offset(LineColumn { line: 0, column }, encoding), 9);
        assert_eq!(index.offset(LineColumn { line: 0, column: 99 }, encoding), 10);
        assert_eq!(index.offset(LineColumn { line: 9, column: 0 }, encoding), 13);
    }
}

#[test]
fn formats_as_terraform_does() {
    check_format("\u{feff}a=1 # x\r\nété=[ - 1,b [0] ] # y\r\n", "a   = 1          # x\r\nété = [-1, b[0]] # y\r\n");
    check_format(
        "variable v {\ntype=\"list\"\nx=\"${a}\"\n}",
        "variable \"v\" {\n  type = list(string)\n  x    = a\n}",
    );
    check_format("a=f({\nb=<<E\n ${ c+1 }\nE\n})\n", "a = f({\n  b = <<E\n ${c + 1}\nE\n})\n");
    check_format("a = \"${\nb ?\nc : d}\"\n", "a = (b ?\nc : d)\n");
}

#[test]
fn formatting_unwraps_all_at_once() {
    check_format("a = \"${ \"${b}\" }\"\n", "a = b\n");
    check_format("a = \"${\"${b}\" == \"${c}\"}\"\n", "a = \"${b}\" == \"${c}\"\n");
}

#[test]
fn formatting_loses_no_code() {
    check_format("x \"a$b\" {\na=b[true]\n}\n", "x \"a$b\" {\n  a = b[true]\n}\n");
    check_format("a = \"${(b)\n+ (c)}\"\n", "a = ((b)\n+ (c))\n");
    assert!(format(&parsed("a = (")).is_err());
}

fn fragments() -> impl Strategy<Value = String> {
    const FRAGMENTS: &[&str] = &[
        "a", "a = ", "b {\n", "}\n", " ", "  ", "\n", "\r\n", "\r", "{", "}", "[", "]", "(", ")", "\"", "\"x\"", "${",
        "%{", "~}", "$", "\\", "<<E\n", "<<-E\n", "E\n", "for ", " in ", "if ", "endif", ":", "=>", ",", ".", "...",
        "*", "?", "-", "1", "#", "/*", "*/", "é", "::", "=", "\\u00",
    ];
    prop::collection::vec(prop::sample::select(FRAGMENTS), 0..24).prop_map(|parts| parts.concat())
}

/// Mostly well formed, with any spacing.
fn expression() -> impl Strategy<Value = String> {
    const LEAVES: &[&str] = &["a", "1", "- 1", "true", "a . b", "\" x \"", "\"$${a}\"", "<<-E\n  é\n   ${ a }\n  E\n"];
    const FORMS: &[&str] = &[
        "#-#",
        "# -  #",
        "#*#",
        "#&&!#",
        "#?#:#",
        "( # )",
        "(\n#\n)",
        "[#,\t#]",
        "[\r\n#, // c\n#\n]",
        "{a=#\nbcd : #}",
        "f (#,# ...)",
        "# [#]",
        "#[ * ].a",
        "\"${ # }\"",
        "\"${\n#\n}\"",
        "\" ${~ # ~} %{ if # } a%{endif}\"",
        "[for k,v in #:# if #]",
        "# /* c */",
    ];
    nestings(LEAVES, FORMS)
}

/// Each `#` of a form stands for a leaf or another form.
pub fn nestings(leaves: &'static [&str], forms: &'static [&str]) -> impl Strategy<Value = String> + use<> {
    prop::sample::select(leaves).prop_map(String::from).prop_recursive(3, 12, 3, move |inner| {
        (prop::sample::select(forms), prop::collection::vec(inner, 3)).prop_map(|(form, operands)| {
            operands.iter().fold(form.to_owned(), |text, operand| text.replacen('#', operand, 1))
        })
    })
}

/// The tree without its places, and without the wrappers around a value that change nothing.
fn meaning(body: &Body) -> String {
    fn unwrapped(expr: &Expr) -> &Expr {
        match &expr.kind {
            ExprKind::Parens(inner) => unwrapped(inner),
            ExprKind::Template(Template { parts, .. }) if let [TemplatePart::Interpolation(inner, _)] = &parts[..] => {
                unwrapped(inner)
            }
            _ => expr,
        }
    }
    static PLACE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"Span \{[^}]*\}").unwrap());
    let values: Vec<_> = body.attributes.iter().map(|attribute| unwrapped(&attribute.value)).collect();
    outline(body) + &PLACE.replace_all(&format!("{values:?}"), "")
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn the_tokens_give_back_any_text(text in fragments()) {
        let file = parsed(&text);
        prop_assert_eq!(file.tokens().map(|(_, span)| file.slice(span)).collect::<String>(), text.clone());
        let mut spans: Vec<Span> = file.errors.iter().map(|error| error.span).collect();
        for attribute in &file.body.attributes {
            attribute.value.walk(&mut |expr| spans.push(expr.span));
        }
        spans.extend(parse_template(FileId(1), &text).1.iter().map(|error| error.span));
        spans.extend(parse_json(FileId(1), text.as_str().into(), true).errors.iter().map(|error| error.span));
        prop_assert!(spans.iter().all(|span| text.get(span.range()).is_some()), "{spans:?}");
    }

    #[test]
    fn formatting_settles_and_keeps_the_meaning(value in prop_oneof![fragments(), expression()]) {
        let file = parsed(&format!("a = {value}\n"));
        if let Ok(once) = format(&file) {
            let again = parsed(&once);
            prop_assert_eq!(meaning(&again.body), meaning(&file.body));
            prop_assert_eq!(format(&again), Ok(once.clone()));
        }
    }

    #[test]
    fn quoted_text_stays_text(text in fragments()) {
        check_string(&quote(&text), &text);
    }
}
