//! A test's text as words and signs, each with its line.

use uncore_harness::{parse_number, quoted};

use crate::test::Flaw;

const LONG_SIGNS: [&str; 4] = ["/\\", "\\/", "=>", "!="];

/// The text with every line end as `\n`, and spaces for its comments, which nest.
pub fn without_comments(text: &str) -> Result<String, Flaw> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut clean, mut letters) = (String::new(), text.chars().peekable());
    let (mut line, mut opened, mut in_quotes) = (1, Vec::new(), false);
    while let Some(letter) = letters.next() {
        match letter {
            '\n' => (line, in_quotes) = (line + 1, false),
            '"' if opened.is_empty() => in_quotes = !in_quotes,
            '(' if !in_quotes && letters.next_if_eq(&'*').is_some() => opened.push(line),
            '*' if !opened.is_empty() && letters.next_if_eq(&')').is_some() => {
                opened.pop();
                continue;
            }
            _ => {}
        }
        let shows = opened.is_empty() || letter == '\n';
        clean.push(if shows { letter } else { ' ' });
    }
    match opened.first() {
        Some(&line) => Flaw::at(line, "this comment has no `*)`"),
        None => Ok(clean),
    }
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_' || first == '.')
}

pub struct Tokens<'a> {
    /// The next is last.
    rest: Vec<(usize, &'a str)>,
    /// The line of the latest that was taken.
    pub line: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, first_line: usize) -> Self {
        let in_word = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '.';
        let mut rest = Vec::new();
        for (mut line, number) in text.lines().map(str::trim_start).zip(first_line..) {
            while let Some(first) = line.chars().next() {
                let length = match LONG_SIGNS.iter().find(|sign| line.starts_with(**sign)) {
                    Some(sign) => sign.len(),
                    None if in_word(first) => line.find(|it| !in_word(it)).unwrap_or(line.len()),
                    None => first.len_utf8(),
                };
                rest.push((number, &line[..length]));
                line = line[length..].trim_start();
            }
        }
        rest.reverse();
        let line = first_line;
        Self { rest, line }
    }

    /// The token that is `ahead` after the next, or nothing at the end of the file.
    pub fn peek(&self, ahead: usize) -> &'a str {
        self.rest.iter().nth_back(ahead).map_or("", |token| token.1)
    }

    pub fn is_at(&self, any: &[&str]) -> bool {
        any.iter()
            .any(|token| self.peek(0).eq_ignore_ascii_case(token))
    }

    pub fn take(&mut self) -> &'a str {
        let token;
        (self.line, token) = self.rest.pop().unwrap_or((self.line, ""));
        token
    }

    pub fn skip(&mut self, token: &str) -> bool {
        self.is_at(&[token]) && !self.take().is_empty()
    }

    /// A missing sign belongs to the line of what it should follow.
    pub fn expect(&mut self, sign: &str) -> Result<(), Flaw> {
        match self.skip(sign) {
            true => Ok(()),
            false => self.lacks(&format!("`{sign}`")),
        }
    }

    pub fn lacks<T>(&self, wanted: &str) -> Result<T, Flaw> {
        let found = match self.peek(0) {
            "" => "the end of the file".to_owned(),
            token => quoted(token),
        };
        self.refuse(format!("expected {wanted}, but found {found}"))
    }

    /// The same for a token that starts something, and so belongs to its own line.
    pub fn unexpected<T>(&mut self, wanted: &str) -> Result<T, Flaw> {
        self.line = self.rest.last().map_or(self.line, |token| token.0);
        self.lacks(wanted)
    }

    pub fn refuse<T>(&self, why: impl Into<String>) -> Result<T, Flaw> {
        Flaw::at(self.line, why)
    }

    pub fn name(&mut self, wanted: &str) -> Result<&'a str, Flaw> {
        match is_name(self.peek(0)) {
            true => Ok(self.take()),
            false => self.unexpected(wanted),
        }
    }

    /// Any 64 bits, written with or without a sign.
    pub fn number(&mut self) -> Result<i64, Flaw> {
        let negative = self.skip("-");
        if !self
            .peek(0)
            .starts_with(|first: char| first.is_ascii_digit())
        {
            return self.unexpected("a number");
        }
        let text = self.take();
        let size = parse_number(text).or_else(|why| self.refuse(why))?;
        match (negative, u64::try_from(size)) {
            (false, Ok(size)) => Ok(size as i64),
            (true, Ok(size)) if size <= 1 << 63 => Ok(size.wrapping_neg() as i64),
            _ => self.refuse(format!("{} does not fit in 64 bits", quoted(text))),
        }
    }

    pub fn register(&mut self) -> Result<usize, Flaw> {
        const NAMES: &str = "zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 \
            s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6";
        let name = self.peek(0).to_ascii_lowercase().replace("fp", "s0");
        let numbered = name.strip_prefix('x').and_then(|it| it.parse().ok());
        let named = || NAMES.split(' ').position(|known| known == name);
        match numbered.filter(|&number| number < 32).or_else(named) {
            Some(number) => {
                self.take();
                Ok(number)
            }
            None => self.unexpected("a register from `x0` to `x31`"),
        }
    }
}
