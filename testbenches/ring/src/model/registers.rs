//! A cluster's register map.

use std::collections::BTreeMap;

use uncore_ring::Shape;

#[derive(Clone, Copy)]
pub enum Count {
    UnmappedWrites,
    UnmappedReads,
    ExpiredSessions,
    RejectedInterrupts,
}

pub struct Registers {
    shape: Shape,
    values: BTreeMap<u16, u32>,
    counts: [u8; 4],
    /// What the write in progress replaced, which some copies may still hold.
    replaced: Option<(u16, u32)>,
}

impl Registers {
    pub fn new(shape: Shape) -> Self {
        let sizes = [
            shape.nodes(),
            shape.nodes(),
            shape.cpus(),
            shape.cpus(),
            shape.clusters(),
            shape.clusters(),
            4,
        ];
        let group = |(high, size)| (0..size as u8).map(move |low| u16::from_be_bytes([high, low]));
        let addresses = (0..).zip(sizes).flat_map(group);
        Self {
            shape,
            values: addresses.map(|address| (address, 0)).collect(),
            counts: [0; 4],
            replaced: None,
        }
    }

    pub fn count(&mut self, count: Count) {
        self.counts[count as usize] = self.counts[count as usize].saturating_add(1);
    }

    pub fn read(&mut self, address: u16, sapic_status: u32) -> Option<u32> {
        let value = match address {
            0x0700..=0x0703 => Some(self.counts[usize::from(address - 0x0700)].into()),
            0x0708 => Some(sapic_status),
            0x0704..=0x070F => Some(0),
            _ => self.values.get(&address).copied(),
        };
        if value.is_none() {
            self.count(Count::UnmappedReads);
        }
        value
    }

    pub fn write(&mut self, address: u16, value: u32) {
        if let Some(register) = self.values.get_mut(&address) {
            self.replaced = Some((address, std::mem::replace(register, value)));
        } else if !(0x0700..=0x070F).contains(&address) {
            self.count(Count::UnmappedWrites);
        }
    }

    /// Ends a session, and says whether a register was written in it.
    pub fn settle(&mut self) -> bool {
        self.replaced.take().is_some()
    }

    /// The register's value, if `node` keeps a copy of it.
    pub fn copy(&self, node: usize, address: u16) -> Option<u32> {
        let [group, index] = address.to_be_bytes();
        let kept = match group {
            0 | 1 => usize::from(index) == node,
            2 | 3 => usize::from(index) == node && node < self.shape.cpus(),
            _ => group == 4 || group == 5,
        };
        self.values.get(&address).copied().filter(|_| kept)
    }

    /// The oldest value that the copy may hold now.
    pub fn oldest_copy(&self, node: usize, address: u16) -> Option<u32> {
        let replaced = self.replaced.filter(|(written, _)| *written == address);
        let newest = self.copy(node, address)?;
        Some(replaced.map_or(newest, |(_, old)| old))
    }
}
