//! What an `update` function can name, and how its names are looked up.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use uncore_cells::origin::Fixed;

use super::Refusal;
use super::naming::{source_name, tree_name};
use super::shape::{ChildKind, Shape, Wire, WireKind};
use crate::netlist::{Module, Role, Type};

pub type SlotId = usize;

pub struct Slot {
    pub path: String,
    pub ty: Type,
    pub access: Access,
}

#[derive(PartialEq)]
pub enum Access {
    /// The block's own input.
    Input,
    /// The block's own output or local. A read gives the latest assignment.
    Own,
    /// A child's input. A read gives the last assignment of the whole function.
    ChildInput,
    ChildOutput,
    Constant(BigUint),
}

/// The block's wires, then each child's ports.
pub struct Slots {
    pub all: Vec<Slot>,
    by_path: FxHashMap<String, SlotId>,
    /// The length of each `Vec` and array.
    lengths: FxHashMap<String, usize>,
    /// A table's entries are `name$0` and so on.
    fixed: FxHashMap<String, Fixed>,
    /// The indexes of the loops being unrolled.
    pub turns: Vec<(String, usize)>,
}

impl Slots {
    pub fn new(shape: &Shape, modules: &[Module]) -> Self {
        let own = |wire: &Wire| Slot {
            path: wire.path.clone(),
            ty: wire.ty.clone(),
            access: match &wire.kind {
                WireKind::Signal(Role::Input) => Access::Input,
                WireKind::Signal(_) => Access::Own,
                WireKind::Constant(value) => Access::Constant(value.clone()),
            },
        };
        let mut all: Vec<Slot> = shape.wires.iter().map(own).collect();
        for child in &shape.children {
            let pin = |port: &str, ty: &Type, input: bool| Slot {
                path: format!("{}${port}", child.path),
                ty: ty.clone(),
                access: if input {
                    Access::ChildInput
                } else {
                    Access::ChildOutput
                },
            };
            match &child.kind {
                ChildKind::Module(id) => all.extend(modules[*id].ports().map(|(_, port)| {
                    pin(&tree_name(&port.source), &port.ty, port.role == Role::Input)
                })),
                ChildKind::Cell(_, wires) => all.extend(wires.iter().map(|wire| {
                    pin(
                        &wire.path,
                        &wire.ty,
                        wire.kind == WireKind::Signal(Role::Input),
                    )
                })),
            }
        }
        let mut lengths: FxHashMap<String, usize> = FxHashMap::default();
        for path in all.iter().map(|slot| &slot.path) {
            for (at, _) in path.match_indices('$') {
                let part = path[at + 1..].split('$').next().unwrap_or_default();
                if let Ok(index) = part.parse::<usize>() {
                    let length = lengths.entry(path[..at].to_owned()).or_default();
                    *length = (index + 1).max(*length);
                }
            }
        }
        let mut fixed = FxHashMap::default();
        for (name, value) in &shape.fixed {
            if let Some(Fixed::Table(entries)) = value {
                lengths.insert(name.to_string(), entries.len());
                let entry = |(at, &value)| (format!("{name}${at}"), Fixed::Integer(value as i128));
                fixed.extend(entries.iter().enumerate().map(entry));
            } else {
                fixed.extend(value.clone().map(|value| (name.to_string(), value)));
            }
        }
        Self {
            by_path: (all.iter().map(|slot| slot.path.clone()))
                .zip(0..)
                .collect(),
            all,
            lengths,
            fixed,
            turns: Vec::new(),
        }
    }

    pub fn find(&self, path: &str) -> Option<SlotId> {
        self.by_path.get(path).copied()
    }

    pub fn source(&self, slot: SlotId) -> String {
        source_name(&self.all[slot].path)
    }

    /// The value of a loop index, Rust constant or parameter.
    pub fn fixed(&self, name: &str) -> Option<Fixed> {
        let turn = self.turns.iter().rev().find(|(index, _)| index == name);
        (turn.map(|(_, value)| Fixed::Integer(*value as i128))).or(self.fixed.get(name).cloned())
    }

    /// Replaces each `[…]` in a name by `$` and its value, the innermost first.
    pub fn spell_out(&self, name: &str) -> Refusal<String> {
        let name = name.replace(char::is_whitespace, "");
        let mut path = name.clone();
        while let Some(close) = path.find(']')
            && let Some(open) = path[..close].rfind('[')
        {
            let value = self.index(&path[open + 1..close]).ok_or_else(|| {
                format!(
                    "the index of `{}` must be a number made of loop indexes, constants, \
                     `_` fields and `len()`",
                    name.trim_end_matches("$next").replace('$', ".")
                )
            })?;
            path.replace_range(open..=close, &format!("${value}"));
        }
        Ok(path)
    }

    fn index(&self, text: &str) -> Option<usize> {
        let in_name = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
        let text = text.replace("$len()", "$len");
        let mut arithmetic = String::new();
        for piece in text.split_inclusive(|letter| !in_name(letter)) {
            let name = piece.trim_end_matches(|letter| !in_name(letter));
            if !name.is_empty() {
                let length = |list| self.lengths.get(list).map(|length| *length as i128);
                let value = match self.fixed(name) {
                    Some(Fixed::Integer(value)) => value,
                    _ => (name.strip_suffix("$len").and_then(length)).or(parse_integer(name))?,
                };
                arithmetic += &value.to_string();
            }
            arithmetic += &piece[name.len()..];
        }
        // `evalexpr` agrees with Rust on these operators, but reads `^` as a power.
        if !arithmetic
            .chars()
            .all(|letter| "0123456789+-*/%()".contains(letter))
        {
            return None;
        }
        (arithmetic.parse().ok()).or_else(|| evalexpr::eval_int(&arithmetic).ok()?.try_into().ok())
    }
}

/// Reads a Rust integer literal.
pub fn parse_integer(text: &str) -> Option<i128> {
    let digits = text.split(['u', 'i']).next()?.replace('_', "");
    let (radix, digits) = match digits.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, digits.as_str()),
    };
    (text.starts_with(|first: char| first.is_ascii_digit()))
        .then(|| i128::from_str_radix(digits, radix).ok())?
}
