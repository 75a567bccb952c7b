//! Counts, lists and lengths of text, for reports and for the editor's features.

use std::borrow::Borrow;

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Lists at most `most` names, as in "a, b and 3 more".
pub fn first_of<S: Borrow<str>>(names: &[S], most: usize) -> String {
    match names.split_at_checked(most) {
        Some((shown, rest)) if !rest.is_empty() => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

/// As [`first_of`], but a last name is shown in the place of "and 1 more".
pub fn some_of(names: &[String], most: usize) -> String {
    first_of(names, if names.len() == most + 1 { names.len() } else { most })
}

/// Cuts the text after `most` characters, and ends it with `…` if there was more.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Fills the text up with spaces. `format!` would panic at a width over 65,535, which a user's key can have.
pub fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.chars().count()))
}

/// A control character in a user's text could steer the terminal, so each becomes a space.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
