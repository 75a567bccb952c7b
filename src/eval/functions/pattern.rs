//! Terraform's regular expressions, which are RE2's, translated for the `regex` crate.

use std::fmt::Write;
use std::sync::{Arc, LazyLock};

use dashmap::DashMap;
use regex::Regex;

const MAX_REPEAT: u32 = 1000;
const MAX_CACHED: usize = 512;

pub(super) struct Pattern {
    /// This is `None` if the pattern may be valid but the `regex` crate cannot run it.
    pub regex: Option<Regex>,
    /// For each group, its name or nothing. RE2 allows names that the crate does not.
    pub names: Vec<String>,
}

type PatternError = &'static str;

pub(super) fn compile(source: &str) -> Result<Arc<Pattern>, PatternError> {
    static CACHE: LazyLock<DashMap<String, Arc<Pattern>>> = LazyLock::new(DashMap::new);
    if let Some(pattern) = CACHE.get(source) {
        return Ok(pattern.clone());
    }
    let mut translator = Translator { rest: source, ..Translator::default() };
    translator.translate()?;
    let pattern = Arc::new(Pattern { regex: Regex::new(&translator.output).ok(), names: translator.names });
    if CACHE.len() >= MAX_CACHED {
        CACHE.clear();
    }
    CACHE.insert(source.to_owned(), pattern.clone());
    Ok(pattern)
}

/// The same expression in the syntax of the `regex` crate, if it is valid.
pub fn translate_pattern(source: &str) -> Option<String> {
    let mut translator = Translator { rest: source, ..Translator::default() };
    translator.translate().ok()?;
    Some(translator.output)
}

#[derive(Default)]
struct Translator<'a> {
    rest: &'a str,
    output: String,
    names: Vec<String>,
}

enum Atom {
    Character(char),
    /// Already in the crate's syntax.
    Class(String),
}

