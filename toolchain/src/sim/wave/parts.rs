//! The variables that show one signal: the whole, and then each field of a struct.

use std::sync::Arc;

use uncore_cells::packed::take;

use super::format::{Code, Format};
use crate::netlist::{Enum, Type};

pub struct Parts {
    whole: Variable,
    fields: Vec<Variable>,
    /// For each bit of a struct, its field.
    field_of: Vec<u32>,
}

struct Variable {
    offset: usize,
    width: usize,
    states: Option<Arc<Enum>>,
}

impl Parts {
    pub fn of(ty: &Type) -> Self {
        let leaves = ty.leaves().into_iter();
        let fields = Vec::from_iter(leaves.map(|leaf| Variable::new(leaf.offset, &leaf.ty)));
        let mut field_of = Vec::new();
        for (field, index) in fields.iter().zip(0..) {
            field_of.resize(field.offset + field.width, index);
        }
        Self {
            whole: Variable::new(0, ty),
            fields,
            field_of,
        }
    }

    pub fn words(&self) -> usize {
        self.whole.width.div_ceil(64)
    }

    /// Writes those that differ between the signal's `old` and `new` words, and updates `old`.
    #[inline]
    pub fn write(
        &self,
        format: &mut (impl Format + ?Sized),
        first: Code,
        old: &mut [u64],
        new: &[u64],
    ) {
        match new {
            [_] => self.whole.write(format, first, new),
            _ => format.wide(first, new),
        }
        // The bits before this belong to fields that are done.
        let mut done = 0_usize;
        for (index, (old, &word)) in old.iter_mut().zip(new).enumerate() {
            let differs = std::mem::replace(old, word) ^ word;
            while let from @ ..64 = done.saturating_sub(64 * index)
                && differs >> from != 0
                && let bit = 64 * index + from + (differs >> from).trailing_zeros() as usize
                && let Some(&place) = self.field_of.get(bit)
            {
                let field = &self.fields[place as usize];
                field.write(format, first + 1 + place, new);
                done = field.offset + field.width;
            }
        }
    }
}

impl Variable {
    fn new(offset: usize, ty: &Type) -> Self {
        let states = match ty {
            Type::Enum(states) => Some(states.clone()),
            _ => None,
        };
        Self {
            offset,
            width: ty.width(),
            states,
        }
    }

    #[inline(always)]
    fn write(&self, format: &mut (impl Format + ?Sized), code: Code, signal: &[u64]) {
        let end = self.offset + self.width;
        let word = |low: usize| take(signal, low, (end - low).min(64));
        match &self.states {
            None if self.width <= 64 => format.number(code, word(self.offset)),
            None => format.wide(
                code,
                &Vec::from_iter((self.offset..end).step_by(64).map(word)),
            ),
            Some(states) => {
                let name = states.variants.get(word(self.offset) as usize);
                format.text(code, name.map_or("?", String::as_str));
            }
        }
    }
}
