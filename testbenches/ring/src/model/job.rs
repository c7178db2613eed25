//! Operations, and the bytes that they must become.

use uncore_cells::prelude::ToBits;
use uncore_ring::{Interrupt, Operation, Request};

pub const DATA: u8 = 0xA0;
pub const RETRY: u8 = 0xC0;
pub const ERROR: u8 = 0xE0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Packet {
    pub cluster: usize,
    pub node: usize,
    pub vector: u8,
    pub data: u32,
}

impl Packet {
    fn target(self) -> usize {
        32 * self.cluster + self.node
    }
}

impl From<Interrupt> for Packet {
    fn from(interrupt: Interrupt) -> Self {
        Self {
            cluster: interrupt.target.index() / 32,
            node: interrupt.target.index() % 32,
            vector: interrupt.vector.to_u8(),
            data: interrupt.data.to_u32(),
        }
    }
}

impl From<Packet> for Interrupt {
    fn from(packet: Packet) -> Self {
        Self {
            target: packet.target().to_bits(),
            vector: packet.vector.to_bits(),
            data: packet.data.to_bits(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    Read(u16),
    Write(u16, u32),
    Interrupt(Packet),
    Copy(u16),
    Hang,
}

impl Job {
    /// The request for it. The fields that it does not use come from `noise`.
    pub fn request(self, noise: u64) -> Request {
        let (mut target, mut address, mut data) = (
            noise as usize % 128,
            (noise >> 8) as u16,
            (noise >> 32) as u32,
        );
        let operation = match self {
            Self::Read(at) => {
                address = at;
                Operation::Read
            }
            Self::Write(at, value) => {
                (address, data) = (at, value);
                Operation::Write
            }
            Self::Interrupt(packet) => {
                address = address & 0xFF00 | u16::from(packet.vector);
                (target, data) = (packet.target(), packet.data);
                Operation::Interrupt
            }
            Self::Copy(at) => {
                address = at;
                Operation::Copy
            }
            Self::Hang => Operation::Hang,
        };
        Request {
            operation,
            target: target.to_bits(),
            address: address.to_bits(),
            data: data.to_bits(),
        }
    }

    /// Its message to the element `to`, after a refusal that named `batch` if there was one.
    pub fn message(self, to: usize, batch: Option<u8>) -> Vec<u8> {
        let (opcode, address, data) = match self {
            Self::Read(address) => (0x20, address.to_be_bytes(), None),
            Self::Write(address, value) => (0x80, address.to_be_bytes(), Some(value)),
            Self::Interrupt(packet) => {
                let high = 128 * batch.unwrap_or(0) + packet.target() as u8;
                let opcode = if batch.is_some() { 0x60 } else { 0x40 };
                (opcode, [high, packet.vector], Some(packet.data))
            }
            Self::Copy(_) | Self::Hang => return Vec::new(),
        };
        let head = [opcode + to as u8].into_iter().chain(address);
        head.chain(data.into_iter().flat_map(u32::to_be_bytes))
            .collect()
    }
}
