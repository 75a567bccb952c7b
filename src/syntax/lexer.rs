//! Tokens outside templates. The parser asks for one at a time and reads templates' text itself.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Blanks, tabs or the byte order mark.
    Space,
    Newline,
    LineComment,
    BlockComment,
    Ident,
    Number,
    OpenBrace,
    CloseBrace,
    OpenBracket,
    CloseBracket,
    OpenParen,
    CloseParen,
    OpenQuote,
    CloseQuote,
    /// `<<EOT` with its line break.
    OpenHeredoc,
    CloseHeredoc,
    /// `${` or `%{`, with any `~`.
    OpenSequence,
    /// The `}` or `~}` that ends an interpolation or a directive.
    CloseSequence,
    /// Literal text of a template; in a heredoc, at most a line.
    Text,
    Assign,
    Arrow,
    Colon,
    DoubleColon,
    Comma,
    Dot,
    Ellipsis,
    Question,
    Bang,
    Plus,
    Minus,
    Star,
    Slash,
    Percent,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
    Invalid,
    End,
}

impl TokenKind {
    pub fn is_comment(self) -> bool {
        matches!(self, Self::LineComment | Self::BlockComment)
    }

    pub fn opens(self) -> bool {
        use TokenKind::*;
        matches!(self, OpenBrace | OpenBracket | OpenParen | OpenSequence)
    }

    pub fn closes(self) -> bool {
        use TokenKind::*;
        matches!(self, CloseBrace | CloseBracket | CloseParen | CloseSequence)
    }
}

/// A token ends where the next one starts.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub start: u32,
}

/// The kind and length of the token that `text` starts with.
pub(super) fn first_token(text: &str) -> (TokenKind, usize) {
    use TokenKind::*;
    match text.as_bytes() {
        [] => (End, 0),
        [b' ' | b'\t', ..] => (Space, blanks(text)),
        [b'\n', ..] => (Newline, 1),
        [b'\r', b'\n', ..] => (Newline, 2),
        [b'0'..=b'9', ..] => (Number, number_length(text.as_bytes())),
        [b'#', ..] | [b'/', b'/', ..] => (LineComment, line_length(text)),
        [b'/', b'*', ..] => match text[2..].find("*/") {
            Some(length) => (BlockComment, length + 4),
            None => (Invalid, line_length(text)),
        },
        [b'"', ..] => (OpenQuote, 1),
        [b'{', ..] => (OpenBrace, 1),
        [b'}', ..] => (CloseBrace, 1),
        [b'~', b'}', ..] => (CloseSequence, 2),
        [b'[', ..] => (OpenBracket, 1),
        [b']', ..] => (CloseBracket, 1),
        [b'(', ..] => (OpenParen, 1),
        [b')', ..] => (CloseParen, 1),
        [b'=', b'=', ..] => (Equal, 2),
        [b'=', b'>', ..] => (Arrow, 2),
        [b'=', ..] => (Assign, 1),
        [b'!', b'=', ..] => (NotEqual, 2),
        [b'!', ..] => (Bang, 1),
        [b'<', b'<', ..] => heredoc_opener_length(text).map_or((Invalid, 2), |n| (OpenHeredoc, n)),
        [b'<', b'=', ..] => (LessOrEqual, 2),
        [b'<', ..] => (Less, 1),
        [b'>', b'=', ..] => (GreaterOrEqual, 2),
        [b'>', ..] => (Greater, 1),
        [b'&', b'&', ..] => (And, 2),
        [b'|', b'|', ..] => (Or, 2),
        [b':', b':', ..] => (DoubleColon, 2),
        [b':', ..] => (Colon, 1),
        [b'.', b'.', b'.', ..] => (Ellipsis, 3),
        [b'.', ..] => (Dot, 1),
        [b',', ..] => (Comma, 1),
        [b'?', ..] => (Question, 1),
        [b'+', ..] => (Plus, 1),
        [b'-', ..] => (Minus, 1),
        [b'*', ..] => (Star, 1),
        [b'/', ..] => (Slash, 1),
        [b'%', ..] => (Percent, 1),
        _ => match identifier_length(text) {
            0 => (Invalid, text.ceil_char_boundary(1)),
            length => (Ident, length),
        },
    }
}

pub fn is_identifier(text: &str) -> bool {
    !text.is_empty() && identifier_length(text) == text.len()
}

fn identifier_length(text: &str) -> usize {
    if !text.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c)) {
        return 0;
    }
    let ascii = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')).count();
    text[ascii..].find(|c| c != '-' && !unicode_ident::is_xid_continue(c)).map_or(text.len(), |more| ascii + more)
}

pub(super) fn blanks(text: &str) -> usize {
    text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// The length of the first line, without its line break.
pub(super) fn line_length(text: &str) -> usize {
    match text.find('\n') {
        Some(end) => end - usize::from(text[..end].ends_with('\r')),
        None => text.len(),
    }
}

/// As in HCL, this takes in too much (`1.2.3`), so that the parser can say what is wrong.
fn number_length(bytes: &[u8]) -> usize {
    let mut at = 0;
    let mut end = 0;
    loop {
        at += match bytes[at..] {
            [b'.', ..] => {
                at += 1;
                continue;
            }
            [b'0'..=b'9', ..] => 1,
            [b'e' | b'E', b'0'..=b'9', ..] => 2,
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 3,
            _ => return end,
        };
        end = at;
    }
}

fn heredoc_opener_length(text: &str) -> Option<usize> {
    let marker_start = if text.starts_with("<<-") { 3 } else { 2 };
    let marker_end = marker_start + identifier_length(&text[marker_start..]);
    let line_break = match text.as_bytes()[marker_end..] {
        [b'\n', ..] => 1,
        [b'\r', b'\n', ..] => 2,
        _ => return None,
    };
    (marker_end > marker_start).then_some(marker_end + line_break)
}

/// True if a line starts as an argument or a block does, and as no part of an expression can.
pub(super) fn starts_item(line: &str) -> bool {
    let line = &line[blanks(line)..];
    let (name, rest) = line.split_at(identifier_length(line));
    !name.is_empty()
        && match rest.as_bytes()[blanks(rest)..] {
            [b'=', b'=' | b'>', ..] => false,
            [b'=', ..] => true,
            [b'"' | b'{', ..] => !matches!(name, "if" | "in"),
            _ => false,
        }
}
