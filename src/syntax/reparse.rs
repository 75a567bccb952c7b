//! Parses a file again after an edit. Only the top-level blocks that the edit touches are read; the others are kept.

use std::sync::Arc;

use super::parser::{Parser, Placement};
use super::*;

/// Gives what [`parse`] gives for `text`. `old` is an earlier version of the same file.
pub fn reparse(old: &File, text: Arc<str>) -> File {
    spliced(old, &text).unwrap_or_else(|| parse(old.id, text))
}

/// Gives `None` if a syntax error may make the rest of the file read differently.
fn spliced(old: &File, text: &Arc<str>) -> Option<File> {
    let change = TextChange::between(old.id, &old.text, text);
    let blocks = &old.body.blocks;
    let first = blocks.partition_point(|block| block.span.start < change.replaced.start).saturating_sub(1);
    let after = blocks.partition_point(|block| block.span.start <= change.replaced.end);
    let start = if first == 0 { 0 } else { blocks[first].span.start };
    let end = blocks.get(after).map_or(old.text.len() as u32, |block| block.span.start);
    let keeps_nothing = first == 0 && after == blocks.len();
    let has_errors_elsewhere = old.errors.iter().any(|error| error.span.start <= start || error.span.end >= end);
    if keeps_nothing || has_errors_elsewhere || !old.body.attributes.is_empty() {
        return None;
    }

    let edited = &text[start as usize..change.moved_offset(end) as usize];
    let mut parser = Parser::new(old.id, edited, Placement::At(start));
    let middle = parser.file();
    let (middle_tokens, errors) = parser.finish();
    let ends_its_line = middle_tokens.last().is_some_and(|token| token.kind == TokenKind::Newline);
    if !errors.is_empty() || !middle.attributes.is_empty() || !ends_its_line {
        return None;
    }

    let mut later = blocks[after..].to_vec();
    later.iter_mut().for_each(|block| move_block(block, change));
    let token_at = |offset: u32| old.tokens.partition_point(|token| token.start < offset);
    let mut tokens = old.tokens[..token_at(start)].to_vec();
    tokens.extend(middle_tokens.iter().map(|token| Token { start: start + token.start, ..*token }));
    let later_tokens = old.tokens[token_at(end)..].iter();
    tokens.extend(later_tokens.map(|token| Token { start: change.moved_offset(token.start), ..*token }));
    let body = Body {
        blocks: blocks[..first].iter().cloned().chain(middle.blocks).chain(later).collect(),
        span: Span::new(old.id, 0, text.len() as u32),
        ..Body::default()
    };
    Some(File { id: old.id, text: text.clone(), body, errors, template_errors: Vec::new(), tokens: tokens.into() })
}

fn move_span(span: &mut Span, change: TextChange) {
    *span = change.moved(*span);
}

/// The old tree shares the block, so this makes a copy.
fn move_block(block: &mut Arc<Block>, change: TextChange) {
    let Block { kind, labels, body, span } = Arc::make_mut(block);
    [&mut kind.span, &mut body.span, span].into_iter().for_each(|span| move_span(span, change));
    labels.iter_mut().for_each(|label| move_span(&mut label.span, change));
    body.blocks.iter_mut().for_each(|inner| move_block(inner, change));
    for attribute in &mut body.attributes {
        let Attribute { name, value, span } = Arc::make_mut(attribute);
        move_span(&mut name.span, change);
        move_span(span, change);
        move_expr(value, change);
    }
}

fn move_exprs<'e>(exprs: impl IntoIterator<Item = &'e mut Expr>, change: TextChange) {
    exprs.into_iter().for_each(|expr| move_expr(expr, change));
}

fn move_expr(expr: &mut Expr, change: TextChange) {
    move_span(&mut expr.span, change);
    match &mut expr.kind {
        ExprKind::Invalid | ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => {}
        ExprKind::Template(template) => move_parts(&mut template.parts, change),
        ExprKind::Tuple(elements) => move_exprs(elements, change),
        ExprKind::Object(items) => move_exprs(items.iter_mut().flat_map(|it| [&mut it.key, &mut it.value]), change),
        ExprKind::Reference(reference) => {
            move_span(&mut reference.root.span, change);
            move_steps(&mut reference.steps, change);
        }
        ExprKind::Access(base, steps) => {
            move_expr(base, change);
            move_steps(steps, change);
        }
        ExprKind::Call(call) => {
            move_span(&mut call.name.span, change);
            move_exprs(&mut call.arguments, change);
        }
        ExprKind::Unary(_, inner) | ExprKind::Parens(inner) => move_expr(inner, change),
        ExprKind::Binary(first, rest) => {
            move_expr(first, change);
            move_exprs(rest.iter_mut().map(|(_, operand)| operand), change);
        }
        ExprKind::Conditional(choice) => {
            move_exprs([&mut choice.condition, &mut choice.then, &mut choice.otherwise], change)
        }
        ExprKind::For(each) => {
            move_clause(&mut each.clause, change);
            move_exprs(each.key.iter_mut().chain([&mut each.value]).chain(&mut each.filter), change);
        }
    }
}

