//! What the elaborator needs to know of a block and `rust_hdl` does not record.
//!
//! The elaborator sees a block only as `&dyn Block`, which cannot be downcast. So
//! `#[hdl_gen]` and the cells implement the otherwise unused `Logic::timing` to leave an
//! [`Origin`] in a thread-local slot, and [`of`] collects it.

use std::cell::Cell;

pub use rust_hdl::prelude::hdl_gen as rust_hdl_gen;
use rust_hdl::prelude::{Block, TimingInfo, VerilogLiteral};

use crate::PropertyKind;

pub enum Origin {
    Block(Source),
    Register {
        reset: Option<VerilogLiteral>,
    },
    Memory {
        address_bits: usize,
        may_collide: bool,
    },
    Property(PropertyKind),
    /// The same as the child this many places before it.
    Repeat {
        back: usize,
    },
}

/// A block whose `update` function has passed the check for lossy syntax.
#[derive(Default)]
pub struct Source {
    pub type_name: &'static str,
    pub contract: Contract,
    /// The type of each field that `update` names.
    pub fields: Vec<(&'static str, &'static str)>,
    /// The Rust constants and `_` fields that `update` names.
    pub fixed: Vec<(&'static str, Option<Fixed>)>,
    /// The bounds of its loops: the only part of its syntax tree that is set at run time.
    pub bounds: Vec<usize>,
}

#[derive(Default)]
pub struct Contract {
    pub doc: &'static str,
    pub parameters: Vec<(&'static str, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fixed {
    Integer(i128),
    Flag(bool),
    Table(Vec<usize>),
}

thread_local!(static SLOT: Cell<Option<Origin>> = const { Cell::new(None) });

pub fn publish(origin: Origin) -> Vec<TimingInfo> {
    SLOT.set(Some(origin));
    Vec::new()
}

pub fn of(block: &dyn Block) -> Option<Origin> {
    SLOT.take();
    block.timing();
    SLOT.take()
}

pub trait Documented {
    fn contract(&self) -> Contract;
}

/// Lets generated code ask about a value of any type: method lookup prefers the traits
/// implemented for `Inspect` to the fallbacks implemented for `&Inspect`.
pub struct Inspect<'a, T>(pub &'a T);

pub trait HasContract {
    fn contract(&self) -> Contract;
}

impl<T: Documented> HasContract for Inspect<'_, T> {
    fn contract(&self) -> Contract {
        self.0.contract()
    }
}

pub trait HasNoContract {
    fn contract(&self) -> Contract {
        Contract::default()
    }
}

impl<T> HasNoContract for &Inspect<'_, T> {}

pub trait IsFixed {
    fn fixed(&self) -> Option<Fixed>;
}

macro_rules! integers_are_fixed {
    ($($integer:ty),*) => {$(
        impl IsFixed for Inspect<'_, $integer> {
            fn fixed(&self) -> Option<Fixed> {
                i128::try_from(*self.0).ok().map(Fixed::Integer)
            }
        }
    )*};
}

integers_are_fixed!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64);

impl IsFixed for Inspect<'_, bool> {
    fn fixed(&self) -> Option<Fixed> {
        Some(Fixed::Flag(*self.0))
    }
}

impl IsFixed for Inspect<'_, Vec<usize>> {
    fn fixed(&self) -> Option<Fixed> {
        Some(Fixed::Table(self.0.clone()))
    }
}

pub trait IsNotFixed {
    fn fixed(&self) -> Option<Fixed> {
        None
    }
}

impl<T> IsNotFixed for &Inspect<'_, T> {}
