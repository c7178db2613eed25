//! The blocks that are built in: our cells, and `rust_hdl`'s registers and memories.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use uncore_cells::origin::Origin;

use super::Refusal;
use super::shape::{Wire, literal, parse_literal};
use crate::netlist::PropertyKind;

/// The deepest memory, as a power of two.
const MAX_ADDRESS_BITS: usize = 30;

pub type Contents = Vec<(usize, BigUint)>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Cell {
    Register {
        reset: Option<BigUint>,
        initial: Option<BigUint>,
    },
    Memory {
        address_bits: usize,
        may_collide: bool,
        initial: Option<Contents>,
    },
    /// A combinational ROM: its entries, and the value of all others.
    Table(Contents, BigUint),
    Property(PropertyKind),
}

impl Cell {
    /// One of our own cells.
    pub fn ours(origin: Origin, wires: &[Wire]) -> Refusal<Self> {
        match origin {
            Origin::Register { reset } => Ok(Self::Register {
                reset: reset.map(|value| literal(&value).0),
                initial: None,
            }),
            Origin::Memory {
                address_bits,
                may_collide,
            } => memory(address_bits, may_collide, None, wires),
            Origin::Property(kind) => Ok(Self::Property(kind)),
            Origin::Block(_) | Origin::Repeat { .. } => unreachable!("a block is not a cell"),
        }
    }

    /// A stock widget with hand-written Verilog, which is also the only place where it
    /// shows its contents.
    pub fn stock(verilog: &str, wires: &[Wire]) -> Refusal<Self> {
        let ports: Vec<&str> = wires.iter().map(|wire| wire.path.as_str()).collect();
        let assignments: Vec<(&str, BigUint)> = (verilog.lines())
            .filter_map(|line| {
                let (target, value) = line.split_once(" = ")?;
                Some((target.trim(), parse_literal(value.trim_end_matches(';'))?.0))
            })
            .collect();
        let contents = || -> Contents {
            let entry = |(target, value): &(&str, BigUint)| {
                let address = target.trim_start_matches("mem[").split([']', ':']).next()?;
                Some((parse_literal(address)?.0.to_usize()?, value.clone()))
            };
            assignments.iter().filter_map(entry).collect()
        };
        let last_value = assignments.last().map(|(_, value)| value.clone());
        match ports[..] {
            ["d", "q", "clock"] if verilog.contains("q <= d;") => Ok(Self::Register {
                reset: None,
                initial: last_value,
            }),
            ["address", "data"] => Ok(Self::Table(contents(), last_value.unwrap_or_default())),
            ["address", "clock", "data"] | ["read_address", "read_clock", "read_data", ..] => {
                memory(wires[0].ty.width(), true, Some(contents()), wires)
            }
            _ => Err("this widget is hand-written Verilog, which cannot be elaborated".to_owned()),
        }
    }
}

fn memory(
    address_bits: usize,
    may_collide: bool,
    initial: Option<Contents>,
    wires: &[Wire],
) -> Refusal<Cell> {
    let address = wires.iter().find(|wire| wire.path.ends_with("address"));
    let most = address
        .map_or(0, |wire| wire.ty.width())
        .min(MAX_ADDRESS_BITS);
    if !(1..=most).contains(&address_bits) {
        return Err(format!(
            "this memory has {address_bits} address bits; it can have 1 to {most}"
        ));
    }
    Ok(Cell::Memory {
        address_bits,
        may_collide,
        initial,
    })
}
