//! Declares a wave's scopes and variables, and finds the signals that they need.

use rustc_hash::FxHashMap;

use super::format::{Code, Format, Kind, Scope, Variable};
use super::limits::Reach;
use super::{CAPTION_SCOPE, Caption};
use crate::netlist::{Driver, Signal, SignalRef, Type};

/// What a word of a sample holds.
#[derive(Clone, Copy)]
pub enum Word {
    /// One variable, which is a number.
    Plain(Code),
    /// Any other source, or a part of one, by its place in [`Header::variables`].
    Of(u32),
}

#[derive(Default)]
pub struct Header {
    /// The signals to watch. One that only copies another is left out, and shares its codes.
    pub sources: Vec<SignalRef>,
    pub words: Vec<Word>,
    /// A source's first word and its variables: the whole signal, and then its fields.
    pub variables: Vec<(usize, Box<[Variable]>)>,
    /// All clocks are one variable.
    pub clock: Option<Code>,
    pub first_caption: Code,
    first_codes: FxHashMap<SignalRef, Code>,
    codes: Code,
}

impl Header {
    pub fn write(format: &mut dyn Format, reach: &Reach, captions: &[Caption]) -> Self {
        let mut header = Self::default();
        format.open_scope(reach.design.netlist.name(), Scope::Instance);
        header.declare_place(format, reach, 0);
        header.first_caption = header.codes;
        if !captions.is_empty() {
            format.open_scope(CAPTION_SCOPE, Scope::Group);
            declare_captions(format, captions, header.codes);
            format.close_scope();
        }
        format.close_scope();
        header
    }

    fn declare_place(&mut self, format: &mut dyn Format, reach: &Reach, place: usize) {
        for (at, signal) in reach.signals(place) {
            if signal.ty == Type::Clock {
                let code = *self.clock.get_or_insert(self.codes);
                self.codes = self.codes.max(code + 1);
                format.declare(&signal.name, Kind::Wire(1), code);
            } else {
                let mut code = self.first_code(reach.design.source(at), &signal.ty);
                declare(format, &signal.name, &signal.ty, signal, &mut code);
                declare_fields(format, &signal.name, &signal.ty, signal, &mut code);
            }
        }
        let instances = &reach.design.module(place).instances;
        for (instance, &child) in instances.iter().zip(&reach.design.places[place].children) {
            if reach.needed[child] {
                format.open_scope(&instance.name, Scope::Instance);
                self.declare_place(format, reach, child);
                format.close_scope();
            }
        }
    }

    fn first_code(&mut self, source: SignalRef, ty: &Type) -> Code {
        *self.first_codes.entry(source).or_insert_with(|| {
            let leaves = ty.leaves().into_iter().map(|leaf| (leaf.offset, leaf.ty));
            let parts = [(0, ty.clone())].into_iter().chain(leaves);
            let variables = parts
                .zip(self.codes..)
                .map(|((offset, ty), code)| Variable {
                    code,
                    offset,
                    width: ty.width(),
                    is_whole: code == self.codes,
                    states: match ty {
                        Type::Enum(states) => Some(states),
                        _ => None,
                    },
                });
            let (first, variables) = (self.codes, Box::from_iter(variables));
            self.codes += variables.len() as Code;
            self.sources.push(source);
            if matches!(ty, Type::Bits(..=64) | Type::Signed(..=64)) {
                self.words.push(Word::Plain(first));
            } else {
                let (start, word) = (self.words.len(), Word::Of(self.variables.len() as u32));
                self.words.resize(start + ty.width().div_ceil(64), word);
                self.variables.push((start, variables));
            }
            first
        })
    }
}

fn declare_captions(format: &mut dyn Format, captions: &[Caption], first: Code) {
    let paths = captions.iter().zip(first..).map(|(caption, code)| {
        let (scopes, name) = (caption.name.rsplit_once('.')).unwrap_or(("", &caption.name));
        (scopes, name, code)
    });
    for group in Vec::from_iter(paths).chunk_by(|a, b| a.0 == b.0) {
        let scopes = group[0].0.split_terminator('.');
        (scopes.clone()).for_each(|scope| format.open_scope(scope, Scope::Group));
        for &(_, name, code) in group {
            format.declare(name, Kind::Text, code);
        }
        scopes.for_each(|_| format.close_scope());
    }
}

fn declare(format: &mut dyn Format, name: &str, ty: &Type, of: &Signal, code: &mut Code) {
    let kind = match (ty, &of.driver) {
        (Type::Enum(_), _) => Kind::Text,
        (_, Driver::Register(_)) => Kind::Register(ty.width()),
        _ => Kind::Wire(ty.width()),
    };
    format.declare(name, kind, *code);
    *code += 1;
}

/// Fields get a scope, since Surfer's commands cannot name a variable with a dot in it.
fn declare_fields(format: &mut dyn Format, name: &str, ty: &Type, of: &Signal, code: &mut Code) {
    let Type::Struct(fields) = ty else { return };
    format.open_scope(name, Scope::Group);
    for field in fields.iter() {
        match field.ty {
            Type::Struct(_) => declare_fields(format, &field.name, &field.ty, of, code),
            _ => declare(format, &field.name, &field.ty, of, code),
        }
    }
    format.close_scope();
}