impl Translator<'_> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn until(&mut self, end: &str) -> Option<String> {
        let (before, after) = self.rest.split_once(end)?;
        self.rest = after;
        Some(before.to_owned())
    }

    fn emit(&mut self, atom: Atom) {
        match atom {
            Atom::Character(c) => _ = write!(self.output, "\\x{{{:x}}}", c as u32),
            Atom::Class(class) => self.output.push_str(&class),
        }
    }

    fn translate(&mut self) -> Result<(), PatternError> {
        let mut depth = 0usize;
        let mut has_operand = false;
        let mut was_repeated = false;
        loop {
            if let Some(repetition) = self.repetition()? {
                if !has_operand || std::mem::replace(&mut was_repeated, true) {
                    return Err("a `*`, `+`, `?` or `{…}` has nothing to repeat");
                }
                self.output.push_str(&repetition);
                continue;
            }
            let Some(c) = self.next() else {
                return if depth == 0 { Ok(()) } else { Err("a `(` is never closed") };
            };
            let had_operand = std::mem::replace(&mut has_operand, !matches!(c, '(' | '|'));
            was_repeated = false;
            match c {
                '(' if self.group()? => depth += 1,
                '(' => has_operand = had_operand,
                ')' => {
                    depth = depth.checked_sub(1).ok_or("a `)` closes nothing")?;
                    self.output.push(c);
                }
                '|' | '.' | '^' | '$' => self.output.push(c),
                '[' => self.class()?,
                '\\' => self.outer_escape()?,
                _ => self.emit(Atom::Character(c)),
            }
        }
    }

    /// A `{` that starts no count is an ordinary character.
    fn repetition(&mut self) -> Result<Option<String>, PatternError> {
        let count = |text: &str| text.parse::<u64>().ok().filter(|count| count.to_string() == text);
        let mut length = 1;
        if let Some(inside) = self.rest.strip_prefix('{') {
            let Some((bounds, _)) = inside.split_once('}') else { return Ok(None) };
            let (least, most) = bounds.split_once(',').unwrap_or((bounds, ""));
            let Some((least, most)) = count(least).zip(count(if most.is_empty() { least } else { most })) else {
                return Ok(None);
            };
            if least > most || most > MAX_REPEAT.into() {
                return Err("a count in `{…}` must be at most 1000, with the lower one first");
            }
            length = bounds.len() + 2;
        } else if !self.rest.starts_with(['*', '+', '?']) {
            return Ok(None);
        }
        length += usize::from(self.rest[length..].starts_with('?'));
        let (repetition, rest) = self.rest.split_at(length);
        self.rest = rest;
        Ok(Some(repetition.to_owned()))
    }

    /// What follows `(`; says whether it opens a group and does not just set flags.
    fn group(&mut self) -> Result<bool, PatternError> {
        if ["?=", "?!", "?<=", "?<!"].iter().any(|look| self.rest.starts_with(look)) {
            return Err("Terraform's regular expressions have no lookahead or lookbehind");
        }
        let mut name = String::new();
        if self.eat("?P<") || self.eat("?<") {
            let is_word =
                |name: &String| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            name = self.until(">").filter(is_word).ok_or("a group's name must be letters, digits and `_`")?;
        } else if self.eat("?") {
            let (flags, rest) = self.rest.split_at(self.rest.find(|c| !"imsU-".contains(c)).unwrap_or(0));
            self.rest = rest;
            let is_valid = !flags.ends_with('-') && flags.matches('-').count() < 2;
            let end = self.next().filter(|&end| is_valid && matches!(end, ':' | ')'));
            let end = end.ok_or("`(?` must be followed by the flags `i`, `m`, `s` or `U`, or by `:` or `P<name>`")?;
            _ = write!(self.output, "(?{flags}{end}");
            return Ok(end == ':');
        }
        self.names.push(name);
        self.output.push('(');
        Ok(true)
    }

    fn class(&mut self) -> Result<(), PatternError> {
        let opening = if self.eat("^") { "[^" } else { "[" };
        self.output.push_str(opening);
        loop {
            let first = self.class_atom()?;
            let low = if let Atom::Character(low) = first { Some(low) } else { None };
            self.emit(first);
            if let Some(low) = low
                && !self.rest.starts_with("-]")
                && self.eat("-")
            {
                let high = self.class_atom()?;
                if !matches!(high, Atom::Character(high) if low <= high) {
                    return Err("a range in `[…]` must go from a lower character to a higher: put a literal `-` last");
                }
                self.output.push('-');
                self.emit(high);
            }
            if self.eat("]") {
                self.output.push(']');
                return Ok(());
            }
        }
    }

    fn class_atom(&mut self) -> Result<Atom, PatternError> {
        if self.rest.starts_with("[:")
            && let Some(length) = self.rest[2..].find(":]")
        {
            let (class, rest) = self.rest.split_at(length + 4);
            regex_syntax::ast::ClassAsciiKind::from_name(class[2..length + 2].trim_start_matches('^'))
                .ok_or("a `[:class:]` is not known")?;
            self.rest = rest;
            return Ok(Atom::Class(class.to_owned()));
        }
        match self.next().ok_or("a `[` is never closed")? {
            '\\' => self.escape(),
            c => Ok(Atom::Character(c)),
        }
    }

    /// The escapes that cannot stand in a class, and then the others.
    fn outer_escape(&mut self) -> Result<(), PatternError> {
        if self.eat("Q") {
            let literal = self.until("\\E").unwrap_or_else(|| std::mem::take(&mut self.rest).to_owned());
            literal.chars().for_each(|c| self.emit(Atom::Character(c)));
        } else if let Some(anchor) = ["A", "z", "b", "B"].into_iter().find(|anchor| self.eat(anchor)) {
            _ = write!(self.output, "(?-u:\\{anchor})");
        } else {
            let atom = self.escape()?;
            self.emit(atom);
        }
        Ok(())
    }

    fn escape(&mut self) -> Result<Atom, PatternError> {
        let c = self.next().ok_or("it ends in a backslash")?;
        let negation = if c.is_ascii_uppercase() { "^" } else { "" };
        let ascii = |members: &str| Ok(Atom::Class(format!("[{negation}{members}]")));
        let is_octal = |c: char| c.is_digit(8);
        Ok(Atom::Character(match c {
            'd' | 'D' => return ascii("0-9"),
            'w' | 'W' => return ascii("0-9A-Za-z_"),
            's' | 'S' => return ascii(r"\t\n\f\r "),
            'p' | 'P' => return self.unicode_class(c == 'P'),
            'a' => '\x07',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            'x' => {
                let digits =
                    if self.eat("{") { self.until("}") } else { [self.next(), self.next()].into_iter().collect() };
                let code = digits.and_then(|digits| u32::from_str_radix(&digits, 16).ok());
                code.and_then(char::from_u32).ok_or("`\\x` must be followed by two hex digits, or by more in `{…}`")?
            }
            '0'..='7' if c == '0' || self.rest.starts_with(is_octal) => {
                let (more, rest) = self.rest.split_at(self.rest.chars().take(2).take_while(|&c| is_octal(c)).count());
                self.rest = rest;
                u32::from_str_radix(&format!("{c}{more}"), 8).ok().and_then(char::from_u32).unwrap_or_default()
            }
            '1'..='9' => return Err("Terraform's regular expressions have no backreferences"),
            _ if c.is_ascii() && !c.is_ascii_alphanumeric() => c,
            _ => return Err("a backslash is followed by a letter that it does not escape"),
        }))
    }

    fn unicode_class(&mut self, negated: bool) -> Result<Atom, PatternError> {
        let name = if self.eat("{") { self.until("}") } else { self.next().map(String::from) }.unwrap_or_default();
        let letter = if negated == name.starts_with('^') { 'p' } else { 'P' };
        let class = format!("\\{letter}{{{}}}", name.trim_start_matches('^'));
        regex_syntax::parse(&class).map_err(|_| "`\\p` must name a Unicode category or script")?;
        Ok(Atom::Class(class))
    }
}
