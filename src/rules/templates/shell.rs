//! Just enough of the shell's quoting to tell how a place in a script is quoted.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quoting {
    Bare,
    Double,
    /// Single quotes, a here-document or a comment: the text stays as it is.
    Literal,
}

pub fn is_script(name: &str, text: &str) -> bool {
    let shebang = text.trim_start_matches('\u{feff}').trim_start().lines().next().filter(|line| line.starts_with("#!"));
    match shebang {
        Some(line) => line.split(['/', ' ']).any(|word| matches!(word, "sh" | "bash" | "dash" | "zsh" | "ksh" | "ash")),
        None => name.split('.').skip(1).any(|extension| matches!(extension, "sh" | "bash")),
    }
}

/// The quoting in force at the end of `script`, which has no template syntax left in it.
pub fn quoting_after(script: &str) -> Quoting {
    // The open quotes and substitutions, innermost last.
    let mut open: Vec<char> = Vec::new();
    let mut terminator: Option<&str> = None;
    let mut lines = script.split('\n').peekable();
    while let Some(line) = lines.next() {
        let is_last = lines.peek().is_none();
        if let Some(word) = terminator {
            if is_last {
                return Quoting::Literal;
            }
            terminator = Some(word).filter(|word| line.trim() != *word);
            continue;
        }
        let mut characters = line.char_indices();
        while let Some((at, character)) = characters.next() {
            let before = &line[..at];
            let rest = &line[at..];
            match (open.last(), character) {
                (Some('\''), '\'') | (Some('"'), '"') | (Some('('), ')') | (Some('`'), '`') => _ = open.pop(),
                (Some('\''), _) => {}
                (_, '\\') => _ = characters.next(),
                (_, '(') if before.ends_with('$') => open.push('('),
                (_, '`') => open.push('`'),
                (Some('"'), _) => {}
                (_, '\'' | '"') => open.push(character),
                (_, '#') if before.is_empty() || before.ends_with(char::is_whitespace) => {
                    if is_last {
                        return Quoting::Literal;
                    }
                    break;
                }
                (_, '<') if rest.starts_with("<<") && !rest.starts_with("<<<") && !before.ends_with('<') => {
                    let word = rest.trim_start_matches(['<', '-', ' ', '\'', '"', '\\']);
                    terminator = word
                        .split(|next: char| !next.is_alphanumeric() && next != '_')
                        .next()
                        .filter(|word| !word.is_empty());
                }
                _ => {}
            }
        }
    }
    match open.last() {
        Some('\'') => Quoting::Literal,
        Some('"') => Quoting::Double,
        _ => Quoting::Bare,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_quotes_substitutions_and_here_documents() {
        assert_eq!(quoting_after("# it's\necho "), Quoting::Bare);
        assert_eq!(quoting_after("a=\"it's "), Quoting::Double);
        assert_eq!(quoting_after("a=\"$(echo '"), Quoting::Literal);
        assert_eq!(quoting_after("cat <<'END'\nit's\n"), Quoting::Literal);
        assert_eq!(quoting_after("cat <<END\nit's\nEND\necho "), Quoting::Bare);
    }
}
