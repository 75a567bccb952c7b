//! Quoted strings in the text that Terraform prints.

/// Decodes the string, quoted as Go or HCL do it, at the start of `text`, and gives what follows.
pub(super) fn take_quoted(text: &str) -> Option<(String, &str)> {
    let mut characters = text.strip_prefix('"')?.chars();
    let mut decoded = String::new();
    loop {
        decoded.push(match characters.next()? {
            '"' => return Some((decoded, characters.as_str())),
            '\\' => match characters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'a' => '\x07',
                'b' => '\x08',
                'f' => '\x0c',
                'v' => '\x0b',
                'x' => code_point(&mut characters, 2)?,
                'u' => code_point(&mut characters, 4)?,
                'U' => code_point(&mut characters, 8)?,
                other => other,
            },
            other => other,
        });
    }
}

fn code_point(characters: &mut std::str::Chars, digits: usize) -> Option<char> {
    char::from_u32(u32::from_str_radix(&characters.take(digits).collect::<String>(), 16).ok()?)
}