fn move_steps(steps: &mut [Step], change: TextChange) {
    for step in steps {
        move_span(&mut step.span, change);
        match &mut step.kind {
            StepKind::Attribute(name) => move_span(&mut name.span, change),
            StepKind::Index(key) => move_expr(key, change),
            StepKind::Splat(each) => move_steps(each, change),
        }
    }
}

fn move_clause(clause: &mut ForClause, change: TextChange) {
    clause.key.iter_mut().chain([&mut clause.value]).for_each(|name| move_span(&mut name.span, change));
    move_expr(&mut clause.collection, change);
}

fn move_parts(parts: &mut [TemplatePart], change: TextChange) {
    for part in parts {
        match part {
            TemplatePart::Text(_, span) => move_span(span, change),
            TemplatePart::Interpolation(expr, span) => {
                move_span(span, change);
                move_expr(expr, change);
            }
            TemplatePart::If(choice) => {
                move_expr(&mut choice.condition, change);
                move_parts(&mut choice.then, change);
                move_parts(&mut choice.otherwise, change);
            }
            TemplatePart::For(each) => {
                move_span(&mut each.span, change);
                move_clause(&mut each.clause, change);
                move_parts(&mut each.body, change);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// It has every kind of expression, and comments and a heredoc between and in its blocks.
    const TEXT: &str = r#"# é
variable "a" { default = [1, -2, (true), null] }

/* b */
locals {
  b = { for k, v in var.a[*].b[0] : k => f(v...).c if !v && v || v }
  c = <<-EOT
    ${a ? b : c}%{ for k, v in x }é%{ if v }a%{ else }b%{ endif }%{ endfor }
  EOT
}
resource "a" b {
  nested "x" {
    c = { d = a.*.b }
  }
}
output "last" {}
"#;

    const TYPED: [&str; 20] = [
        "",
        "",
        " ",
        "a",
        "é",
        "è",
        "\n",
        "\r\n",
        "{",
        "}",
        "[",
        "\"",
        "#",
        "/*",
        "*/",
        "${",
        "<<EOT\n",
        "EOT\n",
        "\nx = 1\n",
        "\nmore {}\n",
    ];

    fn assert_as_if_parsed(file: &File) {
        assert_eq!(format!("{file:?}"), format!("{:?}", parse(file.id, file.text.clone())));
    }

    #[test]
    fn the_blocks_before_an_edit_are_shared_and_those_after_it_move() {
        let old = parse(FileId(1), TEXT.into());
        assert_eq!(old.errors, []);
        let new = spliced(&old, &TEXT.replace("d = ", "longer = ").into()).unwrap();
        assert!(Arc::ptr_eq(&old.body.blocks[1], &new.body.blocks[1]));
        assert_as_if_parsed(&new);
        assert_as_if_parsed(&spliced(&old, &TEXT.replace("# é", "#").into()).unwrap());
    }

    #[test]
    fn mending_a_block_needs_no_parse_of_the_others() {
        let broken = parse(FileId(1), TEXT.replace("a.*.b", "a.").into());
        assert_as_if_parsed(&spliced(&broken, &TEXT.into()).unwrap());
    }

    proptest! {
        #![proptest_config(Config {
            cases: 1000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn an_edit_and_its_undoing_give_what_a_parse_gives(
            edits in prop::collection::vec((any::<Index>(), 0..4usize, select(&TYPED[..])), 1..4),
            start in select(&["", "\u{feff}"][..]),
            line_end in select(&["\n", "\r\n"][..]),
        ) {
            let mut texts = vec![format!("{start}{}", TEXT.replace('\n', line_end))];
            for (at, length, typed) in edits {
                let mut text = texts[texts.len() - 1].clone();
                let at = text.floor_char_boundary(at.index(text.len() + 1));
                text.replace_range(at..text.floor_char_boundary(at + length), typed);
                texts.push(text);
            }
            let mut file = parse(FileId(1), texts[0].as_str().into());
            for text in texts.iter().chain(texts.iter().rev()) {
                file = reparse(&file, text.as_str().into());
                assert_as_if_parsed(&file);
            }
        }
    }
}
