//! What VCD and FST have in common.

use std::io;

use super::header::{Header, Source};

/// The number of a value in the file, from 0 in the order of first declaration. Declarations
/// that show the same value share a code.
pub type Code = u32;

/// A word of a sample, and its new value.
pub type Change = (usize, u64);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Instance,
    /// Holds a struct's fields, or captions.
    Group,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Wire(usize),
    Register(usize),
    Text,
}

/// The words of structs, enums and wide signals: as the file has them, and as they are.
#[derive(Default)]
pub struct Sample {
    written: Vec<u64>,
    latest: Vec<u64>,
}

/// A file being written. Declarations come first, then times in rising order with their changes.
pub trait Format: Send {
    fn open_scope(&mut self, name: &str, scope: Scope);
    fn close_scope(&mut self);
    fn declare(&mut self, name: &str, kind: Kind, code: Code);
    fn end_declarations(&mut self) -> io::Result<()>;

    /// Starts a time step. Changes are only buffered, so this is where the file grows.
    fn time(&mut self, time: u64) -> io::Result<()>;
    fn bit(&mut self, code: Code, value: bool) {
        self.number(code, value.into());
    }
    /// The value of up to 64 bits.
    fn number(&mut self, code: Code, value: u64);
    /// The value of more, from the least significant word.
    fn wide(&mut self, code: Code, words: &[u64]);
    fn text(&mut self, code: Code, text: &str);
    fn finish(&mut self) -> io::Result<()>;

    /// Writes changes that come in the order of their words. The file's first must have every word.
    fn changes(&mut self, header: &Header, sample: &mut Sample, changes: &[Change]) {
        if sample.written.is_empty() {
            sample.written = changes.iter().map(|(_, value)| !value).collect();
            sample.latest = sample.written.clone();
        }
        let mut rest = changes;
        while let [(word, value), later @ ..] = rest
            && *word < header.bits
        {
            self.bit(header.plain[*word], *value != 0);
            rest = later;
        }
        while let [(word, value), later @ ..] = rest
            && let Some(&code) = header.plain.get(*word)
        {
            self.number(code, *value);
            rest = later;
        }
        while let Some((word, _)) = rest.first() {
            let Source { first, code, parts } = header.composites[word - header.plain.len()];
            let parts = &header.parts[parts as usize];
            let own = first as usize..first as usize + parts.words();
            while let [(word, value), later @ ..] = rest
                && *word < own.end
            {
                sample.latest[*word] = *value;
                rest = later;
            }
            parts.write(
                self,
                code,
                &mut sample.written[own.clone()],
                &sample.latest[own],
            );
        }
    }
}
