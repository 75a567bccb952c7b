//! A string in which some stretches are open: the unknown pieces of a value, or the holes of a shape.

use crate::value::{Piece, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    Character(char),
    /// Any text, the empty one too, that has none of these characters.
    Gap {
        without: &'static str,
    },
}

/// The holes that a shape may have, each with the characters that it never holds.
pub(super) const HOLES: [(&str, &str); 4] = [("{id}", ":/"), ("{segment}", "/"), ("{name}", ":"), ("{any}", "")];

#[derive(Clone, Debug)]
pub struct Text {
    pub(super) tokens: Vec<Token>,
    /// How many characters the gaps are sure to hold.
    hidden_characters: usize,
}

impl Text {
    pub fn known(text: &str) -> Text {
        Text { tokens: text.chars().map(Token::Character).collect(), hidden_characters: 0 }
    }

    /// Gives `None` for what is no string, and for a string of which nothing is known.
    pub fn of(value: &Value) -> Option<Text> {
        if let Some(text) = value.as_str() {
            return Some(Text::known(text));
        }
        if !value.is_partly_known() {
            return None;
        }
        let mut text = Text::known("");
        for piece in value.pieces() {
            match piece {
                Piece::Text(known) => text.tokens.extend(known.chars().map(Token::Character)),
                Piece::Unknown(unknown) => {
                    text.tokens.push(Token::Gap { without: "" });
                    text.hidden_characters += usize::from(unknown.characters.unwrap_or(0));
                }
            }
        }
        Some(text)
    }

    /// Reads a shape such as `vpc-{id}`.
    pub fn of_shape(shape: &str) -> Text {
        let mut text = Text::known("");
        let mut rest = shape;
        while let Some(first) = rest.chars().next() {
            let (token, length) = match HOLES.iter().find(|(hole, _)| rest.starts_with(hole)) {
                Some((hole, without)) => (Token::Gap { without }, hole.len()),
                None => (Token::Character(first), first.len_utf8()),
            };
            text.tokens.push(token);
            rest = &rest[length..];
        }
        text
    }

    /// The characters that are known, in order.
    pub(super) fn characters(&self) -> impl Iterator<Item = char> {
        self.tokens.iter().filter_map(|token| token.character())
    }

    /// The whole text, if it has no gap.
    pub(super) fn whole(&self) -> Option<String> {
        self.tokens.iter().map(|token| token.character()).collect()
    }

    pub(super) fn least_length(&self) -> usize {
        self.characters().count() + self.hidden_characters
    }
}

impl Token {
    pub(super) fn character(self) -> Option<char> {
        if let Token::Character(character) = self { Some(character) } else { None }
    }
}
