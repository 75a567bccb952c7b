//! Where the cursor is in a JSON text. It goes by the punctuation, as the text is often half typed.

/// An object or an array that is open at the cursor.
#[derive(Clone, Default)]
pub struct Level {
    pub is_array: bool,
    /// The key whose value the cursor is in.
    pub key: Option<String>,
    /// The other keys of an object, before the cursor and after it.
    pub other_keys: Vec<String>,
}

impl Level {
    /// Reads on from `at` to the bracket that closes this level.
    fn add_later_keys(&mut self, text: &str, mut at: usize) {
        let mut levels = vec![Level::default()];
        let mut last_string = String::new();
        while at < text.len() {
            let end = token_end(text, at);
            let token = &text[at..end];
            if levels.len() == 1 && matches!(token, "}" | "]") {
                break;
            }
            step(&mut levels, &mut last_string, token);
            at = end;
        }
        self.other_keys.append(&mut levels[0].other_keys);
    }
}

pub struct Place {
    /// The outermost comes first.
    pub levels: Vec<Level>,
    pub is_in_string: bool,
    /// What is there of the string or the word, up to the cursor, as it is written.
    pub typed: String,
}

impl Place {
    pub fn at(text: &str, offset: usize) -> Place {
        let mut levels = Vec::new();
        let mut last_string = String::new();
        let mut at = 0;
        while at < offset {
            let end = token_end(text, at);
            let token = &text[at..end];
            let is_open_string = token.starts_with('"') && (token.len() == 1 || !token.ends_with('"'));
            if end > offset || is_open_string && end == offset {
                break;
            }
            step(&mut levels, &mut last_string, token);
            at = end;
        }
        let is_in_string = at < offset && text[at..].starts_with('"');
        let typed = match is_in_string {
            true => &text[at + 1..offset],
            false => &text[text[..offset].trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len()..offset],
        };

        if let Some(innermost) = levels.last_mut() {
            innermost.add_later_keys(text, if is_in_string { token_end(text, at) } else { offset });
        }
        Place { levels, is_in_string, typed: typed.to_owned() }
    }

    pub fn is_at_key(&self) -> bool {
        self.levels.last().is_some_and(|level| !level.is_array && level.key.is_none())
    }
}

/// A token is a string, which ends with its line at the latest, or else one character.
fn token_end(text: &str, start: usize) -> usize {
    let mut letters = text[start..].char_indices();
    match letters.next() {
        Some((_, '"')) => {}
        first => return start + first.map_or(0, |(_, letter)| letter.len_utf8()),
    }
    while let Some((index, letter)) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '"' => return start + index + 1,
            '\r' | '\n' => return start + index,
            _ => {}
        }
    }
    text.len()
}

fn step(levels: &mut Vec<Level>, last_string: &mut String, token: &str) {
    match (token, levels.last_mut()) {
        ("{" | "[", _) => levels.push(Level { is_array: token == "[", ..Level::default() }),
        ("}" | "]", _) => _ = levels.pop(),
        (",", Some(level)) => level.key = None,
        (":", Some(level)) => {
            level.other_keys.push(last_string.clone());
            level.key = Some(std::mem::take(last_string));
        }
        _ if token.starts_with('"') => *last_string = token.trim_matches('"').to_owned(),
        _ => {}
    }
}
