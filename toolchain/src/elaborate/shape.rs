//! Everything that a block's module depends on. Blocks of equal shape share a module.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use num_bigint::BigUint;
use rust_hdl::prelude::{Atom, AtomKind, TypeDescriptor, TypeKind, VerilogLiteral};
use rustc_hash::FxHashMap;
use uncore_cells::origin::Fixed;

use super::Refusal;
use super::cell::Cell;
use super::naming::source_name;
use crate::netlist::{Enum, Field, ModuleId, Role, Type};

/// The widest signal, in bits.
const MAX_WIDTH: usize = 1 << 16;

#[derive(Default, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The Rust type, or the field's name if that is unknown.
    pub type_name: String,
    pub doc: &'static str,
    pub parameters: Vec<(&'static str, String)>,
    pub fixed: Vec<(&'static str, Option<Fixed>)>,
    /// What can differ between two syntax trees of this type.
    pub syntax: String,
    pub wires: Vec<Wire>,
    pub children: Vec<Child>,
}

/// A signal or constant of a block.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Wire {
    /// As `rust_hdl` spells it, with `$` between fields and indexes.
    pub path: String,
    pub ty: Type,
    pub kind: WireKind,
    pub atom: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum WireKind {
    Signal(Role),
    Constant(BigUint),
}

#[derive(PartialEq, Eq, Hash)]
pub struct Child {
    pub path: String,
    pub first_atom: usize,
    pub atoms: usize,
    pub kind: ChildKind,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum ChildKind {
    Module(ModuleId),
    Cell(Cell, Vec<Wire>),
}

/// The type of each kind of atom, by a hash of its vtable's address. Asking an atom for its
/// type builds a tree of strings, which would take most of a large design's time.
#[derive(Default)]
pub struct Types(FxHashMap<u64, Option<Type>>);

impl Types {
    /// `None` if the type, or one of its fields, has a width out of range.
    fn of(&mut self, atom: &dyn Atom) -> Option<Type> {
        let vtable = std::ptr::from_ref(atom).with_addr(0);
        let key = BuildHasherDefault::<DefaultHasher>::default().hash_one(vtable);
        let checked = || {
            let ty = convert(atom.descriptor());
            let has_empty_field = ty.leaves().iter().any(|leaf| leaf.ty.width() == 0);
            ((1..=MAX_WIDTH).contains(&ty.width()) && !has_empty_field).then_some(ty)
        };
        self.0.entry(key).or_insert_with(checked).clone()
    }
}

impl Wire {
    pub fn new(path: String, atom: &dyn Atom, position: usize, types: &mut Types) -> Refusal<Self> {
        let refuse = |why: &str| Err(format!("`{}` {why}", source_name(&path)));
        let Some(ty) = types.of(atom) else {
            return refuse(&format!(
                "and each of its fields must have 1 to {MAX_WIDTH} bits"
            ));
        };
        let kind = match atom.kind() {
            AtomKind::InputParameter => WireKind::Signal(Role::Input),
            AtomKind::OutputParameter => WireKind::Signal(Role::Output),
            AtomKind::LocalSignal => WireKind::Signal(Role::Internal),
            AtomKind::Constant if ty == Type::Clock => return refuse("is a constant clock"),
            AtomKind::Constant => WireKind::Constant(literal(&atom.verilog()).0),
            _ => return refuse("is bidirectional; use an input, an output and an enable"),
        };
        Ok(Self {
            path,
            ty,
            kind,
            atom: position,
        })
    }
}

fn convert(descriptor: TypeDescriptor) -> Type {
    match descriptor.kind {
        TypeKind::Bits(_) if descriptor.name == "clock" => Type::Clock,
        TypeKind::Bits(width) => Type::Bits(width),
        TypeKind::Signed(width) => Type::Signed(width),
        TypeKind::Enum(paths) => {
            let last = |path: &String| path.rsplit("::").next().unwrap_or(path).to_owned();
            let (name, variants) = (descriptor.name, paths.iter().map(last).collect());
            Type::Enum(Enum { name, variants }.into())
        }
        TypeKind::Composite(fields) => {
            let mut end = 0;
            let placed = fields.into_iter().map(|field| {
                let (name, offset, ty) = (field.fieldname, end, convert(field.kind));
                end += ty.width();
                Field { name, offset, ty }
            });
            Type::Struct(placed.collect())
        }
    }
}

/// A literal's value and width, which `rust_hdl` gives only as text.
pub fn literal(literal: &VerilogLiteral) -> (BigUint, usize) {
    parse_literal(&format!("{literal:x}")).expect("a signal's value or a token is not negative")
}

/// Reads `8'hff` or `3'b101`.
pub fn parse_literal(text: &str) -> Option<(BigUint, usize)> {
    let (width, digits) = text.trim().split_once('\'')?;
    let value = match digits.split_at_checked(1)? {
        ("h", digits) => BigUint::parse_bytes(digits.as_bytes(), 16),
        ("b", digits) => BigUint::parse_bytes(digits.as_bytes(), 2),
        _ => None,
    };
    Some((value?, width.parse().ok()?))
}
