//! Declares a wave's scopes and variables, and finds the signals that they need.

use rustc_hash::FxHashMap;

use super::format::{Code, Format, Kind, Scope};
use super::limits::Reach;
use super::parts::Parts;
use super::{CAPTION_SCOPE, Caption};
use crate::netlist::{Driver, Hierarchy, Signal, SignalRef, Type};

/// A source's first word, its first code, and its place in [`Header::parts`].
#[derive(Clone, Copy)]
pub struct Source {
    pub first: u32,
    pub code: Code,
    pub parts: u32,
}

#[derive(Default)]
pub struct Header {
    /// The signals to watch. One that only copies another is left out, and shares its codes.
    pub sources: Vec<SignalRef>,
    /// The variables of a sample's first words, which are each one number.
    pub plain: Vec<Code>,
    /// How many of the first of those are single bits.
    pub bits: usize,
    /// The source of each later word.
    pub composites: Vec<Source>,
    /// One for each of their types.
    pub parts: Vec<Parts>,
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
        header.lay_out(reach.design);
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
            let first = self.codes;
            self.codes += 1 + ty.leaves().len() as Code;
            self.sources.push(source);
            first
        })
    }

    /// Gives the sources their words. Those that are written alike go together, so that the
    /// writer's branches can be predicted.
    fn lay_out(&mut self, design: &Hierarchy) {
        let class = |ty: &Type| match ty {
            Type::Bits(1) | Type::Signed(1) => 0,
            Type::Bits(..=32) | Type::Signed(..=32) => 1,
            Type::Bits(..=64) | Type::Signed(..=64) => 2,
            Type::Enum(_) => 3,
            _ => 3 + ty.width(),
        };
        (self.sources).sort_by_cached_key(|&at| class(&design.signal(at).ty));
        let mut parts_of: FxHashMap<&Type, usize> = FxHashMap::default();
        for at in &self.sources {
            let (ty, code) = (&design.signal(*at).ty, self.first_codes[at]);
            if class(ty) < 3 {
                self.plain.push(code);
                self.bits += usize::from(class(ty) == 0);
                continue;
            }
            let parts = *parts_of.entry(ty).or_insert_with(|| {
                self.parts.push(Parts::of(ty));
                self.parts.len() - 1
            });
            let source = Source {
                first: (self.plain.len() + self.composites.len()) as u32,
                code,
                parts: parts as u32,
            };
            (self.composites).extend(std::iter::repeat_n(source, self.parts[parts].words()));
        }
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
